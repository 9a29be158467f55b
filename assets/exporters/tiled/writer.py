"""Puts the map together, layer by layer.

Tiled can only lay pictures over one another. So after each group of layers that move alike comes
one image layer with whatever is still missing from the picture: light, and other blend modes.
"""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import groupby
from xml.etree.ElementTree import Element, indent, tostring

import numpy as np

from assets.exporters.baking import (
    BakedImage,
    Baker,
    BakeRequest,
    BakeUnit,
    difference,
    over,
    pieces,
    trimmed,
)
from assets.exporters.output import OutputFolder
from assets.exporters.tiled import rules
from assets.exporters.tiled.elements import (
    add_properties,
    element,
    object_group,
    set_attributes,
    tiled_color,
)
from assets.exporters.tiled.grid import MapGrid, PlacedCells, placed_cells
from assets.exporters.tiled.images import ImageLayerWriter
from assets.exporters.tiled.objects import ObjectWriter, color_of, quad_of
from assets.exporters.tiled.tilesets import TilesetWriter, expressible
from render.scene import Layer, TileGrid, format_color

_MAX_IMAGE_LAYERS = 4
"""For one layer of the scene. With more baked parts than that, they are tile objects."""
_LAYER_TAGS = ("layer", "objectgroup", "imagelayer", "group")
_FIXED = (0.0, 0.0)


class TiledForm(Enum):
    """What a unit becomes."""

    TILES = auto()
    OBJECT = auto()
    BAKED = auto()
    OVERLAY = auto()


class MapWriter:
    """Builds the TMX document of a baked scene, and writes the images that it names."""

    def __init__(self, baker: Baker, output: OutputFolder) -> None:
        self._baker, self._tilesets = baker, TilesetWriter(baker.renderer.resources, output)
        units = [(layer, unit) for layer in baker.layers for unit in baker.units[layer.id]]
        self._cells: dict[int, PlacedCells] = {}
        first = None
        for layer, unit in (pair for pair in units if self._is_tile_layer(*pair)):
            tile_map = baker.component(unit.row, "tileMap")
            first = first or tile_map
            if TileGrid.of(tile_map) == TileGrid.of(first):
                cells = placed_cells(tile_map, *baker.matrix(layer, unit.row)[4:])
                values = self._tilesets.renumbered(cells.values, tile_map.tilesets)
                self._cells[unit.row] = cells._replace(values=values)
        self._forms = {unit.row: self._form(layer, unit) for layer, unit in units}
        self._grid = MapGrid(first, list(self._cells.values()), baker.frame.size)
        self._objects = ObjectWriter(baker, self._grid, self._tilesets)
        self._images = ImageLayerWriter(self._objects, output)
        self._made: list[tuple[Element, Layer]] = []

    def document(self) -> bytes:
        baker, (color, backdrop) = self._baker, self._baker.background(graded=False)
        # tmxrasterizer and many engines leave a map's background colour out.
        ground = self._images.layers("Background", backdrop)
        ground = ground or self._images.filled("Background", color, baker.frame)
        parts = [_joined("Background", ground, _FIXED)]
        below: list[Layer] = []
        for space in ("world", "screen"):
            for _, group in groupby((x for x in baker.layers if x.space == space), _parallax):
                layers = list(group)
                parts += self._group(layers, below)
                below += [layer for layer in layers if layer.visible]
            if space == "world" and baker.has_overlays:
                parts += self._over_the_world(below)
        root = element(
            None,
            "map",
            version="1.8",
            **self._grid.attributes,
            backgroundcolor=color,
            parallaxoriginx=baker.frame.x1 / 2,
            parallaxoriginy=baker.frame.y1 / 2,
        )
        root.extend([*self._tilesets.elements, *parts])
        numbered = [each for each in root.iter() if each.tag in _LAYER_TAGS]
        for number, each in enumerate(numbered, 1):
            each.attrib = {"id": str(number)} | each.attrib
        set_attributes(root, nextlayerid=len(numbered) + 1, nextobjectid=self._objects.count + 1)
        self._add_properties(root)
        rules.add_map_rules(baker.report)
        indent(root, " ")
        document: bytes = tostring(root, "utf-8", xml_declaration=True)
        return document + b"\n"

    def _is_tile_layer(self, layer: Layer, unit: BakeUnit) -> bool:
        if unit.parts != {"tileMap"} or unit.blend != "alpha" or _is_baked(layer):
            return False
        tilesets = self._baker.component(unit.row, "tileMap").tilesets
        unturned = np.allclose(self._baker.world.matrix(unit.row)[:4], (1, 0, 0, 1))
        return unturned and all(map(expressible, tilesets))

    def _form(self, layer: Layer, unit: BakeUnit) -> TiledForm:
        if unit.blend != "alpha" or unit.mixed:
            return TiledForm.OVERLAY
        if unit.row in self._cells:
            return TiledForm.TILES
        stands = not _is_baked(layer) and quad_of(self._baker, layer, unit)
        return TiledForm.OBJECT if stands else TiledForm.BAKED

    def _group(self, layers: list[Layer], below: list[Layer]) -> list[Element]:
        baker, forms = self._baker, self._forms
        used = {forms[unit.row] for layer in layers for unit in baker.units[layer.id]}
        lit = used <= {TiledForm.BAKED, TiledForm.OVERLAY}
        parts = [self._layer(layer, lit) for layer in layers]
        shown = [layer for layer in layers if layer.visible]
        units = [unit for layer in shown for unit in baker.units[layer.id]]
        drawn = [unit for unit in units if forms[unit.row] != TiledForm.OVERLAY]
        if len(drawn) == len(units) and (lit or not any(map(baker.is_lit, shown))):
            return parts
        area, last, images = baker.extent(shown), shown[0].space == "screen", []
        if any(any(layer.repeat) for layer in shown):
            area = area.union(baker.frame)
        for rect in pieces(baker.within_max_distance(area)):
            own = baker.flat(shown, rect, drawn, light=lit, transparent=True)
            start = over(own, baker.flat(below, rect, last=last))
            wanted = baker.flat(below + shown, rect, last=last)
            images += trimmed([BakedImage(difference(start, wanted), rect.x0, rect.y0)])
        name = f"Light and blending to {shown[-1].name or shown[-1].id}"
        return parts + self._overlay(name, images, _parallax(shown[0]))

    def _over_the_world(self, layers: list[Layer]) -> list[Element]:
        """Screen fog, punch lights and the scene's filters."""
        baker, images = self._baker, []
        for rect in pieces(baker.within_max_distance(baker.frame)):
            change = difference(baker.flat(layers, rect), baker.flat(layers, rect, last=True))
            images += trimmed([BakedImage(change, rect.x0, rect.y0)])
        return self._overlay("Fog and filters", images, (1, 1))

    def _overlay(
        self, name: str, images: list[BakedImage], parallax: Sequence[float]
    ) -> list[Element]:
        return [_joined(name, self._images.layers(name, images), parallax)] if images else []

    def _layer(self, layer: Layer, lit: bool) -> Element:
        baker, name, forms = self._baker, layer.name or layer.id, self._forms
        units = baker.units[layer.id]
        baker.report_baked(units)
        if not layer.visible:
            baker.report_baked(
                [u for u in units if forms[u.row] == TiledForm.OVERLAY], rules.HIDDEN_BLEND
            )
        drawn = [unit for unit in units if forms[unit.row] != TiledForm.OVERLAY]
        runs = [(form, list(run)) for form, run in groupby(drawn, lambda unit: forms[unit.row])]
        few_baked = sum(form == TiledForm.BAKED for form, _ in runs) <= _MAX_IMAGE_LAYERS
        parts: list[Element] = []
        for form, run in runs:
            if form == TiledForm.TILES:
                parts += [self._tile_layer(layer, unit) for unit in run]
            elif form == TiledForm.BAKED and few_baked:
                parts += self._baked(layer, BakeRequest([layer], run, light=lit, graded=False))
            else:
                if not parts or parts[-1].tag != "objectgroup":
                    parts.append(object_group(name))
                self._add_objects(parts[-1], layer, form, run)
            baker.finish(run)
        made = _joined(name, parts + self._markers(layer), _parallax(layer))
        set_attributes(made, visible=None if layer.visible else 0, locked=layer.locked or None)
        self._made.append((made, layer))
        return made

    def _add_objects(
        self, group: Element, layer: Layer, form: TiledForm, units: list[BakeUnit]
    ) -> None:
        baker = self._baker
        if form == TiledForm.BAKED:
            for baked in baker.bake(BakeRequest([layer], units, light=False, graded=False)):
                self._objects.add_baked(group, layer.name or layer.id, baked)
            return
        for unit in units:
            quad = quad_of(baker, layer, unit)
            plays = quad and self._objects.add_sprite(group, layer, unit, quad)
            kept = rules.PLAYING_SPRITE if plays else rules.SPRITE
            baker.report.add_entities(baker.ids(unit.rows), kept)

    def _markers(self, layer: Layer) -> list[Element]:
        baker, group = self._baker, object_group(f"{layer.name or layer.id} markers", visible=0)
        rows = baker.world.tree.order(layer.id)
        rows = rows[np.isin(rows, baker.rows_with_game_data())]
        for row in rows.tolist():
            self._objects.add_marker(group, layer, row)
        baker.report.add_entities(baker.ids(rows), rules.GAME_DATA)
        return [group] if len(group) else []

    def _tile_layer(self, layer: Layer, unit: BakeUnit) -> Element:
        baker = self._baker
        name = baker.world.evaluated["name"][unit.row] or layer.name or layer.id
        made = self._grid.tile_layer(name, self._cells[unit.row])
        *tint, opacity = color_of(baker, layer, unit.row)
        tinted = None if min(tint) == 1 else tiled_color(format_color([*tint, 1]))
        set_attributes(made, opacity=None if opacity == 1 else opacity, tintcolor=tinted)
        baker.report.add_entities(baker.ids(unit.rows), rules.TILE_MAP)
        return made

    def _baked(self, layer: Layer, request: BakeRequest) -> list[Element]:
        baker, name = self._baker, layer.name or layer.id
        if not any(layer.repeat):
            return self._images.layers(name, baker.bake(request))
        baker.report.add(("layer", layer.id), rules.REPEAT)
        period = baker.period(layer, cover=True)
        images = baker.bake(request, period=period, whole=True)
        return self._images.repeating(name, images[0], period) if images else []

    def _add_properties(self, root: Element) -> None:
        add_properties(root, self._baker.settings.properties, self._objects.ids)
        for made, layer in self._made:
            add_properties(made, layer.properties, self._objects.ids)
        self._objects.add_properties()
        self._tilesets.add_properties(self._objects.ids)


def _joined(name: str, parts: list[Element], parallax: Sequence[float]) -> Element:
    """A group layer of the parts, or the only part if it already has this name."""
    alone = len(parts) == 1 and parts[0].get("name") == name
    made = parts[0] if alone else element(None, "group", name=name)
    made.extend(() if alone else parts)
    x, y = (None if factor == 1 else float(factor) for factor in parallax)
    set_attributes(made, parallaxx=x, parallaxy=y)
    return made


def _parallax(layer: Layer) -> tuple[float, ...]:
    return _FIXED if layer.space == "screen" else layer.parallax


def _is_baked(layer: Layer) -> bool:
    return any(step.enabled for step in layer.filters) or any(layer.repeat)
