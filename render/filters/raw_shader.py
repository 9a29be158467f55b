"""Runs a user's shader as it is written: its inputs and its target span exactly the frame."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from render.canvas import Canvas, Encoder, Image, Scale
from render.filters.steps import Step, texels
from render.geometry import Rect
from render.gpu import Draw, Sampled

MAIN_INPUT = "uSampler"
BEYOND = "beyond the frame"
"""The name of the read, if any, that shows outside the frame."""
_CORNERS = np.array([[0, 0], [1, 0], [0, 1], [1, 1]], np.float32)
_VERTEX = np.dtype([("aVertexPosition", "2f4"), ("aTextureCoord", "2f4"), ("aColor", "4f4")])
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
    uniforms: dict[str, Any] = {
        **dict(step.uniforms),
        "projectionVector": (width / 2, -height / 2),
        "uOutputSize": (width, height, 1 / width, 1 / height),
    }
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
            across, down = uniforms["uTextureSize"] = framed.image.rect.size
            uniforms["uInputSize"] = across, down, 1 / across, 1 / down
            uniforms["uInputClamp"] = framed.image.uv_limits
    vertices = np.ones(4, _VERTEX)
    vertices["aVertexPosition"] = _CORNERS * (width, height)
    vertices["aTextureCoord"] = _CORNERS * (1, -1) + (0, 1)
    target = _exactly(encoder, frame, step.scale).clipped(clip)
    target.clear()
    draw = Draw(step.program, 4, vertices, primitive="strip", uniforms=uniforms)
    encoder.draw(target.image.texture, target.image.area(clip), draw)
    canvas.clipped(clip).copy(target.image)
    for texture in (*borrowed, target.image.texture):
        encoder.give_back(texture)


def _exactly(encoder: Encoder, rect: Rect, scale: Scale) -> Canvas:
    image = Image(encoder.borrow(rect.size, exact=True), rect.x0, rect.y0, rect, scale)
    return Canvas(encoder, image, rect, rect)
