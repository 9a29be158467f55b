"""The post look, as the renderer's shaders on textures that span the stage."""

from collections.abc import Collection
from typing import Any

from assets.exporters.live.materials import Program, bound, on_canvas
from assets.exporters.live.passes import INPUT, PlannedPass
from render.canvas import source
from render.post.bloom import SMALLEST_SIDE, headroom_for
from render.post.grading import post_uniforms
from render.post.presets import PostValues
from render.projection import Projection

_ABRUPT = ("filmic", "posterize")
"""The operations that have no values at which they change nothing."""


def post_passes(
    values: PostValues, others: Collection[str], stage: Projection
) -> list[PlannedPass]:
    """They also do the operations in `others`, so that a player can glide to a look with those."""
    operations = sorted({*values.operations, *(name for name in others if name not in _ABRUPT)})
    if not operations:
        return []
    size = stage.stage.size
    passes = _bloom(values, size) if "bloom" in operations else []
    inputs = {"uImage": INPUT, "uTexels": INPUT, "uBloom": len(passes) - 1}
    uniforms = post_uniforms(values, stage)
    if "bloom" not in values.operations:
        uniforms["uGlow"] = 0
    program = _program("post", size, uniforms, *map(str.upper, operations))
    return [*passes, PlannedPass(program, inputs)]


def _bloom(values: PostValues, stage: tuple[int, int]) -> list[PlannedPass]:
    size = max(stage[0] // 2, SMALLEST_SIDE), max(stage[1] // 2, SMALLEST_SIDE)
    scale, radius = (size[0] / stage[0], size[1] / stage[1]), values.bloom_radius
    uniforms = {
        "uThreshold": values.bloom_threshold,
        "uExposure": 2**values.exposure,
        "uHeadroom": headroom_for(values),
        "uStep": scale,
    }
    programs = [
        _program("bright", size, uniforms, "SAMPLES 1", "TEXELS 1"),
        _program("blur", size, {"uStep": (radius, 0)}),
        _program("blur", size, {"uStep": (0, radius)}),
    ]
    return [PlannedPass(each, {"uImage": n - 1}, scale) for n, each in enumerate(programs)]


def _program(name: str, size: tuple[int, int], uniforms: dict[str, Any], *defines: str) -> Program:
    expressions = {"uTick": "int(60.0 * uTime + 1e-3)", "uFrame": "uCanvas"}
    for image in ("uImage", "uBloom"):
        expressions[f"{image}Lookup"] = "vec4(vec2(1.0, -1.0) / uCanvas.zw, 0.0, 1.0)"
        expressions[f"{image}Limits"] = expressions[f"{image}Framed"] = "vec4(0.0, 0.0, 1.0, 1.0)"
    text = on_canvas(bound(source(f"post/{name}.frag"), expressions), "INSIDE", *defines)
    title = name if name == "post" else f"bloom-{name}"
    return Program(title, "pass", text, uniforms | {"uCanvas": (0, 0, *size)})
