"""Filters that move pixels."""

from functools import partial

from render.filters.edges import with_edges_repeated
from render.filters.glsl import step_code
from render.filters.plan import FilterPlan
from render.filters.recipes import field_uniforms, recipe
from render.filters.steps import Read, Step, around
from render.filters.textures import image_texture
from render.geometry import Box
from render.gpu import Sampled
from render.scene import Displacement, Pixelate, Problem

_NUDGE = 1 / 64
"""A pixel centre on the line between two blocks then always takes the same one."""


@recipe(Pixelate, lambda settings: max(settings.size))
def _pixelate(settings: Pixelate, plan: FilterPlan, source: Step) -> Step:
    blocks = partial(_in_blocks, settings, plan)
    return with_edges_repeated(plan, source, blocks, max(settings.size), always=False)


def _in_blocks(settings: Pixelate, plan: FilterPlan, source: Step) -> Step:
    stretch = plan.context.matrix.stretch
    across, down = (
        1 / max(settings.size[axis] * stretch[axis], 1 / plan.scale[axis]) for axis in (0, 1)
    )
    blocks = plan.resampled(source, (across, down))
    if blocks.scale == plan.scale:
        return blocks
    read = Read(blocks, Box(0, 0, _NUDGE, _NUDGE), smooth=False)
    return plan.step(step_code("blocks", NUDGE=_NUDGE), {}, {"source": read})


@recipe(Displacement, lambda settings: max(map(abs, settings.scale)))
def _displacement(settings: Displacement, plan: FilterPlan, source: Step) -> Step:
    if not settings.map:
        plan.report(Problem("it has no map yet", warning=True))
        return source
    texture = image_texture(plan, settings.map)
    uniforms = field_uniforms(settings) | {
        "uMap": Sampled(texture, smooth=True, wrap="repeat"),
        "uMapSize": (texture.width, texture.height),
    }
    linear = plan.context.matrix._replace(tx=0, ty=0)
    reach = linear.box(around(*map(abs, settings.scale))).grown(1e-3)

    def moved(picture: Step) -> Step:
        return plan.step(step_code("displacement"), uniforms, {"source": Read(picture, reach)})

    return with_edges_repeated(plan, source, moved, max(map(abs, settings.scale)), always=False)
