"""A small store of JSON values for a game, such as its best score."""

import json
import math
from collections.abc import Iterator, MutableMapping
from functools import cached_property
from time import monotonic
from typing import Any

from render.errors import EngineError

MAX_BYTES = 1 << 20
SAVE_EVERY_S = 1.0


class Storage(MutableMapping[str, Any]):
    """`engine.storage`: a dict whose values go in and come out as copies.

    This one lives in memory. A subclass that keeps it somewhere defines `read` and `write`.
    """

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self._changed: set[str] = set()
        self._due = -math.inf

    def read(self) -> dict[str, Any]:
        return {}

    def write(self, values: dict[str, Any], removed: set[str]) -> None:
        """Keep these changes."""

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {key: json.dumps(value) for key, value in self.read().items()}

    @cached_property
    def _bytes(self) -> int:
        return sum(_size(key, text) for key, text in self._texts.items())

    def __getitem__(self, key: str) -> Any:
        return json.loads(self._texts[key])

    def __setitem__(self, key: str, value: Any) -> None:
        if not isinstance(key, str):
            raise EngineError(f"a key of the storage is a string, and {key!r} is not")
        try:
            text = json.dumps(value, allow_nan=False)
        except (TypeError, ValueError) as error:
            raise EngineError(f'the storage takes only JSON values: "{key}": {error}') from None
        if text != (old := self._texts.get(key)):
            total = self._bytes + _size(key, text) - (_size(key, old) if old else 0)
            if total > MAX_BYTES:
                raise EngineError(f'"{key}" would take the storage past {MAX_BYTES >> 20} MiB')
            self._texts[key], self._bytes = text, total
            self._changed.add(key)

    def __delitem__(self, key: str) -> None:
        self._bytes -= _size(key, self._texts[key])
        del self._texts[key]
        self._changed.add(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)

    @property
    def waiting(self) -> bool:
        """Whether a later frame has something to save."""
        return bool(self._changed) and self._due < math.inf

    def save(self) -> None:
        """At once. After a failure, only this call and the engine's end try again."""
        if changed := self._changed:
            self._due = math.inf
            self.write({key: self[key] for key in changed if key in self}, changed - self.keys())
            self._changed, self._due = set(), monotonic() + SAVE_EVERY_S

    def save_if_due(self) -> None:
        if self._changed and monotonic() >= self._due:
            self.save()


def _size(key: str, text: str) -> int:
    return len(json.dumps(key)) + len(text)
