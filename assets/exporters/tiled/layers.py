"""One layer of the scene as layers of the map."""

from itertools import groupby
from xml.etree.ElementTree import Element

import numpy as np

from assets.exporters.baking import Baker, BakeRequest, BakeUnit
from assets.exporters.output import OutputFolder
from assets.exporters.tiled import rules
from assets.exporters.tiled.elements import object_group, set_attributes, set_offset, tiled_color
from assets.exporters.tiled.forms import (
    TiledForm,
    color_of,
    data_units,
    is_filtered,
    is_object,
    natural_form,
    quad_of,
    shown_form,
)
from assets.exporters.tiled.grid import MapGrid, PlacedCells, placed_cells
from assets.exporters.tiled.images import ImageLayerWriter
from assets.exporters.tiled.objects import ObjectWriter
from assets.exporters.tiled.properties import PropertyWriter
from assets.exporters.tiled.tilesets import TilesetWriter
from render.scene import Layer, TileGrid, format_color

_MAX_IMAGE_LAYERS = 4
"""For one layer of the scene. With more baked parts than that, they are tile objects."""
_AS_DATA = TiledForm.TILES, TiledForm.OBJECT


class LayerWriter:
    """Makes the elements of a scene's layers, on the grid of its first tile map."""

    def __init__(self, baker: Baker, output: OutputFolder, properties: PropertyWriter) -> None:
        self._baker = baker
        self.tilesets = TilesetWriter(baker.renderer.resources, output, properties)
        self.forms: dict[int, TiledForm] = {}
        self._unseen: dict[str, list[BakeUnit]] = {}
        """By layer: the tile maps and objects that are written hidden, since they are not drawn."""
        tiles = []
        for layer in baker.layers:
            forms = {unit.row: shown_form(baker, layer, unit) for unit in baker.units[layer.id]}
            unseen = data_units(baker, layer, {row for row in forms if forms[row] in _AS_DATA})
            tiles += [(layer, row) for row in forms if forms[row] == TiledForm.TILES]
            tiles += [
                (layer, unit.row)
                for unit in unseen
                if natural_form(baker, layer, unit) == TiledForm.TILES
            ]
            self.forms |= forms
            self._unseen[layer.id] = unseen
        self._cells: dict[int, PlacedCells] = {}
        self.grid = self._lay_out(tiles)
        self.objects = ObjectWriter(baker, self.grid, self.tilesets, properties)
        self.images = ImageLayerWriter(self.objects, output)
        self._add_tilesets_of_objects()

    def parts(self, layer: Layer, lit: bool) -> list[Element]:
        """Back to front, and at least one. `lit` bakes the light into baked pictures."""
        baker, forms, units = self._baker, self.forms, self._baker.units[layer.id]
        baker.report_baked(units)
        if not layer.visible:
            baker.report_baked(
                [u for u in units if forms[u.row] == TiledForm.OVERLAY], rules.HIDDEN_BLEND
            )
        drawn = [unit for unit in units if forms[unit.row] != TiledForm.OVERLAY]
        runs = [(form, list(run)) for form, run in groupby(drawn, lambda unit: forms[unit.row])]
        # An image layer amid an object layer would cut it in two.
        is_whole = is_filtered(layer) or any(layer.repeat)
        most = 0 if layer.type == "objectgroup" and not is_whole else _MAX_IMAGE_LAYERS
        few_baked = sum(form == TiledForm.BAKED for form, _ in runs) <= most
        parts: list[Element] = []
        for form, run in runs:
            request = BakeRequest([layer], run, light=lit, graded=False)
            if form == TiledForm.TILES:
                parts += [self._tile_layer(layer, unit) for unit in run]
            elif form == TiledForm.IMAGE:
                parts += [self._image_layer(layer, unit) for unit in run]
            elif form == TiledForm.OBJECT:
                for unit in run:
                    self.objects.add_picture(_last_object_group(parts, layer), layer, unit)
            elif few_baked:
                parts += self._baked(layer, request)
            else:
                for baked in baker.bake(request):
                    self.objects.add_baked(_last_object_group(parts, layer), _name(layer), baked)
            baker.finish(run)
        parts = self._with_game_data(layer, parts)
        return parts or [Element("group") if layer.type == "group" else object_group("")]

    def _lay_out(self, tiles: list[tuple[Layer, int]]) -> MapGrid:
        """Tile maps that are not on the first one's grid are baked."""
        baker, first, on_grid = self._baker, None, {}
        for layer, row in tiles:
            tile_map = baker.component(row, "tileMap")
            first = first or tile_map
            if TileGrid.of(tile_map) == TileGrid.of(first):
                on_grid[row] = tile_map
                self._cells[row] = placed_cells(
                    tile_map,
                    baker.matrix(layer, row),
                    baker.origin(layer),
                    layer.type == "tilelayer",
                )
            elif self.forms.get(row) == TiledForm.TILES:
                self.forms[row] = TiledForm.BAKED
        self.tilesets.add_all(each for tile_map in on_grid.values() for each in tile_map.tilesets)
        for row, cells in self._cells.items():
            values = self.tilesets.renumbered(cells.values, cells.tilesets)
            self._cells[row] = cells._replace(values=values)
        return MapGrid(first, list(self._cells.values()), baker.frame.size)

    def _add_tilesets_of_objects(self) -> None:
        """They are numbered before the first picture."""
        for layer in self._baker.layers:
            for unit in (*self._baker.units[layer.id], *self._unseen[layer.id]):
                if unit.parts == {"tileMap"} and self._is_object(layer, unit):
                    self.objects.one_tile(unit.row)

    def _is_object(self, layer: Layer, unit: BakeUnit) -> bool:
        return natural_form(self._baker, layer, unit) == TiledForm.OBJECT

    def _with_game_data(self, layer: Layer, parts: list[Element]) -> list[Element]:
        """Adds what is not drawn. Tiled draws shapes, so new markers get a hidden layer."""
        baker, hidden = self._baker, object_group(f"{_name(layer)} markers", visible=0)
        own = hidden
        if layer.type == "objectgroup":
            if not any(
                part.tag == "objectgroup" and part.get("name") == _name(layer) for part in parts
            ):
                parts = [object_group(_name(layer)), *parts]
            own = next(part for part in parts if part.tag == "objectgroup")
        rows, wanted = baker.world.tree.order(layer.id), set(baker.rows_with_game_data().tolist())
        for unit in self._unseen[layer.id]:
            if unit.row in self._cells:
                parts = [self._tile_layer(layer, unit), *parts]
                set_attributes(parts[0], visible=0)
            elif self._is_object(layer, unit):
                set_attributes(self.objects.add_picture(own, layer, unit), visible=0)
            elif is_object(baker, layer, unit.row):
                wanted.add(unit.row)
        rows = rows[np.isin(rows, list(wanted))]
        for row in rows.tolist():
            self.objects.add_marker(own, layer, row)
        baker.report.add_entities(baker.ids(rows), rules.GAME_DATA)
        if own is hidden:
            baker.report.add_entities(baker.ids(rows), rules.HIDDEN_MARKER)
        return [*parts, hidden] if len(hidden) else parts

    def _tile_layer(self, layer: Layer, unit: BakeUnit) -> Element:
        baker = self._baker
        name = baker.world.evaluated["name"][unit.row] or _name(layer)
        made = self.grid.tile_layer(name, self._cells[unit.row])
        baker.report.add_entities(baker.ids(unit.rows), rules.TILE_MAP)
        return self._tinted(made, layer, unit)

    def _image_layer(self, layer: Layer, unit: BakeUnit) -> Element:
        baker, quad = self._baker, quad_of(self._baker, layer, unit)
        made = self.images.whole(_name(layer), unit.bitmap.straight)
        across, down = (bool(step) or None for step in layer.repeat)
        set_attributes(made, repeatx=across, repeaty=down)
        set_offset(made, quad.tx, quad.ty)
        baker.report.add_entities(baker.ids(unit.rows), rules.IMAGE)
        baker.report.add(("layer", layer.id), rules.IMAGE_LAYER)
        return self._tinted(made, layer, unit)

    def _tinted(self, made: Element, layer: Layer, unit: BakeUnit) -> Element:
        *tint, opacity = color_of(self._baker, layer, unit.row)
        tinted = None if min(tint) == 1 else tiled_color(format_color([*tint, 1]))
        set_attributes(made, opacity=None if opacity == 1 else opacity, tintcolor=tinted)
        return made

    def _baked(self, layer: Layer, request: BakeRequest) -> list[Element]:
        baker, name = self._baker, f"{_name(layer)} picture"
        if not any(layer.repeat):
            return self.images.layers(name, baker.bake(request))
        baker.report.add(("layer", layer.id), rules.REPEAT)
        period = baker.period(layer, cover=True)
        images = baker.bake(request, period=period, whole=True)
        return self.images.repeating(name, images[0], period) if images else []


def _last_object_group(parts: list[Element], layer: Layer) -> Element:
    if not parts or parts[-1].tag != "objectgroup":
        parts.append(object_group(_name(layer)))
    return parts[-1]


def _name(layer: Layer) -> str:
    return layer.name or layer.id
