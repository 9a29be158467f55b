"""One timed use of a feature, beside the least that it could cost."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

Step = Callable[[], object]


@dataclass(frozen=True)
class Timed:
    ours: Step
    """One repetition. It returns only when the work is finished, on the GPU too."""
    floor: Step | float
    """A peer or a bare library doing the same work, or else a budget in milliseconds."""


@dataclass(frozen=True)
class Case:
    name: str
    floor: str
    """What the floor is, in a few words."""
    prepare: Callable[[Path], AbstractContextManager[Timed]]
    """Sets the case up in an empty folder. Each module runs in a process of its own, with a
    display, and makes the Qt application or OpenGL context that it needs."""


def sized(name: str, floor: str, build: Callable[..., object], *sizes: object) -> list[Case]:
    """A case for each size, which `name` formats.

    `build(size, folder)` returns the `Timed`, or yields it if it has to clean up.
    """

    @contextmanager
    def prepare(size: object, folder: Path) -> Iterator[Timed]:
        built = build(size, folder)
        yield from [built] if isinstance(built, Timed) else built

    return [Case(name.format(size), floor, partial(prepare, size)) for size in sizes]


def command(*arguments: object, cwd: Path | None = None) -> Step:
    """`multiplane`, in a process of its own."""
    line = [sys.executable, Path(__file__).parents[1] / "main.py", *map(str, arguments)]
    return partial(subprocess.run, line, cwd=cwd, check=True, capture_output=True)
