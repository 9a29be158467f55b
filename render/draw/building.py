"""Builds instruction sets from the tree."""

import itertools
from collections.abc import Iterator

import numpy as np

from render.art.resources import Resources
from render.draw.control_boxes import clip_of
from render.draw.culling import Culler
from render.draw.drawable_table import DrawableTable
from render.draw.instructions import EDGE, Group, InstructionSet
from render.draw.kinds import (
    ALPHA,
    ALPHA_OR_ADD,
    MIXED_WITH,
    NO_BLEND,
    DrawKind,
)
from render.draw.ordering import in_draw_order
from render.ecs import World
from render.ecs.columns import INHERIT
from render.ecs.rows import NO_ROWS, Column, Rows, as_index, grown, ranges
from render.ecs.snapshot import FILTERS
from render.filters import describe
from render.scene.filters import Filter
from render.scene.sources import Problem

GROUPING = (FILTERS, "clip", "scrollArea", "mask", "renderGroup")
_MAX_OPAQUE_QUADS = 8


def enabled(filters: tuple[Filter, ...] | None) -> tuple[Filter, ...]:
    return tuple(step for step in filters or () if step.enabled)


class InstructionBuilder:
    """Owns a world's instruction sets and groups, and knows in which set each row stands."""

    def __init__(self, world: World, items: DrawableTable, resources: Resources) -> None:
        self._world, self._items, self._resources = world, items, resources
        self.sets: dict[int, InstructionSet] = {}
        self.retirements = 0
        self.groups: dict[int, Group] = {}
        """By row."""
        self.mask_sets: dict[int, InstructionSet] = {}
        """By the row of the mask."""
        self.masked_by: dict[int, int] = {}
        self.owner: Rows = NO_ROWS
        """The set in which each row's own drawable stands, or -1."""
        self.slot: Rows = NO_ROWS
        self._blend: Column = np.empty(0, np.int8)
        self._is_group: Column = np.empty(0, bool)
        self._is_mask: Column = np.empty(0, bool)
        self._serials = itertools.count()

    def grow(self) -> None:
        if (capacity := self._world.capacity) > len(self.owner):
            self.owner = grown(self.owner, capacity, -1)
            for name in ("slot", "_blend", "_is_group", "_is_mask"):
                setattr(self, name, grown(getattr(self, name), capacity))

    def new_set(self, layer_id: str | None, depth: int = 0) -> InstructionSet:
        serial = next(self._serials)
        self.sets[serial] = InstructionSet(serial, layer_id, depth)
        return self.sets[serial]

    def retire(self, content: InstructionSet) -> None:
        del self.sets[content.serial]
        self.retirements += 1

    def grouping(self, row: int) -> tuple[bool, bool]:
        """Whether the entity is a group now, and whether an isolated one."""
        component = self._world.component
        isolated = bool(enabled(component(row, FILTERS))) or row in self.masked_by
        return bool(
            isolated or clip_of(self._world, row) or component(row, "renderGroup")
        ), isolated

    def find_masks(self) -> list[int]:
        """Returns the rows that became, or ceased to be, a mask or masked by a certain one."""
        before, self.masked_by = self.masked_by, dict(self._masks()[0])
        pairs = before.items() ^ self.masked_by.items()
        self._is_mask[list(before.values())] = False
        self._is_mask[list(self.masked_by.values())] = True
        for row in self.mask_sets.keys() - self.masked_by.values():
            self.retire(self.mask_sets.pop(row))
        for row in set(self.masked_by.values()) - self.mask_sets.keys():
            self.mask_sets[row] = self.new_set(None, depth=1 << 20)
        return sorted({row for pair in pairs for row in pair})

    def mask_problems(self) -> Iterator[Problem]:
        return (Problem(why, self._world.ids[row]) for row, why in self._masks()[1])

    def forget(self, rows: Rows) -> None:
        """Take rows out of their sets, which become stale, and note which are groups now."""
        for serial in set(self.owner[rows].tolist()) - {-1}:
            _make_stale(self.sets.get(serial))
        self.owner[rows] = -1
        for row in rows[self._is_group[rows]].tolist():
            if group := self.groups.pop(row, None):
                _make_stale(group.parent)
                self.retire(group.content)
                if group.mask:
                    group.mask.users.remove(group)
        self._is_group[rows] = False
        for name in GROUPING:
            for row in self._world.store(name).among(rows).tolist():
                self._is_group[row] = self.grouping(row)[0]

    def build(
        self,
        target: InstructionSet,
        scope: Rows,
        blend: int,
        dirty: Column,
        root: int = -1,
        isolated: bool = False,
        y_sort: bool = False,
    ) -> None:
        """Fill a set from rows in the tree's order. Groups with no `dirty` row are kept.

        `root` is the group whose content this is; `blend` is what the top entities inherit.
        """
        items, tree = self._items, self._world.tree
        at = as_index(scope)
        apart = self._is_group[at] | self._is_mask[at]
        if root >= 0:
            apart[0] = False
        members, heads = scope, NO_ROWS
        if apart.any():
            keep = np.ones(len(scope), bool)
            if target.layer_id is None and root < 0 and not self._is_group[scope[0]]:
                apart[0] = False  # a mask's own set draws the mask
            heads = tree.topmost(scope[apart])
            places = tree.index[heads] - tree.index[scope[0]]
            keep[ranges(places + 1, tree.size[heads] - 1)] = False
            hidden = self._is_mask[heads] & ((places > 0) | (target.layer_id is not None))
            keep[places[hidden]] = False
            members, heads, places = scope[keep], heads[~hidden], places[~hidden]
        self._inherit_blend(members, blend, ignore_first=isolated)
        if len(heads):
            running = np.concatenate([[0], np.cumsum(dirty[at])])
            changed = running[places + tree.size[heads]] > running[places]
            for row, is_changed in zip(heads.tolist(), changed.tolist(), strict=True):
                self._build_group(row, target, is_changed, dirty)
        members = in_draw_order(self._world, members, y_sort)
        heading = self._is_group[members] & (members != root)
        drawn = heading | (items.kind[members] != DrawKind.NOTHING)
        self._fill(target, members[drawn], np.flatnonzero(heading[drawn]))
        target.default_blend, target.stale = blend, False
        target.builds += 1

    def refresh(self, group: Group) -> None:
        """Read a group's settings again, and measure it."""
        world, row = self._world, group.row
        filters = enabled(world.component(row, FILTERS))
        if filters != group.filters:
            group.filters, group.facts = filters, describe(filters, self._resources)
        group.clip, mask = clip_of(world, row), world.component(row, "mask")
        group.inverted_mask = bool(mask and mask.invert)
        group.cached = getattr(world.component(row, "renderGroup"), "cache_as_texture", False)
        group.bounds = group.facts.bounds(group.content.extent)
        if group.clip:
            group.bounds = group.bounds.intersect(world.matrix(row).box(group.clip))

    def store_bounds(self, group: Group) -> None:
        assert group.parent is not None
        hidden = group.bounds.x0 > group.bounds.x1 or group.bounds.y0 > group.bounds.y1
        group.parent.culler.boxes[:, group.slot] = np.nan if hidden else group.bounds
        group.parent.margin = max(group.parent.margin, group.content.margin + group.facts.margin)

    def _build_group(self, row: int, parent: InstructionSet, changed: bool, dirty: Column) -> None:
        group = self.groups.get(row)
        if group is None:
            content = self.new_set(parent.layer_id, parent.depth + 1)
            group = self.groups[row] = Group(row, content, self.grouping(row)[1])
            content.users.append(group)
            if row in self.masked_by:
                group.mask = self.mask_sets[self.masked_by[row]]
                group.mask.users.append(group)
        group.parent = parent
        own = int(self._blend[row])
        blend = ALPHA if group.isolated else own
        if changed or group.content.stale or blend != group.content.default_blend:
            subtree = self._world.tree.subtree(row)
            self.build(group.content, subtree, blend, dirty, row, group.isolated)
            self._blend[row] = own
            self.refresh(group)

    def _inherit_blend(self, members: Rows, default: int, ignore_first: bool) -> None:
        tree, own = self._world.tree, self._world.evaluated["blend"]
        self._blend[members] = default
        deciding = members[int(ignore_first) :]
        if (own[deciding] != INHERIT).any():
            for level in tree.levels(deciding):
                nested = tree.depth[level[0]] > tree.depth[members[0]]
                inherited = self._blend[tree.parent[level]] if nested else default
                self._blend[level] = np.where(own[level] == INHERIT, inherited, own[level])

    def _fill(self, target: InstructionSet, rows: Rows, group_slots: Rows) -> None:
        items, at = self._items, as_index(rows)
        kind, own = items.kind[at].copy(), items.blend[at].copy()
        kind[group_slots], own[group_slots] = DrawKind.CUSTOM, NO_BLEND
        target.rows = rows
        target.blends = np.where((own == NO_BLEND) | (own >= ALPHA_OR_ADD), self._blend[at], own)
        mixed = np.maximum(MIXED_WITH[target.blends], own)
        target.modes = np.where(own >= ALPHA_OR_ADD, mixed, target.blends).astype(np.int8)
        target.opaque_quads = np.flatnonzero(
            (kind == DrawKind.OPAQUE_QUAD) & (target.blends == ALPHA)
        ).tolist()[-_MAX_OPAQUE_QUADS:]
        batches = np.where(kind == DrawKind.CUSTOM, -1 - np.arange(len(rows)), target.blends)
        uniform = not len(rows) or (batches[0] >= 0 and (batches == batches[0]).all())
        target.batches = None if uniform else batches
        target.culler = Culler(items.bounds[:, at].copy())
        if (kind != DrawKind.QUAD).any():
            target.margin = max(target.margin, EDGE)
        target.bounds_changed()
        target.groups = {slot: self.groups[int(rows[slot])] for slot in group_slots.tolist()}
        for slot, group in target.groups.items():
            group.slot = slot
            self.store_bounds(group)
            if not group.isolated:
                target.modes[slot] = group.content.mode
        slots = np.delete(np.arange(len(rows)), group_slots)
        self.owner[rows[slots]], self.slot[rows[slots]] = target.serial, slots

    def _masks(self) -> tuple[list[tuple[int, int]], list[tuple[int, str]]]:
        world, store = self._world, self._world.store("mask")
        wanted = {row: store.evaluated[row].entity for row in store.rows().tolist()}
        sources = {world.row(name) for name in wanted.values() if name in world}
        valid, faults = [], []
        for row, name in wanted.items():
            if not name:
                continue
            if name not in world:
                faults.append((row, f'its mask "{name}" does not exist'))
            elif not sources.isdisjoint([row, *world.tree.ancestors(row)]):
                faults.append((row, "a mask and its descendants cannot be masked themselves"))
            else:
                valid.append((row, world.row(name)))
        return valid, faults


def _make_stale(content: InstructionSet | None) -> None:
    while content is not None and not content.stale:
        content.stale = True
        inside = content.users and content.users[0].content is content
        content = content.users[0].parent if inside else None
