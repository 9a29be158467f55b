"""Bakes what we do not compute into the layers, from the program's own picture of the document."""

import numpy as np
from numpy.typing import NDArray

from assets.layered.blending import Floats
from assets.layered.compositing import bands, flattened, premultiplied, straightened
from assets.layered.model import EMPTY, EVERYWHERE, Cel, Document, Node, union, walk
from assets.layered.recoloring import recolor, seen_through
from render.geometry import Rect

_UNSEEN, _WRONG = 3.5 / 255, 8.5 / 255
_WORTH_A_LAYER, _WORTH_FLATTENING = 0.002, 0.01
"""Shares of the canvas that are wrong."""


def bake(document: Document) -> None:
    """Tries the gentlest way first. A document that we compute in full is left as it is."""
    layers, canvas = document.layers, document.canvas
    shown = list(walk(layers, visible_only=True))
    area = union(_extent(node, canvas) for node in shown if node.approximate or node.reach)
    if area.empty and not document.check_everywhere:
        return
    if (merged := document.trusted_picture()) is None:
        if not area.empty:
            document.notes["Approximated: there is no merged picture to bake from."] = None
        return
    target = Cel(0, 0, merged)
    recolor(layers, target, area)
    for index, layer in reversed(list(enumerate(layers))):
        reaching = (node for node in walk([layer], visible_only=True) if node.reach)
        rect = union(_extent(node, canvas) for node in reaching)
        if (cel := _missing(layers, index + 1, target, rect)).pixels.size:
            layers[index] = _with_added(layer, cel)
    area = canvas if document.check_everywhere else area
    if _wrong_pixels(layers, target, area) <= _WORTH_A_LAYER * canvas.pixels:
        return
    rest = Node("rest.baked", "Baked effects", cels=[_missing(layers, len(layers), target, area)])
    if _wrong_pixels([*layers, rest], target, area) <= _WORTH_FLATTENING * canvas.pixels:
        layers.append(rest)
        document.note("Baked", rest, "an added layer with what no single layer could hold")
        return
    for layer in layers:
        layer.visible = False
    layers.append(Node("merged.baked", "Merged picture", cels=[target.cropped()]))
    document.note("Baked", layers[-1], "since the layers cannot give it apart. They are hidden")


def _extent(node: Node, canvas: Rect) -> Rect:
    rect = node.rect
    if rect.empty and node.reach < EVERYWHERE:
        return rect
    return rect.grown(node.reach).intersect(canvas)


def _error(layers: list[Node], target: Cel, rect: Rect) -> Floats:
    return premultiplied(target.part(rect)) - premultiplied(flattened(layers, rect).pixels)


def _past(error: Floats, tolerance: float) -> NDArray[np.bool_]:
    return np.asarray((np.abs(error) > tolerance).any(axis=2))


def _wrong_pixels(layers: list[Node], target: Cel, area: Rect) -> int:
    return sum(int(_past(_error(layers, target, band), _WRONG).sum()) for band in bands(area))


def _missing(layers: list[Node], index: int, target: Cel, area: Rect) -> Cel:
    """The thinnest paint that, put in at `index`, gives the target."""
    if area.empty:
        return EMPTY
    cel = flattened([], area)
    for band in bands(area):
        error = _error(layers, target, band)
        if (wrong := _past(error, _UNSEEN)).any():
            through = seen_through(layers[index:], band)
            wrong &= through > 0.1
            below = premultiplied(flattened(layers[:index], band).pixels[wrong])
            wanted = np.clip(below + error[wrong] / through[wrong][:, None], 0, 1)
            cel.part(band)[wrong] = straightened(_thinnest_paint(below, wanted))
    return cel.cropped()


def _thinnest_paint(below: Floats, wanted: Floats) -> Floats:
    """Solves paint + (1 − α)·below = wanted for a list of premultiplied colours."""
    needs = np.abs(wanted - below) / np.maximum(np.where(wanted > below, 1 - below, below), 1e-6)
    denser = needs[:, 3] * (wanted[:, 3] > below[:, 3])
    alpha = np.where(below[:, 3] > 0.98, needs[:, :3].max(axis=1), denser)[:, None]
    return np.hstack([np.clip(wanted - (1 - alpha) * below, 0, alpha)[:, :3], alpha])


def _with_added(layer: Node, cel: Cel) -> Node:
    if layer.rect.empty and not layer.is_group:
        return Node(layer.key, layer.name, locked=layer.locked, cels=[cel])
    added = Node(f"{layer.key}.baked", f"{layer.name} (baked)", cels=[cel])
    both = [layer, added]
    return Node(f"{layer.key}.with", layer.name, is_group=True, pass_through=True, children=both)
