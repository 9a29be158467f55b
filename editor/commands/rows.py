"""From ids to rows, without looking up a large selection again for each step of an edit."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from render.ecs import World
from render.ecs.rows import Rows

_WORTH_KEEPING = 1000
_kept: WeakKeyDictionary[World, Rows] = WeakKeyDictionary()


def rows_of(world: World, ids: tuple[str, ...]) -> Rows:
    """As `World.rows`, but not to be written to. Checking the last answer is the quicker way."""
    if len(ids) < _WORTH_KEEPING:
        return world.rows(ids)
    rows = _kept.get(world)
    if rows is None or not _still_hold(world, rows, ids):
        rows = _kept[world] = world.rows(ids)
        rows.flags.writeable = False
    return rows


def topmost_of(world: World, ids: Iterable[str]) -> Rows:
    """The rows of those entities that have no ancestor among them."""
    return world.topmost(rows_of(world, tuple(ids)))


def _still_hold(world: World, rows: Rows, ids: tuple[str, ...]) -> bool:
    alike = len(rows) == len(ids) and bool(world.alive[rows].all())
    return alike and tuple(world.ids[rows].tolist()) == ids
