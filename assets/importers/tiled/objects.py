"""Objects: tiles become sprites, text becomes text, and shapes become markers."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from assets.files import locate
from assets.importers.job import Job, chunks_of
from assets.importers.tiled import grid, model
from assets.importers.tiled.documents import read_document
from assets.importers.tiled.properties import object_id, properties_of, with_class
from assets.importers.tiled.tilesets import LoadedTileset, Tilesets
from assets.xml_input import typed
from render.scene import (
    EntityData,
    Flipbook,
    Grid,
    Marker,
    Properties,
    Property,
    Sprite,
    Text,
    TileMap,
)
from render.scene.tiles import FLIP_DIAGONAL, FLIP_X, FLIP_Y

_SHAPES = ("ellipse", "capsule", "point", "polygon", "polyline")
_TURN = [(math.cos(step * math.pi / 12), math.sin(step * math.pi / 12)) for step in range(24)]
_ANCHORS = {
    "topleft": (0, 0), "top": (0.5, 0), "topright": (1, 0),
    "left": (0, 0.5), "center": (0.5, 0.5), "right": (1, 0.5),
    "bottomleft": (0, 1), "bottom": (0.5, 1), "bottomright": (1, 1),
}  # fmt: skip


class _Template(NamedTuple):
    values: dict[str, Any]
    properties: dict[str, Property]
    tilesets: Tilesets


class Objects:
    def __init__(self, tiled: model.Map, tilesets: Tilesets, job: Job) -> None:
        self._map, self._tilesets, self._job = tiled, tilesets, job
        self._templates: dict[str, _Template] = {}

    def entities(self, layer: model.Layer) -> tuple[EntityData, ...]:
        made = [self._object(values) for values in layer.objects]
        if layer.draworder == "topdown":
            made.sort(key=lambda pair: pair[0])
        return tuple(entity for _, entity in made)

    def _object(self, values: dict[str, Any]) -> tuple[float, EntityData]:
        """With the y that Tiled sorts it by."""
        tilesets, properties = self._tilesets, {}
        if path := values.get("template"):
            template = self._template(str(path))
            tilesets = tilesets if values.get("gid") else template.tilesets
            own_shape = any(values.get(shape) for shape in _SHAPES)
            inherited = {
                k: v for k, v in template.values.items() if not own_shape or k not in _SHAPES
            }
            values, properties = inherited | values, template.properties
        source = typed(values, model.Object, f"object {values.get('id', '')}")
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
        if found and (drawn := self._tile(entity, source, *found)):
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
            template = read_document(file, model.Template)
            source = typed(template.object, model.Object, f"object of {file}")
            self._templates[path] = _Template(
                {k: v for k, v in template.object.items() if k not in ("id", "properties")},
                properties_of(source, file.parent, self._job),
                Tilesets([template.tileset] if template.tileset else [], file.parent, self._job),
            )
        return self._templates[path]

    def _tile(
        self, entity: EntityData, source: model.Object, tileset: LoadedTileset, tile_id: int
    ) -> EntityData | None:
        frames = tileset.special[tile_id].frames if tile_id in tileset.special else ()
        if not (picture := tileset.picture(frames[0].tile if frames else tile_id)):
            return None
        if source.gid & FLIP_DIAGONAL:
            self._job.note(f"Dropped: the diagonal flip of object {source.id}.")
        natural = tileset.size(tile_id)
        box = abs(source.width) or natural[0], abs(source.height) or natural[1]
        stretch = box[0] / natural[0], box[1] / natural[1]
        if tileset.source.fillmode != "stretch":
            stretch = min(stretch), min(stretch)
        size = (
            box if tileset.source.fillmode == "stretch" else tuple(n * stretch[0] for n in natural)
        )
        default = "bottom" if self._map.orientation == "isometric" else "bottomleft"
        alignment = _ANCHORS.get(tileset.source.objectalignment, _ANCHORS[default])
        flips = [-1 if source.gid & flag else 1 for flag in (FLIP_X, FLIP_Y)]
        # A flip turns the picture about its middle, and leaves its box and offset as they are.
        x, y = (
            0.5 + flips[i] * ((alignment[i] - 0.5) * box[i] / size[i] - offset / natural[i])
            for i, offset in enumerate(tileset.converted.offset)
        )
        converted = tileset.converted
        if frames and not converted.image:
            # A flipbook keeps to one image, but a map of one cell can play a collection.
            wanted = {tile_id, *(frame.tile for frame in frames)}
            own = replace(
                converted,
                first_id=1,
                offset=(-x * natural[0], -y * natural[1]),
                draw_size=natural,
                tiles=tuple(tile for tile in converted.tiles if tile.id in wanted),
            )
            cell = chunks_of([(0, 0, np.array([[tile_id + 1]], np.uint32))])
            return replace(
                entity,
                scale=(flips[0] * stretch[0], flips[1] * stretch[1]),
                components={"tileMap": TileMap(natural, tilesets=(own,), chunks=cell)},
            )
        sprite = Sprite(
            picture[0],
            anchor=(x, y),
            size=None if size == natural else (size[0], size[1]),
            region=picture[1],
            color_key=converted.color_key,
        )
        if frames:
            names = tuple(str(frame.tile) for frame in frames)
            sprite = replace(
                sprite,
                frame=names[0],
                region=None,
                grid=Grid(converted.tile_size, converted.margin, converted.spacing),
                flipbook=Flipbook(frames=names, durations=tuple(f.duration for f in frames)),
            )
        return replace(entity, scale=(flips[0], flips[1]), components={"sprite": sprite})

    def _text(self, entity: EntityData, source: model.Object, text: model.Text) -> EntityData:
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

    def _marker(self, source: model.Object, class_name: str) -> Marker:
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
