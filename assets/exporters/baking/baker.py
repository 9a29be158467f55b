"""Draws any part of a scene alone, in the light of the whole."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from assets.exporters.baking.frozen_world import FrozenWorld
from assets.exporters.baking.images import MAX_IMAGE_SIDE, BakedImage, apart, pieces, trimmed
from assets.exporters.baking.pixels import unblended
from assets.exporters.baking.rules import add_baked_rules, add_scene_rules
from assets.exporters.baking.units import BakeUnit
from assets.exporters.job import Job
from assets.exporters.report import ExportReport, SupportRule
from render.canvas.blending import BACKDROP_BLENDS
from render.draw.building import enabled
from render.ecs import NO_ROWS
from render.filters import describe
from render.geometry import NO_BOX, Affine, Box, Rect
from render.pipeline import View, Window
from render.runtime import Engine
from render.scene import Blend, Layer, Rgba8, format_color

MAX_PIXELS = 1 << 29
"""In the rectangle around what is baked together."""
_MAX_WHOLE_SIDE = 16384
"""Of a picture that cannot be cut up."""
_THINNEST = 256
"""A strip counts as this thick, which bounds the number of its pieces."""
_GROUNDS = {"add": 0, "screen": 0, "multiply": 255}
"""The grey level of the opaque ground on which each of these blend modes is baked."""
_ONE_PIXEL = Rect(0, 0, 1, 1)


class BakeRequest(NamedTuple):
    """The units of some layers that are to be drawn into one image, and how."""

    layers: Sequence[Layer]
    units: Sequence[BakeUnit]
    blend: Blend = "alpha"
    light: bool = True
    graded: bool = True
    """Whether the scene's filters are applied."""


class Baker(FrozenWorld):
    """Renders parts of a frozen scene to images, and records in `report` what was baked.

    Exporters get one from `baking`. It reports progress to the job, which may cancel it.
    """

    def __init__(self, job: Job, engine: Engine, at_camera: bool = False) -> None:
        super().__init__(engine, job.scene, at_camera)
        self.job, self.report = job, ExportReport(job.scene)
        self._done, self._total = 0, sum(map(len, self.units.values())) + 1
        self._filters = enabled(self.settings.filters)
        self.grades = bool(self._filters) and not self._filters_fill_clear()
        """Whether the scene's filters can run on each picture by itself."""
        add_scene_rules(self, self.report)

    def report_baked(self, units: Sequence[BakeUnit], *rules: SupportRule) -> None:
        """Records these units' pictures and transforms as baked, unless the rules say otherwise."""
        rows = np.concatenate([NO_ROWS, *(unit.rows for unit in units)])
        add_baked_rules(self, self.report, rows)
        self.report.add_entities(self.ids(rows), *rules)

    def finish(self, units: Sequence[BakeUnit] = ()) -> None:
        """Counts these units as done and reports progress, which may raise `Cancelled`."""
        self._done += len(units)
        self.job.progress(min(self._done, self._total - 1), self._total)

    def is_lit(self, layer: Layer) -> bool:
        dark = self.has_lights or self.settings.ambient.level > 0
        return dark and layer.space == "world" and layer.lighting != "none"

    def is_graded(self, layer: Layer) -> bool:
        return self.grades and layer.space == "world"

    @property
    def has_overlays(self) -> bool:
        return bool(self.settings.fog or len(self.punches) or self._filters)

    def bake(
        self,
        request: BakeRequest,
        time: float = 0,
        period: tuple[int, int] = (0, 0),
        whole: bool = False,
    ) -> list[BakedImage]:
        """Along an axis with a `period`, the pictures cover that length from the stage's corner.

        `whole` gives one picture at most.
        """
        layers, units, blend = request[:3]
        ground = _GROUNDS.get(blend)
        alpha_blended = ground is None and blend != "alpha"
        with (
            self.showing(layers, units, alpha_blended),
            self.staged("#ffffff" if ground else "#000000"),
        ):
            x0, y0, x1, y1 = extent = self._extent(layers, time)
            if extent.empty:
                return []
            x0, x1 = (0, period[0]) if period[0] else (x0, x1)
            y0, y1 = (0, period[1]) if period[1] else (y0, y1)
            colored = blend != "multiply"  # light and grades act on what it darkens
            view = self._view(
                layers,
                light=request.light and colored and blend not in BACKDROP_BLENDS,
                scene_filters=request.graded and colored and self.is_graded(layers[0]),
                transparent=ground is None,
            )
            return trimmed(self._captures(view, Rect(x0, y0, x1, y1), time, ground, whole))

    def bake_each(self, layer: Layer, units: Sequence[BakeUnit]) -> dict[int, list[BakedImage]]:
        """By row, what `bake` gives for each alone, from far fewer captures.

        It leaves out the units that cannot share one: only small, still sprites can, and only
        where no filter spreads them.
        """
        if layer.filters or any(layer.repeat) or self.is_graded(layer):
            return {}
        plain = {
            unit.row: unit
            for unit in units
            if unit.plain and unit.blend == "alpha" and unit.drawable and not unit.drawable.timed
        }
        with self.showing([layer], list(plain.values())):
            bounds = self.renderer.bounds(self.world)[:, list(plain)].T.tolist()
        to_stage = Affine(1, 0, 0, 1, *self.origin(layer))
        rects = {
            row: to_stage.box(Box(*box)).grown(1).rounded_out()
            for row, box in zip(plain, bounds, strict=True)
        }
        found: dict[int, list[BakedImage]] = {}
        for rows in apart(rects):
            images = self.bake(BakeRequest([layer], [plain[row] for row in rows]), whole=True)
            found |= {row: trimmed(image.cut(rects[row]) for image in images) for row in rows}
        return found

    def extent(self, layers: Sequence[Layer]) -> Rect:
        """The bounds of these layers' content, in stage pixels."""
        with self.showing(layers, self._all_of(layers)):
            return self._extent(layers, 0)

    def flat(
        self,
        layers: Sequence[Layer],
        rect: Rect,
        units: Sequence[BakeUnit] | None = None,
        *,
        light: bool = True,
        transparent: bool = False,
        last: bool = False,
    ) -> Rgba8:
        """Layers as they are, on the background. `last` adds fog, punch lights and scene filters.

        Without layers it is the background alone, lit as the first layer has it.
        """
        if not layers:
            layers, units = self._bottom, ()
        with (
            self.showing(layers, self._all_of(layers) if units is None else units),
            self.staged(fog=last, punch=last),
        ):
            view = self._view(layers, light=light, scene_filters=last, transparent=transparent)
            return self._capture(view, rect, 0)

    def background(
        self, graded: bool = True, area: Rect | None = None
    ) -> tuple[str, list[BakedImage]]:
        """The background's colour, lit and filtered, and its images unless it is one colour.

        They cover `area`, or else the stage.
        """
        graded = graded and self.grades
        varies = graded or (self.has_lights and any(map(self.is_lit, self._bottom)))
        with self.showing(self._bottom, ()), self.staged():
            view = self._view(self._bottom, scene_filters=graded)
            found = list(self._captures(view, (area or self.frame) if varies else self._middle))
        corner = found[0].pixels[0, 0]
        even = all((baked.pixels == corner).all() for baked in found)
        return format_color(corner / 255), [] if even else found

    def screen_fog(self) -> list[BakedImage]:
        with self.staged(fog=True):
            view = self._view((), scene_filters=self.grades, transparent=True)
            return trimmed(self._captures(view, self.frame)) if self.settings.fog else []

    def punch_lights(self) -> list[BakedImage]:
        """The lights that shine over all layers, as images for additive blending."""
        box = NO_BOX
        for row in self.punches.tolist():
            x, y = self.matrix(self.layer_of(row), row)[4:]
            light = self.component(row, "light")
            box = box.union(Box(x, y, x, y).grown(light.radius + max(light.area or (0,))))
        with self.staged("#000000", punch=True):
            view = self._view((), scene_filters=self.grades)
            return trimmed(self._captures(view, box.rounded_out(), ground=0))

    def period(self, layer: Layer, cover: bool = False) -> tuple[int, int]:
        """The step at which a picture of a repeating layer repeats.

        Light and fractions do not repeat with it, so then the picture spans the stage.
        """
        steps = []
        for step, side in zip(layer.repeat, self.frame.size, strict=True):
            spans = cover or step % 1 or (self.has_lights and self.is_lit(layer))
            steps.append(math.ceil(step * math.ceil(side / step) - 0.5) if step and spans else step)
        return int(steps[0]), int(steps[1])

    def within_limit(self, rect: Rect, whole: bool = False) -> Rect:
        """As much as can be baked, nearest the stage's middle. What is cut off is reported."""

        def is_too_far(distance: int) -> bool:
            size = rect.intersect(self._middle.grown(distance)).size
            pixels = math.prod(max(side, _THINNEST) for side in size)
            return pixels > MAX_PIXELS or (whole and max(size) > _MAX_WHOLE_SIDE)

        distances = range(max(map(abs, rect)) + max(self.frame.size))
        if rect.empty or not is_too_far(distances[-1]):
            return rect
        distance = bisect_left(distances, True, key=is_too_far) - 1
        self.job.note(
            f"Dropped (too large to bake): what lies over {distance:,} px from the stage's middle."
        )
        return rect.intersect(self._middle.grown(distance))

    @property
    def _middle(self) -> Rect:
        return _ONE_PIXEL.shifted(self.frame.x1 // 2, self.frame.y1 // 2)

    @property
    def _bottom(self) -> list[Layer]:
        return [layer for layer in self.layers if layer.visible and layer.space == "world"][:1]

    def _all_of(self, layers: Sequence[Layer]) -> list[BakeUnit]:
        return [unit for layer in layers for unit in self.units[layer.id]]

    def _filters_fill_clear(self) -> bool:
        with self.staged():
            view = self._view((), scene_filters=True, transparent=True)
            return bool(self._capture(view, self._middle, 0)[..., 3].any())

    def _extent(self, layers: Sequence[Layer], time: float) -> Rect:
        box, graded = NO_BOX, describe(self._filters, self.renderer.resources)
        for layer in layers:
            drawn = self.renderer.layer_bounds(self.world, layer.id, time)
            on_stage = Affine(1, 0, 0, 1, *self.origin(layer)).box(drawn)
            if self.is_graded(layer):
                on_stage = graded.bounds(on_stage).grown(graded.margin)
            box = box.union(on_stage)
        return box.rounded_out()

    def _view(self, layers: Sequence[Layer], **switches: bool) -> View:
        view = View(self.world, camera=self.camera, cache=False, post=False)
        view.only_layers = frozenset(layer.id for layer in layers)
        for name, value in switches.items():
            setattr(view, name, value)
        return view

    def _captures(
        self,
        view: View,
        rect: Rect,
        time: float = 0,
        ground: int | None = None,
        whole: bool = False,
    ) -> Iterator[BakedImage]:
        side = _MAX_WHOLE_SIDE if whole else MAX_IMAGE_SIDE
        for part in pieces(self.within_limit(rect, whole), side):
            pixels = self._capture(view, part, time)
            yield BakedImage(
                pixels if ground is None else unblended(pixels, ground), part.x0, part.y0
            )

    def _capture(self, view: View, rect: Rect, time: float) -> Rgba8:
        self.finish()
        view.size, view.window = rect.size, Window(rect.x0, rect.y0)
        return self.renderer.capture(view, time)


@contextmanager
def baking(job: Job) -> Iterator[Baker]:
    """When the block ends, the baker's report is added to the job's."""
    with job.engine() as engine:
        baker = Baker(job, engine)
        yield baker
    job.report += baker.report.lines()
