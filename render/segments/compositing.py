"""Puts a kept picture on a canvas."""

from functools import lru_cache
from typing import Any

from render.canvas import Canvas, Image, ShaderSource, shader
from render.geometry import NO_RECT, Rect
from render.gpu import Buffer
from render.gpu.data import Factors
from render.projection import NO_FRACTION, Pair, Plane
from render.scene.fields import Blend

_CROP_STEP = 64


def kept_part(window: Rect, bounds: Rect) -> Rect:
    """What of a window is worth a texture: in steps, so that a small move needs no new one."""
    return window.intersect(_in_steps(bounds))


@lru_cache(maxsize=256)
def _in_steps(bounds: Rect) -> Rect:
    (x0, y0, x1, y1), step = bounds, _CROP_STEP
    if bounds.empty:
        return NO_RECT
    return Rect(x0 - x0 % step, y0 - y0 % step, x1 + -x1 % step, y1 + -y1 % step)


def reading(
    canvas: Canvas, fragment: str, image: Image, plane: Plane, rects: Buffer | None, fraction: Pair
) -> tuple[Canvas, ShaderSource, dict[str, Any]]:
    """The canvas, program and uniforms that draw an image, or only `rects` of its plane's grid."""
    x0, y0, x1, y1 = image.rect
    # A pixel that is moved by a fraction also reads the texel before it.
    canvas = canvas.clipped((x0 + (fraction[0] > 0), y0 + (fraction[1] > 0), x1, y1))
    uniforms = canvas.reading(image, fraction)
    if rects is None:
        return canvas, shader(fragment), uniforms
    uniforms["uAxes"], uniforms["uOrigin"] = (1.0, 0.0, 0.0, 1.0), (plane.x, plane.y)
    return canvas, shader(fragment, "rects.vert"), uniforms


def composite(
    canvas: Canvas,
    image: Image,
    blend: Blend | Factors,
    plane: Plane,
    rects: Buffer | None,
    fraction: Pair = NO_FRACTION,
) -> None:
    if rects is None and fraction == NO_FRACTION:
        canvas.draw_image(image, blend)
        return
    canvas, program, uniforms = reading(canvas, "image.frag", image, plane, rects, fraction)
    canvas.draw(program, uniforms, blend, rects, quads=True)
