"""Filters that spread something around the picture: glow, shadow, bloom and outline."""

import math
from functools import partial

from render.filters.edges import with_edges_repeated
from render.filters.effects.blur import blur_padding, blurred
from render.filters.glsl import step_code
from render.filters.plan import MIN_SCALE, FilterPlan
from render.filters.recipes import field_uniforms, recipe
from render.filters.steps import Read, Step, around
from render.geometry import Box
from render.scene import Bloom, DropShadow, Glow, Outline

_LARGEST_DISC = 3
"""In texels. A thicker outline grows from such a disc, by rings."""


@recipe(Glow, lambda settings: blur_padding(settings.radius))
def _glow(settings: Glow, plan: FilterPlan, source: Step) -> Step:
    return _halo(settings, plan, source, (0, 0))


@recipe(DropShadow, lambda settings: blur_padding(settings.radius) + abs(settings.distance))
def _shadow(settings: DropShadow, plan: FilterPlan, source: Step) -> Step:
    angle, (a, b, c, d, _, _) = math.radians(settings.angle), plan.context.matrix
    x, y = -settings.distance * math.cos(angle), -settings.distance * math.sin(angle)
    return _halo(settings, plan, source, (a * x + c * y, b * x + d * y))


@recipe(Bloom, lambda settings: blur_padding((settings.radius, 0)))
def _bloom(settings: Bloom, plan: FilterPlan, source: Step) -> Step:
    uniforms, scale, shrink = field_uniforms(settings), plan.scale, settings.blur_scale
    plan.scale = scale[0] * max(shrink, MIN_SCALE), scale[1] * max(shrink, MIN_SCALE)
    bright = plan.per_pixel(
        step_code("bloom_extract"), {"uThreshold": settings.threshold}, {"source": source}
    )
    radius = settings.radius, settings.radius
    blur = partial(blurred, plan, radius=radius)
    shine = with_edges_repeated(plan, bright, blur, blur_padding(radius), always=False)
    plan.scale = scale
    reads = {"source": source, "shine": shine}
    return plan.per_pixel(step_code("bloom_combine"), uniforms, reads, settings.intensity)


@recipe(Outline, lambda settings: settings.thickness)
def _outline(settings: Outline, plan: FilterPlan, source: Step) -> Step:
    stretch = plan.context.matrix.stretch
    zoom = max(stretch[0] * plan.scale[0], stretch[1] * plan.scale[1], 1e-9)
    x, y = unit = stretch[0] / zoom, stretch[1] / zoom
    thickness = settings.thickness * zoom
    radius = min(thickness, _LARGEST_DISC)
    far = max(math.ceil(radius), 1)
    whole = math.isclose(x * plan.scale[0], 1), math.isclose(y * plan.scale[1], 1)
    # Bytes are read soonest, and taking the largest of them adds no error.
    alpha = plan.step(step_code("copy"), {}, {"source": Read(source)}, format="rgba8")
    grown = plan.step(
        step_code("outline_disc", FAR=far),
        {"uUnit": unit, "uRadius": radius},
        {"source": Read(alpha, around(far * x, far * y), whole_texels=whole)},
        format="rgba8",
    )
    while radius < thickness - 1e-3:
        ring = min(thickness - radius, 1.5 * radius)
        reads = {"source": Read(grown, around(ring * x, ring * y))}
        uniforms = {"uRing": (ring * x, ring * y)}
        grown = plan.step(step_code("outline_ring"), uniforms, reads, format="rgba8")
        radius += ring
    return plan.step(
        step_code("outline"), field_uniforms(settings), {"source": source, "grown": grown}
    )


def _halo(
    settings: Glow | DropShadow, plan: FilterPlan, source: Step, shift: tuple[float, float]
) -> Step:
    soft = blurred(plan, source, settings.radius, alpha_only=True)
    uniforms = {"uHideObject": 0.0, **field_uniforms(settings), "uShift": shift}
    # A reach keeps it a texture, which can be sampled at an offset.
    shifted = Read(soft, Box(*shift, *shift).grown(1e-3))
    return plan.step(step_code("halo"), uniforms, {"source": source, "soft": shifted})
