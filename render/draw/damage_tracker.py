"""Keeps a world's instruction sets up to date, and says where their pictures changed.

It knows no view: all views of a world share it, and each reads the damage at its own pace.
"""

import heapq
from collections import deque
from collections.abc import Iterator, Mapping, Set
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from render.art.resources import Pipe, Resources
from render.canvas.regions import Boxes, bounding
from render.draw.building import GROUPING, InstructionBuilder, enabled
from render.draw.drawable_table import DrawableTable
from render.draw.instructions import Group, InstructionSet, LayerContent
from render.draw.kinds import ALPHA
from render.draw.periods import tiling_problems
from render.draw.reasons import RedrawReason
from render.draw.repeating import repeat_problems
from render.draw.stage_edges import StageEdges
from render.ecs import ChangeKind, Changes, JournalCursor, World
from render.ecs.rows import NO_ROWS, Rows, as_index, as_rows, union
from render.filters import FilterChainInfo, check, describe
from render.geometry import EVERYWHERE, Box
from render.scene.fields import BLENDS
from render.scene.sources import Problem
from render.scene.tree import Layer

_MAX_BOXES = 256
"""Past this many changes in one set, their common bounds stand for them."""
_MAX_LOGGED_BOXES, _BOXES_PER_ENTRY = 200_000, 20
_PLACING = ("visible", "parallax", "offset", "space", "lighting")
_REBUILDING = ("blend", "y_sort", "repeat")
ALL: Boxes = np.array(EVERYWHERE)[:, None]


class Damage(NamedTuple):
    """Boxes, in a layer's space, in which its picture changed."""

    target: InstructionSet | LayerContent
    """A set before its filters, or a layer after them."""
    boxes: Boxes
    margin: float
    """In pixels, around each box."""
    reason: RedrawReason


class DamageTracker:
    """What a world draws, and a log of where that changed.

    The renderer calls `sync` before each frame. Every pixel that differs afterwards must lie in the
    logged damage, since caches repaint nothing else.
    """

    def __init__(self, world: World, resources: Resources, pipes: Mapping[str, Pipe]) -> None:
        self.world, self.resources = world, resources
        self.items = DrawableTable(world, resources, pipes)
        self.layers: dict[str, LayerContent] = {}
        """Back to front."""
        self.revision = 0
        """Counts damage."""
        self.layout_revision = 0
        """Grows when the layers, or their runs of blend modes, change."""
        self.edges = StageEdges()
        self._stage_size = world.settings.stage.size
        self._builder = InstructionBuilder(world, self.items, resources)
        self._log: deque[Damage] = deque()
        self._logged_boxes = 0
        self._pending: dict[int, tuple[InstructionSet, list[Boxes], RedrawReason]] = {}
        self._queue: list[tuple[int, int]] = []
        self._timed_groups: list[Group] = []
        self._shifted_layers: set[str] = set()
        self._cursor = JournalCursor(world.journal)
        self._assets_seen = resources.revision
        self._time = 0.0

    @property
    def groups(self) -> Mapping[int, Group]:
        """By row."""
        return self._builder.groups

    @property
    def timed(self) -> bool:
        """Whether another time may give another picture, keyframes aside."""
        layers = self.layers.values()
        return self.items.timed or bool(self._timed_groups) or any(x.facts.timed for x in layers)

    @property
    def retirements(self) -> int:
        """Grows whenever an instruction set ceases to exist."""
        return self._builder.retirements

    def has_set(self, content: InstructionSet) -> bool:
        return content.serial in self._builder.sets

    def damage_since(self, revision: int) -> list[Damage] | None:
        """None if that is too long ago to say."""
        count = self.revision - revision
        return None if count > len(self._log) else list(islice(reversed(self._log), count))

    def sync(self, time: float) -> None:
        """Follow the world and its assets to a time, and log the damage that this causes."""
        assets, assets_seen = self.resources.revision, self._assets_seen
        ticked, self._time, self._assets_seen = time != self._time, time, assets
        quiet = assets == assets_seen and not (ticked and self.timed)
        if quiet and not self._cursor.behind:
            return
        self.world.placement()
        changes = self._cursor.read()
        size = self.world.settings.stage.size
        resized, self._stage_size = size != self._stage_size, size
        if quiet and changes.only(ChangeKind.SETTINGS) and not resized:
            return
        paths = self.resources.changed_since(assets_seen) if assets != assets_seen else set()
        try:
            self._apply(changes, paths, time, ticked, resized)
        except BaseException:
            self._cursor.reset()  # half an update is worth nothing
            raise

    def _apply(
        self, changes: Changes, paths: Set[str], time: float, ticked: bool, resized: bool
    ) -> None:
        self._builder.grow()
        touched, patched, kind_changed = self.items.update(changes, paths, time)
        reason = (
            RedrawReason.ASSET if paths else RedrawReason.CONTENT if changes else RedrawReason.TIME
        )
        whole_layers = self._sync_layers(changes, paths, ticked)
        regrouped = self._sync_groups(changes, paths, ticked)
        dirty = self._restructured(changes, union([kind_changed, regrouped]), whole_layers)
        self._patch(
            union([touched, dirty]),
            RedrawReason.STRUCTURE if ChangeKind.STRUCTURE in changes else reason,
        )
        for row, boxes in patched:
            self._patch(as_rows(row), reason, boxes)
        if len(dirty) or whole_layers:
            self._rebuild(dirty, whole_layers)
        if resized or ChangeKind.LAYER in changes or ChangeKind.LAYER_ORDER in changes:
            self._sync_edges(resized)
        self._propagate()

    def repaint(self, rows: Rows, reason: RedrawReason) -> None:
        """After `sync`: these entities look different for a cause that it cannot see."""
        self.items.remeasure(rows)
        self._patch(rows, reason)
        self._propagate()

    def problems(self) -> Iterator[Problem]:
        yield from self.items.problems()
        yield from self._builder.mask_problems()
        for row, group in self.groups.items():
            for problem in check(group.filters, self.resources):
                yield problem._replace(entity=self.world.ids[row])
        for layer_id, layer in self.layers.items():
            for problem in check(layer.filters, self.resources):
                yield problem._replace(layer=layer_id)
            yield from repeat_problems(layer)
            yield from tiling_problems(layer, self.world.settings.camera.zoom)

    def _sync_edges(self, resized: bool) -> None:
        """After a change to the stage or to layers, which damages none of their content."""
        for layer_id, layer in self.layers.items():
            if self._edges_moved(layer.content, layer.facts, layer_id):
                self._record(layer, ALL, 0, RedrawReason.FILTER)
        shifted, self._shifted_layers = self._shifted_layers, set()
        for group in self.groups.values() if resized or shifted else ():
            layer_id = self.world.tree.layer_of(group.row) or ""
            if (resized or layer_id in shifted) and self._edges_moved(
                group.content, group.facts, layer_id
            ):
                self._remeasure(group, None, RedrawReason.FILTER)

    def _edges_moved(self, content: InstructionSet, facts: FilterChainInfo, layer_id: str) -> bool:
        return facts.edged and self.edges.update(
            content, facts, self.layers[layer_id].layer, self._stage_size
        )

    def _sync_layers(self, changes: Changes, paths: Set[str], ticked: bool) -> set[str]:
        """Returns the layers whose sets must be built from nothing."""
        whole: set[str] = set()
        if changes.everything or ChangeKind.LAYER_ORDER in changes:
            old, self.layers = self.layers, {}
            for layer in self.world.layers:
                kept = old.pop(layer.id, None)
                self.layers[layer.id] = kept or LayerContent(layer, self._builder.new_set(layer.id))
                if kept is None or changes.everything:
                    whole.add(layer.id)
            for gone in old.values():
                self._builder.retire(gone.content)
            self.layout_revision += 1
        edited = (
            self.layers.keys()
            if ChangeKind.LAYER_ORDER in changes
            else changes.keys(ChangeKind.LAYER)
        )
        for layer_id in whole | (edited & self.layers.keys()):
            if self._sync_layer(self.layers[layer_id], self.world.layer(layer_id)):
                whole.add(layer_id)
        if paths or ticked:
            for content in self.layers.values():
                if not paths.isdisjoint(content.facts.paths):
                    content.facts = describe(content.filters, self.resources)
                    self._record(content, ALL, 0, RedrawReason.ASSET)
                elif ticked and content.facts.timed:
                    self._record(content, ALL, 0, RedrawReason.TIME)
        return whole

    def _sync_layer(self, content: LayerContent, layer: Layer) -> bool:
        old, content.layer = content.layer, layer
        was_filtered, filters = bool(content.filters), enabled(layer.filters)
        if filters != content.filters:
            content.filters, content.facts = filters, describe(filters, self.resources)
            self._record(content, ALL, 0, RedrawReason.FILTER)
        if (old.alpha, old.tint) != (layer.alpha, layer.tint):
            self._damage(content.content, ALL, RedrawReason.LAYER)
        if old.offset != layer.offset:
            self._shifted_layers.add(layer.id)
        if any(getattr(old, name) != getattr(layer, name) for name in _PLACING):
            self.layout_revision += 1
        rebuilding = any(getattr(old, name) != getattr(layer, name) for name in _REBUILDING)
        return rebuilding or was_filtered != bool(filters)

    def _sync_groups(self, changes: Changes, paths: Set[str], ticked: bool) -> Rows:
        """Refreshes groups whose settings changed. Returns rows whose grouping did."""
        builder, regrouped = self._builder, []
        edited = changes.rows(ChangeKind.COMPONENT, *GROUPING)
        if (
            changes.everything
            or len(edited)
            or (ChangeKind.STRUCTURE in changes and "mask" in self.world.stores)
        ):
            regrouped = builder.find_masks()
        refiltered: list[Group] = list(self._timed_groups) if ticked else []
        for row in edited.tolist():
            group = builder.groups.get(row)
            if builder.grouping(row) != (group is not None, bool(group and group.isolated)):
                regrouped.append(row)
            elif group:
                refiltered.append(group)
        for group in builder.groups.values() if paths else ():
            if not paths.isdisjoint(group.facts.paths):
                group.facts = describe(group.filters, self.resources)
                refiltered.append(group)
        if builder.groups and ChangeKind.PLACED in changes:  # a clip moves with its entity
            placed = changes.rows(ChangeKind.PLACED, "matrix")
            clipping = union([self.world.store(n).among(placed) for n in ("clip", "scrollArea")])
            refiltered += [
                builder.groups[row] for row in clipping.tolist() if row in builder.groups
            ]
        for group in refiltered:
            self._remeasure(group, None, RedrawReason.FILTER)
        if len(edited) or paths:
            self._timed_groups = [group for group in builder.groups.values() if group.facts.timed]
        if not regrouped:
            return NO_ROWS
        return self._with_descendants(as_rows(sorted(set(regrouped))))

    def _restructured(self, changes: Changes, kind_changed: Rows, whole_layers: set[str]) -> Rows:
        if changes.everything:
            return np.arange(self.world.capacity)
        inherited = union(
            [changes.rows(ChangeKind.FIELD, "blend"), changes.rows(ChangeKind.COMPONENT, "order")]
        )
        parts = [
            kind_changed,
            changes.rows(ChangeKind.STRUCTURE),
            self._with_descendants(inherited),
        ]
        parts += map(self.world.tree.order, whole_layers)
        if ChangeKind.PLACED in changes:
            tree = self.world.tree
            if sorting := [tree.slot_of(key) for key, x in self.layers.items() if x.layer.y_sort]:
                moved = changes.rows(ChangeKind.PLACED, "matrix")
                parts.append(moved[np.isin(tree.slot[moved], sorting)])
        return union(parts)

    def _with_descendants(self, rows: Rows) -> Rows:
        if not len(rows):
            return rows
        alive = self.world.alive[rows]
        return union([rows[~alive], self.world.tree.with_descendants(rows[alive])])

    def _by_set(self, rows: Rows) -> Iterator[tuple[InstructionSet, Rows]]:
        if not len(rows):
            return
        owners = self._builder.owner[as_index(rows)]
        parts = [rows]
        if len(rows) > 1 and np.count_nonzero(owners != owners.item(0)):
            turn = owners.argsort(kind="stable")
            rows, owners = rows[turn], owners[turn]
            ends = [at + 1 for at in (owners[1:] != owners[:-1]).nonzero()[0].tolist()]
            parts = [rows[start:stop] for start, stop in pairwise([0, *ends, len(rows)])]
        for part in parts:
            if content := self._builder.sets.get(self._builder.owner.item(part.item(0))):
                yield content, part

    def _patch(self, rows: Rows, reason: RedrawReason, only: Boxes | None = None) -> None:
        for content, part in self._by_set(rows):
            at = as_index(part)
            slots = self._builder.slot[at]
            boxes, slot_at, new = content.culler.boxes, as_index(slots), self.items.bounds[:, at]
            if only is not None:
                damaged = only
            elif len(part) > _MAX_BOXES:
                damaged = _as_boxes(bounding(boxes[:, slot_at]), bounding(new))
            else:
                damaged = np.concatenate([boxes[:, slot_at], new], axis=1)
            self._damage(content, damaged, reason)
            boxes[:, slot_at] = new
            content.bounds_changed(slots)

    def _rebuild(self, rows: Rows, whole_layers: set[str]) -> None:
        builder, tree = self._builder, self.world.tree
        for group in self._groups_among(rows):
            assert group.parent is not None
            self._damage(group.parent, _as_boxes(group.bounds), RedrawReason.STRUCTURE)
        builder.forget(rows)
        dirty = np.zeros(self.world.capacity, bool)
        dirty[rows] = True
        slots = set(np.flatnonzero(np.bincount(tree.slot[rows[self.world.alive[rows]]])).tolist())
        for layer_id, layer in self.layers.items():
            content = layer.content
            if content.stale or layer_id in whole_layers or tree.slot_of(layer_id) in slots:
                blend = ALPHA if layer.filters else BLENDS.index(layer.layer.blend)
                builder.build(
                    content, tree.order(layer_id), blend, dirty, y_sort=layer.layer.y_sort
                )
                before = layer.runs
                layer.cut_into_runs()
                if [run.mode for run in before] != [run.mode for run in layer.runs]:
                    self.layout_revision += 1
                # With several runs, entities that did not change may have changed runs.
                if layer_id in whole_layers or max(len(before), len(layer.runs)) > 1:
                    self._damage(
                        content,
                        ALL,
                        RedrawReason.LAYER
                        if before and layer_id in whole_layers
                        else RedrawReason.STRUCTURE,
                    )
        for row, content in builder.mask_sets.items():
            if content.stale or dirty[tree.subtree(row)].any():
                builder.build(content, tree.subtree(row), ALPHA, dirty)
        self._patch(rows, RedrawReason.STRUCTURE)
        for group in self._groups_among(rows):
            self._remeasure(group, None, RedrawReason.STRUCTURE)
        self._timed_groups = [group for group in builder.groups.values() if group.facts.timed]

    def _groups_among(self, rows: Rows) -> list[Group]:
        groups = self.groups
        return [groups[row] for row in groups.keys() & rows.tolist()] if groups else []

    def _damage(self, content: InstructionSet, boxes: Boxes, reason: RedrawReason) -> None:
        if content.serial not in self._pending:
            self._pending[content.serial] = content, [], reason
            heapq.heappush(self._queue, (-content.depth, content.serial))
        self._pending[content.serial][1].append(boxes)

    def _remeasure(self, group: Group, inside: Boxes | None, reason: RedrawReason) -> None:
        """Hand damage inside a group, or a change to all of it, up to the set that holds it."""
        assert group.parent is not None
        before = group.bounds
        self._builder.refresh(group)
        self._builder.store_bounds(group)
        if group.bounds != before:
            group.parent.bounds_changed(as_rows(group.slot))
        # Some filters fill the group's frame, and so does the blend that replaces.
        filling = group.facts.framed or BLENDS[group.parent.blends[group.slot]] == "none"
        reframed = filling and (group.bounds != before or group.clip is not None)
        if group.facts.edged:
            layer_id = self.world.tree.layer_of(group.row) or ""
            reframed |= self._edges_moved(group.content, group.facts, layer_id)
        if inside is None or group.facts.whole or reframed:
            self._damage(group.parent, _as_boxes(before, group.bounds), reason)
        else:
            self._damage(group.parent, _grown(inside, group.facts.padding), reason)

    def _propagate(self) -> None:
        """From the innermost sets outwards."""
        while self._queue:
            content, parts, reason = self._pending.pop(heapq.heappop(self._queue)[1])
            boxes = parts[0] if len(parts) == 1 else np.concatenate(parts, axis=1)
            self._record(content, boxes, content.margin, reason)
            for group in content.users:
                if self.groups.get(group.row) is group:
                    self._remeasure(group, boxes, reason)
            layer = self.layers.get(content.layer_id or "")
            if layer and layer.content is content:
                everywhere = layer.facts.whole or any(layer.layer.repeat)
                everywhere |= self._edges_moved(content, layer.facts, layer.layer.id)
                boxes = ALL if everywhere else _grown(boxes, layer.facts.padding)
                self._record(layer, boxes, content.margin + layer.facts.margin, reason)

    def _record(
        self,
        target: InstructionSet | LayerContent,
        boxes: Boxes,
        margin: float,
        reason: RedrawReason,
    ) -> None:
        self._log.append(Damage(target, boxes, margin, reason))
        self.revision += 1
        self._logged_boxes += boxes.shape[1] + _BOXES_PER_ENTRY
        while self._logged_boxes > _MAX_LOGGED_BOXES:
            self._logged_boxes -= self._log.popleft().boxes.shape[1] + _BOXES_PER_ENTRY


def _as_boxes(*boxes: Box) -> Boxes:
    return (
        np.array([box for box in boxes if box.x0 <= box.x1 and box.y0 <= box.y1]).reshape(-1, 4).T
    )


def _grown(boxes: Boxes, by: float) -> Boxes:
    return boxes + np.array([[-by], [-by], [by], [by]]) if by else boxes
