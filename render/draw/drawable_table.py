"""Each entity's drawable, and its quad and bounds in the layer, as columns."""

import itertools
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from render.art.drawable import Drawable, DrawableStack, Host, Material, Stamp
from render.art.materials import material_for
from render.art.placeholder import placeholder
from render.art.resources import Pipe, Resources
from render.canvas import WHITE
from render.canvas.regions import Boxes, quad_bounds, transformed
from render.collector import collector_paused
from render.draw.emitters import Emitters
from render.draw.kinds import MIXED_WITH, NO_BLEND, DrawKind
from render.ecs import ChangeKind, Changes, World
from render.ecs.placement import multiplied, overflow_allowed
from render.ecs.rows import (
    NO_ROWS,
    Column,
    Rows,
    as_index,
    as_rows,
    distinct_objects,
    grown,
    objects,
    union,
)
from render.geometry import Affine
from render.gpu import ShaderError
from render.scene.fields import BLENDS
from render.scene.sources import AssetError, AssetPending, MultiplaneError, Problem

_MIN_OPAQUE_PIXELS = 128 * 128
_RECORD = np.dtype(
    [
        ("placement", "6f4"),
        ("kind", np.int8),
        ("picture", np.intp),
        ("blend", np.int8),
        ("serial", np.intp),
        ("timed", bool),
        ("troubled", bool),
        ("color", "4f4"),
        ("relief", bool),
    ]
)
_NOWHERE = Affine(*(float("nan"),) * 6)


@dataclass(eq=False)
class BuiltDrawable:
    """A drawable, with what it was made from."""

    drawable: Drawable | None
    paths: Set[str]
    error: str = ""
    serial: int = field(default_factory=itertools.count().__next__)
    followed: object = None
    """Its cells but the placement, when it last changed in place."""


class DrawableChanges(NamedTuple):
    """The rows that one update of the drawables changed."""

    touched: Rows
    """They look different anywhere."""
    patched: list[tuple[int, Boxes]]
    """They look different in these boxes only."""
    kind_changed: Rows
    """They are drawn in another way, so their instruction set is out of date."""


class DrawableTable:
    """Each entity's drawable, with its quad and bounds in the layer, as columns by row.

    `DamageTracker` updates it. Equal components share one drawable, unless it says otherwise.
    """

    def __init__(self, world: World, resources: Resources, pipes: Mapping[str, Pipe]) -> None:
        self._world, self._resources, self._pipes = world, resources, pipes
        self.built: Column = np.empty(0, object)
        self.kind: Column = np.empty(0, np.int8)
        self.blend: Column = np.empty(0, np.int8)
        self.picture: Column = np.empty(0, np.intp)
        self.quad: Column = np.empty((6, 0), np.float32)
        self.bounds: Column = np.empty((4, 0), np.float32)
        """NaN where nothing shows."""
        self.color: Column | None = None
        """Of solid forms, and white for the rest. None until there is a solid form."""
        self.materials: dict[int, Material] = {}
        self.emitters = Emitters(world, resources, self.drawable)
        self.relief: Column = np.empty(0, bool)
        """Whether it has a normal map."""
        self.relief_rows = NO_ROWS
        self._local: Column = np.empty((6, 0), np.float32)
        self._serial: Column = np.empty(0, np.intp)
        self._timed: Column = np.empty(0, bool)
        self._troubled: Column = np.empty(0, bool)
        self._material_errors: dict[int, MultiplaneError] = {}
        self._timed_groups: list[Rows] = []
        self._timed_materials = NO_ROWS
        self._live: WeakValueDictionary[int, BuiltDrawable] = WeakValueDictionary()
        self._by_value: WeakValueDictionary[Any, BuiltDrawable] = WeakValueDictionary()
        self._time: float | None = None

    @property
    def timed(self) -> bool:
        return bool(self._timed_groups or len(self._timed_materials))

    def drawable(self, row: int) -> Drawable | None:
        built: BuiltDrawable | None = self.built[row]
        return built.drawable if built else None

    def own_bounds(self, rows: Rows) -> Column:
        """[edge, row] of what each draws, in its own space; NaN if nothing."""
        return quad_bounds(self._local[:, rows]).astype(np.float64)

    def update(self, changes: Changes, changed_paths: Set[str], time: float) -> DrawableChanges:
        world = self._world
        if world.capacity > len(self.kind):
            self._grow(world.capacity)
        if changes.everything:
            content_changed = shader_changed = placed = np.arange(world.capacity)
        else:
            content_changed = changes.rows(ChangeKind.COMPONENT, *self._pipes)
            shader_changed, placed = (
                changes.rows(ChangeKind.COMPONENT, "shader"),
                changes.rows(ChangeKind.PLACED),
            )
        if changed_paths:
            content_changed = union([content_changed, self._users_of(changed_paths)])
        touched, patched, kind_changed = [placed], [], NO_ROWS
        if len(content_changed) or len(shader_changed):
            both = union([content_changed, shader_changed])
            before = self.kind[both], self.blend[both]
            old = self.drawable(content_changed[0]) if len(content_changed) == 1 else None
            self._rebuild_materials(shader_changed)
            self._rebuild_drawables(content_changed)
            for row in (
                shader_changed.tolist()
                if len(shader_changed) < len(self.kind)
                else list(self.materials)
            ):
                self._assign(as_rows(row), [self.built[row]], np.zeros(1, np.intp))
            kind_changed = both[(self.kind[both] != before[0]) | (self.blend[both] != before[1])]
            self._group_timed()
            self.relief_rows = np.flatnonzero(self.relief)
            new = old and self.drawable(content_changed[0])
            if old and new and (boxes := new.differences(old)) is not None:
                patched += self._patches(content_changed, boxes)
            else:
                touched.append(content_changed)
            touched.append(shader_changed)
        touched.append(self.emitters.update(changes, changed_paths, content_changed))
        for rows in self._timed_groups:
            built = self.built[rows[0]]
            if changed := built.drawable.advance(time, Host(world, int(rows[0]))):
                self._follow(rows, built)
                if changed is True:
                    touched.append(rows)
                else:
                    patched += self._patches(rows, changed)
        if time != self._time:
            self._time = time
            touched.append(self._timed_materials)
        whole = union(touched)
        self._place(
            union([whole, as_rows(list({row for row, _ in patched}))]) if patched else whole
        )
        return DrawableChanges(whole, patched, kind_changed)

    def remeasure(self, rows: Rows) -> None:
        """Follow drawables whose bounds were changed from outside."""
        table = self.built[rows].tolist()
        for built in table:
            if isinstance(built.drawable, DrawableStack):
                built.drawable.measure()
        if len(table) == 1:
            self._follow(rows, table[0])
        else:
            self._assign(rows, table, np.arange(len(rows)))
        self._place(rows)

    def problems(self) -> Iterator[Problem]:
        ids = self._world.ids
        for row in np.flatnonzero(self._troubled).tolist():
            built = self.built[row]
            yield Problem(built.error or built.drawable.warning, ids[row], warning=not built.error)
        yield from (Problem(error, ids[row]) for row, error in self.emitters.errors.items())
        for row, error in self._material_errors.items():
            yield Problem(
                str(error), ids[row], line=error.line if isinstance(error, ShaderError) else None
            )

    def _grow(self, capacity: int) -> None:
        self.built = grown(self.built, capacity, None)
        self.color = None if self.color is None else grown(self.color, capacity, 1)
        self.blend, self._serial = (
            grown(self.blend, capacity, -1),
            grown(self._serial, capacity, -1),
        )
        for name in ("kind", "picture", "relief", "_timed", "_troubled"):
            setattr(self, name, grown(getattr(self, name), capacity))
        for name in ("quad", "bounds", "_local"):
            setattr(self, name, grown(getattr(self, name), capacity, np.nan, axis=1))

    def _users_of(self, paths: Set[str]) -> Rows:
        stale = {
            serial for serial, built in self._live.items() if not paths.isdisjoint(built.paths)
        }
        for key, built in list(self._by_value.items()):
            if built.serial in stale:
                del self._by_value[key]
        return np.flatnonzero(np.isin(self._serial, list(stale))) if stale else NO_ROWS

    def _rebuild_materials(self, rows: Rows) -> None:
        if not len(rows):
            return
        for known in (self.materials, self._material_errors):
            for row in known.keys() & rows.tolist() if known else ():
                del known[row]
        store = self._world.store("shader")
        made: dict[int, Material] = {}
        for row in store.among(rows).tolist():
            value = store.evaluated[row]
            try:
                if id(value) not in made:
                    made[id(value)] = material_for(value, self._resources)
                self.materials[row] = made[id(value)]
            except MultiplaneError as error:
                self._material_errors[row] = error.with_traceback(None)
        self._timed_materials = as_rows([row for row, m in self.materials.items() if m.timed])

    @collector_paused()
    def _rebuild_drawables(self, rows: Rows) -> None:
        """Build each different component once, however many entities have it."""
        stores = {
            name: self._world.stores[name] for name in self._pipes if name in self._world.stores
        }
        has = {name: store.present[rows] for name, store in stores.items()}
        count = sum(has.values(), np.zeros(len(rows), np.int8))
        table: list[BuiltDrawable | None] = [None]
        choice = np.zeros(len(rows), np.intp)
        for name, present in has.items():
            places = np.flatnonzero(present & (count == 1))
            if not len(places):
                continue
            values = stores[name].evaluated[rows[places]]
            first, inverse = distinct_objects(values)
            made = [self._shared(name, value) for value in values[first]]
            choice[places] = len(table) + inverse
            table += made
            private = np.array([not (b.drawable is None or b.drawable.shared) for b in made])[
                inverse
            ]
            private[first] = False
            for index in np.flatnonzero(private).tolist():
                choice[places[index]] = len(table)
                table.append(self._build(name, values[index]))
        for place in np.flatnonzero(count > 1).tolist():
            names = [name for name, present in has.items() if present[place]]
            choice[place] = len(table)
            table.append(
                self._stack([self._build(n, stores[n].evaluated[rows[place]]) for n in names])
            )
        self._assign(rows, table, choice)

    def _shared(self, name: str, value: Any) -> BuiltDrawable:
        try:
            built = self._by_value.get((name, value))
        except TypeError:  # it holds a list or a dict
            return self._build(name, value)
        if built is None:
            built = self._build(name, value)
            if built.drawable is None or built.drawable.shared:
                self._by_value[name, value] = built
        return built

    def _build(self, name: str, value: Any) -> BuiltDrawable:
        drawable, error = None, ""
        with self._resources.tracking() as paths:
            try:
                drawable = self._pipes[name](value, self._resources)
                error = drawable.error if drawable else ""
            except AssetPending:
                pass
            except AssetError as failure:
                drawable, error = placeholder(value, self._resources), str(failure)
        return self._keep(BuiltDrawable(drawable, paths, error))

    def _stack(self, members: list[BuiltDrawable]) -> BuiltDrawable:
        drawables = [member.drawable for member in members if member.drawable]
        drawable = DrawableStack(drawables) if len(drawables) > 1 else next(iter(drawables), None)
        paths = {path for member in members for path in member.paths}
        return self._keep(
            BuiltDrawable(drawable, paths, "; ".join(m.error for m in members if m.error))
        )

    def _keep(self, built: BuiltDrawable) -> BuiltDrawable:
        if built.paths:
            self._live[built.serial] = built
        return built

    @overflow_allowed
    def _follow(self, rows: Rows, built: BuiltDrawable) -> None:
        """These rows' drawable changed in place. Mostly, only its bounds did."""
        record = _record(built)
        if built.followed == record[1:] and not self.materials:
            self._local.T[as_index(rows)] = record[0]
        else:
            self._assign(rows, [built], np.zeros(len(rows), np.intp))
            built.followed = record[1:]

    @overflow_allowed
    def _assign(self, rows: Rows, table: list[BuiltDrawable | None], choice: Rows) -> None:
        if not len(rows):
            return
        at = as_index(rows)
        distinct = np.array([_record(built) for built in table], _RECORD)
        for built in filter(None, table):
            built.followed = None
        records = distinct.take(choice)
        self.built[at] = objects(table)[choice]
        self._local[:, at] = records["placement"].T
        self.kind[at], self.picture[at] = records["kind"], records["picture"]
        self.blend[at], self._serial[at] = records["blend"], records["serial"]
        self._timed[at], self._troubled[at] = records["timed"], records["troubled"]
        self.relief[at] = records["relief"]
        if self.color is None and distinct["color"].min() < 1:
            self.color = np.ones((len(self.kind), 4), np.float32)
        if self.color is not None:
            self.color[at] = records["color"]
        if self.materials:
            shaded = self._world.store("shader").among(rows)
            shaded = shaded[self.kind[shaded] != DrawKind.NOTHING]
            self.kind[shaded] = DrawKind.CUSTOM
            for row in shaded.tolist():  # a shader also draws where a frame was trimmed
                if not (bounds := self.built[row].drawable.bounds).empty:
                    material = self.materials.get(row)
                    bounds = material.widened(bounds, bounds) if material else bounds
                    self._local[:, row] = Affine.onto(bounds)

    def _group_timed(self) -> None:
        rows = np.flatnonzero(self._timed)
        rows = rows[np.argsort(self._serial[rows], kind="stable")]
        cuts = np.flatnonzero(np.diff(self._serial[rows])) + 1
        self._timed_groups = np.split(rows, cuts) if len(rows) else []

    def _patches(self, rows: Rows, boxes: Any) -> list[tuple[int, Boxes]]:
        local = np.array(boxes, float).reshape(-1, 4).T
        return [(row, transformed(local, self._world.matrix(row))) for row in rows.tolist()]

    @overflow_allowed
    def _place(self, rows: Rows) -> None:
        if not len(rows):
            return
        at, placement = as_index(rows), self._world.placement()
        quad = multiplied(placement.matrix[:, at].astype(np.float32), self._local[:, at])
        bounds = quad_bounds(quad)
        shown = placement.shown[at]
        if np.count_nonzero(shown) < len(shown):
            bounds[:, ~shown], quad[:4, ~shown] = np.nan, 0
        self.quad[:, at], self.bounds[:, at] = quad, bounds


def _record(built: BuiltDrawable | None) -> tuple[Any, ...]:
    """One entity's cells, in the order of `_RECORD`."""
    drawable = built.drawable if built else None
    if built is None or drawable is None:
        serial = built.serial if built else -1
        return _NOWHERE, DrawKind.NOTHING, 0, NO_BLEND, serial, False, False, WHITE, False
    blend, color = BLENDS.index(drawable.blend) if drawable.blend else NO_BLEND, WHITE
    if drawable.solid:
        color = drawable.solid.color
        stamp: Stamp | None = Stamp(drawable.solid.form, Affine.onto(drawable.bounds))
    else:
        stamp = drawable.stamp
    if stamp is None:
        kind, picture = DrawKind.CUSTOM, 0
        placement = _NOWHERE if drawable.bounds.empty else Affine.onto(drawable.bounds)
        if isinstance(drawable, DrawableStack) and (
            own := {m.blend for m in drawable.members if m.blend}
        ):
            blend = max(MIXED_WITH[BLENDS.index(each)] for each in own)
    else:
        placement, picture = stamp.placement, stamp.picture.id
        opaque = stamp.picture.opaque and color[3] == 1 and not drawable.timed
        kind = DrawKind.SOFT_QUAD if stamp.picture.soft else DrawKind.QUAD
        if opaque and abs(placement.determinant) >= _MIN_OPAQUE_PIXELS:
            kind = DrawKind.OPAQUE_QUAD
    troubled, relief = bool(built.error or drawable.warning), drawable.normals is not None
    return placement, kind, picture, blend, built.serial, drawable.timed, troubled, color, relief
