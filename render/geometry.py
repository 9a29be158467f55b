"""Single matrices and rectangles. y points down, and angles are clockwise degrees."""

import math
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

_new = tuple.__new__
_FARTHEST = 1e15
Sides = tuple[int, int, int, int]
"""A `Rect`, or just its numbers."""


class Box(NamedTuple):
    """A rectangle by its edges."""

    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def of(cls, x: float, y: float, width: float, height: float) -> "Box":
        return _new(cls, (x, y, x + width, y + height))

    @property
    def empty(self) -> bool:
        return not (self.x0 < self.x1 and self.y0 < self.y1)

    @property
    def size(self) -> tuple[float, float]:
        return self.x1 - self.x0, self.y1 - self.y0

    def grown(self, by: float) -> "Box":
        x0, y0, x1, y1 = self
        return _new(Box, (x0 - by, y0 - by, x1 + by, y1 + by))

    def union(self, other: "Box") -> "Box":
        (x0, y0, x1, y1), (left, top, right, bottom) = self, other
        x0, y0 = left if left < x0 else x0, top if top < y0 else y0
        return _new(Box, (x0, y0, right if right > x1 else x1, bottom if bottom > y1 else y1))

    def intersect(self, other: "Box") -> "Box":
        (x0, y0, x1, y1), (left, top, right, bottom) = self, other
        x0, y0 = left if left > x0 else x0, top if top > y0 else y0
        return _new(Box, (x0, y0, right if right < x1 else x1, bottom if bottom < y1 else y1))

    def rounded_out(self) -> "Rect":
        x0, y0, x1, y1 = self
        if not (-_FARTHEST < x0 < x1 < _FARTHEST and -_FARTHEST < y0 < y1 < _FARTHEST):
            if self.empty:
                return NO_RECT
            x0, y0, x1, y1 = self.intersect(EVERYWHERE)
        return _new(Rect, (floor(x0), floor(y0), ceil(x1), ceil(y1)))


NO_BOX = Box(math.inf, math.inf, -math.inf, -math.inf)
EVERYWHERE = Box(-_FARTHEST, -_FARTHEST, _FARTHEST, _FARTHEST)


class Rect(NamedTuple):
    """Whole pixels from (x0, y0) up to, and not including, (x1, y1)."""

    x0: int
    y0: int
    x1: int
    y1: int

    @property
    def empty(self) -> bool:
        return self.x0 >= self.x1 or self.y0 >= self.y1

    @property
    def size(self) -> tuple[int, int]:
        return self.x1 - self.x0, self.y1 - self.y0

    @property
    def pixels(self) -> int:
        x0, y0, x1, y1 = self
        return (x1 - x0) * (y1 - y0) if x0 < x1 and y0 < y1 else 0

    # A frame makes hundreds of rectangles, so these skip the slow constructor, `min` and `max`.

    def grown(self, by: int) -> "Rect":
        x0, y0, x1, y1 = self
        return _new(Rect, (x0 - by, y0 - by, x1 + by, y1 + by))

    def shifted(self, x: int, y: int) -> "Rect":
        x0, y0, x1, y1 = self
        return _new(Rect, (x0 + x, y0 + y, x1 + x, y1 + y))

    def scaled(self, x: float, y: float) -> "Rect":
        """The pixels of a finer or coarser grid that cover this rectangle."""
        if x == y == 1:
            return self
        x0, y0, x1, y1 = self
        if x0 >= x1 or y0 >= y1:
            return NO_RECT
        return _new(Rect, (floor(x0 * x), floor(y0 * y), ceil(x1 * x), ceil(y1 * y)))

    def intersect(self, other: Sides) -> "Rect":
        (x0, y0, x1, y1), (left, top, right, bottom) = self, other
        if x0 >= left and y0 >= top and x1 <= right and y1 <= bottom:
            return self
        if x0 > left:
            left = x0
        if y0 > top:
            top = y0
        return _new(Rect, (left, top, x1 if x1 < right else right, y1 if y1 < bottom else bottom))

    def union(self, other: "Rect") -> "Rect":
        (x0, y0, x1, y1), (left, top, right, bottom) = self, other
        if x0 >= x1 or y0 >= y1:
            return other
        if left >= right or top >= bottom:
            return self
        if x0 < left:
            left = x0
        if y0 < top:
            top = y0
        return _new(Rect, (left, top, x1 if x1 > right else right, y1 if y1 > bottom else bottom))

    def contains(self, other: "Rect") -> bool:
        (x0, y0, x1, y1), (left, top, right, bottom) = self, other
        return x0 <= left and y0 <= top and right <= x1 and bottom <= y1

    def without(self, other: "Rect") -> list["Rect"]:
        """What is left, as up to four rectangles that do not overlap."""
        hole = self.intersect(other)
        if hole.empty:
            return [] if self.empty else [self]
        parts = (
            Rect(self.x0, self.y0, self.x1, hole.y0),
            Rect(self.x0, hole.y1, self.x1, self.y1),
            Rect(self.x0, hole.y0, hole.x0, hole.y1),
            Rect(hole.x1, hole.y0, self.x1, hole.y1),
        )
        return [part for part in parts if not part.empty]


NO_RECT = Rect(0, 0, 0, 0)
ENDLESS = Rect(-(1 << 50), -(1 << 50), 1 << 50, 1 << 50)


class Affine(NamedTuple):
    """(x, y) → (a·x + c·y + tx, b·x + d·y + ty)"""

    a: float = 1.0
    b: float = 0.0
    c: float = 0.0
    d: float = 1.0
    tx: float = 0.0
    ty: float = 0.0

    @classmethod
    def of(
        cls,
        position: tuple[float, float] = (0, 0),
        rotation: float = 0,
        scale: tuple[float, float] = (1, 1),
    ) -> "Affine":
        """Scale, then rotate, then move."""
        cos, sin = math.cos(math.radians(rotation)), math.sin(math.radians(rotation))
        if rotation % 90 == 0:
            cos, sin = round(cos), round(sin)
        return cls(cos * scale[0], sin * scale[0], -sin * scale[1], cos * scale[1], *position)

    @classmethod
    def onto(cls, box: Box | Rect) -> "Affine":
        """From the unit square to a box."""
        x0, y0, x1, y1 = box
        return _new(cls, (x1 - x0, 0.0, 0.0, y1 - y0, x0, y0))

    def __matmul__(self, inner: "Affine") -> "Affine":
        """This after `inner`."""
        a, b, c, d, tx, ty = self
        e, f, g, h, x, y = inner
        x, y = a * x + c * y + tx, b * x + d * y + ty
        return _new(Affine, (a * e + c * f, b * e + d * f, a * g + c * h, b * g + d * h, x, y))

    @property
    def determinant(self) -> float:
        return self.a * self.d - self.b * self.c

    @property
    def stretch(self) -> tuple[float, float]:
        """The lengths of its two axes."""
        return math.hypot(self.a, self.b), math.hypot(self.c, self.d)

    @property
    def skew(self) -> float:
        """The degrees by which its y axis, flipped or not, is turned from a right angle."""
        lean = (self.a * self.c + self.b * self.d) * (1 if self.determinant < 0 else -1)
        return math.degrees(math.atan2(lean, abs(self.determinant))) + 0.0

    @property
    def upright(self) -> bool:
        """Whether boxes stay boxes."""
        return abs(self.b) + abs(self.c) < 1e-9 or abs(self.a) + abs(self.d) < 1e-9

    def inverted(self) -> "Affine":
        """Raises `ZeroDivisionError` if it flattens the plane."""
        a, b, c, d, tx, ty = self
        k = 1 / (a * d - b * c)
        x, y = (c * ty - d * tx) * k, (b * tx - a * ty) * k
        return _new(Affine, (d * k, -b * k, -c * k, a * k, x, y))

    def shifted(self, x: float, y: float) -> "Affine":
        a, b, c, d, tx, ty = self
        return _new(Affine, (a, b, c, d, tx + x, ty + y))

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.a * x + self.c * y + self.tx, self.b * x + self.d * y + self.ty

    def points(self, points: ArrayLike) -> NDArray[np.float64]:
        """For an array whose last axis is (x, y)."""
        linear = np.array([self[:2], self[2:4]])
        return np.asarray(np.asarray(points, np.float64) @ linear + self[4:], np.float64)

    def box(self, box: Box | Rect) -> Box:
        """The bounds of a box once it is transformed."""
        x0, y0, x1, y1 = box
        if x0 > x1 or y0 > y1:
            return NO_BOX
        a, b, c, d, tx, ty = self
        left, right = (a * x0, a * x1) if a >= 0 else (a * x1, a * x0)
        top, bottom = (d * y0, d * y1) if d >= 0 else (d * y1, d * y0)
        if b or c:
            left, right = left + min(c * y0, c * y1), right + max(c * y0, c * y1)
            top, bottom = top + min(b * x0, b * x1), bottom + max(b * x0, b * x1)
        return _new(Box, (left + tx, top + ty, right + tx, bottom + ty))


IDENTITY = Affine()
