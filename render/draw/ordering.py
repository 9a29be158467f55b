"""Draw order where it is not the tree's: z-index, depth and y-sort."""

import numpy as np

from render.ecs import World
from render.ecs.rows import Rows


def in_draw_order(world: World, members: Rows, y_sort: bool) -> Rows:
    """`members` are in the tree's order, and each one's parent is among them or outside the set."""
    store, tree = world.store("order"), world.tree
    ordered = np.flatnonzero(store.present[members])
    if not (y_sort or len(ordered)) or len(members) < 2:
        return members
    count = len(members)
    z_index, depth, inherits = np.zeros(count), np.zeros(count), np.ones(count, bool)
    values = store.evaluated[members[ordered]]
    z_index[ordered] = [value.z_index for value in values]
    depth[ordered] = [value.depth or 0 for value in values]
    inherits[ordered] = [value.depth is None or value.relative for value in values]
    level = tree.depth[members] - tree.depth[members[0]]
    y = np.where(level == 0, world.placement().matrix[5, members], 0) if y_sort else np.zeros(count)

    # Siblings are laid out in turn, each with room for its subtree, a level at a time.
    place = np.zeros(count, np.intp)
    index = tree.index[members]
    by_level = np.argsort(level, kind="stable")
    for here in np.split(by_level, np.flatnonzero(np.diff(level[by_level])) + 1):
        nested = level[here[0]] > 0
        parent = (
            np.searchsorted(index, tree.index[tree.parent[members[here]]]) if nested else here * 0
        )
        turn = np.lexsort((y[here], z_index[here], parent))
        here, parent = here[turn], parent[turn]
        sizes = tree.size[members[here]]
        before = np.cumsum(sizes) - sizes
        if nested:
            before += place[parent] + 1 - before[np.searchsorted(parent, parent)]
            depth[here] += depth[parent] * inherits[here]
        place[here] = before
    return members[np.lexsort((place, depth))]
