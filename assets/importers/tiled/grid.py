"""Where Tiled puts things on the screen, for each orientation."""

from collections.abc import Iterable

from assets.importers.tiled import model
from render.scene import Tileset
from render.scene.tile_grid import whole_slopes


def pixel_size(tiled: model.TiledMap) -> tuple[int, int]:
    columns, rows, width, height = tiled.width, tiled.height, tiled.tilewidth, tiled.tileheight
    if tiled.orientation == "isometric":
        return (columns + rows) * width // 2, (columns + rows) * height // 2
    if tiled.orientation not in ("staggered", "hexagonal"):
        return columns * width, rows * height
    side = tiled.hexsidelength if tiled.orientation == "hexagonal" else 0
    if tiled.staggeraxis == "x":
        return _staggered_size(columns, rows, width, height, side)
    return _staggered_size(rows, columns, height, width, side)[::-1]


def _staggered_size(lines: int, cells: int, along: int, across: int, side: int) -> tuple[int, int]:
    """Along the stagger axis and across it."""
    along, across = whole_slopes(along, side), whole_slopes(across, 0)
    slope = (along - side) // 2
    return lines * (slope + side) + slope, cells * across + (across // 2 if lines > 1 else 0)


def first_cell(tiled: model.TiledMap, tilesets: Iterable[Tileset]) -> tuple[float, float]:
    """Where the box of cell (0, 0) starts."""
    if tiled.orientation != "isometric":
        return 0, 0
    # With an odd side, every second row of diamonds falls between two pixels. Tiled rounds those
    # by the cell where its drawing starts, which moves left as far as tiles overhang. The quarters
    # settle the ties as they fall when it draws the whole map.
    width = tiled.tilewidth
    reach = max((max(each.tile_size) + max(each.offset[0], 0) for each in tilesets), default=0)
    overhang = max(reach - width, 0) % width
    tie = -0.25 if not overhang else 0.25 if overhang < width / 2 else 0.75
    return _top_corner(tiled) - width // 2 + tie * (width % 2), 0.75 * (tiled.tileheight % 2)


def _top_corner(tiled: model.TiledMap) -> int:
    return tiled.height * tiled.tilewidth // 2


def projected(tiled: model.TiledMap, x: float, y: float) -> tuple[float, float]:
    """A step in object coordinates. In an isometric map they run along the diamond's sides."""
    if tiled.orientation != "isometric":
        return x, y
    return (x - y) * tiled.tilewidth / (2 * tiled.tileheight), (x + y) / 2


def object_position(tiled: model.TiledMap, x: float, y: float) -> tuple[float, float]:
    x, y = projected(tiled, x, y)
    return x + (_top_corner(tiled) if tiled.orientation == "isometric" else 0), y
