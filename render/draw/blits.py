"""Copies an opaque picture that lies pixel for pixel on the grid, instead of drawing it."""

from weakref import WeakKeyDictionary

from render.art.pictures import Bitmap, Picture
from render.canvas import DEEP, Canvas, Image
from render.geometry import Affine, Rect
from render.gpu import Texture

_LARGEST = 4096
_TOLERANCE = 1 / 512
_upright: WeakKeyDictionary[Bitmap, Texture] = WeakKeyDictionary()


def blit(canvas: Canvas, picture: Picture, on_grid: Affine) -> bool:
    """`on_grid` is from the picture's unit square. Returns whether it could be copied."""
    if picture.soft or not (isinstance(picture, Bitmap) and picture.opaque and canvas.plain):
        return False
    height, width = picture.straight.shape[:2]
    x, y = round(on_grid.tx), round(on_grid.ty)
    aligned = Affine(width, 0, 0, height, x, y)
    if max(width, height) > min(_LARGEST, canvas.encoder.device.max_texture_size) or any(
        abs(own - wanted) > _TOLERANCE for own, wanted in zip(on_grid, aligned, strict=True)
    ):
        return False
    if picture not in _upright:
        _upright[picture] = Texture(width, height, DEEP)
        _upright[picture].write(picture.straight[::-1])
    canvas.copy(Image(_upright[picture], x, y, Rect(x, y, x + width, y + height)))
    return True
