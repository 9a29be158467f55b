import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from render.pipeline import Window
from render.scene import Shape, Tile, TileFrame, TileMap, Tileset
from render.scene.tile_grid import TileGrid, solid_cells
from render.scene.tiles import FLIP_DIAGONAL, FLIP_X, FLIP_Y, with_cells
from tests.render.draw.pipes.staging import (
    assert_cached_equals_live,
    assert_close,
    messages,
    on_black,
    speckled,
    staged,
)

PAGE = speckled(32, 12)
"""Four tiles of 8×12."""
TALL = Tileset(image="page", tile_size=(8, 12))
SQUARE = Tileset(image="page", tile_size=(8, 8))


def chunks_of(cells, left=0, top=0, old=()):
    rows, columns = np.indices(np.shape(cells)).reshape(2, -1)
    return with_cells(old, columns + left, rows + top, np.ravel(cells).astype(np.uint32))


def tile(number, height=12):
    return PAGE[:height, 8 * number : 8 * number + 8]


@pytest.mark.parametrize("flags", range(8))
def test_flags_flip_a_tile_on_the_bottom_left_corner(draw, flags):
    cell = 2 | flags << 29
    pixels = tile(1).transpose(1, 0, 2) if cell & FLIP_DIAGONAL else tile(1)
    pixels = pixels[:: -1 if cell & FLIP_Y else 1, :: -1 if cell & FLIP_X else 1]
    expected = np.zeros((20, 20, 4))
    expected[16 - len(pixels) : 16, 4 : 4 + pixels.shape[1]] = pixels
    tile_map = TileMap((4, 4), tilesets=(TALL,), chunks=chunks_of([[cell]], 1, 3))
    assert_close(draw(staged((20, 20), tileMap=tile_map), {"page": PAGE}), expected, 0)


@pytest.mark.parametrize(
    ("fields", "origin", "order"),
    [
        ({}, lambda c, r: (6 * c, 4 * r), lambda c, r: (r, c)),
        ({"render_order": "left-up"}, lambda c, r: (6 * c, 4 * r), lambda c, r: (-r, -c)),
        (
            {"orientation": "isometric"},
            lambda c, r: (3 * (c - r), 2 * (c + r)),
            lambda c, r: (c + r, c),
        ),
        (
            {"orientation": "staggered"},
            lambda c, r: (6 * c + r % 2 * 3, 2 * r),
            lambda c, r: (r, c),
        ),
        (
            {
                "orientation": "hexagonal",
                "hex_side": 2,
                "stagger_axis": "x",
                "stagger_index": "even",
            },
            lambda c, r: (4 * c, 4 * r + (1 - c % 2) * 2),
            lambda c, r: (r, 1 - c % 2, c),
        ),
    ],
)
def test_tall_tiles_overlap_in_order_across_chunks(draw, fields, origin, order):
    cells = np.random.default_rng(1).integers(0, 5, (8, 8))
    tile_map = TileMap((6, 4), tilesets=(TALL,), chunks=chunks_of(cells, -4, -4), **fields)
    expected = Image.new("RGBA", (64, 64))
    for column, row in sorted(
        ((c, r) for c in range(-4, 4) for r in range(-4, 4)), key=lambda at: order(*at)
    ):
        if value := cells[row + 4, column + 4]:
            x, y = origin(column, row)
            expected.paste(Image.fromarray(tile(value - 1)), (32 + x, 32 + y + 4 - 12))
    picture = draw(staged(at=(32, 32), tileMap=tile_map), {"page": PAGE})
    assert_close(picture, on_black(np.asarray(expected)), 0)


@pytest.mark.parametrize("axis", ["x", "y"])
@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered", "hexagonal"])
def test_a_point_lies_inside_the_outline_of_its_cell(orientation, axis):
    grid = TileGrid.of(TileMap((30, 20), orientation, axis, hex_side=8))
    sides = np.roll(grid.outline, -1, axis=0) - grid.outline
    for point in np.random.default_rng(2).uniform(-90, 90, (200, 2)):
        way = point - grid.origins(*grid.cell_at(*point)) - grid.outline
        assert (sides[:, 0] * way[:, 1] - sides[:, 1] * way[:, 0] >= 0).all()


@pytest.mark.parametrize("zoom", [0.37, 1.01, 2.6])
def test_no_seams_at_any_zoom(draw, zoom):
    page = np.full((8, 24, 4), (255, 0, 0, 255), np.uint8)
    page[:, 8:16] = 255
    tile_map = TileMap((8, 8), tilesets=(SQUARE,), chunks=chunks_of(np.full((80, 80), 2), -40, -40))
    world = staged(tileMap=tile_map, entity={"rotation": 17})
    assert (draw(world, {"page": page}, window=Window(-9.3, -7.7, zoom)) == 255).all()


def test_animated_tiles_repaint_only_themselves(open_engine):
    flicker = Tile(0, frames=(TileFrame(2, 0.1), TileFrame(3, 0.2)))
    cells = np.full((32, 32), 2)
    cells[1, 1] = 1
    tile_map = TileMap(
        (8, 8), tilesets=(replace(SQUARE, tiles=(flicker,)),), chunks=chunks_of(cells)
    )
    engine = open_engine(staged((256, 256), tileMap=tile_map), {"page": PAGE})
    for time, number in ((0, 2), (0.1, 3), (0.3, 2)):
        assert_close(engine.capture(time)[8:16, 8:16], tile(number, 8), 0)
    engine.frame(0.45)
    assert 0 < engine.renderer.report(engine.view).damaged_pixels <= 32 * 32


@pytest.mark.parametrize("zoom", [1, 0.05])
def test_an_edit_of_a_large_map_repaints_little_and_stays_exact(open_engine, zoom):
    cells = np.random.default_rng(3).integers(1, 5, (320, 320))
    tile_map = TileMap((8, 8), tilesets=(SQUARE,), chunks=chunks_of(cells))
    engine = open_engine(staged((160, 160), tileMap=tile_map), {"page": PAGE})
    engine.view.window = Window(0, 0, zoom)
    before = engine.capture()
    edited = replace(tile_map, chunks=chunks_of(np.zeros((4, 4)), 8, 8, tile_map.chunks))
    engine.world.set_component(engine.world.row("it"), "tileMap", edited)
    engine.frame()
    assert 0 < engine.renderer.report(engine.view).damaged_pixels <= 64 * 64
    assert (engine.capture() != before).any()
    assert_cached_equals_live(engine, 0)


@pytest.mark.parametrize("others", [{}, {"shape": Shape(fill="#00000000")}])
def test_a_far_view_of_a_large_map_shows_each_cells_mean_colour(draw, others):
    cells = np.random.default_rng(4).integers(0, 5, (300, 300))
    tile_map = TileMap((8, 8), tilesets=(SQUARE,), chunks=chunks_of(cells, -20, -20))
    picture = draw(
        staged((300, 300), tileMap=tile_map, **others),
        {"page": PAGE},
        window=Window(-160, -160, 1 / 8),
    )
    means = np.array([np.zeros(4), *(tile(n, 8).mean(axis=(0, 1)) for n in range(4))])
    assert_close(picture, means[cells])


def test_several_tilesets_and_a_missing_one(open_engine):
    loose = Tileset(10, tiles=(Tile(2, "page", (3, 1, 8, 8)),))
    tilesets = (SQUARE, loose, Tileset(20, image="gone.png"))
    tile_map = TileMap((8, 8), tilesets=tilesets, chunks=chunks_of([[4, 12, 20]]))
    engine = open_engine(staged(tileMap=tile_map), {"page": PAGE})
    assert_close(engine.capture()[:8, :16], np.hstack([tile(3, 8), PAGE[1:9, 3:11]]), 0)
    assert messages(engine) == ["gone.png: no such asset"]
    engine.assets.put("gone.png", PAGE)
    assert messages(engine) == []


def test_a_tile_that_no_tileset_has_is_a_warning(open_engine):
    tile_map = TileMap((8, 8), tilesets=(SQUARE,), chunks=chunks_of([[1, 99]]))
    assert messages(open_engine(staged(tileMap=tile_map), {"page": PAGE})) == [
        "no tileset has the tile 99"
    ]


def test_solid_cells():
    tileset = replace(SQUARE, tiles=(Tile(1, solid=False),))
    tile_map = TileMap(tilesets=(tileset,), chunks=chunks_of([[1, 2 | FLIP_X, 0, 3]], -1, 40))
    assert np.transpose(solid_cells(tile_map)[:2]).tolist() == [[-1, 40], [2, 40]]
