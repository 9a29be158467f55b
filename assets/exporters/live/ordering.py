"""Works z-index and depth into the order of nodes, so that a player only walks the tree."""

from collections.abc import Iterator

from msgspec.structs import replace

from assets.exporters.live.compilation import Compilation
from assets.exporters.live.model import Node, walk
from render.scene import Order

_UNORDERED = Order()


def in_order(work: Compilation, nodes: list[Node], y_sort: bool) -> list[Node]:
    """A layer's own nodes. What a depth takes out of its parent's turn gets copies of them."""
    orders = {n.id: work.world.component(work.world.row(n.id), "order") for n in walk(nodes)}
    depths: dict[str, float] = {}

    def arrange(node: Node, inherited: float, grouped: bool) -> None:
        order = orders[node.id] or _UNORDERED
        own = (order.depth or 0) + inherited * (order.depth is None or order.relative)
        depths[node.id] = inherited if grouped else own
        node.children.sort(key=lambda child: (orders[child.id] or _UNORDERED).z_index)
        for child in node.children:
            arrange(child, depths[node.id], grouped or bool(node.group) or node.is_mask)

    keyed = []
    for node in nodes:
        arrange(node, 0, False)
        z_index = (orders[node.id] or _UNORDERED).z_index
        keyed += [((depth, z_index), part) for depth, part in _by_depth(work, node, depths)]
    ranks = {key: rank for rank, key in enumerate(sorted({(0, 0), *(key for key, _ in keyed)}))}
    for key, node in keyed:
        node.order = ranks[key] - ranks[0, 0]
    return sorted((node for _, node in keyed), key=lambda n: (n.order, n.position[1] * y_sort))


def _by_depth(
    work: Compilation, top: Node, depths: dict[str, float]
) -> Iterator[tuple[float, Node]]:
    def lifted(node: Node, depth: float) -> Node | None:
        """Takes the art at this depth out of a tree, into a copy of the nodes that hold it."""
        children = list(filter(None, (lifted(child, depth) for child in node.children)))
        own = depths[node.id] == depth and bool(node.art or node.group)
        if not (own or children):
            return None
        copy = replace(node, id=f"{node.id}@{depth:g}", children=children, art=[], group=None)
        copy = replace(copy, light=None, occluder=None, marker=None, properties={}, components={})
        copy.sound = None
        if own:
            copy.art, copy.group, copy.light = node.art, node.group, node.light
            node.art, node.group, node.light = [], None, None
        return copy

    used = sorted({depths[node.id] for node in walk([top]) if node.art}) or [depths[top.id]]
    main = depths[top.id] if depths[top.id] in used else used[0]
    yield main, top
    for depth in used:
        if depth != main and (part := lifted(top, depth)):
            work.job.note(
                f'Approximated: Parts of "{top.name or top.id}" have another depth, '
                "so they stay behind if the game moves it."
            )
            yield depth, part
