"""One timed use of a feature, beside the least that it could cost."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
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
