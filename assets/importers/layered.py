"""A Photoshop, Krita, OpenRaster or Aseprite document as a scene.

Its sprites name parts of the document itself, so nothing is written beside it.
"""

from typing import Any

from assets.importers.job import ImportJob
from assets.layered.arranging import overlaps
from assets.layered.loading import load
from assets.layered.model import Document, Node, walk
from assets.layered.parts import with_part
from assets.layered.sprites import MASK_SUFFIX
from render.scene import (
    ColorMatrix,
    EntityData,
    Flipbook,
    LayerData,
    Marker,
    Mask,
    Scene,
    Sprite,
    Stage,
)
from render.scene.filters import IDENTITY_MATRIX


def import_layered(job: ImportJob) -> Scene:
    document = load(job.file, job.progress)
    for line in document.notes:
        job.note(line)
    builder = _Builder(document, job.path(job.file.parent, job.file.name))
    layers = [builder.layer(node) for node in document.layers]
    if document.slices:
        layers.append(LayerData("slices", "Slices", entities=tuple(_markers(document))))
    stage = Stage(document.canvas.size, "#ffffff")
    if document.pixel_art:
        stage = Stage(stage.size, stage.background, sampling="nearest", mipmaps=False)
    return Scene(stage, layers=tuple(layers))


class _Builder:
    """Every sprite stands at the middle of the canvas, where its part has its pivot."""

    def __init__(self, document: Document, path: str) -> None:
        self._document, self._path = document, path
        self._middle = document.canvas.x1 / 2, document.canvas.y1 / 2

    def layer(self, node: Node) -> LayerData:
        if node.is_group and not node.masks:
            entities = tuple(self._entity(child, self._middle) for child in node.children)
        else:
            entities = (self._content(node, self._middle),)
        # What we wrap around a layer has that layer's key, up to the dot.
        key = node.key.partition(".")[0] if node.is_group else node.key
        return LayerData(f"layer-{key}", node.name, entities=entities, **self._settings(node))

    def _entity(self, node: Node, position: tuple[float, float]) -> EntityData:
        return self._content(node, position, **self._settings(node))

    def _content(self, node: Node, position: tuple[float, float], **settings: Any) -> EntityData:
        if not node.is_group:
            book = Flipbook() if len({id(cel) for cel in node.cels}) > 1 else None
            sprite = self._sprite(node.key, book)
            return EntityData(f"art-{node.key}", node.name, position, components=sprite, **settings)
        children = [self._entity(child, (0, 0)) for child in node.children]
        if node.masks:
            sprite = self._sprite(node.key + MASK_SUFFIX)
            children.append(EntityData(f"mask-{node.key}", f"{node.name} mask", components=sprite))
            settings["components"] = {"mask": Mask(children[-1].id)}
        group_id = f"group-{node.key}"
        return EntityData(group_id, node.name, position, children=tuple(children), **settings)

    def _sprite(self, part: str, book: Flipbook | None = None) -> dict[str, Any]:
        """It names a frame, since a frame has a pivot and a plain image has none."""
        return {"sprite": Sprite(with_part(self._path, part), "0", flipbook=book)}

    def _settings(self, node: Node) -> dict[str, Any]:
        settings: dict[str, Any] = {"visible": node.visible, "locked": node.locked}
        if node.blend != "alpha":
            settings["blend"] = node.blend
        opacity = round(node.opacity, 4)
        if not self._needs_isolating(node):
            return settings | {"alpha": opacity}
        # A filter draws the group on its own first, and so can fade it as one.
        fade = ColorMatrix(matrix=(*IDENTITY_MATRIX[:18], opacity, 0))
        return settings | {"filters": (fade,)}

    def _needs_isolating(self, node: Node) -> bool:
        if not node.is_group or (node.pass_through and node.blends_outward):
            return False
        if any(child.blends_outward for child in node.children):
            return True
        if node.opacity < 1 and any(each.masks for each in walk([node])):
            return True  # alpha would fade both the mask and what it masks
        is_plain = node.opacity == 1 and node.blend == "alpha"
        return not is_plain and overlaps(node, self._document.canvas)


def _markers(document: Document) -> list[EntityData]:
    markers = []
    for key, (name, keys) in document.slices.items():
        _, rect, pivot = keys[0]
        (width, height), (x, y) = rect.size, pivot or (0, 0)
        marker = Marker("rect", "slice", rect.size, (x / max(width, 1), y / max(height, 1)))
        position = rect.x0 + x, rect.y0 + y
        markers.append(EntityData(key, name, position, components={"marker": marker}))
    return markers
