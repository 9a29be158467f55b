"""Shapes. Rectangles and ellipses of one colour need no raster, and the rest go to QPainter."""

from functools import cached_property

from render.art.drawable import Drawable, SolidFill, Stamp
from render.art.resources import Resources
from render.geometry import Box
from render.scene import Shape, premultiplied


def shape_pipe(shape: Shape, resources: Resources) -> Drawable | None:
    plain = isinstance(shape.fill, str) and not (shape.stroke and shape.stroke.width)
    if plain and shape.kind in resources.forms and min(shape.size) > 0:
        return SolidShape(shape, resources)
    return _rasterised(shape, resources)


class SolidShape(Drawable):
    """A plain rectangle or ellipse, which the shader draws without a raster."""

    def __init__(self, shape: Shape, resources: Resources) -> None:
        assert isinstance(shape.fill, str)
        self._shape, self._resources = shape, resources
        (across, down), (width, height) = shape.anchor, shape.size
        self.bounds = Box.of(-across * width, -down * height, width, height)
        self.solid = SolidFill(resources.forms[shape.kind], premultiplied(shape.fill))

    @cached_property
    def stamp(self) -> Stamp | None:  # type: ignore[override]
        """For what needs its pixels: shaders, picking and traced shadows."""
        raster = _rasterised(self._shape, self._resources)
        return raster.stamp if raster else None


def _rasterised(shape: Shape, resources: Resources) -> Drawable | None:
    # It imports Qt, which other scenes need not wait for.
    from render.draw.pipes.shape import painted_shape

    return painted_shape(shape, resources)
