"""The one tree of entities.

Each layer keeps its rows in a flat array, back to front, every parent just before its descendants.
A subtree is therefore a slice, and moving ten thousand entities is a few array copies.
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise

import numpy as np

from render.ecs.rows import NO_ROWS, Rows, as_index, distinct, grown, ranges

NO_PARENT = -1
LayerKey = str | None
"""A layer's id, or None for entities that belong to no layer and are not drawn."""


class Hierarchy:
    """Parents, depths and the order within each layer, as columns by row."""

    def __init__(self) -> None:
        self.parent: Rows = NO_ROWS
        self.depth: Rows = NO_ROWS
        self.size: Rows = NO_ROWS
        """Of the row's subtree, itself included."""
        self.index: Rows = NO_ROWS
        """Its place in its layer's order."""
        self.slot: Rows = NO_ROWS
        """Its layer, as an index into `layer_keys`."""
        self.layer_keys: list[LayerKey] = []
        self._slots: dict[LayerKey, int] = {}
        self._orders: dict[LayerKey, Rows] = {}

    def grow(self, capacity: int) -> None:
        for name in ("parent", "depth", "size", "index", "slot"):
            setattr(self, name, grown(getattr(self, name), capacity))

    def slot_of(self, layer: LayerKey) -> int:
        if layer not in self._slots:
            self._slots[layer] = len(self.layer_keys)
            self.layer_keys.append(layer)
        return self._slots[layer]

    def layer_of(self, row: int) -> LayerKey:
        return self.layer_keys[int(self.slot[row])]

    def order(self, layer: LayerKey) -> Rows:
        """All rows of a layer. The array is replaced, never changed, when the structure is."""
        return self._orders.get(layer, NO_ROWS)

    def subtree(self, row: int) -> Rows:
        start = self.index[row]
        return self.order(self.layer_of(row))[start : start + self.size[row]]

    def children(self, row: int) -> Rows:
        below = self.subtree(row)
        return below.compress(self.depth[below] == self.depth[row] + 1)

    def roots(self, layer: LayerKey) -> Rows:
        order = self.order(layer)
        return order.compress(self.depth[order] == 0)

    def ancestors(self, row: int) -> Iterator[int]:
        """From its parent upwards."""
        while (row := int(self.parent[row])) != NO_PARENT:
            yield row

    def by_layer(self, rows: Rows) -> Iterator[tuple[LayerKey, Rows]]:
        slots = self.slot[rows]
        for slot in distinct(slots).tolist():
            yield self.layer_keys[slot], rows[slots == slot]

    def topmost(self, rows: Rows) -> Rows:
        """Of rows in one layer, those that have no ancestor among them, back to front."""
        rows = rows[np.argsort(self.index[rows], kind="stable")]
        starts = self.index[rows]
        keep = np.ones(len(rows), bool)
        keep[1:] = starts[1:] >= np.maximum.accumulate(starts + self.size[rows])[:-1]
        return rows[keep]

    def with_descendants(self, rows: Rows) -> Rows:
        if not np.count_nonzero(self.size[as_index(rows)] > 1):
            return rows
        parts = []
        for layer, members in self.by_layer(rows):
            roots = self.topmost(members)
            parts.append(self.order(layer)[ranges(self.index[roots], self.size[roots])])
        return np.concatenate(parts)

    def levels(self, rows: Rows) -> list[Rows]:
        """The rows, grouped by depth from the top down."""
        if len(rows) < 2:
            return [rows]
        depth = self.depth[as_index(rows)]
        if depth.min() == depth.max():
            return [rows]
        by_depth = rows[depth.argsort(kind="stable")]
        ends = [0, *accumulate(filter(None, np.bincount(depth).tolist()))]
        return [by_depth[start:stop] for start, stop in pairwise(ends)]

    def shape(self, rows: Rows, depth: Rows) -> None:
        """Make fresh rows into subtrees that are in no order yet."""
        self.depth[rows], self.parent[rows], self.size[rows] = depth, NO_PARENT, 1
        if depth.any():
            places = np.argsort(depth, kind="stable")
            levels = np.split(places, np.flatnonzero(np.diff(depth[places])) + 1)
            for above, level in reversed(list(pairwise(levels))):
                parents = rows[above[np.searchsorted(above, level) - 1]]
                self.parent[rows[level]] = parents
                np.add.at(self.size, parents, self.size[rows[level]])

    def unlink(self, layer: LayerKey, roots: Rows) -> Rows:
        """Take subtrees out of a layer's order, and return their rows."""
        order, sizes = self.order(layer), self.size[roots]
        places = ranges(self.index[roots], sizes)
        rows = order[places]
        self._resize_ancestors(roots, -sizes)
        self.depth[rows] -= np.repeat(self.depth[roots], sizes)
        self.parent[roots] = NO_PARENT
        self._set_order(layer, np.delete(order, places), int(places.min()))
        return rows

    def link(self, layer: LayerKey, rows: Rows, parents: Rows, starts: Rows) -> None:
        """Put unlinked subtrees under `parents`, so that their roots end up at index `starts`."""
        roots = rows[self.depth[rows] == 0]
        sizes, old = self.size[roots], self.order(layer)
        places = ranges(starts, sizes)
        order = np.empty(len(old) + len(rows), np.intp)
        kept = np.ones(len(order), bool)
        kept[places] = False
        order[kept], order[places] = old, rows
        self.parent[roots] = parents
        below = np.where(parents == NO_PARENT, 0, self.depth[parents] + 1)
        self.depth[rows] += np.repeat(below, sizes)
        self.slot[rows] = self.slot_of(layer)
        self._resize_ancestors(roots, sizes)
        self._set_order(layer, order, int(starts.min()))

    def _resize_ancestors(self, rows: Rows, by: Rows) -> None:
        while len(rows):
            rows = self.parent[rows]
            rows, by = rows[rows != NO_PARENT], by[rows != NO_PARENT]
            np.add.at(self.size, rows, by)

    def _set_order(self, layer: LayerKey, order: Rows, first_changed: int) -> None:
        order.flags.writeable = False
        self._orders[layer] = order
        if not len(order):
            del self._orders[layer]
        self.index[order[first_changed:]] = np.arange(first_changed, len(order))
