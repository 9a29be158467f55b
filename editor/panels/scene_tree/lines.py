"""Which lines the tree shows, as one array. Nothing here loops over entities, but for a search."""

from itertools import repeat
from operator import contains

import msgspec
import numpy as np

from render.ecs import World
from render.ecs.rows import Column, Rows

# Each line is one integer, so that a tree of any size is one array. An entity's line is its row in
# the world. The scene and the layers take negative numbers.
SCENE_LINE = -1
_FIRST_LAYER_LINE = -2


def layer_line(index: int) -> int:
    """The line of the layer at `index`, counted from the back."""
    return _FIRST_LAYER_LINE - index


def layer_index(line: int) -> int:
    """The index, from the back, of the layer on this line."""
    return int(_FIRST_LAYER_LINE - line)


def are_layers(lines: Rows) -> Column:
    """Which of the lines show a layer."""
    return lines <= _FIRST_LAYER_LINE


class CollapsedIds(msgspec.Struct):
    """The ids of the layers and entities that are collapsed in one document's tree."""

    layers: set[str] = set()
    entities: set[str] = set()
    open_instances: set[str] = set()
    """Instances, unlike the rest, are collapsed until they are opened."""

    def rows(self, world: World) -> Rows:
        """Of the collapsed entities."""
        rows = world.rows(filter(world.__contains__, self.entities))
        if (store := world.stores.get("instance")) is None:
            return rows
        opened = world.rows(filter(world.__contains__, self.open_instances))
        return np.union1d(rows, np.setdiff1d(store.rows(), opened))

    def holds(self, world: World, row: int) -> bool:
        is_instance = world.authored_component(row, "instance") is not None
        key = world.ids[row]
        return key in self.entities or (is_instance and key not in self.open_instances)

    def expand(self, ids: set[str]) -> None:
        self.entities -= ids
        self.open_instances |= ids


def lines_of(world: World, folds: CollapsedIds, search: str = "") -> Rows:
    """Front on top, and each parent above its children. A search ignores folds."""
    search = search.strip().casefold()
    folded = folds.rows(world)
    parts = [np.array([SCENE_LINE])]
    for index, layer in reversed(list(enumerate(world.authored_layers))):
        order = world.tree.order(layer.id)
        if search:
            shown = _with_ancestors(world, order, matches(world, order, search))
            if not shown.any() and search not in (layer.name or layer.id).casefold():
                continue
        elif layer.id in folds.layers:
            shown = np.zeros(len(order), bool)
        else:
            shown = _unfolded(world, layer.id, folded)
        parts += [np.array([layer_line(index)]), _front_first(world, order, shown)]
    return np.concatenate(parts)


def _front_first(world: World, order: Rows, shown: Column) -> Rows:
    tree, depth = world.tree, world.tree.depth[order]
    if not depth.any():
        return order[shown][::-1]
    # With children before their parent, the order is ours read backwards.
    places = np.arange(len(order)) + tree.size[order] - 1 - depth
    children_first = np.empty_like(order)
    children_first[places] = np.where(shown, order, -1)
    return children_first[children_first >= 0][::-1]


def _unfolded(world: World, layer_id: str, folded: Rows) -> Column:
    tree, count = world.tree, len(world.tree.order(layer_id))
    folded = folded[tree.slot[folded] == tree.slot_of(layer_id)]
    if not len(folded):
        return np.ones(count, bool)
    starts = np.bincount(tree.index[folded] + 1, minlength=count + 1)
    ends = np.bincount(tree.index[folded] + tree.size[folded], minlength=count + 1)
    shown: Column = np.cumsum(starts - ends)[:count] == 0
    return shown


def matches(world: World, order: Rows, search: str) -> Column:
    """By name, by a whole id, or by the start of a component's name."""
    search, names = search.strip().casefold(), world.authored["name"][order].tolist()
    found = np.fromiter(map(contains, map(str.casefold, names), repeat(search)), bool, len(names))
    if search in world:
        found |= order == world.row(search)
    for name, store in world.stores.items():
        if len(search) > 2 and name.casefold().startswith(search):
            found |= store.present[order]
    return found


def _with_ancestors(world: World, order: Rows, found: Column) -> Column:
    before, starts = np.concatenate([[0], np.cumsum(found)]), np.arange(len(order))
    shown: Column = before[starts + world.tree.size[order]] > before[starts]
    return shown
