"""A small picture of a scene file's entities, as an instance of it would look."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from assets import AssetLibrary, path_uses
from assets.limits import MEGABYTE
from render.canvas.regions import bounding
from render.ecs import World
from render.geometry import Box
from render.pipeline import View, Window
from render.runtime import Engine
from render.scene import AssetError, EntityData, LayerData, Rgba8, Scene
from render.scene.prefabs import Prefabs
from render.scene.structure import Instance

if TYPE_CHECKING:
    from editor.viewport.widget import Viewport

MOMENT = 1.0
"""In seconds, so that emitters have something to show."""
MAX_ENTITIES, MAX_BYTES = 500, MEGABYTE
"""More is a level, as a scene with parallax is, and drawing one would hold the window up."""


class PrefabPicture:
    """Reads a prefab and its art when it is made, on any thread. It runs no script."""

    def __init__(self, file: Path, size: int) -> None:
        """`size` is the file's, in bytes."""
        self._library, instance = AssetLibrary(file.parent), Instance(file.name)
        self._scene: Scene | None = None
        self._detail = "Drag it into a scene to use it as a prefab."
        if size > MAX_BYTES:
            return
        prefab = Prefabs(self._library).of(instance)
        if prefab.is_placeholder:
            self._detail = prefab.problems[0].message
            return
        scene = self._library.prefab(file.name)
        if prefab.size <= MAX_ENTITIES and all(x.parallax == (1, 1) for x in scene.layers):
            entity = EntityData("prefab", components={"instance": instance})
            self._scene = Scene(scene.stage, layers=(LayerData("layer", entities=(entity,)),))
            for path in (path for path, kind in path_uses(prefab.entities) if kind == "image"):
                with suppress(AssetError):
                    self._library.image(path)

    def draw(self, viewport: "Viewport", side: int) -> tuple[Rgba8 | None, str]:
        """The picture, if there is one, and a line about the file."""
        if self._scene is None or not viewport.pictures.make_current():
            return None, self._detail
        world = World(self._scene)
        with Engine(self._library, world) as engine:
            engine.advance(MOMENT)
            box = _framed(engine)
            if box.empty or not np.isfinite(box).all():
                return None, self._detail
            zoom = side / max(box.size)
            width, height = (max(round(length * zoom), 1) for length in box.size)
            view = View(world, (width, height), Window(box.x0, box.y0, zoom), transparent=True)
            view.cache = view.light = False
            return engine.capture(MOMENT, view), self._detail


def _framed(engine: Engine) -> Box:
    """The solid art, if there is any: particles and light reach far beyond what tells it apart."""
    world = engine.world
    bounds, shown = engine.renderer.bounds(world), world.placement().shown
    diffuse = [world.store(name).present for name in ("particles", "fog")]
    solid = bounding(bounds[:, shown & ~np.any(diffuse, axis=0)])
    return bounding(bounds[:, shown]) if solid.empty else solid
