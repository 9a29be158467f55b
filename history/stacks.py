"""The two stacks."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from history.command import Command, Step


class Gesture:
    """A step that stays open across events, such as a drag. Ending it twice is harmless."""

    def __init__(self, history: "History", label: str) -> None:
        self._history = history
        self.step = Step(label)

    @property
    def open(self) -> bool:
        """False once it has ended, perhaps from outside: its owner should then stop editing."""
        return self._history.gesture is self

    def end(self, keep: bool) -> None:
        if self.open:
            self._history.end_gesture(keep=keep)

    def commit(self) -> None:
        self.end(keep=True)

    def cancel(self) -> None:
        self.end(keep=False)


class History:
    """Undo and redo stacks of at most `capacity` steps, with a mark at the saved state.

    Every command runs inside a transaction, and at most one gesture is open. A step that changes
    nothing is dropped; any other empties the redo stack.
    """

    def __init__(self, capacity: int = 1000) -> None:
        if capacity < 1:
            raise ValueError("a history holds at least one step")
        self.capacity = capacity
        self.gesture: Gesture | None = None
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._transactions: list[Step] = []
        self._clean_at: int | None = 0
        self._listeners: list[Callable[[], object]] = []

    def subscribe(self, listener: Callable[[], object]) -> Callable[[], None]:
        """Call `listener` after each change, outside transactions. Returns the unsubscriber."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    # Recording

    def run(self, command: Command, label: str = "", merge: Hashable = None) -> None:
        """Apply a command, and record it in the open step or as a new one."""
        with self.transaction(label, merge):
            command.swap()
            self._transactions[-1].add([command])

    @contextmanager
    def transaction(self, label: str, merge: Hashable = None) -> Iterator[None]:
        """Everything run inside is one step, or is rolled back on an error. They nest.

        Steps that follow one another with an equal `merge` become one, until `seal`.
        """
        step = Step(label, merge)
        self._transactions.append(step)
        try:
            yield
        except BaseException:
            step.undo()
            step.commands.clear()
            raise
        finally:
            self._transactions.pop()
            self._close(step)

    def begin(self, label: str = "") -> Gesture:
        """Gather all that is run into one step. With no label, it takes its first edit's."""
        self._require_no_transaction()
        self.end_gesture(keep=True)
        self.gesture = Gesture(self, label)
        return self.gesture

    def end_gesture(self, *, keep: bool) -> None:
        """Commit the open gesture, or roll it back. With none open, it does nothing."""
        if self.gesture is None:
            return
        self._require_no_transaction()
        step, self.gesture = self.gesture.step, None
        if keep:
            self._push(step)
        else:
            step.undo()
        self._notify()

    def seal(self) -> None:
        """Let nothing more merge into the last step."""
        if self._done:
            self._done[-1].merge = None

    # Moving

    def undo(self) -> None:
        """With a gesture open, this cancels it and no more."""
        if self.gesture is not None:
            self.end_gesture(keep=False)
        elif self._done:
            self.jump(self.position - 1)

    def redo(self) -> None:
        self.jump(min(self.position + 1, len(self)))

    def jump(self, position: int) -> None:
        """Undo or redo until `position` steps are applied."""
        if not 0 <= position <= len(self):
            raise IndexError(f"there is no step {position}")
        self._require_no_transaction()
        self.end_gesture(keep=False)
        self.seal()
        try:
            while self.position > position:
                self._done[-1].undo()
                self._undone.append(self._done.pop())
            while self.position < position:
                self._undone[-1].redo()
                self._done.append(self._undone.pop())
        finally:
            self._notify()

    def clear(self) -> None:
        """Forget all steps, and leave the state as it is."""
        self.end_gesture(keep=True)
        self._clean_at = 0 if self.is_clean else None
        self._done.clear()
        self._undone.clear()
        self._notify()

    # State

    def __len__(self) -> int:
        return len(self._done) + len(self._undone)

    @property
    def position(self) -> int:
        """How many steps are applied."""
        return len(self._done)

    @property
    def can_undo(self) -> bool:
        return bool(self._done) or self.gesture is not None

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def undo_labels(self) -> list[str]:
        """Oldest first."""
        return [step.label for step in self._done]

    @property
    def redo_labels(self) -> list[str]:
        """The next to be redone first."""
        return [step.label for step in reversed(self._undone)]

    @property
    def clean_position(self) -> int | None:
        """Where the clean mark stands, if that state can still be reached."""
        return self._clean_at

    @property
    def is_clean(self) -> bool:
        editing = self.gesture is not None and bool(self.gesture.step.commands)
        return self._clean_at == self.position and not editing

    def mark_clean(self, clean: bool = True) -> None:
        """Mark the present state as saved or, with False, no state at all."""
        self.end_gesture(keep=True)
        self.seal()
        self._clean_at = self.position if clean else None
        self._notify()

    def commands(self) -> Iterator[Command]:
        """Every command in the undo and redo stacks."""
        for step in (*self._done, *self._undone):
            yield from step.commands

    def _close(self, step: Step) -> None:
        outer = self.gesture.step if self.gesture else None
        outer = self._transactions[-1] if self._transactions else outer
        if outer is None:
            self._push(step)
        elif step.commands:
            outer.label = outer.label or step.label
            outer.add(step.commands)
        if not self._transactions:
            self._notify()

    def _push(self, step: Step) -> None:
        if step.is_noop():
            return
        if self._clean_at is not None and self._clean_at > self.position:
            self._clean_at = None
        self._undone.clear()
        if step.merge is not None and self._done and self._done[-1].merge == step.merge:
            self._done[-1].add(step.commands)
            if self._done[-1].is_noop():
                self._done.pop()
            return
        self.seal()
        self._done.append(step)
        if self.position > self.capacity:
            del self._done[0]
            self._clean_at = self._clean_at - 1 if self._clean_at else None

    def _require_no_transaction(self) -> None:
        if self._transactions:
            raise RuntimeError("not possible inside a transaction")

    def _notify(self) -> None:
        for listener in self._listeners.copy():
            listener()
