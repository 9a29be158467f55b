"""A Tiled map as a scene. Groups are flattened: each of their layers takes on what they set."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace

from assets import limits
from assets.files import reading
from assets.importers.job import ImportJob, chunks_of
from assets.importers.tiled import grid, model
from assets.importers.tiled.cells import cell_blocks, encoded_blocks
from assets.importers.tiled.documents import read_document
from assets.importers.tiled.objects import ObjectReader
from assets.importers.tiled.properties import PropertyReader, with_added, with_origin
from assets.importers.tiled.tilesets import TilesetIndex
from render.scene import (
    BLENDS,
    EntityData,
    LayerData,
    Scene,
    Sprite,
    Stage,
    TileMap,
    format_color,
    parse_color,
)
from render.scene.tiles import TURN_120

_BLENDS = {blend.lower(): blend for blend in BLENDS}
_LARGEST_STAGE = 10**6


def import_tiled(job: ImportJob) -> Scene:
    tiled = read_document(job.file, model.TiledMap)
    _check_size(tiled, job)
    if tiled.orientation == "oblique":
        job.note("Approximated: the oblique map is laid out as an orthogonal one.")
    reader = PropertyReader(job)
    layers = tuple(_Layers(tiled, job, reader).inside(tiled.layers, LayerData("map")))
    width, height = (min(max(side, 1), _LARGEST_STAGE) for side in grid.pixel_size(tiled))
    if tiled.infinite:
        job.note("The map is infinite: the stage has its nominal size, and tiles may lie outside.")
    origin = tiled.parallaxoriginx, tiled.parallaxoriginy
    has_origin = any(origin) or any(layer.parallax != (1, 1) for layer in layers)
    properties = reader.of(tiled, job.file.parent, "map")
    background = model.color(tiled.backgroundcolor, Stage().background)
    stage = Stage((width, height), background, sampling="nearest", mipmaps=False)
    return Scene(
        stage=replace(stage, parallax_origin=origin) if has_origin else stage,
        properties=tuple(properties.values()),
        layers=layers,
    )


def _check_size(tiled: model.TiledMap, job: ImportJob) -> None:
    """Runs before any conversion, so that too large a map is refused at once."""
    layers = list(tiled.layers)
    for layer in layers:
        layers += layer.layers
    limits.check_limit(len(layers), limits.LAYERS, "layers")
    limits.check_limit(sum(len(layer.objects) for layer in layers), limits.ENTITIES, "objects")
    for block in (block for layer in layers for block in encoded_blocks(layer, tiled)):
        job.spend_cells(block.width, block.height)


class _Layers:
    def __init__(self, tiled: model.TiledMap, job: ImportJob, reader: PropertyReader) -> None:
        self._map, self._job, self._folder, self._reader = tiled, job, job.file.parent, reader
        self._tilesets = TilesetIndex(tiled.tilesets, self._folder, job, reader)
        self._objects = ObjectReader(tiled, self._tilesets, job, reader)

    def inside(
        self, sources: list[model.TiledLayer], group: LayerData, path: tuple[str, ...] = ()
    ) -> Iterator[LayerData]:
        """`path` has the names of the groups around them, whose settings `group` sums up."""
        for source in sources:
            layer = self._settings(source, group)
            properties = self._reader.of(source, self._folder, "layer")
            if source.layers:
                properties = {
                    name: with_origin(each, group=(*path, source.name))
                    for name, each in properties.items()
                }
            properties = {each.name: each for each in group.properties} | properties
            if path:
                properties = with_added(
                    properties, "group", "string", "/".join(path), role="group", group=path
                )
            layer = replace(layer, properties=tuple(properties.values()))
            if source.layers:
                self._job.note(
                    f'Approximated: the group "{source.name}" is flattened into its layers.'
                )
                yield from self.inside(source.layers, layer, (*path, source.name))
                continue
            layer = replace(layer, id=self._job.layer_ids.claim(source.name or "layer", source.id))
            with reading(f'layer "{source.name}"'):
                if source.type == "tilelayer":
                    layer = replace(layer, entities=(self._tiles(source, layer),))
                elif source.type == "objectgroup":
                    layer = replace(layer, entities=self._objects.entities(source))
                else:
                    layer = self._with_image(source, layer)
            yield layer

    def _settings(self, source: model.TiledLayer, group: LayerData) -> LayerData:
        """Tiled hands a group's settings down to its layers, all but its blend mode."""
        blend = _BLENDS.get(source.mode.replace("-", ""), "alpha")
        if source.mode != "normal" and source.mode.replace("-", "") not in _BLENDS:
            self._job.note(f'Dropped: the unknown blend mode "{source.mode}".')
        tint = np.multiply(parse_color(group.tint), parse_color(model.color(source.tintcolor)))
        return LayerData(
            group.id,
            source.name,
            visible=group.visible and source.visible,
            locked=group.locked or source.locked,
            alpha=group.alpha * min(max(source.opacity, 0), 1),
            tint=format_color(tint.tolist()),
            blend=blend,
            parallax=(group.parallax[0] * source.parallaxx, group.parallax[1] * source.parallaxy),
            offset=(group.offset[0] + source.offsetx, group.offset[1] + source.offsety),
            type=source.type,
        )

    def _entity(self, layer: LayerData, position: tuple[float, float], **parts: Any) -> EntityData:
        own_id = self._job.entity_ids.claim(layer.id)
        return EntityData(own_id, layer.name, position, components=parts)

    def _tiles(self, source: model.TiledLayer, layer: LayerData) -> EntityData:
        tiled, tilesets = self._map, self._tilesets
        blocks = cell_blocks(source, tiled)
        used: set[int] = set()
        for _, _, cells in blocks:
            if tiled.orientation != "hexagonal":
                cells &= ~np.uint32(TURN_120)
            used |= tilesets.used_by(cells)
        if -1 in used:
            self._job.note(f'Dropped: tiles of layer "{source.name}" that are in no tileset.')
        # An empty layer gets a tileset too, so that it can be painted.
        chosen = [tilesets.all[index] for index in sorted(used - {-1})] or tilesets.all[:1]
        cell = tiled.tilewidth, tiled.tileheight
        staggers = tiled.orientation in ("staggered", "hexagonal")
        tile_map = TileMap(
            cell,
            "orthogonal" if tiled.orientation == "oblique" else tiled.orientation,
            tiled.staggeraxis if staggers else "y",
            tiled.staggerindex if staggers else "odd",
            tiled.hexsidelength if tiled.orientation == "hexagonal" else 0,
            tiled.renderorder if tiled.orientation == "orthogonal" else "right-down",
            tuple(tileset.on_grid(cell) for tileset in chosen),
            chunks_of(blocks),
        )
        return self._entity(layer, grid.first_cell(tiled, tile_map.tilesets), tileMap=tile_map)

    def _with_image(self, source: model.TiledLayer, layer: LayerData) -> LayerData:
        if source.embedded:
            self._job.note(f'Dropped: the embedded image of layer "{source.name}".')
        if not source.image:
            return layer
        size = self._job.image_size(self._folder, source.image)
        width, height = size or (source.imagewidth, source.imageheight)
        sprite = Sprite(
            self._job.path(self._folder, source.image),
            anchor=(0, 0),
            color_key=model.color(source.transparentcolor, "")[:7] or None,
        )
        # Before version 0.15, x and y were an image layer's offset.
        position = (0.0, 0.0) if source.offsetx or source.offsety else (source.x, source.y)
        return replace(
            layer,
            repeat=(width * source.repeatx, height * source.repeaty),
            entities=(self._entity(layer, position, sprite=sprite),),
        )
