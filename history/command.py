"""What the stacks hold."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence


class Command(ABC):
    """A reversible change. It holds the state that is not live; `swap` does and undoes it."""

    key: Hashable = None
    """Identifies the state that it swaps. A step keeps only the first command with each key."""

    @abstractmethod
    def swap(self) -> None:
        """Exchange the held state with the live one. If it raises, it has changed nothing."""

    def is_noop(self) -> bool:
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
    """One entry of the undo history: commands that are undone and redone together."""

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

    def is_noop(self) -> bool:
        return all(command.is_noop() for command in self.commands)

    def undo(self) -> None:
        _swap_all(self.commands[::-1])

    def redo(self) -> None:
        _swap_all(self.commands)


def _swap_all(commands: Sequence[Command]) -> None:
    """Swap every command. If one raises, those before it are swapped back."""
    for done, command in enumerate(commands):
        try:
            command.swap()
        except BaseException:
            for earlier in reversed(commands[:done]):
                earlier.swap()
            raise
