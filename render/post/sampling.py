"""How post reads its inputs: the uniforms of post/sampling.glsl."""

from typing import Any

from render.canvas import Canvas, Image
from render.geometry import Rect
from render.gpu import Sampled


def reading(canvas: Canvas, image: Image, frame: Rect, name: str = "uImage") -> dict[str, Any]:
    """`frame` is the camera's, on the image's grid. Pixels inside it read nothing outside it."""
    framed = image.rect.intersect(frame)
    return {
        name: Sampled(image.texture, smooth=True),
        name + "Lookup": canvas.lookup(image),
        name + "Limits": image.uv_limits,
        name + "Framed": (image if framed.empty else image._replace(rect=framed)).uv_limits,
    }


def reach_from(rect: Rect, reached: Rect, frame: Rect) -> Rect:
    """What the pixels of `rect` read, when they would read `reached` but for the frame."""
    return reached.intersect(frame) if frame.contains(rect) else reached


def is_whole(image: Image, frame: Rect) -> bool:
    """Whether its texture holds just what lies in the frame, so that reading needs no limits."""
    return image.rect.intersect(frame).size == (image.texture.width, image.texture.height)
