"""Notices when entities get another drawable, or another frame."""

import numpy as np

from render.draw.damage_tracker import DamageTracker
from render.ecs.rows import NO_ROWS, Column, Rows


class DrawableWatcher:
    """Tells which of some entities got another drawable or frame."""

    def __init__(self, content: DamageTracker) -> None:
        self._items = content.items
        self._rows = NO_ROWS
        self._built: Column = np.empty(0, object)
        self._pictures = NO_ROWS

    def since_last(self, rows: Rows) -> Rows:
        """The rows that changed since the last call; all, if that was given another array."""
        if not len(rows):
            self._rows = rows
            return rows
        built, pictures = self._items.built[rows], self._items.picture[rows]
        changed = rows
        if rows is self._rows:
            changed = rows[(built != self._built) | (pictures != self._pictures)]
        self._rows, self._built, self._pictures = rows, built, pictures
        return changed
