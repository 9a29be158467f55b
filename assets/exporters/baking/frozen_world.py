"""A world stopped at time 0, whose entities can be hidden while their light stays."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace

from assets.exporters.baking.units import DRAWN, BakeUnit, make_separable, shows, units_of
from assets.exporters.entities import stop_at_start
from render.animation import root_of
from render.draw.kinds import ALPHA
from render.ecs import NO_PARENT, NO_ROWS, Rows
from render.ecs.rows import as_rows, objects, union
from render.geometry import Affine, Rect
from render.pipeline import Projection, View
from render.runtime import Engine
from render.scene import Camera, Layer, Scene, Settings, ranks


class FrozenWorld:
    """An engine's world, stopped at time 0, in which single units can be hidden and shown.

    It rearranges that world, so the engine must not be advanced afterwards.
    """

    def __init__(self, engine: Engine, scene: Scene, at_camera: bool = False) -> None:
        """`at_camera` looks from where the scene's camera stands, and not from its home."""
        self.world = world = engine.world
        self.renderer = engine.renderer
        stop_at_start(engine)
        self._origins = make_separable(world, scene)
        engine.advance(0)
        self.settings = world.settings
        self.camera = Camera(self.settings.camera.position if at_camera else None)
        if self.camera.position:  # a layer that glides would be resampled
            world.override_settings(Camera, _snapping, ranks.EXPORT)
        self.layers = [world.layer(layer.id) for layer in scene.layers]
        self.frame = Rect(0, 0, *self.settings.stage.size)
        self._projection = Projection(View(world, camera=self.camera))
        self.roots = {row: root_of(world, row) for row in world.store("animation").rows().tolist()}
        """What the tracks of animated entities refer to, before anything is hidden."""
        added = [each.name for each in engine.component_types if each.pipe]
        drawn = *DRAWN, "light", *added
        self._pictures = {name: world.store(name).evaluated.copy() for name in drawn}
        self._game_data = {
            n: s.authored.copy() for n, s in world.stores.items() if _is_game_component(n)
        }
        lights = [row for row in world.store("light").rows().tolist() if self._shines(row)]
        self.has_lights = any(self.component(row, "light").mode == "illuminate" for row in lights)
        self.punches = as_rows([row for row in lights if self._punches(row)])
        late = set(self.punches.tolist())
        self.units = {
            layer.id: [
                unit
                for unit in units_of(self.renderer, world, layer, added)
                if unit.row not in late
            ]
            for layer in self.layers
        }
        self.masks = np.zeros(world.capacity, bool)
        for mask in world.store("mask").evaluated[world.store("mask").rows()]:
            if mask.entity in world:
                self.masks[world.tree.subtree(world.row(mask.entity))] = True
        self._hidden = np.zeros(world.capacity, bool)
        self._hide(self.punches, True)

    def ids(self, rows: Rows) -> list[str]:
        """The rows' ids in the scene. An entity that was split off has its original's."""
        return [self._origins.get(name, name) for name in self.world.ids[rows].tolist()]

    def component(self, row: int, name: str) -> Any:
        """A drawn component or a light of this row, even while it is hidden."""
        return self._pictures[name][row]

    def with_ancestors(self, rows: Rows) -> Rows:
        """These rows and all their ancestors."""
        found = np.zeros(self.world.capacity + 1, bool)
        found[NO_PARENT] = True
        while len(rows):
            found[rows] = True
            rows = np.unique(self.world.tree.parent[rows])
            rows = rows[~found[rows]]
        return np.flatnonzero(found[:-1])

    def rows_with_game_data(self) -> Rows:
        """The entities that hold something for the game."""
        own = [self.world.store(name).rows() for name in ("marker", "properties")]
        others = [np.flatnonzero([x is not None for x in c]) for c in self._game_data.values()]
        return union([*own, *others])

    def game_components(self, row: int) -> dict[str, Any]:
        """An entity's script, and other programs' components."""
        return {name: c[row] for name, c in self._game_data.items() if c[row] is not None}

    def layer_of(self, row: int) -> Layer:
        return self.world.layer(self.world.tree.layer_of(row) or "")

    def origin(self, layer: Layer) -> tuple[float, float]:
        """Where the layer's own origin lies on the stage."""
        return self._projection.to_output(layer)[4:]

    def matrix(self, layer: Layer, row: int) -> Affine:
        """From an entity's space to the stage."""
        return self.world.matrix(row).shifted(*self.origin(layer))

    @contextmanager
    def untinted(self, layer: Layer, row: int | None = None) -> Iterator[None]:
        """Without the alpha and tint of a layer, and of an entity and its ancestors."""
        with ExitStack() as undo:
            self._change_layer(layer, undo, "bare", alpha=1.0, tint="#ffffff")
            if row is not None:
                rows = as_rows([row, *self.world.tree.ancestors(row)])
                scale = self.world.evaluated["scale"][rows]
                self._write(rows, "scale", np.where(scale, scale, 1), undo)
                self._write(rows, "alpha", 1, undo)
                self._write(rows, "tint", 1, undo)
            yield

    @contextmanager
    def showing(
        self, layers: Sequence[Layer], units: Sequence[BakeUnit], alpha_blended: bool = False
    ) -> Iterator[None]:
        """Hides all other units of these layers. `alpha_blended` overrides blend modes."""
        wanted = self.masks.copy()
        wanted[np.concatenate([NO_ROWS, *(unit.rows for unit in units)])] = True
        wanted[self.punches] = False
        with ExitStack() as undo:
            for layer in layers:
                rows = self.world.tree.order(layer.id)
                self._hide(rows[wanted[rows]], False)
                self._hide(rows[~wanted[rows]], True)
                blend = "alpha" if alpha_blended else layer.blend
                self._change_layer(layer, undo, "shown", visible=True, blend=blend)
            if alpha_blended and not layers[0].filters:
                self._write(as_rows([unit.row for unit in units]), "blend", ALPHA, undo)
            yield

    @contextmanager
    def staged(
        self, background: str = "", fog: bool = False, punch: bool = False
    ) -> Iterator[None]:
        """Screen fog and punch lights lie over every layer, so they are only there if asked for."""

        def changed(settings: Settings) -> Settings:
            stage = replace(settings.stage, background=background or settings.stage.background)
            return replace(settings, stage=stage, fog=settings.fog if fog else None)

        self.world.override_settings(FrozenWorld, changed, ranks.EXPORT)
        self._hide(self.punches, not punch)
        yield
        self._hide(self.punches, True)
        self.world.override_settings(FrozenWorld, None)

    def _shines(self, row: int) -> bool:
        return bool(self.world.placement().shown[row]) and self.layer_of(row).visible

    def _punches(self, row: int) -> bool:
        light = self.component(row, "light")
        return bool(light.mode == "glow" and light.punch and self.layer_of(row).space == "world")

    def _hide(self, rows: Rows, hidden: bool) -> None:
        """Hides or shows the rows' pictures. Their light and their shadows stay."""
        rows = rows[self._hidden[rows] != hidden]
        self._hidden[rows] = hidden
        for name, values in self._pictures.items() if len(rows) else ():
            having = rows[values[rows].astype(bool)]
            if name != "light":
                self.world.set_component(having, name, None if hidden else values[having])
                continue
            for row in having.tolist():
                if shows(light := values[row]):
                    unseen = None if light.mode == "glow" else replace(light, core=False)
                    self.world.set_component(row, name, unseen if hidden else objects([light]))

    def _write(self, rows: Rows, field: str, cells: Any, undo: ExitStack) -> None:
        undo.callback(self.world.set_evaluated, rows, field, self.world.evaluated[field][rows])
        self.world.set_evaluated(rows, field, cells)

    def _change_layer(self, layer: Layer, undo: ExitStack, key: str, **changes: Any) -> None:
        self.world.override_layer(layer.id, key, partial(replace, **changes), ranks.EXPORT)
        undo.callback(self.world.override_layer, layer.id, key, None)


def _snapping(settings: Settings) -> Settings:
    return replace(settings, stage=replace(settings.stage, pixel_snap=True))


def _is_game_component(component: str) -> bool:
    return "." in component or component == "script"
