"""Entities outside any world, in columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

import numpy as np
from msgspec.structs import replace

from render.ecs.columns import FIELDS
from render.ecs.rows import Column, Rows, as_rows, objects
from render.scene.references import map_references, may_refer
from render.scene.tree import EntityData, new_ids

FILTERS = "filters"
"""An entity's filter chain is stored as if it were a component of this name."""


@dataclass(frozen=True)
class EntitySnapshot:
    """Whole subtrees, each parent before its descendants."""

    ids: Column
    depth: Rows
    """0 for the root of a subtree."""
    fields: dict[str, Column] = field(default_factory=dict)
    """A missing field has its default."""
    components: dict[str, tuple[Rows, Column]] = field(default_factory=dict)
    """By name: which members have it, and their values."""

    def __len__(self) -> int:
        return len(self.ids)

    @classmethod
    def of(cls, entities: Sequence[EntityData]) -> "EntitySnapshot":
        flat: list[EntityData] = []
        depths: list[int] = []
        stack = [iter(entities)]
        while stack:
            for entity in stack[-1]:
                flat.append(entity)
                depths.append(len(stack) - 1)
                if entity.children:
                    stack.append(iter(entity.children))
                    break
            else:
                stack.pop()
        found: dict[str, dict[int, Any]] = {}
        for index, entity in enumerate(flat):
            for name, value in entity.components.items():
                found.setdefault(name, {})[index] = value
            if entity.filters:
                found.setdefault(FILTERS, {})[index] = entity.filters
        fields = {}
        for name, spec in FIELDS.items():
            values = list(map(attrgetter(name), flat))
            if values.count(getattr(_BLANK, name)) < len(values):
                fields[name] = spec.cells(values)
        return cls(
            objects([entity.id for entity in flat]),
            as_rows(depths),
            fields,
            {name: (as_rows(list(at)), objects(list(at.values()))) for name, at in found.items()},
        )

    def with_fresh_ids(self) -> "EntitySnapshot":
        """A copy with new ids. References to its own members follow them."""
        ids = new_ids(len(self))
        components = dict(self.components)
        referring = [n for n, (_, v) in components.items() if len(v) and may_refer(v[0])]
        renamed = dict(zip(self.ids.tolist(), ids, strict=True)) if referring else {}
        instances = set(self.ids[components["instance"][0]]) if "instance" in components else ()

        def follow(key: str) -> str:
            owner = key
            while owner and owner not in instances:  # a part follows its instance
                owner = owner.rpartition("/")[0]
            return renamed.get(key) or renamed.get(owner, "") + key[len(owner) :]

        for name in referring:
            members, values = components[name]
            components[name] = members, objects([map_references(v, follow) for v in values])
        return EntitySnapshot(objects(ids), self.depth, self.fields, components)

    def entities(self) -> tuple[EntityData, ...]:
        """The roots as plain data, with components in the order of their names."""
        count = len(self)
        components: list[dict[str, Any]] = [{} for _ in range(count)]
        for name, (members, values) in sorted(self.components.items()):
            for index, value in zip(members.tolist(), values.tolist(), strict=True):
                components[index][name] = value
        columns = {
            name: spec.values(self.fields[name] if name in self.fields else spec.column(count))
            for name, spec in FIELDS.items()
        }
        columns["id"] = self.ids.tolist()
        columns["filters"] = [own.pop(FILTERS, ()) for own in components]
        columns["components"] = components
        columns["children"] = [()] * count
        flat = list(map(EntityData, *(columns[name] for name in EntityData.__struct_fields__)))
        return _nested(flat, self.depth) if self.depth.any() else tuple(flat)


_BLANK = EntityData("blank")


def _nested(flat: list[EntityData], depth: Rows) -> tuple[EntityData, ...]:
    waiting: list[list[EntityData]] = [[] for _ in range(int(np.max(depth)) + 2)]
    for entity, level in zip(reversed(flat), reversed(depth.tolist()), strict=True):
        if children := waiting[level + 1]:
            entity = replace(entity, children=tuple(reversed(children)))
            children.clear()
        waiting[level].append(entity)
    return tuple(reversed(waiting[0]))
