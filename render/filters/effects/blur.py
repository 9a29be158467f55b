"""Blur: down to a grid that is just fine enough, then one Gaussian pass along each axis."""

import math
from functools import lru_cache
from operator import mul

from render.canvas import FULL_SCALE, Scale
from render.filters.edges import with_edges_repeated
from render.filters.glsl import step_code
from render.filters.plan import FilterPlan, coarsest
from render.filters.recipes import recipe
from render.filters.steps import ALPHA_ONLY, Read, Step, around
from render.gpu.data import Format
from render.scene import Blur

Pair = tuple[float, float]
_TEXELS_PER_SIGMA = 1.3
"""At quality 1. Enlarging such a grid strays about as far from a Gaussian as a triangle does."""
_LEAST_HALVED = 1.99
"""In pixels. Down to this σ, half the grid is within 4 of 255 if it is made of tents' means."""
_PAIRS_STEP, _NEWTON_STEPS = 4, 3
_INPUT_TEXELS_PER_SIGMA = 12
"""An edge that is half a texel out of place then changes the blurred picture by 4 of 255."""


def sigma(radius: float) -> float:
    """That of a triangular kernel with this radius."""
    return math.sqrt(radius * (radius + 2) / 6)


def blur_padding(radius: Pair) -> float:
    return 3 * sigma(max(radius))


@recipe(Blur, lambda settings: blur_padding(settings.radius))
def _blur(settings: Blur, plan: FilterPlan, source: Step) -> Step:
    def blur(picture: Step) -> Step:
        return blurred(plan, picture, settings.radius, settings.quality)

    if settings.edges == "fade":
        return blur(source)
    padding, spread = blur_padding(settings.radius), _on_grid(settings.radius, plan)
    across, down = _grid_for(spread, settings.quality, plan)
    source = plan.coarsened(source, (2 * across, 2 * down))  # held edges would prevent that
    return with_edges_repeated(plan, source, blur, padding, always=settings.edges == "repeat")


def input_scale(settings: Blur, plan: FilterPlan) -> Scale:
    """How coarsely the content itself may be drawn when this blur comes first."""
    spread = _on_grid(settings.radius, plan) if settings.enabled else (0, 0)
    room = min(spread[0] * plan.scale[0], spread[1] * plan.scale[1]) / _INPUT_TEXELS_PER_SIGMA
    shrink = 0.5 ** math.floor(math.log2(max(room / math.sqrt(settings.quality), 1)))
    return plan.scale[0] * shrink, plan.scale[1] * shrink


def blurred(
    plan: FilterPlan, source: Step, radius: Pair, quality: int = 1, alpha_only: bool = False
) -> Step:
    software = plan.context.resources.device.software
    # llvmpipe reads floats sooner, but a finished picture is copied, and so keeps its format.
    between: Format = ALPHA_ONLY if alpha_only else "rgba32f" if software else "rgba16"
    spread = _on_grid(radius, plan)
    across, down = scale = _grid_for(spread, quality, plan)
    # An earlier blur has already allowed for its own grid.
    allowed = _blurred_grid(source)
    result, spent = source, 0.0
    # Two more passes cost an entity more than its few pixels do, and alpha alone is quick to read.
    large = quality == 1 and not (alpha_only or plan.context.entity)
    if large and scale == source.scale == FULL_SCALE and min(spread) >= _LEAST_HALVED:
        across, down = scale = 0.5, 0.5
        # These taps weigh four texels as 1, 3, 3, 1, which is more variance than a block has.
        result, spent = plan.mean(source, (2, 2), (1.5, 1.5), scale), 0.5
    elif coarsest(source.scale, scale) != source.scale:
        result = plan.supersampled(source, scale, ALPHA_ONLY if alpha_only else "rgba16")
    passes = []
    for axis in (0, 1):
        variance = spread[axis] ** 2 - spent - _grid_variance(scale[axis])
        if allowed[axis] >= scale[axis]:
            variance += _grid_variance(allowed[axis])
        if taps := _taps(round(variance * scale[axis] ** 2, 4), 2.5 if quality == 1 else 3.0):
            passes.append((axis, taps))
    for axis, taps in passes:
        x, y = (1 / across, 0.0) if axis == 0 else (0.0, 1 / down)
        far = taps[-1][0]
        # On a GPU idle taps cost less than another shader in the middle of a zoom.
        taps += ((0.0, 0.0),) * (0 if software else (1 - len(taps)) % _PAIRS_STEP)
        pairs = tuple(n for at, weight in taps[1:] for n in (at * x, at * y, weight))
        finished = axis == passes[-1][0] and scale == FULL_SCALE and not alpha_only
        result = plan.step(
            step_code("blur", PAIRS=len(taps) - 1, CENTRE=int(taps[0][1] > 0 or not software)),
            {"uCentre": taps[0][1], "uTaps": pairs},
            {"source": Read(result, around(far * x, far * y), whole_texels=(not x, not y))},
            scale,
            "rgba16" if finished else between,
        )
    return result


def _on_grid(radius: Pair, plan: FilterPlan) -> Pair:
    """Sigma along each axis of the full-size grid."""
    a, b, c, d = plan.context.matrix[:4]
    x, y = map(sigma, radius)
    return math.hypot(a * x, c * y), math.hypot(b * x, d * y)


def _grid_for(spread: Pair, quality: int, plan: FilterPlan) -> Scale:
    across, down = plan.scale
    return (
        across / _shrinkage(spread[0] * across, quality),
        down / _shrinkage(spread[1] * down, quality),
    )


def _shrinkage(spread: float, quality: int) -> float:
    """1, 2, 4, 6, 8, 12, 16, 24…: the means of such blocks are exact with linear taps."""
    most = max(spread / (_TEXELS_PER_SIGMA * math.sqrt(quality)), 1)
    power = 2.0 ** math.floor(math.log2(most))
    return power * 1.5 if power >= 4 and power * 1.5 <= most else power


def _blurred_grid(step: Step) -> Scale:
    """The grid of the blur that made a step, or the full-size one."""
    while step.holds_edges or (step.pointwise and len(step.reads) == 1):
        step = step.reads[0][1].step
    return step.scale if step.code and step.scale != step.nominal else (1, 1)


def _grid_variance(scale: float) -> float:
    """What taking block means and enlarging them again adds, in full-size pixels squared."""
    return 0 if scale >= 1 else (1 / scale**2 - 1) / 4 + min(1 / scale - 1, 1) / 4


@lru_cache(maxsize=256)
def _taps(variance: float, sigmas: float) -> tuple[Pair, ...]:
    """Offsets and weights: the centre, then linear taps that each stand on both sides."""
    if variance < 1e-3:
        return ()
    weights = _kernel(variance, max(1, math.ceil(sigmas * math.sqrt(variance) - 0.4)))
    # With an odd radius, each side's first tap takes half of the centre.
    first = 0 if len(weights) % 2 == 0 else 1
    taps = [(0.0, weights[0] * first)]
    weights[0] /= 2
    for index in range(first, len(weights), 2):
        both = weights[index] + weights[index + 1]
        taps.append((index + weights[index + 1] / max(both, 1e-30), both))
    return tuple(taps)


def _kernel(variance: float, radius: int) -> list[float]:
    """One side of a Gaussian that is cut off at `radius`, and widened to keep the variance."""
    squares = [index * index for index in range(1, radius + 1)]
    decay = math.exp(-0.5 / variance) if variance > 0.25 else variance / 2
    for _ in range(_NEWTON_STEPS):  # on the logarithms of the variance and the decay
        weights = [decay**square for square in squares]
        moments = list(map(mul, weights, squares))
        reached = sum(moments) / (0.5 + sum(weights))
        slope = sum(map(mul, moments, squares)) / sum(moments) - reached
        decay = min(decay * (variance / reached) ** (1 / slope), 1.0)
    weights = [1.0, *(decay**square for square in squares)]
    total = 2 * sum(weights) - 1
    return [weight / total for weight in weights]
