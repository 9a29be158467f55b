"""Rewrites a document's tree in the terms that a scene has, and keeps its picture."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from assets.layered.compositing import flattened
from assets.layered.model import (
    Cel,
    Document,
    Mask,
    Node,
    Plane,
    walk,
    with_backdrops,
    within,
)
from assets.limits import IMAGE_PIXELS, check_limit
from render.geometry import Rect


def arrange(document: Document) -> None:
    """Afterwards nothing is clipped or an adjustment, and only groups have masks: one at most."""
    document.layers = _grouped_with_bases(document.layers, isolated=True)
    _hand_down_adjustments(document)
    document.layers = _resolved(document.layers, document)
    for node, below in with_backdrops(document.layers):
        if node.blend == "multiply" and not _lies_on_opaque(node, below, document):
            node.blend = "multiplyOver"


def overlaps(group: Node, canvas: Rect) -> bool:
    """Whether two layers in it share a pixel of the canvas, in any frame."""
    layers = [node for node in walk(group.children) if not node.is_group]
    area = group.rect.intersect(canvas)
    if len(layers) < 2 or area.empty:
        return False
    for cels in zip(*(layer.cels for layer in layers), strict=False):
        taken = np.zeros(area.size[::-1], bool)
        for cel in cels:
            if not (rect := cel.rect.intersect(area)).empty:
                own, others = cel.part(rect)[..., 3] > 0, taken[within(rect, area)]
                if (own & others).any():
                    return True
                others |= own
    return False


def mark_approximate(nodes: Iterable[Node]) -> None:
    for node in walk(nodes):
        node.approximate = True


def _grouped_with_bases(nodes: list[Node], isolated: bool) -> list[Node]:
    """A base and the layers clipped to it become a group, in which those inherit its alpha."""
    grouped: list[Node] = []
    wrapper = None
    for node in nodes:
        node.children = _grouped_with_bases(node.children, not node.pass_through)
        if node.inherits_alpha and not isolated:
            node.inherits_alpha, node.approximate = False, True
        joins = (node.clipped and grouped) or (node.inherits_alpha and len(grouped) == 1)
        if not joins:
            grouped.append(node)
        elif grouped[-1].adjusts:  # an adjustment has no shape but its masks
            node.masks, node.approximate = node.masks + grouped[-1].masks, True
            grouped.append(node)
        else:
            if grouped[-1] is not wrapper:
                wrapper = grouped[-1] = _wrapped(grouped[-1])
            node.inherits_alpha = True
            grouped[-1].children.append(node)
    return grouped


def _wrapped(base: Node) -> Node:
    """The base's opacity, mode and visibility hold for all that is clipped to it."""
    group = Node(f"{base.key}.clip", base.name, base.visible, base.locked, base.opacity, base.blend)
    group.is_group, group.inherits_alpha = True, base.inherits_alpha
    inner = replace(base, visible=True, opacity=1, blend="alpha", inherits_alpha=False)
    inner.approximate |= base.blends_outward and base.pass_through
    group.children = [inner]
    return group


def _hand_down_adjustments(document: Document) -> None:
    shown = set(walk(document.layers, visible_only=True))
    for node, below in with_backdrops(document.layers):
        if node.adjusts and node not in shown:
            document.note("Dropped", node, "a hidden adjustment")
        elif node.adjusts:
            document.note("Baked", node, "an adjustment, into the colours of the layers below")
            for layer in walk(below):
                layer.adjusted_by.append(node)
                layer.approximate = True


def _resolved(nodes: list[Node], document: Document) -> list[Node]:
    nodes = [node for node in nodes if not node.adjusts]
    for index, node in enumerate(nodes):
        if node.is_group:
            node.children = _resolved_children(node, document)
        if node.inherits_alpha:
            alpha = _alpha_of(nodes[:index], node.rect)
            node.masks.append(alpha)
            if _is_soft(alpha.levels[flattened([node], node.rect).pixels[..., 3] > 0]):
                node.approximate, node.reach = True, max(node.reach, 1)
                document.note("Baked", node, "its clipping, at the soft edges of several layers")
        _apply_masks(node, document)
        if node.approximate:
            mark_approximate(node.children)
    return nodes


def _resolved_children(group: Node, document: Document) -> list[Node]:
    """Paint on a soft base must not make it denser. So the base turns solid, inside a mask."""
    base, *clipped = [node for node in group.children if not node.adjusts] or [group]
    is_run = clipped and all(node.inherits_alpha for node in clipped)
    if is_run and not base.is_group and base.visible and base.opacity == 1:
        _apply_masks(base, document)
        x, y, pixels = base.cels[0]
        if _is_soft(pixels[..., 3]):
            group.masks.append(Mask(x, y, pixels[..., 3].copy()))
            base.cels = [Cel(x, y, pixels := pixels.copy())]
            pixels[pixels[..., 3] > 0, 3] = 255
    return _resolved(group.children, document)


def _alpha_of(nodes: list[Node], rect: Rect) -> Mask:
    check_limit(rect.pixels, IMAGE_PIXELS, "pixels across a clipped group")
    shaping = [node for node in nodes if not node.inherits_alpha]
    return Mask(rect.x0, rect.y0, flattened(shaping, rect).pixels[..., 3].copy())


def _is_soft(levels: Plane) -> bool:
    return bool(((levels > 0) & (levels < 255)).any())


def _apply_masks(node: Node, document: Document) -> None:
    """A group keeps its mask only where masking each layer would let one show through another."""
    masks, node.masks = node.masks, []
    if not node.is_group:
        for mask in masks:
            node.cels = [cel.faded(mask.over(cel.rect)).cropped() for cel in node.cels]
        return
    soft = any(_is_soft(mask.levels) or 0 < mask.outside < 255 for mask in masks)
    joint = (soft or (node.pass_through and node.opacity < 1)) and overlaps(node, document.canvas)
    if joint and node.pass_through and node.blends_outward:
        # A scene's groups are either faded as one, or passed through.
        node.approximate, node.reach = True, max(node.reach, 1)
        document.note("Baked", node, "the fading of a group that blend modes pass through")
        for layer in walk(node.children):
            layer.opacity *= 1 if layer.is_group else node.opacity
        node.opacity = 1
    elif joint and masks:
        rect = node.rect
        check_limit(rect.pixels, IMAGE_PIXELS, "pixels across a masked group")
        levels = masks[0].over(rect)
        for mask in masks[1:]:
            levels = (levels.astype(np.uint16) * mask.over(rect) // 255).astype(np.uint8)
        node.masks = [Mask(rect.x0, rect.y0, levels)]
        return
    for layer in walk(node.children) if masks else ():
        if not layer.is_group:
            layer.masks = masks
            _apply_masks(layer, document)


def _lies_on_opaque(node: Node, below: tuple[Node, ...], document: Document) -> bool:
    """There `multiply` is right. It is quicker than `multiplyOver`, and it is lit."""
    for frame in range(len(document.durations)):
        rect = node.rect_in(frame).intersect(document.canvas)
        if rect.empty:
            continue
        bare = np.ones(rect.size[::-1], bool)
        if not node.is_group:
            bare = node.cels[frame].part(rect)[..., 3] > 0
        for other in below:
            if other.blend == "erase":
                return False
            if bare.any():
                bare &= flattened([other], rect, frame).pixels[..., 3] < 255
        if bare.any():
            return False
    return True
