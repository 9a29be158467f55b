"""Draw order: the order of siblings, or their z indices where Godot sorts them by y."""

from collections.abc import Callable

from assets.exporters.godot.tscn import Node, script
from assets.exporters.godot.workshop import Workshop
from assets.exporters.live import model


def z_range(layer: model.Layer) -> tuple[int, int]:
    """How far its nodes' z indices may reach below the layer's own, and above."""
    if not layer.y_sort:
        return 0, 0
    ranks, spare = _ranks(layer.nodes).values(), sum(map(_is_keyed, layer.nodes))
    return spare - min(ranks), spare + max(ranks)


def add_in_order(
    shop: Workshop,
    parent: Node,
    siblings: list[model.Node],
    add: Callable[[model.Node], object],
    y_sort: bool = False,
) -> None:
    """`add` gives `parent` the nodes of one entity. With keys, scripts/order.gd sorts them."""
    if not siblings:
        return
    keyed, ranks = list(filter(_is_keyed, siblings)), _ranks(siblings)
    if not keyed:
        siblings = sorted(siblings, key=lambda node: (_place(node), node.position[1] * y_sort))
    owners: dict[Node, Node] = {}
    for node in siblings:
        first = len(parent.children)
        add(node)
        for item in parent.children[first:]:
            owners[item] = shop.nodes[node.id]
            if y_sort and (rank := ranks[_place(node)]):
                item.values["z_index"] = rank
        for field in ("depth", "z_index") if keyed else ():
            shop.animations.bind(shop.nodes[node.id], f"metadata/{field}", node, field)
    if keyed:
        order = parent.add("Node", "Order", script=script("order"), items=[*owners])
        order.values["entities"] = [*owners.values()]
        order.values["keyed"] = [shop.nodes[node.id] for node in keyed]


def _is_keyed(node: model.Node) -> bool:
    return "depth" in node.tracks or "zIndex" in node.tracks


def _place(node: model.Node) -> tuple[float, float]:
    return node.depth, node.z_index


def _ranks(siblings: list[model.Node]) -> dict[tuple[float, float], int]:
    """The game's nodes have rank 0."""
    places = sorted({(0, 0), *map(_place, siblings)})
    zero = places.index((0, 0))
    return {place: rank - zero for rank, place in enumerate(places)}
