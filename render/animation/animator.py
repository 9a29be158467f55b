"""Writes what the tracks say into a world's evaluated values."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from render.animation.binding import BARE_ENTITY, BoundTracks, bind, needs_components
from render.animation.curves import Curve, Curves
from render.animation.fields import Animatable, Parts, root_of, written
from render.ecs import ChangeKind, Changes, Column, JournalCursor, Rows, World
from render.ecs.columns import FIELDS
from render.ecs.rows import as_index, as_rows, objects
from render.scene import Problem, ranks

Owner = int | str | None
"""An entity's row, a layer's id, or None for the scene."""
Slot = tuple[Owner, Any]
"""One immutable value: an entity's component by name, or a whole layer, or the settings."""
_LOOKS = "looks"
"""The slot of the looks' weights, which are set before the looks are laid over the settings."""


class _Column(NamedTuple):
    """All tracks on one field of entities."""

    parts: Parts
    rows: Rows
    curves: Curves


class _Values:
    """All other tracks whose values have one length."""

    def __init__(self, tracks: list[tuple[Slot, Animatable, Curve]]) -> None:
        self.targets = [(slot, field) for slot, field, _ in tracks]
        self.curves = Curves([curve for _, _, curve in tracks])
        self.last: Any = np.nan


class Animator:
    """Plays all keyframe tracks of one world.

    It writes evaluated values only, and binds tracks again when their authored side changes.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self._bound: dict[Owner, BoundTracks] = {}
        self._columns: list[_Column] = []
        self._cells: tuple[float | None, list[Column]] = None, []
        """A time, and the columns' values then. A step writes them before and after scripts."""
        self._values: list[_Values] = []
        self._current: dict[Slot, dict[Parts, Any]] = {}
        self._duration = 0.0
        self._cursor = JournalCursor(world.journal, authored_only=True)
        self._time: float | None = None

    @property
    def timed(self) -> bool:
        """Whether another time may give other values."""
        return self.duration > 0

    @property
    def duration(self) -> float:
        """The time of the last key of anything that moves."""
        self._catch_up()
        return self._duration

    def problems(self) -> Iterator[Problem]:
        self._catch_up()
        for owner, bound in self._bound.items():
            entity = self._world.ids[owner] if isinstance(owner, int) else None
            for message in bound.problems:
                yield Problem(message, entity, owner if isinstance(owner, str) else None)

    def invalidate(self) -> None:
        """Someone else reset evaluated values: the next `apply` writes all of its own again."""
        self._time = None
        for values in self._values:
            values.last = np.nan

    def apply(self, time: float) -> None:
        self._catch_up()
        if self._time is None or (time != self._time and self._duration):
            self._write_columns(time)
            self._write_values(time)
        self._time = time
        self._cursor.skip()

    def _catch_up(self) -> None:
        if self._cursor.behind and (changes := self._cursor.read()):
            stale = False
            for owner, bound in self._rebound(changes):
                old = self._bound.get(owner, BoundTracks())
                if bound != old:
                    stale = True
                    self._restore(owner, old)
                    self._bound[owner] = bound
                    if not any(bound):
                        del self._bound[owner]
            if stale:
                self._tabulate()
            if stale or self._may_be_undone(changes):
                self.invalidate()
            self._cursor.skip()

    def _may_be_undone(self, changes: Changes) -> bool:
        """Moving the camera, or an entity without tracks, leaves what the tracks wrote."""
        if not changes.only(ChangeKind.FIELD):
            return not changes.only(ChangeKind.SETTINGS)
        store = self._world.stores.get("animation")
        return store is not None and len(store.among(changes.rows(ChangeKind.FIELD))) > 0

    def _rebound(self, changes: Changes) -> Iterator[tuple[Owner, BoundTracks]]:
        world, everything = self._world, changes.everything
        if everything or ChangeKind.SETTINGS in changes:
            yield None, bind(world.authored_settings.animation, world.authored_settings)
        if everything or ChangeKind.LAYER in changes or ChangeKind.LAYER_ORDER in changes:
            for gone in [o for o in self._bound if isinstance(o, str) and not world.has_layer(o)]:
                yield gone, BoundTracks()
            yield from ((x.id, bind(x.animation, x)) for x in world.authored_layers)
        store = world.stores.get("animation")
        if store is None:
            return
        if everything:
            rows = {*store.rows().tolist(), *(o for o in self._bound if isinstance(o, int))}
        else:
            rows = set(store.among(changes.rows(ChangeKind.COMPONENT)).tolist())
            rows.update(changes.rows(ChangeKind.COMPONENT, "animation").tolist())
        shared: dict[int, BoundTracks] = {}
        for row in sorted(rows):
            animation = store.authored[row]
            if id(animation) in shared:
                yield row, shared[id(animation)]
            elif animation is not None and needs_components(animation):
                yield row, bind(animation, root_of(world, row))
            else:
                yield row, shared.setdefault(id(animation), bind(animation, BARE_ENTITY))

    def _restore(self, owner: Owner, bound: BoundTracks) -> None:
        world = self._world
        if owner is None:
            world.override_settings(Animator, None)
            world.override_settings((Animator, _LOOKS), None)
        elif isinstance(owner, str):
            if world.has_layer(owner):
                world.override_layer(owner, Animator, None)
        else:
            for name in {str(field.parts[0]) for field, _ in bound.tracks}:
                if name in FIELDS:
                    world.set_evaluated(owner, name, world.authored[name][owner])
                elif (authored := world.authored_component(owner, name)) is not None:
                    world.write_component(owner, name, world.typed(name, authored))

    def _tabulate(self) -> None:
        columns: dict[Parts, dict[int, Curve]] = defaultdict(dict)
        by_length: dict[int, list[tuple[Slot, Animatable, Curve]]] = defaultdict(list)
        self._current, self._cells = {}, (None, [])
        for owner, bound in self._bound.items():
            for field, curve in bound.tracks:
                if not isinstance(owner, int):
                    slot: Slot = owner, _LOOKS if field.parts[0] == _LOOKS else None
                elif field.parts[0] in FIELDS:
                    columns[field.parts][owner] = curve
                    continue
                else:
                    slot, field = (owner, field.parts[0]), field._replace(parts=field.parts[1:])
                self._current.setdefault(slot, {})[field.parts] = None
                by_length[len(curve.values[0])].append((slot, field, curve))
        self._columns = [
            _Column(parts, as_rows(list(columns[parts])), Curves(list(columns[parts].values())))
            for parts in sorted(columns, key=len)
        ]
        self._values = [_Values(tracks) for tracks in by_length.values()]
        self._duration = max((bound.duration for bound in self._bound.values()), default=0.0)

    def _write_columns(self, time: float) -> None:
        if self._cells[0] != time:
            self._cells = time, [tracks.curves.at(time) for tracks in self._columns]
        for ((name, *lane), rows, _), new in zip(self._columns, self._cells[1], strict=True):
            column, at = self._world.evaluated[str(name)], as_index(rows)
            cells = column.reshape(len(column), -1)
            if lane:
                cells = cells[:, int(lane[0]) : int(lane[0]) + 1]
            differs = new != cells[at]
            if count := np.count_nonzero(differs):
                cells[at] = new
                changed = rows if count == differs.size else rows[differs.any(axis=1)]
                self._world.touch(changed, str(name))

    def _write_values(self, time: float) -> None:
        world, changed = self._world, {}
        for values in self._values:
            new = values.curves.at(time)
            moved = np.flatnonzero((new != values.last).any(axis=1))
            values.last = new
            for index, lanes in zip(moved.tolist(), new[moved].tolist(), strict=True):
                slot, field = values.targets[index]
                changed[slot] = self._current[slot]
                changed[slot][field.parts] = field.value(lanes)
        components: dict[str, dict[int, Any]] = defaultdict(dict)
        for (owner, name), parts in changed.items():
            if isinstance(owner, int):
                components[name][owner] = _with(parts, world.component(owner, name))
            elif name == _LOOKS:
                weighted = partial(_with, dict(parts))
                world.override_settings((Animator, _LOOKS), weighted, ranks.LOOK_WEIGHTS)
            elif owner is None:
                world.override_settings(Animator, partial(_with, dict(parts)), ranks.TRACKS)
            else:
                world.override_layer(owner, Animator, partial(_with, dict(parts)), ranks.TRACKS)
        for name, by_row in components.items():
            world.write_component(list(by_row), name, objects(list(by_row.values())))


def _with(values: dict[Parts, Any], root: Any) -> Any:
    for parts, value in values.items():
        root = written(root, parts, value)
    return root
