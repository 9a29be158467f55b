"""Commands on the parts of instances: a new value becomes an override, and the rest is refused.

No command in the history names a part, so undo works whatever has become of the prefab.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from editor.commands.checks import EditError
from editor.commands.world import InsertOrRemove, MoveSubtrees, SetComponent, SetField
from editor.target import entity_title
from history import Command
from render.ecs import InsertionPoint, SavedPlaces, World
from render.ecs.columns import FIELDS
from render.ecs.instances import Instances
from render.ecs.rows import Rows, objects
from render.ecs.world import OPEN_PREFAB
from render.scene.overrides import value_of, with_edit
from render.scene.prefabs import impersonal
from render.scene.structure import Instance


def instances_around(world: World, row: int) -> list[int]:
    """The instances that a part belongs to, inmost first. The last is the one that is saved."""
    around, level = [], world.part_level[row]
    for above in world.tree.ancestors(row):
        if 0 <= world.part_level[above] < level:
            around.append(above)
            level = world.part_level[above]
    return around


def owner_of(world: World, row: int) -> tuple[int, str]:
    """The row of the instance that holds a part's overrides, and the part's key in them."""
    owner = instances_around(world, row)[-1]
    return owner, world.ids[row].removeprefix(f"{world.ids[owner]}/")


def without_parts(world: World, instances: Instances, command: Command) -> Iterator[Command]:
    """Commands to run in its place, each before the next is asked for. Raises `EditError`."""
    if "instance" not in world.stores:
        yield command
    elif isinstance(command, SetField | SetComponent):
        yield from _value_edits(world, instances, command)
    else:
        if isinstance(command, MoveSubtrees):
            require_own(world, world.rows(command.roots))
            _require_open(world, command.place)
        elif isinstance(command, InsertOrRemove) and command.absent:
            _require_open(world, command.absent[1])
        elif isinstance(command, InsertOrRemove):
            require_own(world, world.rows(command.roots), whole=True)
        yield command


def require_own(world: World, rows: Rows, whole: bool = False) -> None:
    """Refuses parts. With `whole`, also what holds a prefab that is being edited."""
    if len(parts := rows[world.part_level[rows] > 0]):
        owner = owner_of(world, int(parts[0]))[0]
        raise EditError(
            f"{entity_title(world, parts[0])} belongs to "
            f"{world.authored_component(owner, 'instance').scene}. "
            "Edit the prefab, or unpack the instance."
        )
    _require_no_open_prefab(world, world.tree.with_descendants(rows) if whole else rows)


def _require_no_open_prefab(world: World, rows: Rows) -> None:
    if (world.part_level[rows] == OPEN_PREFAB).any():
        raise EditError("Finish editing the prefab first")


def _require_open(world: World, place: InsertionPoint | SavedPlaces) -> None:
    if isinstance(place, InsertionPoint):
        parent = world.rows(filter(None, [place.parent]))
        require_own(world, parent[world.part_level[parent] > 0])
        require_own(world, world.rows(filter(None, [place.before])))


def _value_edits(
    world: World, instances: Instances, command: SetField | SetComponent
) -> Iterator[Command]:
    rows = world.rows(command.ids)
    is_part = world.part_level[rows] > 0
    reinstances = isinstance(command, SetComponent) and command.name == "instance"
    _require_no_open_prefab(world, world.tree.with_descendants(rows) if reinstances else rows)
    if not is_part.any():
        yield command
        return
    own_ids, parts = tuple(world.ids[rows[~is_part]].tolist()), rows[is_part]
    if isinstance(command, SetField):
        name, values = command.field, FIELDS[command.field].values
        old, new = values(world.authored[name][parts]), values(command.cells[is_part])
        own: Command = SetField(world, own_ids, name, command.cells[~is_part])
    else:
        name, unset = command.name, () if command.name == "filters" else None
        old, new = (
            [unset if value is None else value for value in column.tolist()]
            for column in (world.store(name).authored[parts], command.values[is_part])
        )
        own = SetComponent(world, own_ids, name, command.values[~is_part])
    edits = [
        _PartEdit(world, instances, *each) for each in zip(parts.tolist(), old, new, strict=True)
    ]
    if own_ids:
        yield own
    yield _overriding(world, instances, name, edits)


class _PartEdit:
    """A part's value before and after an edit, both as the prefab would hold them."""

    def __init__(self, world: World, instances: Instances, row: int, old: Any, new: Any) -> None:
        around = instances_around(world, row)
        if (prefab := instances.prefab(around[0])) and prefab.is_placeholder:
            raise EditError(prefab.problems[0].message)
        self.owner, self.key = owner_of(world, row)
        self.old, self.new = (impersonal(value, world.ids[around]) for value in (old, new))


def _overriding(
    world: World, instances: Instances, name: str, edits: Sequence[_PartEdit]
) -> Command:
    owners = {edit.owner: world.authored_component(edit.owner, "instance") for edit in edits}
    plain = {each.scene: instances.prefabs.of(Instance(each.scene)) for each in owners.values()}
    for edit in edits:
        instance = owners[edit.owner]
        part = plain[instance.scene].part(edit.key)
        fields = instance.overrides.get(edit.key, {})
        fields = with_edit(fields, name, edit.old, edit.new, part and value_of(part, name))
        overrides = {
            k: v for k, v in sorted((instance.overrides | {edit.key: fields}).items()) if v
        }
        owners[edit.owner] = replace(instance, overrides=overrides)
    ids = tuple(world.ids[np.fromiter(owners, np.intp)].tolist())
    return SetComponent(world, ids, "instance", objects(list(owners.values())))
