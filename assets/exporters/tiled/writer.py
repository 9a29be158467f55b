"""Puts the map together, layer by layer.

Tiled can only lay pictures over one another. So after each group of layers that move alike comes
one image layer with whatever is still missing from the picture: light, and other blend modes.
"""

from collections.abc import Sequence
from itertools import groupby
from xml.etree.ElementTree import Element, indent, tostring

import numpy as np

from assets.exporters.baking import (
    LARGEST_PICTURE,
    Baker,
    Shot,
    Subject,
    Unit,
    difference,
    over,
    pieces,
    trimmed,
)
from assets.exporters.baking.claims import FLIPBOOK
from assets.exporters.ledger import APPROXIMATED, DROPPED, KEPT, SCENE, claim
from assets.exporters.output import Output
from assets.exporters.tiled.elements import add_properties, element, set_attributes, tiled_color
from assets.exporters.tiled.grid import Cells, Grid, placed_cells
from assets.exporters.tiled.objects import Objects, color_of, quad_of
from assets.exporters.tiled.tilesets import Tilesets, add_image, expressible
from render.geometry import Rect
from render.scene import Layer, format_color, parse_color
from render.scene.tile_grid import TileGrid

_MOST_IMAGE_LAYERS = 4
"""For one layer of the scene. With more baked parts than that, they are tile objects."""
_LAYER_TAGS = ("layer", "objectgroup", "imagelayer", "group")
_FIXED = (0.0, 0.0)
_TILE_MAP = claim(
    KEPT,
    "name position alpha tint tileMap tileMap.tileSize tileMap.orientation tileMap.stagger* "
    "tileMap.hexSide tileMap.renderOrder tileMap.chunks* tileMap.tilesets "
    + " ".join(
        f"tileMap.tilesets.{name}"
        for name in (
            *("firstId", "name", "image", "tileSize", "margin", "spacing", "columns", "offset"),
            *("tiles.id", "tiles.image", "tiles.frames*", "tiles.properties"),
        )
    ),
)
_SPRITE = claim(KEPT, "name position rotation scale sprite.image sprite.anchor sprite.size")
_MARKER = "markers are on hidden object layers, so that they stay out of the picture"


class MapWriter:
    def __init__(self, baker: Baker, output: Output) -> None:
        self._baker, self._output = baker, output
        self._tilesets = Tilesets(baker.renderer.resources, output)
        self._cells: dict[int, Cells] = {}
        first = None
        for layer in baker.layers:
            for unit in filter(
                lambda unit: self._is_tile_layer(layer, unit), baker.units[layer.id]
            ):
                tile_map = baker.component(unit.row, "tileMap")
                first = first or tile_map
                if TileGrid.of(tile_map) == TileGrid.of(first):
                    cells = placed_cells(tile_map, *baker.matrix(layer, unit.row)[4:])
                    values = self._tilesets.renumbered(cells.values, tile_map.tilesets)
                    self._cells[unit.row] = cells._replace(values=values)
        self._grid = Grid(first, list(self._cells.values()), baker.frame.size)
        self._objects = Objects(baker, self._grid, self._tilesets)
        self._holders: list[tuple[Element, Layer]] = []

    def document(self) -> bytes:
        baker, (color, backdrop) = self._baker, self._baker.background(graded=False)
        # tmxrasterizer and many engines leave a map's background colour out.
        backdrop = backdrop or _filled(baker.within_reach(baker.frame), color)
        parts = [self._placed("Background", self._images("Background", backdrop), _FIXED)]
        below: list[Layer] = []
        for space in ("world", "screen"):
            layers = [layer for layer in baker.layers if layer.space == space]
            for _, group in groupby(layers, _parallax):
                parts += self._group(list(group), below)
            if space == "world" and baker.has_overlays:
                parts += self._finish(below)
        root = element(
            None, "map", version="1.8", **self._grid.attributes, backgroundcolor=color,
            parallaxoriginx=baker.frame.x1 / 2, parallaxoriginy=baker.frame.y1 / 2,
        )  # fmt: skip
        root.extend([*self._tilesets.elements, *parts])
        layers_made = [each for each in root.iter() if each.tag in _LAYER_TAGS]
        for number, each in enumerate(layers_made, 1):
            each.attrib = {"id": str(number)} | each.attrib
        set_attributes(root, nextlayerid=len(layers_made) + 1, nextobjectid=self._objects.count + 1)
        self._add_properties(root)
        indent(root, " ")
        document: bytes = tostring(root, "utf-8", xml_declaration=True)
        return document + b"\n"

    def _is_tile_layer(self, layer: Layer, unit: Unit) -> bool:
        if unit.parts != {"tileMap"} or unit.blend != "alpha" or _is_baked(layer):
            return False
        unturned = np.allclose(self._baker.world.matrix(unit.row)[:4], (1, 0, 0, 1))
        return unturned and all(
            map(expressible, self._baker.component(unit.row, "tileMap").tilesets)
        )

    def _kind(self, layer: Layer, unit: Unit) -> str:
        if unit.blend != "alpha":
            return "overlay"
        if unit.row in self._cells:
            return "tiles"
        return "baked" if _is_baked(layer) or not quad_of(self._baker, layer, unit) else "object"

    def _group(self, layers: list[Layer], below: list[Layer]) -> list[Element]:
        """`below` are the visible layers so far, and gains these."""
        baker = self._baker
        kinds = {u.row: self._kind(x, u) for x in layers for u in baker.units[x.id]}
        lit = not {"tiles", "object"} & set(kinds.values())
        parts = [self._layer(layer, kinds, lit) for layer in layers]
        shown = [layer for layer in layers if layer.visible]
        units = [unit for layer in shown for unit in baker.units[layer.id]]
        drawn = [unit for unit in units if kinds[unit.row] != "overlay"]
        if len(drawn) < len(units) or (units and not lit and any(map(baker.is_lit, shown))):
            last, shots = shown[0].space == "screen", []
            for rect in pieces(self._area(shown)):
                start = baker.flat(below, rect, last=last)
                start = over(baker.flat(shown, rect, drawn, lit, transparent=True), start)
                wanted = baker.flat(below + shown, rect, last=last)
                shots.append(Shot(difference(start, wanted), rect.x0, rect.y0))
            name = f"Light and blending to {shown[-1].name or shown[-1].id}"
            parts += self._overlay(name, shots, _parallax(shown[0]))
        below += shown
        return parts

    def _finish(self, layers: list[Layer]) -> list[Element]:
        """Screen fog, punch lights and the scene's filters."""
        shots = [
            Shot(
                difference(*(self._baker.flat(layers, rect, last=x) for x in (False, True))),
                *rect[:2],
            )
            for rect in pieces(self._baker.within_reach(self._baker.frame))
        ]
        return self._overlay("Fog and filters", shots, (1, 1))

    def _area(self, layers: list[Layer]) -> Rect:
        baker = self._baker
        repeats = any(any(layer.repeat) for layer in layers)
        return baker.within_reach(
            baker.extent(layers).join(baker.frame) if repeats else baker.extent(layers)
        )

    def _overlay(self, name: str, shots: list[Shot], parallax: Sequence[float]) -> list[Element]:
        parts = self._images(name, trimmed(shots))
        return [self._placed(name, parts, parallax)] if parts else []

    def _layer(self, layer: Layer, kinds: dict[int, str], lit: bool) -> Element:
        baker, name, parts = self._baker, layer.name or layer.id, []
        units = baker.units[layer.id]
        blended = [unit for unit in units if kinds[unit.row] == "overlay"]
        baker.claim(
            blended, *[claim(DROPPED, "*", "it blends, on a hidden layer")] * (not layer.visible)
        )
        runs = [
            (kind, list(run))
            for kind, run in groupby(
                (unit for unit in units if kinds[unit.row] != "overlay"),
                lambda unit: kinds[unit.row],
            )
        ]
        as_objects = sum(kind == "baked" for kind, _ in runs) > _MOST_IMAGE_LAYERS
        for kind, run in runs:
            baker.claim(run, *{"tiles": [_TILE_MAP], "object": [_SPRITE]}.get(kind, []))
            if kind == "tiles":
                parts += [self._tile_layer(layer, unit) for unit in run]
            elif kind == "baked" and not as_objects:
                parts += self._baked(layer, Subject([layer], run, light=lit, graded=False))
            else:
                if not parts or parts[-1].tag != "objectgroup":
                    parts.append(_object_group(name))
                self._fill(parts[-1], layer, kind, run)
            baker.finish(run)
        markers = _object_group(f"{name} markers", visible=0)
        carriers = baker.world.tree.order(layer.id)
        for row in carriers[np.isin(carriers, baker.carriers())].tolist():
            self._objects.add_marker(markers, layer, row)
            baker.ledger.add_entities([baker.world.ids[row]], claim(KEPT, "name position"))
        parts += [markers] * bool(len(markers))
        made = self._placed(name, parts, _parallax(layer), keep_name=parts[:1] == [markers])
        set_attributes(made, visible=None if layer.visible else 0, locked=layer.locked or None)
        self._holders.append((made, layer))
        return made

    def _fill(self, group: Element, layer: Layer, kind: str, units: list[Unit]) -> None:
        baker = self._baker
        if kind == "baked":
            for shot in baker.shots(Subject([layer], units, light=False, graded=False)):
                self._objects.add_shot(group, layer.name or layer.id, shot)
            return
        for unit in units:
            quad = quad_of(baker, layer, unit)
            if quad and self._objects.add_sprite(group, layer, unit, quad):
                baker.claim([unit], claim(KEPT, FLIPBOOK))

    def _tile_layer(self, layer: Layer, unit: Unit) -> Element:
        name = self._baker.world.evaluated["name"][unit.row] or layer.name or layer.id
        made = self._grid.tile_layer(name, self._cells[unit.row])
        *tint, opacity = color_of(self._baker, layer, unit.row)
        tinted = None if min(tint) == 1 else tiled_color(format_color([*tint, 1]))
        set_attributes(made, opacity=None if opacity == 1 else opacity, tintcolor=tinted)
        return made

    def _baked(self, layer: Layer, subject: Subject) -> list[Element]:
        baker, name = self._baker, layer.name or layer.id
        if not any(layer.repeat):
            return self._images(name, baker.shots(subject))
        across, down = period = baker.period(layer, cover=True)
        parts = []
        for shot in baker.shots(subject, period=period, whole=True):
            size = across or shot.rect.x1, down or shot.rect.y1
            if min(size) > 0:
                parts.append(self._image_layer(name, shot, size))
                set_attributes(parts[-1], repeatx=bool(across) or None, repeaty=bool(down) or None)
        why = "its picture spans the stage, and has nothing above or left of it"
        baker.ledger.add(("layer", layer.id), claim(APPROXIMATED, "repeat", why))
        return parts

    def _images(self, name: str, shots: list[Shot]) -> list[Element]:
        """An offset on any layer would enlarge the picture that Tiled makes of the map.

        So an image layer starts at the map's corner, and what lies beyond it is tile objects.
        """
        parts, beyond = [], _object_group(f"{name} beyond the corner")
        for shot in shots:
            inside = Rect(0, 0, shot.rect.x1, shot.rect.y1)
            if inside.empty or max(inside.size) > LARGEST_PICTURE:
                inside = Rect(0, 0, 0, 0)
            else:
                parts.append(self._image_layer(name, shot, inside.size))
            for rest in trimmed(map(shot.cut, shot.rect.without(inside))):
                self._objects.add_shot(beyond, name, rest)
        return parts + [beyond] * bool(len(beyond))

    def _image_layer(self, name: str, shot: Shot, size: tuple[int, int]) -> Element:
        made = element(None, "imagelayer", name=name)
        add_image(made, self._output, "baked", name, shot.cut(Rect(0, 0, *size)).pixels)
        return made

    def _placed(
        self, name: str, parts: list[Element], parallax: Sequence[float], keep_name: bool = False
    ) -> Element:
        """One part stands for itself, and several get a group."""
        made = parts[0] if len(parts) == 1 and not keep_name else element(None, "group")
        made.extend(parts if made.tag == "group" else ())
        x, y = (None if factor == 1 else float(factor) for factor in parallax)
        set_attributes(made, name=name, parallaxx=x, parallaxy=y)
        return made

    def _add_properties(self, root: Element) -> None:
        baker, ids = self._baker, self._objects.ids
        add_properties(root, baker.settings.properties, ids)
        for holder, layer in self._holders:
            add_properties(holder, layer.properties, ids)
        self._objects.add_properties()
        self._tilesets.add_properties(ids)
        baker.ledger.add(SCENE, claim(DROPPED, "camera*", "a map has no camera"))
        baker.ledger.add("layer", claim(APPROXIMATED, "space", "it has parallax 0"))
        baker.ledger.add("entity", claim(APPROXIMATED, "marker*", _MARKER))
        baker.ledger.add(
            "entity", claim(APPROXIMATED, "components.* script*", "as JSON properties")
        )


def _filled(rect: Rect, color: str) -> list[Shot]:
    cell = np.rint(np.multiply(parse_color(color), 255)).astype(np.uint8)
    return [Shot(np.broadcast_to(cell, (*r.size[::-1], 4)), r.x0, r.y0) for r in pieces(rect)]


def _parallax(layer: Layer) -> tuple[float, ...]:
    return _FIXED if layer.space == "screen" else layer.parallax


def _is_baked(layer: Layer) -> bool:
    return any(step.enabled for step in layer.filters) or any(layer.repeat)


def _object_group(name: str, **attributes: int) -> Element:
    return element(None, "objectgroup", name=name, draworder="index", **attributes)
