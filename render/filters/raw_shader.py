"""Runs a user's shader as it is written: its inputs and its target span exactly the frame."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from render.canvas import Canvas, Encoder, Image, Scale
from render.filters.steps import Step, texels
from render.geometry import Rect
from render.gpu import Device, Draw, Program, Sampled
from render.gpu.loops import check_loops, has_loops

MAIN_INPUT = "uSampler"
BEYOND = "beyond the frame"
"""The name of the read, if any, that shows outside the frame."""
_CORNERS = np.array([[0, 0], [1, 0], [0, 1], [1, 1]], np.float32)
_VERTEX = np.dtype([("aVertexPosition", "2f4"), ("aTextureCoord", "2f4"), ("aColor", "4f4")])
_TRIAL_FRAME = 64, 64
ATTRIBUTES = frozenset(_VERTEX.names or ())


def draw_verbatim(step: Step, canvas: Canvas, images: Mapping[Step, Image]) -> None:
    assert step.frame is not None and step.program is not None
    encoder, frame, reads = canvas.encoder, texels(step.frame, step.scale), dict(step.reads)
    beyond = reads.pop(BEYOND, None)
    for part in canvas.clip.without(frame):
        canvas.clipped(part).clear()
        if beyond and beyond.step in images:
            canvas.clipped(part).draw_image(images[beyond.step], "none")
    clip = canvas.clip.intersect(frame)
    if clip.empty:
        return
    width, height = frame.size
    uniforms = dict(step.uniforms) | _output_uniforms(width, height)
    borrowed = []
    for name, read in reads.items():
        scale = read.step.scale
        framed = _exactly(encoder, texels(step.frame, scale), scale)
        framed = framed.clipped(read.footprint(clip, step.scale))
        image = images.get(read.step)
        if image is None or not image.rect.contains(framed.clip):
            framed.clear()
        if image is not None:
            framed.copy(image)
        borrowed.append(framed.image.texture)
        uniforms[name] = Sampled(framed.image.texture, smooth=True)
        uniforms[f"{name}Clamp"] = framed.image.uv_limits
        if name == MAIN_INPUT:
            uniforms |= _input_uniforms(*framed.image.rect.size)
    target = _exactly(encoder, frame, step.scale).clipped(clip)
    target.clear()
    draw = Draw(step.program, 4, _corners(width, height), primitive="strip", uniforms=uniforms)
    encoder.draw(target.image.texture, target.image.area(clip), draw)
    canvas.clipped(clip).copy(target.image)
    for texture in (*borrowed, target.image.texture):
        encoder.give_back(texture)


def try_loops(
    device: Device, program: Program, uniforms: Mapping[str, Any], inputs: Iterable[str]
) -> None:
    """Raises `ShaderError` if a loop runs away with these values, in a small frame."""
    if has_loops(program):
        size = _TRIAL_FRAME
        given = {**_output_uniforms(*size), **_input_uniforms(*size), "uResolution": 1, "uTime": 1}
        given |= {f"{name}Clamp": given["uInputClamp"] for name in (MAIN_INPUT, *inputs)}
        check_loops(device, program, {**given, **uniforms}, _corners(*size))


def _output_uniforms(width: int, height: int) -> dict[str, Any]:
    return {
        "projectionVector": (width / 2, -height / 2),
        "uOutputSize": (width, height, 1 / width, 1 / height),
    }


def _input_uniforms(width: int, height: int) -> dict[str, Any]:
    return {
        "uTextureSize": (width, height),
        "uInputSize": (width, height, 1 / width, 1 / height),
        "uInputClamp": (0.5 / width, 0.5 / height, 1 - 0.5 / width, 1 - 0.5 / height),
    }


def _corners(width: int, height: int) -> Any:
    vertices = np.ones(4, _VERTEX)
    vertices["aVertexPosition"] = _CORNERS * (width, height)
    vertices["aTextureCoord"] = _CORNERS * (1, -1) + (0, 1)
    return vertices


def _exactly(encoder: Encoder, rect: Rect, scale: Scale) -> Canvas:
    image = Image(encoder.borrow(rect.size, exact=True), rect.x0, rect.y0, rect, scale)
    return Canvas(encoder, image, rect, rect)
