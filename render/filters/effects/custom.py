"""Custom filters: a user's GLSL."""

from typing import Any, NamedTuple

from render.art.resources import Resources
from render.canvas import build
from render.filters.effects.color import within_frame
from render.filters.fusing import fused_shader
from render.filters.glsl import step_code
from render.filters.plan import FilterPlan, coarsest
from render.filters.raw_shader import BEYOND, MAIN_INPUT, try_loops
from render.filters.recipes import recipe
from render.filters.steps import HERE, Read, Step, around, texels
from render.filters.textures import image_texture
from render.filters.user_shaders import (
    PixelCode,
    SettableUniform,
    as_pixel_code,
    checked_uniforms,
    settables,
    user_program,
)
from render.geometry import Affine, Box
from render.gpu import Program, Sampled, ShaderError
from render.scene import AssetPending, Custom, FilterTexture, MultiplaneError, Problem

_IDENTITY = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0)


class _Loaded(NamedTuple):
    program: Program
    uniforms: dict[str, Any]
    inputs: tuple[str, ...]
    """The samplers that earlier passes feed."""
    timed: bool
    pixel_code: PixelCode | None = None


def needs_whole_frame(settings: Custom, resources: Resources) -> bool:
    """Whether it runs on textures that span its frame."""
    try:
        return _pixel_code(settings, fragment_of(settings, resources), resources) is None
    except (MultiplaneError, AssetPending):
        return True


def fragment_of(settings: Custom, resources: Resources) -> str:
    return resources.read(settings.file).text(settings.file) if settings.file else settings.fragment


def settable_uniforms(settings: Custom, resources: Resources) -> dict[str, SettableUniform]:
    """What the user may set, in the source's order. Raises if the shader does not build."""
    program = user_program(settings.vertex, fragment_of(settings, resources))
    return settables(program, resources.device)


@recipe(Custom, lambda settings: settings.padding)
def _custom(settings: Custom, plan: FilterPlan, source: Step) -> Step:
    whole = settings.reach == "whole" or bool(settings.vertex.strip())
    plan.reads_files |= bool(settings.file)
    try:
        loaded = plan.last_good[plan.place] = _load(settings, plan)
    except MultiplaneError as error:
        line = error.line if isinstance(error, ShaderError) else None
        plan.report(
            Problem(f"{settings.file}: {error}" if settings.file else str(error), line=line)
        )
        whole = plan.whole = plan.framed = True
        if plan.place not in plan.last_good:
            return source
        loaded = plan.last_good[plan.place]
    else:
        plan.timed |= loaded.timed
    uniforms = loaded.uniforms | ({"uTime": plan.context.time} if loaded.timed else {})
    inputs = {MAIN_INPUT: source} | {name: plan.inputs.get(name, source) for name in loaded.inputs}
    if loaded.pixel_code and not loaded.pixel_code.placed:
        code, gain = within_frame(loaded.pixel_code.code, tuple(inputs)), loaded.pixel_code.gain
        return plan.per_pixel(code, uniforms, inputs, gain(loaded.uniforms), framed=True)
    inputs = {name: plan.resampled(step, step.nominal) for name, step in inputs.items()}
    # One UV is one place in all of them only if the frame is whole texels on every grid.
    across, down = grid = coarsest(plan.scale, *(step.scale for step in inputs.values()))
    frame = Affine(1 / across, 0, 0, 1 / down).box(texels(plan.frame, grid))
    plan.shaded = frame
    if loaded.pixel_code:
        return _placed(loaded.pixel_code.code, uniforms, inputs, frame, plan)
    plan.whole |= whole
    zoom = plan.context.matrix.stretch
    far = settings.padding * max(zoom)
    # Inputs are sampled linearly, between texels too.
    reach = HERE if whole else around(far, far).grown(1e-3)
    reads = {
        name: Read(step, reach, whole=frame if whole else None) for name, step in inputs.items()
    }
    if not plan.context.entity:
        reads[BEYOND] = Read(reads[MAIN_INPUT].step)
    uniforms["uResolution"] = zoom[0] * plan.scale[0]
    named, values = tuple(reads.items()), tuple(uniforms.items())
    return plan.add(
        Step(plan.scale, plan.scale, "", named, values, frame=frame, program=loaded.program)
    )


def _placed(
    code: str, uniforms: dict[str, Any], inputs: dict[str, Step], frame: Box, plan: FilterPlan
) -> Step:
    """A shader of one pixel that asks where in the frame that is."""
    beyond = "vec4(0.0)" if plan.context.entity else f"{MAIN_INPUT}()"
    code = code.replace("vec4 apply()", "vec4 unframed()") + step_code("placed", BEYOND=beyond)
    reads = tuple((name, Read(step)) for name, step in inputs.items())
    values = *uniforms.items(), ("uFrame", tuple(frame))
    return plan.add(Step(plan.scale, plan.scale, code, reads, values, frame=frame, placed=True))


def _load(settings: Custom, plan: FilterPlan) -> _Loaded:
    resources = plan.context.resources
    fragment = fragment_of(settings, resources)
    program = user_program(settings.vertex, fragment)
    active = resources.device.uniforms(program)
    samplers = [*settings.textures, *plan.inputs]
    uniforms = checked_uniforms(program, resources.device, settings.uniforms, samplers)
    inputs = tuple(name for name in plan.inputs if name in active)
    for name in inputs:
        if f"{name}Matrix" in active:
            uniforms[f"{name}Matrix"] = _IDENTITY
    for name, given in settings.textures.items():
        if name in active and name not in inputs:
            uniforms |= _image_uniforms(name, given, plan)
    try_loops(resources.device, program, uniforms, inputs)
    pixel_code = _pixel_code(settings, fragment, resources)
    if pixel_code:
        inputs = pixel_code.samplers[1:]
    return _Loaded(program, uniforms, inputs, "uTime" in active, pixel_code)


def _image_uniforms(name: str, given: str | FilterTexture, plan: FilterPlan) -> dict[str, Any]:
    binding = FilterTexture(given) if isinstance(given, str) else given
    if not binding.image:
        raise MultiplaneError(f'the sampler "{name}" has no image')
    texture, (a, b, c, d, tx, ty) = image_texture(plan, binding.image), binding.transform
    u, v = 0.5 / texture.width, 0.5 / texture.height
    return {
        name: Sampled(texture, binding.smoothing),
        f"{name}Matrix": (a, b, 0.0, c, d, 0.0, tx, ty, 1.0),
        f"{name}Clamp": (u, v, 1 - u, 1 - v),
    }


def _pixel_code(settings: Custom, fragment: str, resources: Resources) -> PixelCode | None:
    """The shader as a step that can be fused, if it knows nothing but its own pixel."""
    if settings.vertex.strip() or settings.textures:
        return None
    found = as_pixel_code(fragment)
    if found is not None:
        reads = tuple((name, None) for name in found.samplers)
        try:
            resources.device.uniforms(build(fused_shader(((found.code, reads),), False)))
        except ShaderError:
            return None
    return found
