"""Draws any part of a scene alone, in the light of the whole."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from PIL import Image

from assets.exporters.baking.claims import claim_baked, claim_scene
from assets.exporters.baking.pixels import lifted
from assets.exporters.baking.units import DRAWN, Unit, make_separable, shows, units_of
from assets.exporters.job import Job
from assets.exporters.ledger import Claim, Ledger
from render.animation import root_of
from render.canvas.blending import READS_BELOW
from render.draw.building import enabled
from render.draw.content import Content
from render.draw.instructions import ALPHA
from render.ecs import World
from render.ecs.hierarchy import NO_PARENT
from render.ecs.rows import NO_ROWS, Rows, objects, union
from render.filters import describe
from render.geometry import NO_BOX, NO_RECT, Affine, Box, Rect
from render.pipeline import Engine, Projection, View, Window
from render.scene import Blend, Camera, Layer, Settings, format_color, parse_color
from render.scene.sources import Rgba8

LARGEST_PICTURE = 4096
"""Any GPU loads a picture of this side. Larger ones are cut up."""
REACH = 8192
"""Nothing is baked further than this from the middle of the stage."""
_GROUNDS = {"add": 0, "screen": 0, "multiply": 255}
"""For blends that keep their meaning only on an opaque ground, its grey."""
_ABOVE_ALL = 1 << 30


class Subject(NamedTuple):
    layers: Sequence[Layer]
    units: Sequence[Unit]
    blend: Blend = "alpha"
    light: bool = True
    graded: bool = True
    """With the scene's filters."""


class Shot(NamedTuple):
    pixels: Rgba8
    x: int
    y: int
    """On the stage."""

    @property
    def rect(self) -> Rect:
        return Rect(0, 0, *self.pixels.shape[1::-1]).shifted(self.x, self.y)

    def cut(self, rect: Rect) -> "Shot":
        """Another part of the stage. It is clear where this shot is not."""
        image = Image.fromarray(np.ascontiguousarray(self.pixels))
        return Shot(np.asarray(image.crop(rect.shifted(-self.x, -self.y))), rect.x0, rect.y0)

    def trimmed(self) -> "Shot | None":
        """With a clear border of one pixel at most, which smooth sampling needs."""
        box = Image.fromarray(np.ascontiguousarray(self.pixels[..., 3])).getbbox()
        if box is None:
            return None
        left, top = max(box[0] - 1, 0), max(box[1] - 1, 0)
        return Shot(self.pixels[top : box[3] + 1, left : box[2] + 1], self.x + left, self.y + top)


class Baker:
    """It owns the engine's world, and stops it at time 0."""

    def __init__(self, job: Job, engine: Engine) -> None:
        self.job, self.ledger = job, Ledger(job.scene)
        self.world = world = engine.world
        self.renderer = engine.renderer
        engine.advance(0)
        self.origins = make_separable(world, job.scene)
        engine.advance(0)
        self.settings = world.settings
        self.roots = {row: root_of(world, row) for row in world.store("animation").rows().tolist()}
        """What the tracks of animated entities refer to, before any picture is taken away."""
        self.layers = [world.layer(layer.id) for layer in job.scene.layers]
        self.frame = Rect(0, 0, *self.settings.stage.size)
        lights = world.store("light").rows()
        lights = lights[world.placement().shown[lights]]
        self._lamps = any(x.mode == "illuminate" for x in world.store("light").evaluated[lights])
        self._pictures = {name: world.store(name).evaluated.copy() for name in (*DRAWN, "light")}
        self._punches = np.array([row for row in lights.tolist() if _punches(world, row)], np.intp)
        late = set(self._punches.tolist())
        self.units = {
            layer.id: [unit for unit in units_of(self.content, layer.id) if unit.row not in late]
            for layer in self.layers
        }
        self._hidden = np.zeros(world.capacity, bool)
        self.masks = np.zeros(world.capacity, bool)
        for mask in world.store("mask").evaluated[world.store("mask").rows()]:
            if mask.entity in world:
                self.masks[world.tree.subtree(world.row(mask.entity))] = True
        self._hide(self._punches, True)
        self._done = 0
        claim_scene(self)

    @property
    def content(self) -> Content:
        return self.renderer.prepared(self.world, 0).content

    def ids(self, rows: Rows) -> list[str]:
        """As the scene has them."""
        return [self.origins.get(name, name) for name in self.world.ids[rows].tolist()]

    def claim(self, units: Sequence[Unit], *claims: Claim) -> None:
        """Their pictures and placement are baked, unless the claims say otherwise."""
        rows = np.concatenate([NO_ROWS, *(unit.rows for unit in units)])
        claim_baked(self, rows)
        self.ledger.add_entities(self.ids(rows), *claims)

    def lineage(self, rows: Rows) -> Rows:
        """These rows and all their ancestors."""
        found = np.zeros(self.world.capacity + 1, bool)
        found[NO_PARENT] = True
        while len(rows):
            found[rows] = True
            rows = np.unique(self.world.tree.parent[rows])
            rows = rows[~found[rows]]
        return np.flatnonzero(found[:-1])

    def carriers(self) -> Rows:
        """The entities that hold something for the game."""
        names = [
            n for n in self.world.stores if "." in n or n in ("marker", "properties", "script")
        ]
        return union([NO_ROWS, *(self.world.store(name).rows() for name in names)])

    def cargo(self, row: int) -> dict[str, Any]:
        """An entity's script, and other programs' components."""
        stores = self.world.stores.items()
        return {
            n: s.authored[row] for n, s in stores if ("." in n or n == "script") and s.present[row]
        }

    def component(self, row: int, name: str) -> Any:
        """One that is a picture, whether or not it is taken away just now."""
        return self._pictures[name][row]

    def step(self) -> None:
        """One more unit's worth of work is under way."""
        total = sum(map(len, self.units.values())) + 1
        self.job.progress(min(self._done, total - 1), total)

    def finish(self, units: Sequence[Unit]) -> None:
        self._done += len(units)
        self.step()

    # What light does

    def is_lit(self, layer: Layer) -> bool:
        dark = self._lamps or self.settings.ambient.level > 0
        return dark and layer.space == "world" and layer.lighting != "none"

    def is_graded(self, layer: Layer) -> bool:
        return layer.space == "world" and bool(enabled(self.settings.filters))

    def origin(self, layer: Layer) -> tuple[float, float]:
        """Where the layer's own origin lies on the stage."""
        return Projection(View(self.world, camera=Camera())).to_output(layer)[4:]

    def matrix(self, layer: Layer, row: int) -> Affine:
        """From an entity's space to the stage."""
        return self.world.matrix(row).shifted(*self.origin(layer))

    # Pictures

    def shots(
        self, subject: Subject, time: float = 0, period: tuple[int, int] = (0, 0), whole: bool = False
    ) -> list[Shot]:  # fmt: skip
        """Along an axis with a `period`, the pictures cover that length from the stage's corner.

        `whole` gives one picture at most.
        """
        ground = _GROUNDS.get(subject.blend)
        with self._showing(subject.layers, subject.units) as undo:
            if ground is None and subject.blend != "alpha":
                self._blend_plainly(subject, undo)
            x0, y0, x1, y1 = self._extent(subject, time)
            if x0 >= x1:
                return []
            x0, x1 = (0, period[0]) if period[0] else (x0, x1)
            y0, y1 = (0, period[1]) if period[1] else (y0, y1)
            colored = subject.blend != "multiply"  # light and grades act on what it darkens
            lit = subject.light and colored and subject.blend not in READS_BELOW
            view = self._view(subject.layers, lit)
            view.scene_filters = subject.graded and colored and self.is_graded(subject.layers[0])
            view.transparent = ground is None
            self._stage(undo, background="#ffffff" if ground else "#000000")
            rect = self.within_reach(Rect(x0, y0, x1, y1))
            found = [self._capture(view, part, time) for part in pieces(rect, whole)]
        if ground is not None:
            found = [shot._replace(pixels=lifted(shot.pixels, ground)) for shot in found]
        return [shot for shot in map(Shot.trimmed, found) if shot]

    def extent(self, layers: Sequence[Layer]) -> Rect:
        """Of all in these layers, on the stage."""
        units = [unit for layer in layers for unit in self.units[layer.id]]
        with self._showing(layers, units):
            return self._extent(Subject(layers, units), 0)

    def flat(
        self, layers: Sequence[Layer], rect: Rect, units: Sequence[Unit] | None = None,
        light: bool = True, transparent: bool = False, last: bool = False,
    ) -> Rgba8:  # fmt: skip
        """Layers as they are, on the background. `last` adds fog, punch lights and scene filters.

        Without layers it is the background alone, lit as the first layer has it.
        """
        if not layers:
            layers, units = [x for x in self.layers if x.visible and x.space == "world"][:1], ()
        if units is None:
            units = [unit for layer in layers for unit in self.units[layer.id]]
        with self._showing(layers, units) as undo:
            view = self._view(layers, light)
            view.transparent, view.scene_filters = transparent, last
            self._stage(undo, fog=last, punch=last)
            return self._capture(view, rect, 0).pixels

    def background(self, graded: bool = True) -> tuple[str, list[Shot]]:
        """Its colour, lit and filtered; and its picture, where it is not one colour."""
        first = [x for x in self.layers if x.visible and x.space == "world"][:1]
        varies = any(self._lamps and self.is_lit(x) for x in first) or self.settings.filters
        with self._showing(first, ()) as undo:
            self._stage(undo)
            rect = self.within_reach(self.frame) if varies else Rect(0, 0, 1, 1)
            view = self._view(first)
            view.scene_filters = graded
            found = [self._capture(view, part, 0) for part in pieces(rect)]
        corner = found[0].pixels[0, 0]
        even = all((shot.pixels == corner).all() for shot in found)
        return format_color(corner / 255), [] if even else found

    def plain_backdrop(self, color: str) -> list[Shot]:
        cell = np.rint(np.multiply(parse_color(color), 255)).astype(np.uint8)
        return [
            Shot(np.broadcast_to(cell, (*rect.size[::-1], 4)), rect.x0, rect.y0)
            for rect in pieces(self.within_reach(self.frame))
        ]

    def overlays(self) -> Iterator[tuple[str, Blend, list[Shot]]]:
        """Screen fog, and then punch lights."""
        for name, wanted in (("Fog", self.settings.fog), ("Punch lights", len(self._punches))):
            if wanted:
                fog = name == "Fog"
                with ExitStack() as undo:
                    self._stage(undo, "#000000", fog=fog, punch=not fog)
                    view = self._view(())
                    view.transparent = fog
                    rect = self.within_reach(self.frame if fog else self._punched())
                    found = [self._capture(view, part, 0) for part in pieces(rect)]
                found = [x if fog else x._replace(pixels=lifted(x.pixels, 0)) for x in found]
                yield name, "alpha" if fog else "add", [*filter(None, map(Shot.trimmed, found))]

    @property
    def has_overlays(self) -> bool:
        return bool(self.settings.fog or len(self._punches) or enabled(self.settings.filters))

    def period(self, layer: Layer, cover: bool = False) -> tuple[int, int]:
        """The step at which a picture of a repeating layer repeats.

        Light and fractions do not repeat with it, so then the picture spans the stage.
        """
        steps = []
        for step, side in zip(layer.repeat, self.frame.size, strict=True):
            spans = cover or step % 1 or (self._lamps and self.is_lit(layer))
            steps.append(math.ceil(step * math.ceil(side / step) - 0.5) if step and spans else step)
        return int(steps[0]), int(steps[1])

    def within_reach(self, rect: Rect) -> Rect:
        x, y = (side // 2 for side in self.frame.size)
        near = rect.meet(Rect(x - REACH, y - REACH, x + REACH, y + REACH))
        if near != rect:
            self.job.note(f"Dropped: what lies over {REACH:,} px from the middle of the stage.")
        return near

    @contextmanager
    def bare(self, layer: Layer, row: int | None = None) -> Iterator[None]:
        """Without the alpha and tint of a layer, and of an entity and its ancestors."""
        world = self.world
        with ExitStack() as undo:
            self._change_layer(layer, undo, "bare", alpha=1.0, tint="#ffffff")
            if row is not None:
                rows = np.array([row, *world.tree.ancestors(row)])
                scale = world.evaluated["scale"][rows]
                for name, cells in (
                    ("alpha", 1),
                    ("tint", 1),
                    ("scale", np.where(scale, scale, 1)),
                ):
                    self._write(rows, name, cells, undo)
            yield

    @contextmanager
    def _showing(self, layers: Sequence[Layer], units: Sequence[Unit]) -> Iterator[ExitStack]:
        wanted = np.zeros(len(self._hidden), bool)
        wanted[np.concatenate([NO_ROWS, *(unit.rows for unit in units)])] = True
        wanted[self._punches] = False
        wanted |= self.masks
        for layer in layers:
            rows = self.world.tree.order(layer.id)
            self._hide(rows[wanted[rows]], False)
            self._hide(rows[~wanted[rows]], True)
        with ExitStack() as undo:
            for layer in layers:
                self._change_layer(layer, undo, "shown", visible=True)
            yield undo

    def _hide(self, rows: Rows, hidden: bool) -> None:
        """Takes their pictures away, or gives them back. Their light and shadows stay."""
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

    def _blend_plainly(self, subject: Subject, undo: ExitStack) -> None:
        for layer in subject.layers:
            self._change_layer(layer, undo, "plain", blend="alpha")
        if not subject.layers[0].filters:
            self._write(np.array([unit.row for unit in subject.units]), "blend", ALPHA, undo)

    def _write(self, rows: Rows, field: str, cells: Any, undo: ExitStack) -> None:
        undo.callback(self.world.write, rows, field, self.world.evaluated[field][rows])
        self.world.write(rows, field, cells)

    def _change_layer(self, layer: Layer, undo: ExitStack, key: str, **changes: Any) -> None:
        self.world.override_layer(layer.id, key, partial(replace, **changes), _ABOVE_ALL)
        undo.callback(self.world.override_layer, layer.id, key, None)

    def _stage(
        self, undo: ExitStack, background: str = "", fog: bool = False, punch: bool = False
    ) -> None:
        def changed(settings: Settings) -> Settings:
            stage = replace(settings.stage, background=background or settings.stage.background)
            return replace(settings, stage=stage, fog=settings.fog if fog else None)

        self.world.override_settings(Baker, changed, _ABOVE_ALL)
        undo.callback(self.world.override_settings, Baker, None)
        if punch:
            self._hide(self._punches, False)
            undo.callback(self._hide, self._punches, True)

    def _extent(self, subject: Subject, time: float) -> Rect:
        content, boxes = self.renderer.prepared(self.world, time).content, []
        graded = describe(enabled(self.settings.filters), content.resources)
        for layer in subject.layers:
            drawn = content.layers[layer.id]
            reach = drawn.facts.padding + drawn.facts.margin + drawn.content.margin
            reach += (graded.padding + graded.margin) * self.is_graded(layer)
            box = Affine(1, 0, 0, 1, *self.origin(layer)).box(drawn.content.extent).grown(reach)
            boxes.append(box)
        box = reduce(Box.join, boxes, NO_BOX)
        return NO_RECT if box.empty else box.rounded_out()

    def _punched(self) -> Rect:
        rect, world = self.frame, self.world
        for row in self._punches.tolist():
            x, y = self.matrix(world.layer(world.tree.layer_of(row) or ""), row)[4:]
            rect = rect.join(
                Box(x, y, x, y).grown(self._pictures["light"][row].radius).rounded_out()
            )
        return rect

    def _view(self, layers: Sequence[Layer], light: bool = True) -> View:
        only = frozenset(layer.id for layer in layers)
        return View(
            self.world, camera=Camera(), only_layers=only, cache=False, light=light, post=False
        )

    def _capture(self, view: View, rect: Rect, time: float) -> Shot:
        self.step()
        view.size, view.window = rect.size, Window(rect.x0, rect.y0)
        return Shot(self.renderer.capture(view, time), rect.x0, rect.y0)


def pieces(rect: Rect, whole: bool = False) -> list[Rect]:
    side = 2 * REACH if whole else LARGEST_PICTURE
    return [
        Rect(x, y, x + side, y + side).meet(rect)
        for y in range(rect.y0, rect.y1, side)
        for x in range(rect.x0, rect.x1, side)
    ]


def _punches(world: World, row: int) -> bool:
    light, layer = world.component(row, "light"), world.layer(world.tree.layer_of(row) or "")
    return bool(light.mode == "glow" and light.punch and layer.space == "world" and layer.visible)


@contextmanager
def baking(job: Job) -> Iterator[Baker]:
    """When the block ends, the job's report has what the ledger says."""
    with job.engine() as engine:
        baker = Baker(job, engine)
        yield baker
    job.report += baker.ledger.lines()
