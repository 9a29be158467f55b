"""What the stacks hold."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence


class Command(ABC):
    """A change that holds whichever state is not live, so one method does, undoes and redoes it."""

    key: Hashable = None
    """Names the state that it swaps. Of commands with one key, a step needs only the first."""

    @abstractmethod
    def swap(self) -> None:
        """Exchange the held state with the live one. If it raises, it has changed nothing."""

    def is_void(self) -> bool:
        """Whether swapping now would change nothing that matters."""
        return False


class Reversible(Command):
    """A command from two functions."""

    def __init__(self, do: Callable[[], object], undo: Callable[[], object]) -> None:
        self._next, self._after = do, undo

    def swap(self) -> None:
        self._next()
        self._next, self._after = self._after, self._next


class Step:
    """Commands that are undone together."""

    def __init__(self, label: str, merge: Hashable = None) -> None:
        self.label = label
        self.merge = merge
        self.commands: list[Command] = []
        self._keys: set[Hashable] = set()

    def add(self, commands: Iterable[Command]) -> None:
        for command in commands:
            if command.key is None or command.key not in self._keys:
                self._keys.add(command.key)
                self.commands.append(command)

    def is_void(self) -> bool:
        return all(command.is_void() for command in self.commands)

    def undo(self) -> None:
        _swap_all(self.commands[::-1])

    def redo(self) -> None:
        _swap_all(self.commands)


def _swap_all(commands: Sequence[Command]) -> None:
    """All of them or, if one raises, none."""
    for done, command in enumerate(commands):
        try:
            command.swap()
        except BaseException:
            for earlier in reversed(commands[:done]):
                earlier.swap()
            raise
