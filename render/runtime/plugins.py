"""Extensions that are installed as an engine is made."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from render.filters import register_filter
from render.scene.fields import Data

if TYPE_CHECKING:
    from render.runtime.engine import Engine


class Plugin:
    """Adds components, filters, systems and passes to an engine, and cleans up after them."""

    def setup(self, engine: "Engine") -> None:
        """Add components, filters, systems and passes. Plugins are set up in their order."""

    def dispose(self) -> None:
        """Called once if `setup` succeeded, in the reverse order, while the GPU is still there."""


class Clearable(Protocol):
    """An undo history, as far as the engine knows it."""

    def clear(self) -> None: ...


class HistoryPlugin(Plugin):
    """Empties an undo history with the engine, whose entities its steps refer to."""

    def __init__(self, history: Clearable) -> None:
        self.history = history

    def dispose(self) -> None:
        self.history.clear()


class FilterType(NamedTuple):
    """A kind of filter that a program or a plugin adds: its settings and its GLSL."""

    name: str
    """What a `PluginFilter` calls it. It has a dot, as in `mygame.duotone`."""
    settings: type[Data]
    code: str
    """GLSL that defines `vec4 apply()`, and may declare `uSoftEdge` for `soft_edge`."""
    padding: Callable[[Any], float] | None = None
    """Given the settings, how far from its own pixel it reads."""


_borrowers: Counter[object] = Counter()
_unregister: dict[object, Callable[[], None]] = {}


def lend_filter(kind: FilterType) -> Callable[[], None]:
    """Filters are known to the whole process, for as long as any engine has them."""
    # A plugin's `setup` may build the same filter anew for each engine.
    key = kind.name, kind.code, kind.settings.__qualname__
    if not _borrowers[key]:
        _unregister[key] = register_filter(*kind)
    _borrowers[key] += 1

    def give_back() -> None:
        _borrowers[key] -= 1
        if not _borrowers[key]:
            del _borrowers[key]
            _unregister.pop(key)()

    return give_back
