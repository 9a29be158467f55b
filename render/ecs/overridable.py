"""A value with an authored and an evaluated side."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Overridable(Generic[T]):
    """Overrides are functions applied to the authored value, lowest rank first."""

    def __init__(self, value: T) -> None:
        self.authored = self.evaluated = value
        self._overrides: dict[Hashable, tuple[int, Callable[[T], T]]] = {}

    def author(self, value: T) -> None:
        self.authored = value
        self._evaluate()

    def override(self, key: Hashable, change: Callable[[T], T] | None, rank: int) -> None:
        if change is None:
            self._overrides.pop(key, None)
        else:
            self._overrides[key] = rank, change
        self._evaluate()

    def _evaluate(self) -> None:
        value = self.authored
        for _, change in sorted(self._overrides.values(), key=lambda entry: entry[0]):
            value = change(value)
        self.evaluated = value
