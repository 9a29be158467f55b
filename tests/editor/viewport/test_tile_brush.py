import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from editor.edits import entities, tiles
from editor.tools.tile_brush import TileBrush
from render.geometry import Affine, Box, Rect
from render.scene import TileMap, Tileset
from render.scene.tile_grid import TileGrid, cells_within, filled_cells
from render.scene.tiles import FLIP_X, with_cells
from tests.editor.fixtures import saved
from tests.editor.hand import RIGHT, SHIFT

COLORS = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]], np.uint8)


class Painter:
    def __init__(self, hand, entity):
        self.hand, self.entity, self.document = hand, entity, hand.editor.document
        self.palette, self.brush = (
            hand.window.panels["tile_palette"],
            hand.editor.service(TileBrush),
        )

    def at(self, column, row):
        return self.hand.at(self.entity, column * 20 + 10, row * 20 + 10)

    def cells(self, *rect):
        chunks = self.document.get(self.document.target, "tileMap.chunks")
        return cells_within(chunks, Rect(*rect)).tolist()


@pytest.fixture
def painter(hand, document, art):
    Image.fromarray(COLORS.repeat(20, 0).repeat(20, 1)).save(art / "tiles.png")
    made = Painter(hand, entities.add(document, {"tileMap": TileMap((20, 20))}))
    hand.key("B")
    hand.settle()
    made.palette.add_tileset("tiles.png")
    hand.settle()
    return made


def test_a_fast_stroke_has_no_gaps_and_is_one_step(painter, hand, document):
    before = saved(document)
    hand.drag(painter.at(1, 2), painter.at(12, 2))
    assert painter.cells(0, 2, 14, 3) == [[0, *[1] * 12, 0]]
    x, y = map(int, painter.at(5, 2))
    assert hand.picture()[y - 4, x - 4].tolist() == [255, 0, 0]
    hand.click(painter.at(3, 2), SHIFT)
    assert painter.cells(2, 2, 5, 3) == [[1, 0, 1]]
    document.history.jump(document.history.position - 2)
    assert saved(document) == before


def test_the_palette_picks_a_block_that_repeats_along_a_stroke(painter, hand, qtbot):
    board = painter.palette.board
    qtbot.waitUntil(lambda: board.values.shape == (2, 2))
    QTest.mousePress(board, Qt.LeftButton, pos=board.place(0, 0).center().toPoint())
    QTest.mouseMove(board, board.place(1, 1).center().toPoint())
    QTest.mouseRelease(board, Qt.LeftButton)
    hand.drag(painter.at(1, 1), painter.at(3, 1))
    assert painter.cells(1, 1, 5, 3) == [[1, 2, 1, 2], [3, 4, 3, 4]]
    hand.drag(painter.at(2, 2), painter.at(3, 2), button=RIGHT)
    hand.key("X")
    assert painter.brush.stamp.tolist() == [[3 | FLIP_X, 4 | FLIP_X]]


def test_fill_stops_at_other_tiles_and_at_the_stage(painter, hand, document):
    hand.drag(painter.at(3, 0), painter.at(3, 8))
    painter.brush.choose(np.array([[2]], np.uint32))
    painter.brush.set_mode("fill")
    hand.click(painter.at(1, 1))
    assert painter.cells(-1, -1, 5, 10) == [[0] * 6, *[[0, 2, 2, 2, 1, 0]] * 9, [0] * 6]


def test_a_locked_map_is_left_alone(painter, hand, document):
    document.set(document.target, "locked", True)
    hand.click(painter.at(1, 1))
    assert painter.cells(1, 1, 2, 2) == [[0]]


@pytest.mark.parametrize("axis", ["x", "y"])
@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered", "hexagonal"])
def test_a_ring_of_neighbours_holds_a_fill(orientation, axis):
    tile_map = TileMap((32, 28), orientation, axis, hex_side=14)
    ring = np.array(TileGrid.of(tile_map).neighbours(3, -5)).T
    chunks = with_cells((), *ring, np.ones(ring.shape[1], np.uint32))
    walled = TileMap((32, 28), orientation, axis, hex_side=14, chunks=chunks)
    frame = Box(-300, -300, 300, 300)
    assert np.ravel(tiles.region(walled, (3, -5), frame)).tolist() == [3, -5]
    outside = len(tiles.region(walled, (0, 0), frame)[0])
    assert (
        outside == len(tiles.region(tile_map, (0, 0), frame)[0]) - len(filled_cells(chunks)[0]) - 1
    )


@pytest.mark.parametrize(
    ("orientation", "turn", "angle"),
    [("orthogonal", tiles.turned, 90), ("hexagonal", tiles.turned_on_hexagons, 60)],
)
def test_turning_a_stamp_turns_its_tiles_clockwise(orientation, turn, angle):
    grid = TileGrid.of(TileMap(orientation=orientation))
    stamp = np.array([[1 | FLIP_X]], np.uint32)
    for count in range(7):
        expected = Affine.of(rotation=angle * count) @ Affine(-32, 0, 0, 32)
        assert grid.placement(Tileset(), (32, 32), int(stamp[0, 0]))[:4] == pytest.approx(
            expected[:4]
        )
        stamp = turn(stamp)


def test_an_image_dropped_on_the_palette_becomes_a_tileset(painter, hand, document, art):
    hand.drop([art / "disc.png"], (20, 20), on=painter.palette)
    tilesets = document.get(document.target, "tileMap.tilesets")
    assert [each.image for each in tilesets] == ["tiles.png", "disc.png"]
    assert painter.palette.chooser.currentText() == "disc"
