"""Adding, removing and rearranging entities."""

from collections.abc import Sequence
from typing import Any, Literal

import msgspec
import numpy as np

from assets import limits
from editor.commands.checks import EditError, checked
from editor.commands.parts import require_own
from editor.commands.rows import topmost_of
from editor.commands.world import InsertOrRemove, MoveSubtrees
from editor.document import Document
from editor.edits import transforms
from editor.target import EditTarget, title_of
from render.ecs import EntitySnapshot, InsertionPoint, SavedPlaces, World
from render.ecs.hierarchy import NO_PARENT
from render.ecs.rows import Column, Rows, distinct
from render.scene import COMPONENTS, EntityData, new_id

Direction = Literal["forward", "backward", "front", "back"]


def add(
    document: Document,
    components: dict[str, Any] | None = None,
    spot: InsertionPoint | None = None,
    **fields: Any,
) -> str:
    """One new, selected entity, by default in front in the current layer. Returns its id."""
    entity = checked(EntityData(new_id(), **fields), EntityData, name="entity")
    components = {
        name: checked(value, COMPONENTS.get(name, Any), name=name)
        for name, value in (components or {}).items()
    }
    block = EntitySnapshot.of([msgspec.structs.replace(entity, components=components)])
    label = f"Add {entity.name or next(iter(components), 'group')}"
    return insert(document, block, spot, label)[0]


def insert(
    document: Document,
    block: EntitySnapshot,
    place: InsertionPoint | SavedPlaces | None = None,
    label: str = "Add",
) -> list[str]:
    """Add a block of valid entities with unused ids, and select its roots. Returns their ids.

    While a prefab is edited in place, what is put in front in its layer goes into it.
    """
    roots: list[str] = block.ids[block.depth == 0].tolist()
    if roots:
        with document.transaction(label):
            place = InsertionPoint(document.ensure_layer()) if place is None else place
            _insert(document, block, place)
            for prefab in document.open_prefabs[-1:]:
                layer = document.world.tree.layer_of(document.world.row(prefab.instance_id))
                if isinstance(place, InsertionPoint) and place == InsertionPoint(layer):
                    move(document, roots, InsertionPoint(parent=prefab.group_ids[-1]))
    return roots


def _insert(document: Document, block: EntitySnapshot, place: InsertionPoint | SavedPlaces) -> None:
    roots = block.ids[block.depth == 0].tolist()
    document.run(InsertOrRemove(document.world, roots, (block, place)))
    _require_limits(document.world)
    document.select_in_step(EditTarget.entities(roots))


def delete(document: Document, ids: Sequence[str]) -> None:
    """Delete entities with their descendants."""
    if ids:
        with document.transaction(f"Delete {title_of(document.world, EditTarget.entities(ids))}"):
            document.select_in_step(document.target)
            world = document.world
            document.run(InsertOrRemove(world, world.ids[topmost_of(world, ids)].tolist()))


def duplicate(document: Document, ids: Sequence[str]) -> list[str]:
    """Each copy stands just in front of its original. Returns the copies' ids."""
    world = document.world
    roots = topmost_of(world, ids)
    require_own(world, roots, whole=True)
    block, spots, slots = world.copy(roots), world.spots(roots), world.tree.slot[roots]
    sizes = np.diff(np.flatnonzero(block.depth == 0), append=len(block))
    indices = spots.indices.copy()
    for slot in distinct(slots):
        indices[slots == slot] += np.cumsum(sizes[slots == slot])
    label = f"Duplicate {title_of(world, EditTarget.entities(ids))}"
    return insert(document, block.with_fresh_ids(), spots._replace(indices=indices), label)


def move(document: Document, ids: Sequence[str], spot: InsertionPoint) -> None:
    """Reorder or reparent, keeping each entity where it is in the world."""
    world = document.world
    rows = topmost_of(world, ids)
    roots = world.ids[rows].tolist()
    if not roots:
        return
    matrices, offsets = transforms.layer_matrices(world, rows), _layer_offsets(world, rows)
    with document.transaction(f"Move {title_of(world, EditTarget.entities(roots))}"):
        try:
            document.run(MoveSubtrees(world, roots, _clear_of(world, spot, rows)))
        except ValueError as error:
            raise EditError(str(error)) from None
        _require_limits(world)
        matrices[4:] += offsets - _layer_offsets(world, rows)
        transforms.place(document, roots, matrices)


def group(document: Document, ids: Sequence[str]) -> str:
    """Gather entities under a new one at their middle, in the frontmost one's place."""
    world = document.world
    rows = topmost_of(world, ids)
    front, group_id = int(rows[-1]), new_id()
    parent = world.tree.parent[front : front + 1]
    middle = transforms.layer_matrices(world, rows)[4:].mean(axis=1)
    a, b, c, d, tx, ty = transforms.inverted(transforms.layer_matrices(world, parent))[:, 0]
    position = np.round([a * middle[0] + c * middle[1] + tx, b * middle[0] + d * middle[1] + ty])
    with document.transaction(f"Group {title_of(world, EditTarget.entities(ids))}"):
        entity = checked(EntityData(group_id, "Group", position + 0.0), EntityData, name="entity")
        _insert(document, EntitySnapshot.of([entity]), spot_of(world, front))
        move(document, ids, InsertionPoint(parent=group_id))
    return group_id


def ungroup(document: Document, ids: Sequence[str]) -> None:
    """Lift the children of these entities out of them. One that holds nothing else goes away."""
    world, freed = document.world, []
    rows = topmost_of(world, ids)
    with document.transaction(f"Ungroup {title_of(world, EditTarget.entities(ids))}"):
        document.select_in_step(document.target)
        for row in rows[world.tree.size[rows] > 1].tolist():
            children = world.ids[world.tree.children(row)].tolist()
            freed += children
            move(document, children, spot_of(world, row))
            if not any(store.present[row] for store in world.stores.values()):
                delete(document, [world.ids[row]])
        if freed:
            document.select_in_step(EditTarget.entities(freed))


def reorder(document: Document, ids: Sequence[str], direction: Direction) -> None:
    """Move entities among their siblings. Those with one parent end up together."""
    world, tree = document.world, document.world.tree
    rows = topmost_of(world, ids)
    # Siblings share a number: their parent's row or, for roots, a negative one for their layer.
    families = np.where(tree.parent[rows] == NO_PARENT, -1 - tree.slot[rows], tree.parent[rows])
    verb = "Bring" if direction in ("forward", "front") else "Send"
    with document.transaction(f"{verb} {direction}"):
        for family in distinct(families):
            members = rows[families == family]
            siblings = _siblings(world, int(members[0]))
            others = siblings[~np.isin(siblings, members)]
            behind = np.searchsorted(tree.index[others], tree.index[members])
            at = next_place(direction, behind.tolist(), len(others))
            before = world.ids[others[at]] if at < len(others) else None
            spot = spot_of(world, int(members[0]))._replace(before=before)
            document.run(MoveSubtrees(world, world.ids[members].tolist(), spot))


def next_place(direction: Direction, behind: Sequence[int], others: int) -> int:
    """How many of the others end up behind the moved ones, given how many are behind each now."""
    forward, backward = min(behind[-1] + 1, others), max(behind[0] - 1, 0)
    return {"forward": forward, "backward": backward, "front": others, "back": 0}[direction]


def spot_of(world: World, row: int) -> InsertionPoint:
    """The place just in front of an entity, among its siblings."""
    tree, parent = world.tree, int(world.tree.parent[row])
    layer = tree.layer_of(row)
    order, after = tree.order(layer), tree.index[row] + tree.size[row]
    follows = after < len(order) and tree.parent[order[after]] == parent
    return InsertionPoint(
        layer,
        None if parent == NO_PARENT else world.ids[parent],
        world.ids[order[after]] if follows else None,
    )


def _require_limits(world: World) -> None:
    """The editor makes no scene that it could not open again."""
    if len(world) > limits.ENTITIES:
        raise EditError(f"a scene holds at most {limits.ENTITIES:,} entities")
    if world.tree.depth.max(initial=0, where=world.alive) >= limits.NESTING:
        raise EditError(f"entities nest at most {limits.NESTING} deep")


def _siblings(world: World, row: int) -> Rows:
    tree, parent = world.tree, int(world.tree.parent[row])
    return tree.roots(tree.layer_of(row)) if parent == NO_PARENT else tree.children(parent)


def _clear_of(world: World, spot: InsertionPoint, rows: Rows) -> InsertionPoint:
    """The same insertion point, named by a sibling that is not among the moving `rows`."""
    if spot.before is None or (before := world.row(spot.before)) not in rows:
        return spot
    siblings = _siblings(world, before)
    later = siblings[(world.tree.index[siblings] > world.tree.index[before])]
    later = later[~np.isin(later, rows)]
    return spot._replace(before=world.ids[later[0]] if len(later) else None)


def _layer_offsets(world: World, rows: Rows) -> Column:
    """The offset of each entity's layer in pixels, as [axis, entity]."""
    offsets = [
        world.authored_layer(key).offset if key and world.has_layer(key) else (0.0, 0.0)
        for key in world.tree.layer_keys
    ]
    return np.array(offsets)[world.tree.slot[rows]].T
