"""Light shafts: what is bright, smeared away from one point on a coarse grid."""

import math

from render.filters.glsl import step_code
from render.filters.plan import FilterPlan
from render.filters.recipes import recipe
from render.filters.steps import Read, Step, around
from render.filters.warps import Rays
from render.geometry import Box
from render.scene import NEGLIGIBLE, parse_color
from render.scene.filters import LightShafts

NEAREST = 1 / 16
"""A pixel gathers light from its whole way to the origin, but for this share at the far end."""
_PASSES, _TAPS = 3, 6
"""Each pass fills the gaps between the next one's taps, so a pixel sees 216 places."""
_TEXELS_PER_RADIUS = 384


@recipe(LightShafts)
def _shafts(settings: LightShafts, plan: FilterPlan, source: Step) -> Step:
    matrix = plan.context.world or plan.context.matrix
    if not settings.intensity or settings.radius <= NEGLIGIBLE or abs(matrix.determinant) < 1e-12:
        return source
    x, y = origin = matrix.point(*settings.origin)
    radius = settings.radius * max(matrix.stretch)
    shrink = 0.5 ** math.ceil(math.log2(max(radius * max(plan.scale) / _TEXELS_PER_RADIUS, 2)))
    scale = plan.scale[0] * shrink, plan.scale[1] * shrink
    rays = Rays(Box(x, y, x, y).grown(radius))
    plan.warp(rays)
    reads: dict[str, Step | Read] = {"source": plan.resampled(source, scale)}
    light = plan.step(step_code("bloom_extract"), {"uThreshold": settings.threshold}, reads, scale)
    for index in range(_PASSES):
        uniforms = {
            "uOrigin": origin,
            "uRadius": radius,
            "uRatio": NEAREST ** (1 / _TAPS ** (_PASSES - index)),
        }
        reads = {"source": Read(light, around(1e-3, 1e-3), warp=rays)}
        light = plan.step(step_code("shafts_gather", TAPS=_TAPS), uniforms, reads, scale)
    *color, alpha = parse_color(settings.color)
    shaping = {
        "uOrigin": origin,
        "uToDisc": tuple(each / settings.radius for each in matrix.inverted()[:4]),
        "uColor": tuple(each * alpha * settings.intensity for each in color),
        "uStreaks": settings.streaks,
        "uPhase": plan.phase(settings.speed if settings.streaks else 0),
    }
    # A reach keeps the gathered light a texture, so the shimmer does not gather it again.
    reads = {"source": Read(light, around(1e-3, 1e-3))}
    light = plan.step(step_code("shafts_shape"), shaping, reads, scale)
    return plan.step(step_code("shafts_combine"), {}, {"source": source, "light": light})
