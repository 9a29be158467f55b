"""What fields are called in front of the user, who never sees a path."""

import re
from collections.abc import Iterator
from typing import Any

from editor.commands.values import FieldPath, parts_in, read_all
from editor.target import EditTarget, title_of
from render.ecs import World
from render.scene import Filter, PluginFilter

_UNSPOKEN = ("uniforms", "settings")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_UNIFORM_PREFIX = re.compile(r"^u(?=[A-Z])")


def edit_label(world: World, target: EditTarget, path: FieldPath) -> str:
    """Such as "Set blur radius of Hills"."""
    return f"Set {field_name(world, target, path) or 'settings'} of {title_of(world, target)}"


def field_name(world: World, target: EditTarget, path: FieldPath) -> str:
    """`filters.0.radius` is "blur radius", and `position.1` is "position Y"."""
    names: list[str] = []
    holder = None
    for part, value in _steps(world, EditTarget(target.kind, target.ids[:1]), path):
        if isinstance(value, Filter):
            names = [
                _spoken(value.name if isinstance(value, PluginFilter) else type(value).__name__)
            ]
        elif part.isdigit() and names:
            names[-1] = _item_name(names[-1], holder, int(part))
        elif part not in _UNSPOKEN:
            names.append(_spoken(part))
        holder = value
    return " ".join(names)


def _steps(world: World, member: EditTarget, path: FieldPath) -> Iterator[tuple[str, Any]]:
    parts = parts_in(world, member, path)
    for depth, part in enumerate(parts, 1):
        try:
            values = read_all(world, member, parts[:depth])
        except ValueError:  # a broken track may name an item of a list by a word
            values = []
        yield str(part), next(iter(values), None)


def _item_name(name: str, items: Any, index: int) -> str:
    pair = isinstance(items, tuple) and len(items) == 2 and isinstance(items[0], int | float)
    if pair and index < 2:
        return ("width", "height")[index] if name == "size" else f"{name} {'XY'[index]}"
    return f"{re.sub(r'(?<=ss)es$|(?<![su])s$', '', name.replace('ies', 'y'))} {index + 1}"


def _spoken(name: str) -> str:
    return _WORD_START.sub(" ", _UNIFORM_PREFIX.sub("", name.rpartition(".")[2])).lower()
