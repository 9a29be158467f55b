"""Where a cache goes when its window has left it, and how its pixels get there."""

from render.canvas.canvas import Canvas, Image, Scale
from render.canvas.encoder import Encoder
from render.geometry import Rect
from render.gpu import Texture

RIM = 2
"""Of a lookahead, this much lies on every side: a glide reads a pixel past the window."""
_NARROWEST_STRIP = 32


def looking_ahead(wanted: Rect, held: Rect, by: int) -> Rect:
    """What is wanted, and up to so much more on the sides that it is heading for."""
    x0, x1 = _along(wanted[::2], held[::2], by)
    y0, y1 = _along(wanted[1::2], held[1::2], by)
    return Rect(x0, y0, x1, y1)


def laid(texture: Texture, rect: Rect, shared: Rect, scale: Scale) -> Image:
    """With its spare texels on the sides where `rect` has left the `shared` part."""
    x, y, right, bottom = rect
    if not shared.empty:
        x = right - texture.width if x < shared.x0 else x
        y = bottom - texture.height if y < shared.y0 else y
    return Image(texture, x, y, rect, scale)


def slid(encoder: Encoder, old: Image, rect: Rect, shared: Rect) -> Image | None:
    """The `shared` part of a picture, as a part of `rect` on the same texture, if that pays."""
    if old.room.contains(rect):
        return old._replace(rect=rect)
    moved = laid(old.texture, rect, shared, old.scale)
    right, down = moved.x - old.x, moved.y - old.y
    # In software, new memory costs more than many small copies do.
    if not encoder.device.software or max(abs(right), abs(down)) < _NARROWEST_STRIP:
        return None
    # No strip overlaps its own copy, and each is read before the next one is written over it.
    axis, step = (0, right) if abs(right) > abs(down) else (1, down)
    for start in range(shared[axis], shared[axis + 2], abs(step))[:: 1 if step > 0 else -1]:
        strip = [*shared]
        strip[axis::2] = start, start + abs(step)
        Canvas(encoder, moved, shared.intersect(Rect(*strip)), rect).copy(old)
    return moved


def _along(wanted: tuple[int, ...], held: tuple[int, ...], by: int) -> tuple[int, int]:
    """On an axis that it has not left, what is held stays, or a slanting pan would lose it."""
    (start, stop), (low, high) = wanted, held
    if start < low - RIM:
        return start - by, stop
    if stop > high + RIM:
        return start, stop + by
    first = max(min(low, start), start - by)
    return first, min(max(high, stop), first + stop - start + by)
