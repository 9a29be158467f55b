"""Collision shapes as the outline of a tile map."""

import numpy as np
import pytest

from render.lighting.edges import cross
from render.lighting.tile_outlines import TileOutlines
from render.scene import Tile, TileMap, Tileset, with_cells
from render.scene.tiles import FLIP_X, TileShape

SLOPE = TileShape("polygon", (0, 8), points=((0, 0), (8, -8), (8, 0)))


def outline(cells, *shapes, size=None, grid=None, **fields):
    """Tile 1 is plain, and tile 2 has the shapes."""
    tiles = (Tile(1, shapes=shapes, size=size),)
    tileset = Tileset(image="set.png", tile_size=(8, 8), tiles=tiles, isometric_grid=grid)
    columns, rows, values = np.array(cells).T
    chunks = with_cells((), columns, rows, values.astype(np.uint32))
    tile_map = TileMap(**{"tile_size": (8, 8)} | fields, tilesets=(tileset,), chunks=chunks)
    return np.concatenate(TileOutlines().of(tile_map))


def area_and_length(edges):
    """The area is positive for a clockwise outline."""
    return cross(*edges.T).sum() / 2, np.abs(edges[:, 1] - edges[:, 0]).sum()


def test_slopes_join_a_block_across_chunks_without_inner_edges():
    edges = outline([(-1, 0, 2), (0, 0, 1), (1, 0, 2 | FLIP_X)], SLOPE)
    assert area_and_length(edges) == pytest.approx((128, 24 + 8 + 16 * 2**0.5))
    assert set(edges.ravel()) == {-8 + 8j, 0, 8, 16 + 8j, 8 + 8j, 8j}


def test_overlapping_shapes_and_a_low_step_make_one_outline():
    bars = TileShape(position=(0, 4), size=(8, 4)), TileShape(position=(2, 0), size=(2, 8))
    edges = outline([(0, 0, 1), (1, 0, 2)], *bars)
    assert area_and_length(edges) == pytest.approx((64 + 32 + 8, 2 * (16 + 8) + 2 * 4))


@pytest.mark.parametrize(
    "shape",
    [TileShape(size=(8, 8)), TileShape(position=(0.1, -0.1), size=(7.8, 8)), TileShape("point")],
)
def test_a_shape_that_fills_the_cell_or_is_no_outline_keeps_edges_in_long_runs(shape):
    edges = outline([(column, 0, 2) for column in range(10)], shape)
    assert len(edges) == 4 and area_and_length(edges) == (640, 176)


def test_shapes_stand_with_a_tall_tile_and_lie_on_isometric_ground():
    trunk = outline(
        [(0, 0, 2)], TileShape(position=(4, 2), size=(20, 2), rotation=90), size=(8, 24)
    )
    assert set(trunk.ravel()) == {2 - 14j, 4 - 14j, 4 + 6j, 2 + 6j}
    iso = {"grid": (8, 4), "orientation": "isometric", "tile_size": (8, 4)}
    assert set(outline([(0, 0, 2)], TileShape(size=(2, 2)), **iso).ravel()) == {
        4,
        6 + 1j,
        4 + 2j,
        2 + 1j,
    }


def test_a_polyline_is_a_thin_wall():
    area, length = area_and_length(
        outline([(0, 0, 2)], TileShape("polyline", points=((0, 0), (6, 0))))
    )
    assert 0 < area <= 6 and length == pytest.approx(12, abs=2)
