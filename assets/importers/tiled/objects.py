"""Objects: tiles become sprites, text becomes text, and shapes become markers."""

import math
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import to_builtins
from msgspec.structs import replace

from assets.files import locate
from assets.importers.job import ImportJob
from assets.importers.tiled import grid, model
from assets.importers.tiled.documents import read_document
from assets.importers.tiled.properties import (
    ByName,
    PropertyReader,
    object_id,
    with_added,
    with_class,
    with_origin,
)
from assets.importers.tiled.shapes import form_of, in_tile_pixels, on_ground
from assets.importers.tiled.tile_objects import TileLook, tile_look
from assets.importers.tiled.tilesets import LoadedTileset, TilesetIndex
from assets.xml_input import typed
from render.scene import (
    EntityData,
    Marker,
    Properties,
    Text,
    Tile,
)
from render.scene.fields import PropertyOrigin

_SHAPES = ("ellipse", "capsule", "point", "polygon", "polyline")
_PLAIN_TILE = Tile(0)
_TWO_LINES = 1.7
"""In ems: a box with less room than this for its last line was not meant to wrap it."""


class _Template(NamedTuple):
    values: dict[str, Any]
    properties: ByName
    tilesets: TilesetIndex


class ObjectReader:
    """Turns a map's objects into entities. It works out each template and tile once."""

    def __init__(
        self, tiled: model.TiledMap, tilesets: TilesetIndex, job: ImportJob, reader: PropertyReader
    ) -> None:
        self._map, self._tilesets, self._job, self._reader = tiled, tilesets, job, reader
        self._folder = job.file.parent
        self._templates: dict[str, _Template] = {}
        self._looks: dict[tuple[TilesetIndex, int, float, float], TileLook | None] = {}

    def entities(self, layer: model.TiledLayer) -> tuple[EntityData, ...]:
        made = [self._object(values) for values in layer.objects]
        if layer.draworder == "topdown":
            made.sort(key=lambda pair: pair[0])
        return tuple(entity for _, entity in made)

    def _object(self, values: dict[str, Any]) -> tuple[float, EntityData]:
        """The y that Tiled sorts the object by, and its entity."""
        tilesets, properties = self._tilesets, {}
        if path := values.get("template"):
            template = self._template(str(path))
            tilesets = tilesets if values.get("gid") else template.tilesets
            own_shape = any(values.get(shape) for shape in _SHAPES)
            inherited = {
                k: v for k, v in template.values.items() if not own_shape or k not in _SHAPES
            }
            values, properties = inherited | values, template.properties
        source = typed(values, model.TiledObject, f"object {values.get('id', '')}")
        properties = properties | self._reader.own(source, self._folder)
        class_name = source.type or source.class_name
        entity = EntityData(
            self._job.entity_ids.claim(object_id(source.id)),
            source.name,
            grid.object_position(self._map, source.x, source.y),
            source.rotation,
            visible=source.visible,
            alpha=min(max(source.opacity, 0), 1),
        )
        defaults = self._reader.defaults(class_name, "object")
        found = tilesets.find(source.gid) if source.gid else None
        if (
            found
            and (key := (tilesets, source.gid, source.width, source.height)) not in self._looks
        ):
            self._looks[key] = tile_look(source, *found, self._map)
        if found and (look := self._looks[key]):
            turned, parts = source.rotation + look.turn, look.components.copy()
            entity = replace(entity, rotation=turned, scale=look.scale, components=parts)
            inherited = defaults | _of_tile(*found, has_class=bool(class_name))
            properties = _with_shapes(with_class(inherited | properties, class_name), *found)
        elif source.text:
            entity = self._text(entity, source, source.text)
            properties = with_class(defaults | properties, class_name)
        else:
            if source.gid:
                self._job.note(f"Approximated: object {source.id} has no tile, and is a marker.")
            entity = replace(entity, components={"marker": self._marker(source, class_name)})
            properties = defaults | properties
        if properties:
            entity.components["properties"] = Properties(tuple(properties.values()))
        return source.y, entity

    def _template(self, path: str) -> _Template:
        if path not in self._templates:
            file: Path = locate(self._folder, path)
            template = read_document(file, model.TiledTemplate)
            source = typed(template.object, model.TiledObject, f"object of {file}")
            tilesets = [template.tileset] if template.tileset else []
            self._templates[path] = _Template(
                {k: v for k, v in template.object.items() if k not in ("id", "properties")},
                self._reader.own(source, file.parent),
                TilesetIndex(tilesets, file.parent, self._job, self._reader),
            )
        return self._templates[path]

    def _text(
        self, entity: EntityData, source: model.TiledObject, text: model.TiledText
    ) -> EntityData:
        if text.strikeout or not text.kerning:
            self._job.note(f"Dropped: the strikeout or kerning setting of object {source.id}.")
        across = {"center": 0.5, "right": 1.0}.get(text.halign, 0.0)
        down = {"center": 0.5, "bottom": 1.0}.get(text.valign, 0.0)
        turn = complex(
            math.cos(math.radians(source.rotation)), math.sin(math.radians(source.rotation))
        )
        at = complex(*entity.position) + turn * complex(across * source.width, down * source.height)
        wraps = text.wrap and source.width > 0
        component = Text(
            text.text,
            font="" if text.fontfamily.lower() in ("sans-serif", "sans serif") else text.fontfamily,
            font_size=min(max(text.pixelsize, 1), 10_000),
            color=model.color(text.color, "#000000"),
            bold=text.bold,
            italic=text.italic,
            underline=text.underline,
            align=text.halign,
            width=source.width if wraps else None,
            overrun=_overrun(source, text) if wraps else 0,
            anchor=(across, down),
        )
        return replace(entity, position=(at.real, at.imag), components={"text": component})

    def _marker(self, source: model.TiledObject, class_name: str) -> Marker:
        width, height = abs(source.width), abs(source.height)
        kind, points = form_of(source, self._job)
        if kind == "point":
            return Marker("point", class_name)
        if not points and self._map.orientation != "isometric":
            return Marker(kind, class_name, (width, height), (0, 0))
        if kind == "ellipse":
            self._job.note("Approximated: ellipses on the isometric ground are polygons.")
        kind, points = on_ground(kind, (width, height), points)
        return Marker(kind, class_name, points=tuple(grid.projected(self._map, *p) for p in points))


def _of_tile(tileset: LoadedTileset, tile_id: int, has_class: bool) -> ByName:
    """An object's own class takes the place of its tile's, and of that one's defaults."""
    found = {}
    for each in tileset.special.get(tile_id, _PLAIN_TILE).properties:
        origin = each.origin or PropertyOrigin()
        name = "tileClass" if has_class and origin.role == "class" else each.name
        if not has_class or origin.default is None:
            found[name] = with_origin(replace(each, name=name), of_tile=True)
    return found


def _with_shapes(properties: ByName, tileset: LoadedTileset, tile_id: int) -> ByName:
    """A sprite has no field for its tile's collision shapes."""
    if not (shapes := tileset.special.get(tile_id, _PLAIN_TILE).shapes):
        return properties
    size = tileset.size(tile_id)
    shapes = tuple(in_tile_pixels(shape, tileset.converted, size[1]) for shape in shapes)
    value = to_builtins(Tile(tile_id, shapes=shapes, size=size))
    return with_added(properties, "collision", "json", value, role="shapes", of_tile=True)


def _overrun(source: model.TiledObject, text: model.TiledText) -> float:
    """A new box is as wide as Tiled measures its words, which is a little less than we do.

    Tiled cuts each letter's width to 1/64 px. Hinted fonts differ by some per cent, so a box with
    no room for another line is given enough for that too.
    """
    lines = text.text.split("\n")
    just_fits = source.height < (1.15 * (len(lines) - 1) + _TWO_LINES) * text.pixelsize
    return source.width * 0.05 * just_fits + min(max(map(len, lines)) / 64, 1)
