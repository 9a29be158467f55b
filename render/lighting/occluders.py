"""All that casts shadow in a world, and what of it lies near a light."""

from typing import NamedTuple

import numpy as np

from render.canvas.regions import Boxes, bounding
from render.draw.culling import Culler
from render.draw.damage_tracker import DamageTracker
from render.draw.repeating import entry_copies
from render.ecs import ChangeKind, Changes, JournalCursor
from render.ecs.rows import NO_ROWS, Column, Rows, as_rows, distinct, objects, ranges, union
from render.geometry import Affine, Box
from render.lighting.drawable_watcher import DrawableWatcher
from render.lighting.edges import NO_EDGES, Edges, Points, cross
from render.lighting.lights import WITHOUT_END
from render.lighting.outlines import Outlines, follows_picture
from render.lighting.parallax_groups import NO_PLANE, ParallaxGroups
from render.lighting.sweep import Rule, Sight

_PIECE = np.dtype(
    [
        ("row", np.intp),
        ("number", np.intp),
        ("count", np.intp),
        ("rule", np.int8),
        ("solid", bool),
        ("local", "4f8"),
        ("plane", np.intp),
        ("matrix", "6f8"),
        ("height", float),
        ("repeats", bool),
        ("steps", "2f8"),
    ],
    align=True,
)
_MAX_COMPARED = 1 << 16
"""Up to this many pairs of boxes are compared at once; past that the grid is asked."""
_FREELY_COMPARED = 1024
"""So many boxes are compared in the time that it takes to begin a search for one light."""
_NO_CHANGE = np.empty((5, 0))
MAX_COPIES = 4096
"""Of one piece near one light. Past this, only the nearest count."""
MAX_DEPTH = 64
"""A piece whose copies would lie deeper than this on one another stands once."""


class Pairs(NamedTuple):
    """Lights, each with a piece that is near it."""

    light: Rows
    piece: Rows
    shift: Points | None = None
    """Which copy of each piece it is, where any repeats."""

    def take(self, chosen: Column) -> "Pairs":
        shift = None if self.shift is None else self.shift[chosen]
        return Pairs(self.light[chosen], self.piece[chosen], shift)


class Occluders:
    """Outlines stay in their entity's space, so moving one changes a matrix and a box."""

    def __init__(self, content: DamageTracker, planes: ParallaxGroups) -> None:
        self._content, self._planes = content, planes
        self._outlines = Outlines(content)
        self._pieces: Column = np.empty(0, _PIECE)
        self._edges: Column = np.empty(0, object)
        self._culler = Culler(np.empty((4, 0)))
        self._sorted_rows = self._traced = NO_ROWS
        self._redrawn = DrawableWatcher(content)
        self._private: dict[int, object] = {}
        self._cursor = JournalCursor(content.world.journal)
        self._planes_seen = -1
        self.edge_count = 0
        self.only_moved = False
        """Whether the last `sync` left every outline's shape as it was."""

    def sync(self) -> Column:
        """Returns where anything changed: [left, top, right, bottom or plane, change]."""
        changes = self._cursor.read()
        changed = [_NO_CHANGE]
        if len(reshaped := self._reshaped(changes)):
            changed += self._reshape(reshaped)
        self.only_moved = not len(reshaped)
        rows = self._pieces["row"]
        if changes.everything or self._planes_seen != self._planes.revision:
            self._planes_seen = self._planes.revision
            changed += self._move(np.arange(len(rows)))
        elif len(rows) and len(moved := self._having(changes.rows(ChangeKind.PLACED))):
            first = self._sorted_rows.searchsorted(moved)
            counts = self._sorted_rows.searchsorted(moved, "right") - first
            changed += self._move(ranges(first, counts))
        return np.concatenate(changed, axis=1) if len(changed) > 1 else _NO_CHANGE

    def near(self, boxes: Boxes, planes: Rows, rows: Rows, focus: Box | None = None) -> Pairs:
        """Each pair of a light and a piece in its box. `rows` are the lights' entities.

        Of too many copies, those around `focus` are kept, or else around the box's middle.
        """
        light, piece = meeting_pairs(boxes, self._culler)
        found = self._pieces.take(piece)
        own = (found["number"] == 0) | (found["row"] == rows[light])
        kept = (found["plane"] == planes[light]) & own
        pairs = Pairs(light[kept], piece[kept])
        return (
            self._with_copies(pairs, boxes, focus)
            if self._planes.repeating and found["steps"].any()
            else pairs
        )

    def along(self, area: Box, sweep: complex, spread: float, plane: int, row: int) -> Pairs:
        """The pieces that may shade an area, where the longest shadow runs along `sweep`."""
        upstream = Affine().shifted(-sweep.real, -sweep.imag).box(area).grown(spread * abs(sweep))
        pairs = self.near(
            np.array(area.union(upstream))[:, None], as_rows(plane), as_rows(row), area
        )
        x0, y0, x1, y1 = _boxes(self._pieces[pairs.piece])
        middle = (x0 + x1 + 1j * (y0 + y1) - complex(area.x0 + area.x1, area.y0 + area.y1)) / 2
        away = (middle + (0 if pairs.shift is None else pairs.shift)) * abs(sweep) / sweep
        slack = (np.hypot(x1 - x0, y1 - y0) + np.hypot(*area.size)) / 2
        return pairs.take(np.abs(away.imag) <= slack + 2 * spread * (np.abs(away.real) + slack))

    def tallest(self) -> float:
        return float(self._pieces["height"].max(initial=0))

    def seen_from(self, places: Points, pairs: Pairs, all_sides: bool = False) -> Sight:
        """The edges of each piece, from the eye that it is paired with."""
        eye, piece, shift = pairs
        pieces, at = self._pieces.take(piece), places[eye] - (0 if shift is None else shift)
        pair = np.arange(len(piece)).repeat(pieces["count"])
        edges = self._placed(piece, pieces) - at[pair, None]
        owner = pieces["row"] + (pieces["number"] << 32)
        if shift is not None:  # the copies of a tile map join up, and others stand apart
            copy = np.unique(shift, return_inverse=True)[1] * (pieces["rule"] != Rule.TILED)
            owner += copy << 42
        sight = Sight(eye[pair], edges, pieces["rule"][pair], owner[pair], pieces["height"][pair])
        if all_sides or not np.count_nonzero(pieces["solid"]):
            return sight
        x0, y0, x1, y1 = self._culler.boxes.take(piece, axis=1)
        outside = (at.real < x0) | (at.real > x1) | (at.imag < y0) | (at.imag > y1)
        hidden = (pieces["solid"] & outside)[pair] & (cross(edges[:, 0], edges[:, 1]) > 0)
        return sight.take(~hidden)

    def edges_in(self, area: Box, plane: int, row: int | None) -> Edges:
        """Those of every piece that reaches into a part of a plane, or only an entity's."""
        found = self._culler.find(area)
        found = found[self._pieces["plane"][found] == plane]
        found = found if row is None else found[self._pieces["row"][found] == row]
        return self._placed(found, self._pieces[found])

    def outlines_in(self, area: Box, plane: int) -> tuple[Edges, Column, Rows, Column, Rows]:
        """Those that all lights meet: each edge, and its rule, piece, closedness and entity."""
        pairs = self.near(np.array(area)[:, None], as_rows(plane), as_rows(-1))
        edges = self.seen_from(np.zeros(1, complex), pairs, all_sides=True).edges
        number = np.arange(len(pairs.piece)).repeat(self._pieces["count"][pairs.piece])
        piece = pairs.piece[number]
        rule, solid, row = (self._pieces[name][piece] for name in ("rule", "solid", "row"))
        return edges, rule, number, solid | ((rule != Rule.WALL) & (rule != Rule.TILED)), row

    def _with_copies(self, pairs: Pairs, boxes: Boxes, focus: Box | None) -> Pairs:
        """Each light's pieces stay together, and so do those of one outline."""
        pieces = self._pieces[pairs.piece]
        own, steps = _boxes(pieces), pieces["steps"]
        depths = np.maximum((own[2:] - own[:2]).T / np.where(steps, steps, np.inf), 1).prod(axis=1)
        steps = steps * (depths <= MAX_DEPTH)[:, None]
        kinds = np.unique(np.column_stack([pairs.light, steps]), axis=0).tolist()
        found, shifts = [NO_ROWS], [np.empty(0, complex)]
        for light, across, down in kinds:
            alike = np.flatnonzero((pairs.light == light) & (steps == (across, down)).all(axis=1))
            area = Box(*boxes[:, int(light)].tolist())
            area = area.intersect(_most_periods(focus or area, across, down))
            chosen = own[:, alike]
            index, (x, y) = entry_copies(chosen, bounding(chosen), (across, down), area)
            found.append(alike[index])
            shifts.append(x + 1j * y)
        index, shift = np.concatenate(found), np.concatenate(shifts)
        outline = pieces["row"][index], pieces["number"][index]
        order = np.lexsort((index, shift.real, shift.imag, *outline, pairs.light[index]))
        return Pairs(pairs.light[index], pairs.piece[index], shift).take(order)

    def _placed(self, slots: Rows, pieces: Column) -> Edges:
        """The edges of these pieces, in their plane and still clockwise."""
        ends, counts = (
            np.concatenate([NO_EDGES, *self._edges[slots].tolist()]).ravel(),
            pieces["count"],
        )
        axes = np.ascontiguousarray(pieces["matrix"]).view(complex).T
        across, down, origin = axes.repeat(2 * counts, axis=1)
        edges: Edges = (ends.real * across + ends.imag * down + origin).reshape(-1, 2)
        if np.count_nonzero(mirrored := (axes[0].conj() * axes[1]).imag < 0):
            return np.where(mirrored.repeat(counts)[:, None], edges[:, ::-1], edges)
        return edges

    def _having(self, rows: Rows) -> Rows:
        if not len(rows):
            return rows
        world = self._content.world
        having = world.store("occluder").among(rows)
        if not self._private:
            return having
        return union([having, as_rows([*self._private.keys() & world.store("light").among(rows)])])

    def _reshaped(self, changes: Changes) -> Rows:
        world = self._content.world
        if changes.everything:
            self._private.clear()
        lights = world.store("light")
        relit = lights.rows() if changes.everything else changes.rows(ChangeKind.COMPONENT, "light")
        private = []
        for row, light in zip(relit.tolist(), lights.evaluated[relit], strict=True):
            occluders = light.occluders if light else ()
            if occluders != self._private.pop(row, ()):
                private.append(row)
            if occluders:
                self._private[row] = occluders
        edited = [changes.rows(ChangeKind.COMPONENT, "occluder"), as_rows(private)]
        if changes.everything:
            edited += world.store("occluder").rows(), distinct(self._pieces["row"])
        return union([*edited, self._redrawn.since_last(self._traced)])

    def _reshape(self, rows: Rows) -> list[Column]:
        self._outlines.begin(rows.tolist())
        records, edges, traced = [], [], []
        for row in rows.tolist():
            for number, occluder in self._outlines.occluders(row):
                traced += [row] * follows_picture(occluder)
                height = np.inf if occluder.height is None else occluder.height
                for outline, box, rule, solid in self._outlines.of(row, occluder):
                    shape = len(outline), rule, solid, box
                    records.append((row, number, *shape, NO_PLANE, 0, height, occluder.repeats, 0))
                    edges.append(outline)
        others = self._traced[~np.isin(self._traced, rows)]
        self._traced = distinct(np.append(others, as_rows(traced)))
        self._redrawn.since_last(self._traced)
        new, new_edges = np.array(records, _PIECE), objects(edges)
        new["plane"], matrices = self._planes.place(new["row"])
        new["matrix"], new["steps"] = matrices.T, self._steps(new)
        new_boxes, replaced = _all_copies(new), np.isin(self._pieces["row"], rows)
        old, old_edges = self._pieces[replaced], self._edges[replaced]
        # A piece that is as it was, such as a chunk far from the brush, disturbs no light.
        before, after = _identities(old, old_edges), _identities(new, new_edges)
        same = set(before).intersection(after)
        changed = [
            np.vstack([boxes, pieces["plane"]])[
                :, np.array([key not in same for key in keys], bool)
            ]
            for boxes, pieces, keys in (
                (self._culler.boxes[:, replaced], old, before),
                (new_boxes, new, after),
            )
        ]
        pieces = np.append(self._pieces[~replaced], new)
        order = np.argsort(pieces["row"], kind="stable")
        self._pieces, self._edges = (
            pieces[order],
            np.append(self._edges[~replaced], new_edges)[order],
        )
        self._culler = Culler(np.hstack([self._culler.boxes[:, ~replaced], new_boxes])[:, order])
        self._sorted_rows = self._pieces["row"].copy()
        self.edge_count = int(pieces["count"].sum())
        return changed

    def _steps(self, pieces: Column) -> Column:
        return np.asarray(self._planes.steps(pieces["row"]) * pieces["repeats"][:, None])

    def _move(self, slots: Rows) -> list[Column]:
        pieces, boxes = self._pieces.take(slots), self._culler.boxes
        plane, matrices = self._planes.place(pieces["row"])
        now = self._pieces.take(slots)
        now["plane"], now["matrix"] = plane, matrices.T
        now["steps"] = self._steps(pieces) if self._planes.repeating else 0
        if now.tobytes() == pieces.tobytes():
            return []
        if len(slots) > 1:
            moved = (plane != pieces["plane"]) | (now["matrix"] != pieces["matrix"]).any(1)
            moved |= (now["steps"] != pieces["steps"]).any(1)
            slots, pieces, now = slots[moved], pieces[moved], now[moved]
        before, after = changes = np.empty((2, 5, len(slots)))
        before[:4], before[4] = boxes.take(slots, axis=1), pieces["plane"]
        after[:4], after[4] = _all_copies(now), now["plane"]
        self._pieces.put(slots, now)
        boxes[:, slots] = after[:4]
        self._culler.moved(slots)
        return list(changes)


def meeting_pairs(boxes: Boxes, culler: Culler) -> tuple[Rows, Rows]:
    """Each pair of a box and a box of the culler that meet, in order of the first."""
    count, others = boxes.shape[1], culler.boxes
    if count * max(others.shape[1] - _FREELY_COMPARED, 0) <= _MAX_COMPARED:
        x0, y0, x1, y1 = boxes[..., None]
        meet = (others[0] < x1) & (others[2] > x0) & (others[1] < y1) & (others[3] > y0)
        first, second = meet.nonzero()
        return first, second
    found = [culler.find(Box(*box)) for box in boxes.T.tolist()]
    return np.arange(count).repeat([len(part) for part in found]), np.concatenate(found)


def _boxes(pieces: Column) -> Boxes:
    """In their plane; NaN for those that are hidden."""
    matrix, corners = pieces["matrix"].T.reshape(3, 2, -1), pieces["local"].T.reshape(2, 2, 1, -1)
    first, second = corners * matrix[:2]
    both = np.array([np.minimum(first, second), np.maximum(first, second)])
    boxes = (both[:, 0] + both[:, 1] + matrix[2]).reshape(4, -1)
    return np.where(pieces["plane"] == NO_PLANE, np.nan, boxes)


def _all_copies(pieces: Column) -> Boxes:
    """As `_boxes`, but without end along the axes in which they repeat."""
    if not np.count_nonzero(pieces["steps"]):
        return _boxes(pieces)
    reach = (pieces["steps"].T > 0) * WITHOUT_END
    return _boxes(pieces) + np.vstack([-reach, reach])


def _most_periods(area: Box, across: float, down: float) -> Box:
    """What `MAX_COPIES` periods around the middle of an area fill."""
    count = MAX_COPIES**0.5 if across and down else MAX_COPIES
    x, y = (area.x0 + area.x1) / 2, (area.y0 + area.y1) / 2
    wide, high = (step * count / 2 or np.inf for step in (across, down))
    return Box(x - wide, y - high, x + wide, y + high)


def _identities(pieces: Column, edges: Column) -> list[tuple[object, ...]]:
    names = "row", "number", "rule", "plane", "height", "repeats"
    columns = *(pieces[name].tolist() for name in names), *pieces["matrix"].T.tolist()
    return list(zip(map(id, edges), *columns, strict=True))
