"""Which keys are down, as a frame sees them."""

from collections import deque

from render.runtime.events import Event, Listeners

KEY_DOWN = Event[str]("key down")
KEY_UP = Event[str]("key up")


class Keyboard:
    """Keys have lower-case names: `a`, `7`, `space`, `left`, `shift`, `return`, `f1`."""

    def __init__(self, events: Listeners) -> None:
        self._events = events
        self._held: set[str] = set()
        self._pressed: set[str] = set()
        self._released: set[str] = set()
        self.queue: deque[tuple[str, bool]] = deque()

    def press(self, key: str) -> None:
        """Input, which the next frame delivers. A key that is down already is ignored."""
        self.queue.append((key, True))

    def release(self, key: str) -> None:
        self.queue.append((key, False))

    def release_all(self) -> None:
        """As when the window loses the focus, and will not hear of the keys going up."""
        for key in sorted(self._held.union(key for key, _ in self.queue)):
            self.release(key)

    def held(self, *keys: str) -> bool:
        """Whether any of the keys is down."""
        return not self._held.isdisjoint(keys)

    def pressed(self, *keys: str) -> bool:
        """Whether any went down since the last update."""
        return not self._pressed.isdisjoint(keys)

    def released(self, *keys: str) -> bool:
        return not self._released.isdisjoint(keys)

    def axis(self, negative: str, positive: str) -> int:
        """-1, 0 or 1. A tap that is shorter than a frame counts for that frame."""
        down = self._held | self._pressed
        return (positive in down) - (negative in down)

    def flush(self) -> None:
        for _ in range(len(self.queue)):
            key, down = self.queue.popleft()
            if down != (key in self._held):
                self._held ^= {key}
                (self._pressed if down else self._released).add(key)
                self._events.emit(KEY_DOWN if down else KEY_UP, key)

    def end_update(self) -> None:
        self._pressed.clear()
        self._released.clear()
