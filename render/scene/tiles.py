"""Tile maps.

A cell is a 32-bit number: a tile id, or 0 for none, below four flags. Both follow Tiled.
"""

import zlib
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray

from render.scene.fields import (
    Color,
    Count,
    Data,
    ImagePath,
    Number,
    PixelRectangle,
    Pixels,
    Point,
    Positive,
    Property,
    Size,
    Whole,
    about,
    between,
)
from render.scene.sprites import NormalMap, Relief, ReliefSettings

CHUNK = 32
FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
TILE_ID = TURN_120 - 1
Cells = NDArray[np.uint32]


class TileFrame(Data, frozen=True):
    """One frame of an animated tile."""

    tile: Annotated[Count, about("A tile of the same tileset.")]
    duration: Annotated[Positive, about("How long it shows.", "s")]


class TileShape(Data, frozen=True):
    """A collision shape, from the top left corner of its tile."""

    kind: Annotated[
        Literal["point", "rect", "ellipse", "polygon", "polyline"], about("Its form.")
    ] = "rect"
    position: Annotated[Point, about("Its corner, or the origin of its points.", "px")] = (0.0, 0.0)
    size: Annotated[Size, about("Of a rectangle or ellipse.", "px")] = (0.0, 0.0)
    points: Annotated[tuple[Point, ...], about("Its corners.", "px")] = ()
    rotation: Annotated[Number, about("Clockwise, about its position.", "°")] = 0.0
    id: Annotated[Count, about("Its number on the tile.")] = 0
    name: Annotated[str, about("What it is called.")] = ""
    type: Annotated[str, about("What it means to the game.")] = ""
    properties: Annotated[tuple[Property, ...], about("Values for the game.")] = ()


class Tile(Data, frozen=True):
    """What is special about one tile."""

    id: Annotated[Count, about("Its number within the tileset.")]
    image: Annotated[ImagePath, about("An image of its own.")] = ""
    region: Annotated[PixelRectangle | None, about("The part of that image.", "px")] = None
    frames: Annotated[tuple[TileFrame, ...], about("Its animation.")] = ()
    solid: Annotated[bool | None, about("Whether it casts shadow; by default it does.")] = None
    properties: Annotated[tuple[Property, ...], about("Values for the game.")] = ()
    shapes: Annotated[
        tuple[TileShape, ...], about("For the game. They cast its shadow, in place of its cell.")
    ] = ()
    size: Annotated[
        tuple[Pixels, Pixels] | None, about("What its shapes lie on; by default `tileSize`.", "px")
    ] = None


class Tileset(Data, frozen=True):
    """Tiles cut from one image row by row, or a collection of separate images."""

    first_id: Annotated[int, between(1, TILE_ID), about("The cell value of its tile 0.")] = 1
    name: Annotated[str, about("What it is called.")] = ""
    image: Annotated[ImagePath, about("The image; none for a collection.")] = ""
    tile_size: Annotated[tuple[Pixels, Pixels], about("One tile in the image.", "px")] = (32, 32)
    margin: Annotated[Count, about("Around all tiles.", "px")] = 0
    spacing: Annotated[Count, about("Between tiles.", "px")] = 0
    columns: Annotated[Count, about("Tiles in a row; 0: as many as fit.")] = 0
    offset: Annotated[Point, about("Shifts every tile.", "px")] = (0.0, 0.0)
    draw_size: Annotated[Size | None, about("Stretch every tile to this size.", "px")] = None
    color_key: Annotated[Color | None, about("A colour of the image that counts as clear.")] = None
    tiles: Annotated[tuple[Tile, ...], about("Tiles with more to say.", editor="hidden")] = ()
    properties: Annotated[tuple[Property, ...], about("Values for the game.", editor="hidden")] = ()
    isometric_grid: Annotated[
        tuple[Pixels, Pixels] | None,
        about(
            "A diamond at each tile's foot, along whose sides shapes are measured.",
            "px",
            editor="hidden",
        ),
    ] = None
    embedded: Annotated[
        bool, about("A Tiled export keeps it in the map, even with shapes.", editor="hidden")
    ] = False
    normal_map: NormalMap = None
    relief: ReliefSettings = Relief()


class Chunk(Data, frozen=True, gc=False):
    """32×32 cells, row by row, as little-endian numbers under zlib."""

    x: Annotated[Whole, about("Its first column, divided by 32.")]
    y: Annotated[Whole, about("Its first row, divided by 32.")]
    data: Annotated[bytes, about("The cells.")]

    def __post_init__(self) -> None:
        self.cells()

    def cells(self) -> Cells:
        """Read-only, indexed [row, column]."""
        size = CHUNK * CHUNK * 4
        try:
            raw = zlib.decompressobj().decompress(self.data, size + 1)
        except zlib.error as error:
            raise ValueError(f"the chunk's data is damaged: {error}") from None
        if len(raw) != size:
            raise ValueError(f"a chunk holds {CHUNK}×{CHUNK} cells")
        return np.frombuffer(raw, "<u4").reshape(CHUNK, CHUNK)


class TileMap(Data, frozen=True):
    """A grid of tiles without bounds. The box of cell (0, 0) starts at the entity's position."""

    tile_size: Annotated[tuple[Pixels, Pixels], about("One cell.", "px")] = (32, 32)
    orientation: Annotated[
        Literal["orthogonal", "isometric", "staggered", "hexagonal"], about("The kind of grid.")
    ] = "orthogonal"
    stagger_axis: Annotated[Literal["x", "y"], about("x shifts columns, y rows.")] = "y"
    stagger_index: Annotated[Literal["odd", "even"], about("Which ones are shifted.")] = "odd"
    hex_side: Annotated[Count, about("The straight side of a hexagon.", "px")] = 0
    render_order: Annotated[
        Literal["right-down", "right-up", "left-down", "left-up"],
        about("The order in which an orthogonal map's tiles overlap."),
    ] = "right-down"
    tilesets: Annotated[tuple[Tileset, ...], about("Where the tiles come from.")] = ()
    chunks: Annotated[tuple[Chunk, ...], about("The cells.", editor="hidden")] = ()


def tile_region(tileset: Tileset, tile: int, image_width: int) -> tuple[int, int, int, int]:
    """x, y, width and height of a tile in the tileset's image."""
    across, down = (side + tileset.spacing for side in tileset.tile_size)
    columns = tileset.columns or max((image_width - tileset.margin + tileset.spacing) // across, 1)
    row, column = divmod(tile, columns)
    return tileset.margin + column * across, tileset.margin + row * down, *tileset.tile_size


def with_cells(
    chunks: tuple[Chunk, ...], columns: NDArray[np.integer], rows: NDArray[np.integer], cells: Cells
) -> tuple[Chunk, ...]:
    """The chunks with these cells set. Untouched chunks are shared and empty ones dropped."""
    if not len(cells):
        return chunks
    by_place = {(chunk.y, chunk.x): chunk for chunk in chunks}
    chunk_x, chunk_y = columns // CHUNK, rows // CHUNK
    order = np.lexsort((chunk_x, chunk_y))
    cuts = np.flatnonzero(np.diff(chunk_x[order]) | np.diff(chunk_y[order])) + 1
    for part in np.split(order, cuts):
        y, x = int(chunk_y[part[0]]), int(chunk_x[part[0]])
        old = by_place.pop((y, x), None)
        grid = old.cells().copy() if old else np.zeros((CHUNK, CHUNK), "<u4")
        grid[rows[part] % CHUNK, columns[part] % CHUNK] = cells[part]
        if grid.any():
            by_place[y, x] = Chunk(x, y, zlib.compress(grid.tobytes(), 1))
    return tuple(by_place[place] for place in sorted(by_place))
