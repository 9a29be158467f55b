"""What makes a copy a thing of its own: its name, its particles, and its place in a row."""

import re
from collections.abc import Sequence
from itertools import count
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace

from editor.commands.rows import rows_of, topmost_of
from editor.commands.world import SetComponent, SetField
from editor.document import Document
from editor.edits import entities
from editor.edits.transforms import TransformEdit
from render.ecs.rows import Rows, objects

_NUMBERED = re.compile(r"(.*?)(\d{1,9})", re.DOTALL)
_last_made: WeakKeyDictionary[Document, tuple[list[str], list[str]]] = WeakKeyDictionary()
"""The originals and the copies of each document's last duplication."""


def duplicate(document: Document, ids: Sequence[str], repeat_move: bool = True) -> list[str]:
    """Copies of the last copies stand as far from them as those do from their originals."""
    world = document.world
    rows = topmost_of(world, ids)
    originals, (earlier, last) = world.ids[rows].tolist(), _last_made.get(document, ([], []))
    with document.transaction(""):
        copies = entities.duplicate(document, ids)
        new = rows_of(world, tuple(copies))
        rename(document, new)
        reseed(document, new)
        if repeat_move and originals == last and all(map(world.__contains__, earlier)):
            before, positions = world.rows(earlier), world.authored["position"]
            if np.array_equal(world.tree.parent[before], world.tree.parent[rows]):
                moved = 2 * positions[rows] - positions[before]
                TransformEdit(document, new).pose("", position=moved)
    _last_made[document] = originals, copies
    return copies


def rename(document: Document, rows: Rows) -> None:
    """Number those whose names others have: Lantern gives Lantern 2, and pine_07 pine_08."""
    world, names = document.world, document.world.authored["name"]
    rows = rows[names[rows] != ""]
    if not len(rows):
        return
    others = world.alive.copy()
    others[rows] = False
    taken, new = set(names[others]), []
    reached: dict[str, int] = {}
    for name in names[rows].tolist():
        if name in taken:
            stem, digits = m.groups() if (m := _NUMBERED.fullmatch(name)) else (f"{name} ", "1")
            for number in count(max(int(digits), reached.get(stem, 0)) + 1):
                if (name := f"{stem}{number:0{len(digits)}}") not in taken:
                    break
            reached[stem] = number
        taken.add(name)
        new.append(name)
    document.run(SetField(world, tuple(world.ids[rows].tolist()), "name", objects(new)))


def reseed(document: Document, roots: Rows) -> None:
    """Give the emitters in these subtrees unused seeds, where others have theirs."""
    world = document.world
    if (store := world.stores.get("particles")) is None:
        return
    rows = store.among(world.tree.with_descendants(roots))
    rows = rows[world.part_level[rows] <= 0]  # each instance has its own seeds already
    if not len(rows):
        return
    taken = {emitter.seed for emitter in store.authored[np.setdiff1d(store.rows(), rows)]}
    used = taken | {emitter.seed for emitter in store.authored[rows]}
    free = (seed for seed in count() if seed not in used)
    new = [replace(e, seed=next(free)) if e.seed in taken else e for e in store.authored[rows]]
    document.run(SetComponent(world, tuple(world.ids[rows].tolist()), "particles", objects(new)))
