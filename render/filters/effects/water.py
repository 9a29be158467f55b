"""Water: a rippling mirror below a line."""

import math

from render.filters.glsl import step_code
from render.filters.plan import OPEN, FilterPlan
from render.filters.recipes import recipe
from render.filters.steps import Read, Step, around
from render.filters.warps import Mirror
from render.geometry import Affine
from render.scene import NEGLIGIBLE, Problem, premultiplied
from render.scene.filters import Water

MAX_MIRRORS = 4
"""In one chain: each may double the pictures that are drawn before it."""


@recipe(Water, lambda settings: settings.ripple)
def _water(settings: Water, plan: FilterPlan, source: Step) -> Step:
    context = plan.context
    matrix = (context.world or context.matrix) @ Affine(ty=settings.level)
    if not settings.amount or abs(matrix.determinant) < 1e-12:
        return source
    if len(plan.mirrors) == MAX_MIRRORS:
        plan.report(Problem(f"a chain holds at most {MAX_MIRRORS} waters", warning=True))
        return source
    mirror, inverse, zoom = Mirror(matrix), matrix.inverted(), max(matrix.stretch)
    plan.warp(mirror)
    uniforms = {
        "uToWater": inverse[:4],
        "uFromWater": matrix[:4],
        "uWaterOrigin": matrix[4:],
        "uPixel": 1 / zoom,
        "uAmount": settings.amount,
        "uFading": 0.0 if settings.fade is None else 1 / max(settings.fade, NEGLIGIBLE),
        "uColor": premultiplied(settings.color),
    }
    if settings.ripple:
        plan.edged = True
        shores = (inverse @ context.matrix).box(context.edges.box).intersect(OPEN)
        uniforms |= {
            "uRipple": settings.ripple,
            "uWavelength": max(settings.wavelength, NEGLIGIBLE),
            "uPhase": plan.phase(settings.speed),
            "uShores": tuple(shores),
        }
    far = math.sqrt(2) * settings.ripple * zoom + 1
    above = Read(plan.twin(source) if context.apart else source, around(far, far), warp=mirror)
    code = step_code("water", RIPPLES=int(bool(settings.ripple)))
    return plan.step(code, uniforms, {"source": source, "above": above})
