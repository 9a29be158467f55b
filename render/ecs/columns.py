"""Entity fields and components, as columns with an authored and an evaluated side."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from render.ecs.rows import Column, Rows, grown, objects
from render.scene.color import Rgba, format_color, is_color, parse_color
from render.scene.fields import BLENDS, LARGEST
from render.scene.wording import nearest

INHERIT = -1
"""In the `blend` column; other values index `BLENDS`."""
_FEW = 8
"""Python compares so many numbers sooner than numpy finds the least of them."""


class ColumnSpec(NamedTuple):
    """How a field of `EntityData` lies in a column."""

    dtype: type
    default: Any
    to_cell: Callable[[Any], Any] | None = None
    to_value: Callable[[Any], Any] | None = None
    limits: tuple[float, float] | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        """Of one cell."""
        return (len(self.default),) if type(self.default) is tuple else ()

    def column(self, count: int) -> Column:
        return np.full((count, *self.shape), self.default, self.dtype)

    def cells(self, values: list[Any]) -> Column:
        """A column from values in their file form."""
        cells = list(map(self.to_cell, values)) if self.to_cell else values
        if self.dtype is object:
            return objects(cells)
        return np.array(cells, self.dtype).reshape(len(cells), *self.shape)

    def values(self, column: Column) -> list[Any]:
        """Values in their file form from a column. Defaults share one object."""
        differs = column != self.default
        changed = np.flatnonzero(differs.any(axis=1) if column.ndim > 1 else differs)
        values = [self.to_value(self.default) if self.to_value else self.default] * len(column)
        cells = column[changed].tolist()
        for index, value in zip(
            changed.tolist(), map(self.to_value, cells) if self.to_value else cells, strict=True
        ):
            values[index] = value
        return values


@lru_cache(maxsize=4096)
def _tint_cell(tint: str) -> Rgba:
    if not is_color(tint):
        raise ValueError(f"tint must be a colour such as #ff8800, not {tint!r}")
    return parse_color(tint)


def _blend_cell(blend: str | None) -> int:
    if blend is None:
        return INHERIT
    if blend not in BLENDS:
        raise ValueError(f"there is no blend mode {blend!r}{nearest(str(blend), BLENDS)}")
    return BLENDS.index(blend)


_ANY = (-LARGEST, LARGEST)
FIELDS = {
    "name": ColumnSpec(object, ""),
    "position": ColumnSpec(np.float64, (0.0, 0.0), None, tuple, _ANY),
    "rotation": ColumnSpec(np.float64, 0.0, limits=_ANY),
    "scale": ColumnSpec(np.float64, (1.0, 1.0), None, tuple, _ANY),
    "skew": ColumnSpec(np.float64, 0.0, limits=_ANY),
    "visible": ColumnSpec(np.bool_, True),
    "locked": ColumnSpec(np.bool_, False),
    "alpha": ColumnSpec(np.float64, 1.0, limits=(0, 1)),
    "tint": ColumnSpec(np.float64, (1.0, 1.0, 1.0, 1.0), _tint_cell, format_color, (0, 1)),
    "blend": ColumnSpec(
        np.int8, INHERIT, _blend_cell, lambda cell: None if cell == INHERIT else BLENDS[cell]
    ),
}


def checked_cells(name: str, values: Any, count: int) -> Column:
    """`count` cells from one value in its file form, or from an array of cells."""
    if (field := FIELDS.get(name)) is None:
        raise ValueError(f'"{name}" cannot be given as a field{nearest(name, FIELDS)}')
    if field.to_cell and (values is None or isinstance(values, str)):
        values = field.to_cell(values)
    cells: Column = np.asarray(values, field.dtype)
    if field.limits:
        few = cells.size <= _FEW
        check_range(name, cells.ravel().tolist() if few else (cells.min(), cells.max()))
    elif field.dtype is object:
        check_range(name, cells.flat)
    if count == 1 and cells.shape == field.shape:
        return cells[None]
    try:
        return np.broadcast_to(cells, (count, *field.shape))
    except ValueError:
        wanted = f"the shape {field.shape} or {(count, *field.shape)}"
        raise ValueError(f"{name} must have {wanted}, not {cells.shape}") from None


def check_range(name: str, cells: Iterable[Any]) -> None:
    """Raises `ValueError` unless the field can hold all of these."""
    if limits := FIELDS[name].limits:
        low, high = limits
        for number in cells:
            if not low <= number <= high:  # so worded that NaN fails
                raise ValueError(f"{name} must be a number from {low:g} to {high:g}")
    elif FIELDS[name].dtype is object:
        for text in cells:
            if not isinstance(text, str):
                raise ValueError(f"{name} must be a string, not {text!r}")


class ComponentStore:
    """One kind of component: for each row, an immutable value or none."""

    def __init__(self, capacity: int) -> None:
        self.revision = 0
        """Grows whenever an authored value is set or removed."""
        self.present = np.zeros(capacity, bool)
        self.authored: Column = np.full(capacity, None, object)
        self.evaluated: Column = np.full(capacity, None, object)

    def rows(self) -> Rows:
        return np.flatnonzero(self.present)

    def among(self, rows: Rows) -> Rows:
        return rows[self.present[rows]]

    def put(self, rows: Rows, values: Column | None) -> None:
        self.revision += 1
        self.present[rows] = values is not None
        self.authored[rows] = self.evaluated[rows] = values

    def grow(self, capacity: int) -> None:
        self.present = grown(self.present, capacity)
        self.authored = grown(self.authored, capacity, None)
        self.evaluated = grown(self.evaluated, capacity, None)
