"""The part of the post look that depends on a pixel's colour alone, as a `.cube` file."""

import numpy as np

from assets.exporters.live.compilation import Compilation
from render.canvas import Canvas, Image, shader
from render.geometry import Rect
from render.gpu import Sampled, Texture
from render.post.grading import post_uniforms
from render.post.presets import PostValues

SIDE = 33
_OF_ONE_PIXEL = ("exposure", "filmic", "grade", "posterize")


def grade_cube(work: Compilation, values: PostValues) -> bytes | None:
    """Drawn by the post's own shader. None if it changes no colour."""
    if not (switches := [name.upper() for name in values.operations if name in _OF_ONE_PIXEL]):
        return None
    blue, green, red = np.indices((SIDE,) * 3, np.float32).reshape(3, -1, SIDE) / (SIDE - 1)
    area, encoder = Rect(0, 0, SIDE, SIDE**2), work.renderer.encoder
    colors = Texture.of(
        np.ascontiguousarray(np.dstack([red, green, blue, np.ones_like(red)])[::-1])
    )
    canvas = Canvas.scratch(encoder, area, format="rgba32f")
    reading = {"uTexels": Sampled(colors), "uImageLookup": canvas.lookup(Image(colors, 0, 0, area))}
    program = shader("post/post.frag").defining(*switches)
    canvas.draw(program, post_uniforms(values, work.stage) | reading)
    encoder.submit()
    graded = encoder.device.read_pixels(canvas.image.texture, canvas.image.area(area))
    rows = (f"{r:.5f} {g:.5f} {b:.5f}\n" for r, g, b, _ in graded.reshape(-1, 4).tolist())
    return f"LUT_3D_SIZE {SIDE}\n{''.join(rows)}".encode()
