"""Synchronous messages within one engine."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Unsubscribe = Callable[[], None]


@dataclass(frozen=True, eq=False)
class Event(Generic[T]):
    """A token, as in `SCORED = Event[int]("scored")`. Its identity counts; its name is a label."""

    name: str = ""


class Listeners:
    """Handlers by key, in the order in which they were added."""

    __slots__ = ("_by_key",)

    def __init__(self) -> None:
        self._by_key: dict[Hashable, dict[object, Callable[[Any], object]]] = {}

    def add(self, key: Hashable, handler: Callable[[Any], object]) -> Unsubscribe:
        handlers, ticket = self._by_key.setdefault(key, {}), object()
        handlers[ticket] = handler

        def unsubscribe() -> None:
            handlers.pop(ticket, None)

        return unsubscribe

    def of(self, key: Hashable) -> Iterator[Callable[[Any], object]]:
        """A handler that is added meanwhile waits; one that is removed is skipped."""
        handlers = self._by_key.get(key, {})
        return (handler for ticket, handler in list(handlers.items()) if ticket in handlers)

    def emit(self, key: Hashable, value: Any) -> None:
        for handler in self.of(key):
            handler(value)

    def clear(self) -> None:
        for handlers in self._by_key.values():
            handlers.clear()
        self._by_key.clear()
