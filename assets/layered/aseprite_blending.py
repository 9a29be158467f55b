"""Where Aseprite puts cels together otherwise than a scene does."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from assets.layered.blending import FORMULAS
from assets.layered.compositing import as_bytes, as_floats, bands, flattened
from assets.layered.model import EMPTY, Cel, Document, Node, walk, with_backdrops

_UNSEEN = 1.5 / 255


def merge_reordered(document: Document, z_indices: Mapping[tuple[Node, int], int]) -> None:
    """A z-index moves a cel past other layers in one frame. Those layers become one."""
    if not z_indices:
        return
    tops = document.layers
    # Aseprite counts groups, and hidden layers too, as steps.
    order = [(top, node) for top, root in enumerate(tops) for node in _children_first(root)]
    place = {node: index for index, (_, node) in enumerate(order)}
    shown = [node for node in walk(tops, visible_only=True) if not node.is_group]
    stacks, moved = [], set()
    for frame in range(len(document.durations)):
        drawn = [node for node in shown if node.cels[frame].pixels.size]
        z_of = {node: z_indices.get((node, frame), 0) for node in drawn}
        stacks.append(sorted(drawn, key=lambda node: (place[node] + z_of[node], z_of[node])))
        moved |= {order[place[a]][0] for a, b in zip(drawn, stacks[-1], strict=True) if a is not b}
    if not moved:
        return
    first, end = min(moved), max(moved) + 1
    first = 0 if any(top.blends_outward for top in tops[first:end]) else first
    members = set(walk(tops[first:end]))
    merged = Node(tops[first].key, " + ".join(top.name for top in tops[first:end]), cels=[])
    for frame, stack in enumerate(stacks):
        document.spend(*document.canvas.size)
        own = [node for node in stack if node in members]
        merged.cels.append(flattened(_split_all(own, document, frame), document.canvas, frame))
        merged.cels[-1] = merged.cels[-1].cropped()
    tops[first:end] = [merged]
    document.note("Baked", merged, "as one layer, since their cels change order")


def bake_translucent_blends(document: Document) -> None:
    """Over translucent pixels a mode counts for more than in a scene. Only those are baked."""
    shown = set(walk(document.layers, visible_only=True))
    for node, below in list(with_backdrops(document.layers)):
        if node in shown and node.blend != "alpha" and not node.is_group:
            parts = [_split(node, below, document, frame) for frame in range(len(node.cels))]
            if any(baked.pixels.size for _, baked in parts):
                _become_pair(node, *map(list, zip(*parts, strict=True)))
                document.note("Baked", node, "its blend mode, where it lies on translucent pixels")


def _children_first(node: Node) -> list[Node]:
    return [*(each for child in node.children for each in _children_first(child)), node]


def _split_all(stack: list[Node], document: Document, frame: int) -> list[Node]:
    done: list[Node] = []
    for node in stack:
        if node.blend != "alpha":
            live, baked = _split(node, tuple(done), document, frame)
            count, node = len(node.cels), replace(node)
            _become_pair(node, [live] * count, [baked] * count)
        done.append(node)
    return done


def _become_pair(node: Node, live: list[Cel], baked: list[Cel]) -> None:
    node.children = [
        Node(node.key, node.name, blend=node.blend, cels=live),
        Node(f"{node.key}.baked", f"{node.name} (baked)", cels=baked),
    ]
    node.key, node.blend, node.cels = f"{node.key}.with", "alpha", [EMPTY]
    node.is_group = node.pass_through = True


def _split(node: Node, below: tuple[Node, ...], document: Document, frame: int) -> tuple[Cel, Cel]:
    """The pixels that keep their mode, and the others in the colours that they end up adding."""
    cel = node.cels[frame]
    live = cel._replace(pixels=cel.pixels.copy())
    baked = cel._replace(pixels=np.zeros_like(cel.pixels))
    for band in bands(cel.rect.intersect(document.canvas)):
        s, d = as_floats(cel.part(band)), as_floats(flattened(below, band, frame).pixels)
        change = FORMULAS[node.blend](s[..., :3], d[..., :3]) - s[..., :3]
        extra = d[..., 3:] * (1 - d[..., 3:]) * s[..., 3:] * node.opacity
        differs = (np.abs(change) * extra > _UNSEEN).any(axis=2)
        s[..., :3] += change * (d[..., 3:] + extra)
        baked.part(band)[differs] = as_bytes(s[differs])
        live.part(band)[differs] = 0
    return live.cropped(), baked.cropped()
