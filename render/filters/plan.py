"""What an effect builds its steps with."""

import math
from collections.abc import Mapping
from dataclasses import fields, replace
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

from render.art.resources import Resources
from render.canvas import Scale
from render.filters.glsl import step_code
from render.filters.steps import Read, Step, around
from render.filters.warps import Mirror, Warp
from render.geometry import Affine, Box, Rect
from render.gpu.data import Format
from render.scene import AssetSource, Problem

FilterAddress = tuple[int, int | None]
"""A filter's index in its chain, and a pass's index if the filter is a graph."""
MIN_SCALE = 0.01
"""A lower `resolution` or pass `scale` counts as this."""
GENTLE_GAIN = 2.5
"""A per-pixel step that steepens contrast less than this leaves a blurred picture blurred."""
OPEN = Box(-1e12, -1e12, 1e12, 1e12)
_LARGEST_RATIO = 8
_step_fields = attrgetter(*(field.name for field in fields(Step)))


class Edges(NamedTuple):
    """The edges of a picture that a blur repeats."""

    box: Box = OPEN
    """Its other sides are those of `OPEN`."""
    overhung: bool = False
    """Something may lie beyond them."""


NO_EDGES = Edges()


class FilterContext(NamedTuple):
    """Where and when a chain is drawn."""

    resources: Resources
    matrix: Affine
    """From scene pixels to the grid of the canvas that the chain draws on."""
    bounds: Rect | None
    """On that grid: the input is clear outside it. None: it has no end."""
    frame: Box
    """On that grid, unpadded: the entity's bounds, or the camera's frame."""
    time: float
    entity: bool = False
    """The frame is an entity's, so nothing lies beyond it."""
    edges: Edges = NO_EDGES
    """In scene pixels: where the input ends with the stage."""
    extent: Box | None = None
    """In scene pixels: where it ends at all. None: with the frame."""
    world: Affine | None = None
    """From the world to the grid, where `matrix` does not follow the camera."""
    apart: bool = False
    """What a mirror shows is far from the view, so it is drawn as a picture of its own."""


class FilterPlan:
    """The steps of one chain while they are being built, and the problems that were met."""

    def __init__(
        self,
        context: FilterContext,
        scale: Scale,
        reach: float,
        previous: "FilterPlan | None" = None,
    ) -> None:
        self.context = context
        self.scale = scale
        """The resolution that the present filter is asked to run at."""
        self.reach = reach
        """The chain's padding, in full-size pixels."""
        self.padded = 0.0
        """The part of that which lies before the present filter's result."""
        self.shaded: Box | None = None
        """The frame of the latest shader whose picture ends there."""
        self.place: FilterAddress = 0, None
        self.inputs: Mapping[str, Step] = {}
        """The present pass's further inputs, by sampler name."""
        self.places: dict[Step, FilterAddress] = {}
        self.problems: list[tuple[FilterAddress, Problem]] = []
        self.timed = self.whole = self.framed = False
        self.edged = self.cropped = False
        """Whether it depends on the context's `edges`, and on its `extent`."""
        self.reads_files = False
        self.scaled = True
        """Whether it depends on the context's `matrix`."""
        self.warps: list[Warp] = []
        self.last_good: dict[FilterAddress, Any] = previous.last_good if previous else {}
        """What a filter that breaks may go on showing."""
        same_view = previous is not None and previous.context.matrix == context.matrix
        self._earlier: dict[Any, Step] = previous._steps if previous and same_view else {}
        self._steps: dict[Any, Step] = {}
        self._coarsened: dict[tuple[Step, Scale], Step] = {}

    @property
    def frame(self) -> Box:
        """The present filter's. Later filters do not move it."""
        return self.context.frame.grown(self.padded)

    @property
    def mirrors(self) -> list[Mirror]:
        return [warp for warp in self.warps if isinstance(warp, Mirror)]

    def warp(self, warp: Warp) -> None:
        """Note that the present filter reads, and draws, far from its input."""
        self.warps.append(warp)
        self.whole = True

    def phase(self, speed: float) -> float:
        """The angle that a speed in rad/s has reached."""
        self.timed |= bool(speed)
        return speed * self.context.time % math.tau

    def twin(self, step: Step) -> Step:
        """The same picture, made from the chain's input by steps of its own."""

        @cache
        def copied(own: Step) -> Step:
            reads = tuple((name, read._replace(step=copied(read.step))) for name, read in own.reads)
            return self.add(replace(own, reads=reads, twin=(*own.twin, self.place)))

        return copied(step)

    def add(self, step: Step) -> Step:
        key = _step_fields(step)
        step = self._steps.setdefault(key, self._earlier.get(key, step))
        self.places.setdefault(step, self.place)
        self.framed |= step.frame is not None
        return step

    def finish(self) -> None:
        self._earlier = {}

    def files(self, path: str) -> AssetSource:
        """As in `files(path).image(path)`. The chain is planned again when files change."""
        self.reads_files = True
        return self.context.resources.read(path)

    def report(self, problem: Problem) -> None:
        self.problems.append((self.place, problem))

    def step(
        self,
        code: str,
        uniforms: Mapping[str, Any],
        reads: Mapping[str, Step | Read],
        scale: Scale | None = None,
        format: Format = "rgba16",
        framed: bool = False,
    ) -> Step:
        """By default at the resolution that is asked for. Uniform values must be hashable."""
        scale = scale or self.scale
        named = tuple(
            (name, read if isinstance(read, Read) else Read(self._sampled_well(read, scale)))
            for name, read in reads.items()
        )
        frame = None
        if framed:
            # What fills the camera's frame fills it for later filters too, as far as they read.
            frame = self.frame if self.context.entity else self.context.frame.grown(self.reach)
        values = (*uniforms.items(), *([("uFrame", tuple(frame))] if frame else ()))
        format = self._quickest(format, scale)
        return self.add(Step(scale, self.scale, code, named, values, format, frame))

    def per_pixel(
        self,
        code: str,
        uniforms: Mapping[str, Any],
        reads: Mapping[str, Step],
        gain: float = math.inf,
        framed: bool = False,
    ) -> Step:
        """With a low `gain` it runs on the grid of blurred inputs, since it adds no detail."""
        scale = self.scale
        if gain <= GENTLE_GAIN:
            scale = coarsest(scale, finest(*(step.scale for step in reads.values())))
        return self.step(code, uniforms, reads, scale, framed=framed)

    def resampled(self, source: Step, scale: Scale, format: Format = "rgba16") -> Step:
        """On another grid. Each coarser pixel is the mean of all that it covers."""
        if source.scale == scale:
            return source
        ratios = _ratios(source.scale, scale)
        if max(ratios) > _LARGEST_RATIO:
            across, down = (1 if r <= _LARGEST_RATIO else 2 if r <= 16 else 4 for r in ratios)
            source = self.resampled(source, (scale[0] * across, scale[1] * down), format)
            ratios = _ratios(source.scale, scale)
        # A linear tap averages two texels, so an even ratio takes half as many.
        across, down = (round(r) if r % 2 == 1 else math.ceil(r / 2) for r in ratios)
        if across == down == 1:
            return self.step(step_code("copy"), {}, {"source": Read(source)}, scale, format)
        gap = 1 / (scale[0] * across), 1 / (scale[1] * down)
        return self.mean(source, (across, down), gap, scale, format)

    def mean(
        self,
        source: Step,
        taps: tuple[int, int],
        gap: tuple[float, float],
        scale: Scale,
        format: Format = "rgba16",
        computed: bool = False,
    ) -> Step:
        """Of so many linear taps across and down, this many full-size pixels apart."""
        (across, down), (x, y) = taps, gap
        read = Read(source, around(x * (across - 1) / 2, y * (down - 1) / 2), computed=computed)
        code = step_code("mean", ACROSS=across, DOWN=down)
        return self.step(code, {"uGap": gap}, {"source": read}, scale, format)

    def supersampled(self, source: Step, scale: Scale, format: Format) -> Step:
        """As `resampled`, but sharp steps on blurred input run just four times for each pixel."""
        twice = 2 * scale[0], 2 * scale[1]
        coarse = self.coarsened(source, twice)
        if coarse is source or coarse.scale != twice:
            return self.resampled(coarse, scale, format)
        return self.mean(coarse, (2, 2), (1 / twice[0], 1 / twice[1]), scale, format, computed=True)

    def coarsened(self, step: Step, scale: Scale) -> Step:
        """Per-pixel steps on blurred input, moved to a grid that need be no finer than this."""
        if not step.pointwise or coarsest(step.scale, scale) == step.scale:
            return step
        if (step, scale) not in self._coarsened:
            reads = tuple((name, Read(self.coarsened(r.step, scale))) for name, r in step.reads)
            needed = coarsest(step.scale, finest(scale, *(read.step.scale for _, read in reads)))
            format = self._quickest(step.format, needed)
            coarse = self.add(replace(step, scale=needed, reads=reads, format=format))
            self._coarsened[step, scale], self.places[coarse] = coarse, self.places[step]
        return self._coarsened[step, scale]

    def _quickest(self, format: Format, scale: Scale) -> Format:
        """llvmpipe reads floats sooner, and a coarse picture is small but is read many times."""
        coarse = format == "rgba16" and scale[0] * scale[1] <= 0.25
        return "rgba32f" if coarse and self.context.resources.device.software else format

    def _sampled_well(self, source: Step, scale: Scale) -> Step:
        """One linear tap would skip texels of a grid that is over twice as fine."""
        if max(_ratios(source.scale, scale)) <= 2:
            return source
        return self.resampled(source, coarsest(source.scale, scale))


def finest(*scales: Scale) -> Scale:
    across, down = zip(*scales, strict=True)
    return max(across), max(down)


def coarsest(*scales: Scale) -> Scale:
    across, down = zip(*scales, strict=True)
    return min(across), min(down)


def _ratios(fine: Scale, coarse: Scale) -> tuple[float, float]:
    return max(round(fine[0] / coarse[0], 6), 1e-6), max(round(fine[1] / coarse[1], 6), 1e-6)
