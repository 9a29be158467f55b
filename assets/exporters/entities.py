"""What several exports need to know of entities."""

import numpy as np

from render.ecs import World
from render.pipeline import View
from render.runtime import Engine

_ELLIPSE_CORNERS = 32
MOVING = ("position", "rotation", "scale", "skew", "alpha", "tint")
"""The fields of an entity itself that keyframes can move."""


def stop_at_start(engine: Engine) -> None:
    """Goes to time 0, and draws what `view:NAME` shows, which only the engine can."""
    engine.advance(0)
    if len(engine.world.store("view").rows()):
        engine.capture(0, View(engine.world, size=(1, 1)))


def free_id(wanted: str, world: World) -> str:
    while wanted in world:
        wanted += "'"
    return wanted


def unit_outline(kind: str) -> np.ndarray:
    """The corners of a marker's `rect` or `ellipse` that fills the unit square."""
    if kind == "rect":
        return np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    turns = np.linspace(0, 2 * np.pi, _ELLIPSE_CORNERS, endpoint=False)
    return np.column_stack([0.5 + np.cos(turns) / 2, 0.5 + np.sin(turns) / 2])
