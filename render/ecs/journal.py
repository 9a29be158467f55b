"""What changed in a world. Each consumer remembers the revision that it last saw."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice
from typing import Any, NamedTuple

from render.ecs.rows import NO_ROWS, Rows, union

MOST_ENTRIES = 4096
MOST_ROWS = 4_000_000


class Kind(Enum):
    FIELD = auto()
    """An entity field; the key is its name."""
    COMPONENT = auto()
    """A component, or `filters`, was set or removed; the key is its name."""
    STRUCTURE = auto()
    """Rows joined or left a layer, descendants included; the key is the layer's id."""
    PLACED = auto()
    """World matrix, colour or visibility was recomputed."""
    LAYER = auto()
    """A layer's own settings; the key is its id."""
    LAYER_ORDER = auto()
    SETTINGS = auto()
    """The key is the field of `Settings`."""


class _Entry(NamedTuple):
    kind: Kind
    key: Hashable
    rows: Rows
    authored: bool


@dataclass
class Changes:
    everything: bool = False
    """The consumer is too far behind for details, and must read the world afresh."""
    _rows: dict[Kind, dict[Hashable, list[Rows]]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return self.everything or bool(self._rows)

    def __contains__(self, kind: Kind) -> bool:
        return kind in self._rows

    def only(self, kind: Kind) -> bool:
        """Whether nothing of another kind changed."""
        return not self.everything and len(self._rows) == (kind in self._rows)

    def keys(self, kind: Kind) -> set[Any]:
        return set(self._rows.get(kind, ()))

    def rows(self, kind: Kind, *keys: Hashable) -> Rows:
        """The rows changed under these keys, or under any. They may have been destroyed since."""
        by_key = self._rows.get(kind)
        if by_key is None:
            return NO_ROWS
        return union([rows for key in keys or by_key for rows in by_key.get(key, ())])


class Journal:
    def __init__(self) -> None:
        self.revision = 0
        self._entries: deque[_Entry] = deque()
        self._row_count = 0

    def record(
        self, kind: Kind, key: Hashable = None, rows: Rows = NO_ROWS, authored: bool = True
    ) -> None:
        """`rows` must not repeat a row, nor be changed afterwards."""
        self.revision += 1
        entries = self._entries
        entries.append(_Entry(kind, key, rows, authored))
        self._row_count += len(rows)
        while len(entries) > MOST_ENTRIES or (self._row_count > MOST_ROWS and len(entries) > 64):
            self._row_count -= len(entries.popleft().rows)

    def since(self, revision: int, *, authored_only: bool = False) -> Changes:
        count = self.revision - revision
        if count > len(self._entries):
            return Changes(everything=True)
        changes = Changes()
        for kind, key, rows, authored in islice(reversed(self._entries), count):
            if authored or not authored_only:
                changes._rows.setdefault(kind, {}).setdefault(key, []).append(rows)
        return changes
