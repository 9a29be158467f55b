"""A small picture of a scene file's entities, as an instance of it would look."""

from pathlib import Path

import numpy as np

from assets import AssetLibrary
from render.canvas.regions import bounding
from render.ecs import World
from render.geometry import Box
from render.pipeline import View, Window
from render.runtime import Engine
from render.scene import AssetError, EntityData, LayerData, Rgba8, Scene, Stage
from render.scene.structure import Instance

MOMENT = 1.0
"""In seconds, so that emitters have something to show."""


def prefab_picture(file: Path, side: int, sampling: str) -> tuple[Rgba8 | None, int]:
    """The picture, if it draws anything, and its count of entities. It runs no script.

    An OpenGL context must be current. Raises `AssetError` if the file cannot be an instance.
    """
    entity = EntityData("prefab", components={"instance": Instance(file.name)})
    stage = Stage(sampling="nearest" if sampling == "nearest" else "linear")
    world = World(Scene(stage, layers=(LayerData("layer", entities=(entity,)),)))
    with Engine(AssetLibrary(file.parent), world) as engine:
        if world.instances and (prefab := world.instances.prefab(0)) and prefab.is_placeholder:
            raise AssetError(prefab.problems[0].message)
        engine.advance(MOMENT)
        box = _framed(engine)
        if box.empty:
            return None, len(world) - 1
        zoom = side / max(box.size)
        width, height = (max(round(length * zoom), 1) for length in box.size)
        view = View(world, (width, height), Window(box.x0, box.y0, zoom), transparent=True)
        view.cache = view.light = False
        return engine.capture(MOMENT, view), len(world) - 1


def _framed(engine: Engine) -> Box:
    """The solid art, if there is any: particles and light reach far beyond what tells it apart."""
    world = engine.world
    bounds, shown = engine.renderer.bounds(world), world.placement().shown
    diffuse = [world.store(name).present for name in ("particles", "light", "fog")]
    solid = bounding(bounds[:, shown & ~np.any(diffuse, axis=0)])
    return bounding(bounds[:, shown]) if solid.empty else solid
