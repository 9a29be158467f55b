"""Which keys are down and what was typed, as a frame sees them."""

from collections import deque
from collections.abc import Callable
from typing import Literal, NamedTuple

from render.runtime.events import Event, Listeners

KEY_DOWN = Event[str]("key down")
KEY_UP = Event[str]("key up")
TEXT_TYPED = Event[str]("text typed")
Command = Literal[
    "left", "right", "word_left", "word_right", "home", "end", "select_all",
    "backspace", "delete", "word_backspace", "word_delete", "copy", "cut", "paste",
    "undo", "redo", "submit", "next", "previous",
]  # fmt: skip


class KeyInput(NamedTuple):
    """One thing that the keyboard did. For `down` and `up`, `text` is the key's name."""

    kind: Literal["down", "up", "text", "compose", "command"]
    text: str = ""
    command: Command | None = None
    select: bool = False


class Keyboard:
    """Keys have lower-case names: `a`, `7`, `space`, `left`, `shift`, `return`, `f1`."""

    def __init__(self, events: Listeners) -> None:
        self._events = events
        self._held: set[str] = set()
        self._pressed: set[str] = set()
        self._released: set[str] = set()
        self.queue: deque[KeyInput] = deque()
        self.intercept: Callable[[KeyInput], bool] = lambda given: False
        """Sees each input first, and returns whether it took it."""

    def press(self, key: str) -> None:
        """Input, which the next frame delivers. A key that is down already is ignored."""
        self.queue.append(KeyInput("down", key))

    def release(self, key: str) -> None:
        self.queue.append(KeyInput("up", key))

    def type(self, text: str) -> None:
        """Letters, as the keyboard's layout or an input method gives them."""
        if text:
            self.queue.append(KeyInput("text", text))

    def compose(self, text: str) -> None:
        """What an input method shows at the caret and has not committed; "" ends that."""
        self.queue.append(KeyInput("compose", text))

    def command(self, command: Command, select: bool = False) -> None:
        """For the control that has the focus. With `select`, a move extends the selection."""
        self.queue.append(KeyInput("command", command=command, select=select))

    def release_all(self) -> None:
        """As when the window loses the focus, and will not hear of the keys going up."""
        for key in sorted(
            self._held.union(each.text for each in self.queue if each.kind == "down")
        ):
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
            given = self.queue.popleft()
            key, down = given.text, given.kind == "down"
            if self.intercept(given):
                continue
            if given.kind == "text":
                self._events.emit(TEXT_TYPED, given.text)
            elif given.kind in ("down", "up") and down != (key in self._held):
                self._held ^= {key}
                (self._pressed if down else self._released).add(key)
                self._events.emit(KEY_DOWN if down else KEY_UP, key)

    def end_update(self) -> None:
        self._pressed.clear()
        self._released.clear()
