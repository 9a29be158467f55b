"""Objects: tiles become sprites, text becomes text, and shapes become markers."""

import math
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from assets.files import locate
from assets.importers.job import ImportJob
from assets.importers.tiled import grid, model
from assets.importers.tiled.documents import read_document
from assets.importers.tiled.properties import object_id, properties_of, with_class
from assets.importers.tiled.tile_objects import tile_object
from assets.importers.tiled.tilesets import TilesetIndex
from assets.xml_input import typed
from render.scene import (
    EntityData,
    Marker,
    Properties,
    Property,
    Text,
)

_SHAPES = ("ellipse", "capsule", "point", "polygon", "polyline")
_TURN = [(math.cos(step * math.pi / 12), math.sin(step * math.pi / 12)) for step in range(24)]


class _Template(NamedTuple):
    values: dict[str, Any]
    properties: dict[str, Property]
    tilesets: TilesetIndex


class ObjectReader:
    """Turns a map's objects into entities. It reads each template file once."""

    def __init__(self, tiled: model.TiledMap, tilesets: TilesetIndex, job: ImportJob) -> None:
        self._map, self._tilesets, self._job = tiled, tilesets, job
        self._templates: dict[str, _Template] = {}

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
        properties = properties | properties_of(source, self._job.file.parent, self._job)
        class_name = source.type or source.class_name
        entity = EntityData(
            self._job.entity_ids.claim(object_id(source.id)),
            source.name,
            grid.object_position(self._map, source.x, source.y),
            source.rotation,
            visible=source.visible,
            alpha=min(max(source.opacity, 0), 1),
        )
        found = tilesets.find(source.gid) if source.gid else None
        if found and (drawn := tile_object(entity, source, *found, self._map)):
            tile = found[0].special.get(found[1])
            of_tile = {each.name: each for each in tile.properties} if tile else {}
            entity, properties = drawn, of_tile | with_class(properties, class_name)
        elif source.text:
            entity, properties = (
                self._text(entity, source, source.text),
                with_class(properties, class_name),
            )
        else:
            if source.gid:
                self._job.note(f"Approximated: object {source.id} has no tile, and is a marker.")
            entity = replace(entity, components={"marker": self._marker(source, class_name)})
        if properties:
            entity.components["properties"] = Properties(tuple(properties.values()))
        return source.y, replace(entity, name=entity.name or class_name)

    def _template(self, path: str) -> _Template:
        if path not in self._templates:
            file: Path = locate(self._job.file.parent, path)
            template = read_document(file, model.TiledTemplate)
            source = typed(template.object, model.TiledObject, f"object of {file}")
            self._templates[path] = _Template(
                {k: v for k, v in template.object.items() if k not in ("id", "properties")},
                properties_of(source, file.parent, self._job),
                TilesetIndex(
                    [template.tileset] if template.tileset else [], file.parent, self._job
                ),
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
        component = Text(
            text.text,
            font="" if text.fontfamily.lower() in ("sans-serif", "sans serif") else text.fontfamily,
            font_size=min(max(text.pixelsize, 1), 10_000),
            color=model.color(text.color, "#000000"),
            bold=text.bold,
            italic=text.italic,
            underline=text.underline,
            align=text.halign,
            width=source.width if text.wrap and source.width > 0 else None,
            anchor=(across, down),
        )
        return replace(entity, position=(at.real, at.imag), components={"text": component})

    def _marker(self, source: model.TiledObject, class_name: str) -> Marker:
        width, height = abs(source.width), abs(source.height)
        outline = source.polygon or source.polyline
        if outline:
            points = [(point.x, point.y) for point in outline]
        elif source.point or not (width or height):
            return Marker("point", class_name)
        elif source.capsule:
            self._job.note(f"Approximated: the capsule of object {source.id} is a polygon.")
            points = _rounded(width, height, min(width, height) / 2, min(width, height) / 2)
        elif self._map.orientation != "isometric":
            return Marker(
                "ellipse" if source.ellipse else "rect", class_name, (width, height), (0, 0)
            )
        elif source.ellipse:
            self._job.note("Approximated: ellipses on the isometric ground are polygons.")
            points = _rounded(width, height, width / 2, height / 2)
        else:
            points = [(0, 0), (width, 0), (width, height), (0, height)]
        return Marker(
            "polyline" if source.polyline else "polygon",
            class_name,
            points=tuple(grid.projected(self._map, x, y) for x, y in points),
        )


def _rounded(width: float, height: float, rx: float, ry: float) -> list[tuple[float, float]]:
    """The outline of a box whose corners have these radii."""
    return [
        ((width - rx if x > 0 else rx) + rx * x, (height - ry if y > 0 else ry) + ry * y)
        for x, y in _TURN
    ]
