"""Work on other threads, whose results arrive in a frame."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from render.errors import EngineError
from render.runtime.events import Unsubscribe


class BackgroundWork:
    """Runs functions on threads of their own, which do not keep the program from ending."""

    def __init__(self, blame: Callable[[Exception], None]) -> None:
        self._blame = blame
        self.pending: set[object] = set()
        self.arrived: deque[tuple[object, Callable[[], object]]] = deque()

    def start(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object] | None,
        failed: Callable[[Exception], object] | None,
    ) -> Unsubscribe:
        ticket = object()

        def run() -> None:
            try:
                arrival = partial(done or _ignore, work())
            except Exception as error:
                arrival = partial(failed or self._raise, error)
            self.arrived.append((ticket, arrival))

        self.pending.add(ticket)
        threading.Thread(target=run, name="background work", daemon=True).start()
        return partial(self.pending.discard, ticket)

    def deliver(self) -> None:
        for _ in range(len(self.arrived)):
            ticket, arrival = self.arrived.popleft()
            if ticket in self.pending:
                self.pending.remove(ticket)
                arrival()

    def _raise(self, error: Exception) -> None:
        self._blame(error)
        raise EngineError(f"background work failed: {type(error).__name__}: {error}") from error


def _ignore(result: object) -> None:
    pass
