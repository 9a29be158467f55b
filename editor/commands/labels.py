"""What fields are called in front of the user, who never sees a path."""

import re
from collections.abc import Iterable
from typing import Any

from render.scene import Custom, Filter

_UNSPOKEN = ("uniforms", "settings")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_PLURAL = re.compile(r"(?<=ss)es$|(?<![su])s$")
_UNIFORM_PREFIX = re.compile(r"^u(?=[A-Z])")


def spoken_path(steps: Iterable[tuple[str, Any]]) -> str:
    """`steps` are the parts of a path, each with the value that it leads to."""
    names: list[str] = []
    holder = None
    for part, value in steps:
        if isinstance(value, Filter):
            names = [_filter_name(value)]
        elif part.isdigit() and names:
            names[-1] = _item_name(names[-1], holder, int(part))
        elif part not in _UNSPOKEN:
            names.append(_spoken(part))
        holder = value
    return " ".join(names)


def _filter_name(step: Filter) -> str:
    kind = "Shader" if isinstance(step, Custom) else type(step).__name__
    return _spoken(getattr(step, "name", "") or kind)


def _item_name(name: str, items: Any, index: int) -> str:
    pair = isinstance(items, tuple) and len(items) == 2 and isinstance(items[0], int | float)
    if pair and index < 2:
        return ("width", "height")[index] if name == "size" else f"{name} {'XY'[index]}"
    return f"{_PLURAL.sub('', name.replace('ies', 'y'))} {index + 1}"


def _spoken(name: str) -> str:
    return _WORD_START.sub(" ", _UNIFORM_PREFIX.sub("", name.rpartition(".")[2])).lower()
