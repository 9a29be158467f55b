"""Sets of rows, as numpy arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Column = NDArray[Any]
_FEW = 32
NO_ROWS: Rows = np.empty(0, np.intp)


def as_rows(rows: int | Sequence[int] | NDArray[np.integer]) -> Rows:
    return np.asarray(rows, np.intp).reshape(-1)


def as_index(rows: Rows) -> Rows | slice:
    """A slice where the rows are consecutive: it indexes a column without copying it."""
    count = len(rows)
    if count == 1:
        return slice(row := rows.item(0), row + 1)
    if (
        count
        and rows.item(-1) - rows.item(0) == count - 1
        and (count < 3 or (rows[1:] > rows[:-1]).all())
    ):
        return slice(rows.item(0), rows.item(0) + count)
    return rows


def distinct(values: NDArray[np.integer]) -> Rows:
    """Sorted and without repeats. Several times faster than `np.unique`, which hashes."""
    if len(values) <= _FEW:
        return np.array(sorted(set(values.tolist())), np.intp)
    ordered = np.sort(values).astype(np.intp, copy=False)
    keep = np.ones(len(ordered), bool)
    keep[1:] = ordered[1:] != ordered[:-1]
    return ordered[keep]


def union(parts: Sequence[Rows]) -> Rows:
    """Every row of the parts once, given that no part repeats a row."""
    parts = list(filter(len, parts))
    if len(parts) < 2:
        return parts[0] if parts else NO_ROWS
    first = parts[0]
    if all(part is first or (len(part) == len(first) and (part == first).all()) for part in parts):
        return first
    return distinct(np.concatenate(parts))


def ranges(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> Rows:
    """`arange(start, start + length)` for each pair, joined."""
    ends = np.cumsum(lengths)
    total = int(ends[-1]) if len(ends) else 0
    return as_rows(np.repeat(starts - ends + lengths, lengths) + np.arange(total))


def grown(column: Column, capacity: int, fill: Any = 0, axis: int = 0) -> Column:
    """A longer copy of a column."""
    shape = list(column.shape)
    shape[axis] = capacity
    longer = np.full(shape, fill, column.dtype)
    longer[tuple(slice(length) for length in column.shape)] = column
    return longer


def objects(values: Sequence[Any]) -> Column:
    """A flat array of Python objects, even where they are tuples."""
    return np.fromiter(values, object, len(values))


def distinct_objects(values: Column) -> tuple[Rows, Rows]:
    """Where each different object first stands, and for each value which of those it is."""
    _, first, which = np.unique(identities(values), return_index=True, return_inverse=True)
    return first, which


def identities(values: Column) -> Rows:
    return np.fromiter(map(id, values), np.intp, len(values))
