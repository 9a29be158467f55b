"""The one grid of a Tiled map, and its tile layers."""

import base64
import zlib
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from msgspec.structs import replace

from assets import limits
from assets.exporters.tiled.elements import element, set_offset
from assets.importers.tiled import model
from assets.importers.tiled.grid import first_cell, object_position, pixel_size, projected
from render.geometry import Affine, Box, Rect
from render.scene import TileGrid, TileMap, Tileset
from render.scene.tile_grid import filled_cells

_CHUNK = 16


class PlacedCells(NamedTuple):
    """The filled cells of a tile map, as parallel arrays, with their place on the stage."""

    columns: np.ndarray
    rows: np.ndarray
    values: np.ndarray
    offset: tuple[float, float]
    """Where the box of cell (0, 0) starts on the stage."""
    layer_offset: tuple[float, float]
    """The part of that which its layer adds."""
    tilesets: tuple[Tileset, ...]


def placed_cells(
    tile_map: TileMap, matrix: Affine, layer_offset: tuple[float, float], imported: bool
) -> PlacedCells:
    """Whole cells of an orthogonal map's offset go into the cells, which keeps it on the grid.

    The cells of an imported layer stay where its game looks for them.
    """
    (columns, rows, values), (x, y) = filled_cells(tile_map.chunks), matrix[4:]
    if tile_map.orientation == "orthogonal" and not imported:
        (across, x), (down, y) = map(divmod, (x, y), tile_map.tile_size)
        columns, rows = columns + int(across), rows + int(down)
    return PlacedCells(columns, rows, values, (x, y), layer_offset, tile_map.tilesets)


class MapGrid:
    """The map's cell grid, which writes its tile layers. It covers the stage and all tiles."""

    def __init__(
        self, like: TileMap | None, layers: Sequence[PlacedCells], stage: tuple[int, int]
    ) -> None:
        if like is None:
            across, down = (max(n for n in range(1, 33) if side % n == 0) for side in stage)
            like = TileMap((across, down))
        self.kind = TileGrid.of(like)
        filled = [cells for cells in layers if len(cells.values)]
        columns = max((int(cells.columns.max()) + 1 for cells in filled), default=1)
        rows = max((int(cells.rows.max()) + 1 for cells in filled), default=1)
        tiled = model.TiledMap(
            tilewidth=like.tile_size[0],
            tileheight=like.tile_size[1],
            width=max(columns, 1),
            height=max(rows, 1),
            orientation=like.orientation,
            renderorder=like.render_order,
            staggeraxis=like.stagger_axis,
            staggerindex=like.stagger_index,
            hexsidelength=like.hex_side,
        )
        if like.orientation == "isometric":  # its height decides where its first cell is
            left = layers[0].offset[0] - layers[0].layer_offset[0]
            tiled = replace(tiled, height=max(tiled.height, round(2 * left / tiled.tilewidth + 1)))
        growth = [("width", 0), ("width" if like.orientation == "isometric" else "height", 1)]
        # A second staggered line makes the map wider across them, so the lines come first.
        for name, axis in growth if self.kind.stagger_x else growth[::-1]:
            tiled = _grown(tiled, name, axis, stage[axis])
        negative = any(min(cells.columns.min(), cells.rows.min()) < 0 for cells in filled)
        vast = tiled.width * tiled.height * len(layers) > limits.MAP_CELLS
        self._map = replace(tiled, infinite=bool(negative or vast))
        self.area = Rect(0, 0, *pixel_size(tiled))
        """The map's rectangle on the stage, with the cells that lie before its corner."""
        for cells in filled if negative else ():
            boxes = self.kind.boxes(cells.columns, cells.rows)
            box = Box(*boxes[:2].min(axis=1) + cells.offset, *boxes[2:].max(axis=1) + cells.offset)
            self.area = self.area.union(box.rounded_out())
        axes = *projected(tiled, 1, 0), *projected(tiled, 0, 1)
        self._to_objects = Affine(*axes, *object_position(tiled, 0, 0)).inverted()

    @property
    def attributes(self) -> dict[str, Any]:
        names = ["orientation", "renderorder", "width", "height", "tilewidth", "tileheight"]
        names += ["staggeraxis", "staggerindex", "hexsidelength"] * self.kind.staggered
        return {name: getattr(self._map, name) for name in (*names, "infinite")}

    @property
    def is_isometric(self) -> bool:
        return self._map.orientation == "isometric"

    def object_point(self, x: float, y: float) -> tuple[float, float]:
        """From the stage to the coordinates of objects."""
        return self._to_objects.point(x, y)

    def tile_layer(self, name: str, cells: PlacedCells) -> Element:
        width, height = self._map.width, self._map.height
        layer = element(None, "layer", name=name, width=width, height=height)
        set_offset(layer, *np.subtract(cells.offset, first_cell(self._map, cells.tilesets)))
        data = element(layer, "data", encoding="base64", compression="zlib")
        if not self._map.infinite:
            data.text = _encoded(cells.columns, cells.rows, cells.values, width, height)
            return layer
        across, down = cells.columns // _CHUNK, cells.rows // _CHUNK
        order = np.lexsort((across, down))
        cuts = np.flatnonzero(np.diff(across[order]) | np.diff(down[order])) + 1
        for part in np.split(order, cuts) if len(order) else ():
            left, top = across[part[0]] * _CHUNK, down[part[0]] * _CHUNK
            chunk = element(data, "chunk", x=left, y=top, width=_CHUNK, height=_CHUNK)
            inside = cells.columns[part] - left, cells.rows[part] - top
            chunk.text = _encoded(*inside, cells.values[part], _CHUNK, _CHUNK)
        return layer


def _grown(tiled: model.TiledMap, name: str, axis: int, pixels: int) -> model.TiledMap:
    def covered(count: int) -> int:
        return pixel_size(replace(tiled, **{name: count}))[axis]

    counts = range(getattr(tiled, name), getattr(tiled, name) + 2 * pixels + 1)
    return replace(tiled, **{name: counts[bisect_left(counts[:-1], pixels, key=covered)]})


def _encoded(columns: Any, rows: Any, values: Any, width: int, height: int) -> str:
    grid = np.zeros((height, width), "<u4")
    grid[rows, columns] = values
    return base64.b64encode(zlib.compress(grid.tobytes(), 3)).decode()
