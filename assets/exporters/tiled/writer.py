"""Puts the map together, layer by layer.

Tiled can only lay pictures over one another. So after each group of layers that move alike comes
one image layer with whatever is still missing from the picture: light, and other blend modes.
"""

from itertools import groupby

from assets.exporters.baking import BakedImage, Baker, difference, over, pieces, trimmed
from assets.exporters.output import OutputFolder
from assets.exporters.tiled import rules
from assets.exporters.tiled.elements import document, element, set_attributes
from assets.exporters.tiled.forms import TiledForm
from assets.exporters.tiled.layer_tree import TAGS, LayerTree
from assets.exporters.tiled.layers import LayerWriter
from assets.exporters.tiled.properties import PropertyWriter
from assets.files import locate, relative_path
from render.geometry import Rect
from render.scene import Layer

_FIXED = (0.0, 0.0)
_MARGIN = 4


class MapWriter:
    """Builds the TMX document of a baked scene, and writes the files that it names."""

    def __init__(self, baker: Baker, output: OutputFolder) -> None:
        self._baker, self._output = baker, output
        self._properties = PropertyWriter(self._moved)
        self._layers = LayerWriter(baker, output, self._properties)
        self._tree = LayerTree(baker.layers, self._properties)
        self._area = baker.frame.union(self._layers.grid.area)

    def document(self) -> bytes:
        baker, layers, color = self._baker, self._layers, self._add_background()
        below: list[Layer] = []
        for space in ("world", "screen"):
            for _, alike in groupby((x for x in baker.layers if x.space == space), _parallax):
                group = list(alike)
                self._add_group(group, below)
                below += [layer for layer in group if layer.visible]
            if space == "world" and baker.has_overlays:
                self._add_over_the_world(below)
        origin = baker.settings.stage.parallax_origin or (baker.frame.x1 / 2, baker.frame.y1 / 2)
        root = element(
            None,
            "map",
            version="1.8",
            tiledversion="1.8.0",
            **layers.grid.attributes,
            backgroundcolor=color,
            parallaxoriginx=origin[0],
            parallaxoriginy=origin[1],
        )
        root.extend(self._tree.finished())
        numbered = [each for each in root.iter() if each.tag in TAGS.values()]
        for number, each in enumerate(numbered, 1):
            each.attrib = {"id": str(number)} | each.attrib
        set_attributes(root, nextlayerid=len(numbered) + 1, nextobjectid=layers.objects.last_id + 1)
        self._properties.add(root, baker.settings.properties)
        self._properties.write(layers.objects.ids)
        after_properties = len(root.findall("properties"))
        root[after_properties:after_properties] = layers.tilesets.finished()
        rules.add_map_rules(baker.report)
        return document(root)

    def _add_background(self) -> str:
        """Returns its colour. tmxrasterizer and many engines ignore that, so it is a layer."""
        images, area = self._layers.images, self._area
        color, backdrop = self._baker.background(graded=False, area=area)
        ground = images.layers("Background", backdrop) or images.filled("Background", color, area)
        self._tree.add_extra(ground, _FIXED if area == self._baker.frame else (1, 1))
        return color

    def _add_group(self, layers: list[Layer], below: list[Layer]) -> None:
        baker, forms = self._baker, self._layers.forms
        used = {forms[unit.row] for layer in layers for unit in baker.units[layer.id]}
        lit = used <= {TiledForm.BAKED, TiledForm.OVERLAY}
        for layer in layers:
            if layer.type in TAGS:
                baker.report.add(("layer", layer.id), rules.TILED_LAYER)
            self._tree.add_layer(layer, self._layers.parts(layer, lit), _parallax(layer))
        shown = [layer for layer in layers if layer.visible]
        units = [unit for layer in shown for unit in baker.units[layer.id]]
        drawn = [unit for unit in units if forms[unit.row] != TiledForm.OVERLAY]
        if len(drawn) == len(units) and (lit or not any(map(baker.is_lit, shown))):
            return
        area, last, images = self._extent(shown), shown[0].space == "screen", []
        if any(any(layer.repeat) for layer in shown):
            area = area.union(self._area)
        for rect in pieces(baker.within_limit(area)):
            own = baker.flat(shown, rect, drawn, light=lit, transparent=True)
            start = over(own, baker.flat(below, rect, last=last))
            wanted = baker.flat(below + shown, rect, last=last)
            images += trimmed([BakedImage(difference(start, wanted), rect.x0, rect.y0)])
        name = f"Light and blending to {shown[-1].name or shown[-1].id}"
        self._tree.add_extra(self._layers.images.layers(name, images), _parallax(shown[0]))

    def _add_over_the_world(self, layers: list[Layer]) -> None:
        """Screen fog, punch lights and the scene's filters."""
        baker, images = self._baker, []
        for rect in pieces(baker.within_limit(self._area.union(self._extent(layers)))):
            change = difference(baker.flat(layers, rect), baker.flat(layers, rect, last=True))
            images += trimmed([BakedImage(change, rect.x0, rect.y0)])
        self._tree.add_extra(self._layers.images.layers("Fog and filters", images), (1, 1))

    def _extent(self, layers: list[Layer]) -> Rect:
        """Bounds have a margin, which is not worth pictures of its own outside the map."""
        extent = self._baker.extent(layers)
        inside = self._area.grown(_MARGIN).contains(extent)
        return extent.intersect(self._area) if inside else extent

    def _moved(self, path: str) -> str:
        if not path or "://" in path:
            return path
        return relative_path(locate(self._baker.job.folder, path), self._output.folder)


def _parallax(layer: Layer) -> tuple[float, ...]:
    return _FIXED if layer.space == "screen" else layer.parallax
