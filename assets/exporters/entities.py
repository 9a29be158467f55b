"""What several exports need to know of entities."""

from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any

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


def resting_values(world: World) -> dict[str, list[Any]]:
    """For each field of `MOVING`, every row's value as it is now: a number or a tuple."""
    columns = {name: world.evaluated[name].round(6) for name in MOVING}
    return {
        name: column.tolist() if column.ndim == 1 else list(map(tuple, column.tolist()))
        for name, column in columns.items()
    }


@lru_cache(maxsize=1024)
def stem_of(path: str) -> str:
    """It names an entity's pictures. Parsing a path for each of a crowd would be slow."""
    return PurePosixPath(path).stem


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
