"""What changed in a world. Each consumer remembers the revision that it last saw."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice
from typing import Any, NamedTuple

from render.ecs.rows import NO_ROWS, Rows, union

MAX_ENTRIES = 4096
MAX_ROWS = 4_000_000


class ChangeKind(Enum):
    """What a journal entry is about."""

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

    __hash__ = object.__hash__  # an enum's own runs in Python, dozens of times a frame


class _Entry(NamedTuple):
    kind: ChangeKind
    key: Hashable
    rows: Rows
    authored: bool


@dataclass(slots=True)
class Changes:
    """The journal's entries between two revisions, merged by kind and key."""

    everything: bool = False
    """The consumer is too far behind for details, and must read the world afresh."""
    _rows: dict[ChangeKind, dict[Hashable, list[Rows]]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return self.everything or bool(self._rows)

    def __contains__(self, kind: ChangeKind) -> bool:
        return kind in self._rows

    def only(self, kind: ChangeKind) -> bool:
        """Whether nothing of another kind changed."""
        return not self.everything and len(self._rows) == (kind in self._rows)

    def keys(self, kind: ChangeKind) -> set[Any]:
        return set(self._rows.get(kind, ()))

    def rows(self, kind: ChangeKind, *keys: Hashable) -> Rows:
        """The rows changed under these keys, or under any. They may have been destroyed since."""
        by_key = self._rows.get(kind)
        if by_key is None:
            return NO_ROWS
        parts: list[Rows] = []
        for key in by_key:
            if not keys or key in keys:
                parts += by_key[key]
        return union(parts) if len(parts) > 1 else parts[0] if parts else NO_ROWS


class Journal:
    """A bounded log of a world's changes. Read it through a `JournalCursor`."""

    def __init__(self) -> None:
        self.revision = 0
        self._entries: deque[_Entry] = deque()
        self._row_count = 0

    def record(
        self, kind: ChangeKind, key: Hashable = None, rows: Rows = NO_ROWS, authored: bool = True
    ) -> None:
        """`rows` must not repeat a row, nor be changed afterwards."""
        self.revision += 1
        entries = self._entries
        entries.append(_Entry(kind, key, rows, authored))
        self._row_count += len(rows)
        while len(entries) > MAX_ENTRIES or (self._row_count > MAX_ROWS and len(entries) > 64):
            self._row_count -= len(entries.popleft().rows)

    def since(self, revision: int, *, authored_only: bool = False) -> Changes:
        count = self.revision - revision
        if count > len(self._entries):
            return Changes(everything=True)
        found: dict[ChangeKind, dict[Hashable, list[Rows]]] = {}
        for kind, key, rows, authored in islice(reversed(self._entries), count):
            if authored or not authored_only:
                found.setdefault(kind, {}).setdefault(key, []).append(rows)
        return Changes(False, found)


class JournalCursor:
    """One consumer's place in a journal. Its first read says that everything changed."""

    __slots__ = ("_authored_only", "_journal", "_revision")

    def __init__(self, journal: Journal, *, authored_only: bool = False) -> None:
        self._journal, self._authored_only = journal, authored_only
        self._revision: int | None = None

    @property
    def behind(self) -> bool:
        """Whether there is anything to read."""
        return self._revision != self._journal.revision

    def read(self) -> Changes:
        """What changed since the last read. It moves the cursor to the end."""
        revision, self._revision = self._revision, self._journal.revision
        if revision is None:
            return Changes(everything=True)
        return self._journal.since(revision, authored_only=self._authored_only)

    def skip(self) -> None:
        """Move to the end without reading, as a consumer does past its own writes."""
        self._revision = self._journal.revision

    def reset(self) -> None:
        """Make the next read say that everything changed, as after a failed update."""
        self._revision = None
