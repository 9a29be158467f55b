"""A repeating layer looks like its copies, written out one by one."""

from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

from render.scene import Blur, Camera, Clip, Haze, Outline, RenderGroup
from tests.render.scenes import ROUNDING, WHITE, block, scene

SIZE = (128, 64)
ROWS, COLUMNS = np.mgrid[: SIZE[1], : SIZE[0]]


def picked(engine, x, y):
    return [engine.world.ids[row] for row in engine.renderer.pick(engine.view, x, y)]


@pytest.mark.parametrize("fields", [{}, {"components": {"clip": Clip((0, 0, 9, 9))}}])
def test_a_stray_entity_thins_nothing(open_engine, fields):
    tile, stray = block(0, 0, 8, 8, id="tile", **fields), block(9610, -6390, 2, 2, id="stray")
    engine = open_engine(scene(tile, stray, size=SIZE, repeat=(16, 16)), WHITE)
    x, y = COLUMNS % 16, ROWS % 16
    expected = (x < 8) & (y < 8) | (x // 2 == 5) & (y // 2 == 5)
    assert np.array_equal(engine.capture()[..., 0] == 255, expected)
    assert not engine.problems()
    for left, top in product(range(0, 128, 16), (0, 16)):
        assert picked(engine, left + 4, top + 4) == ["tile"]
        assert picked(engine, left + 11, top + 11) == ["stray"]
        assert picked(engine, left + 14, top + 4) == []


@pytest.mark.parametrize("width", [128, 64, 40, 32, 16])
@pytest.mark.parametrize("repeat", [(16, 0), (16, 64)])
def test_a_small_output_has_as_many_copies(draw, width, repeat):
    bar = block(0, 0, 8, 64, filters=(Haze(amount=0),))
    picture = draw(scene(bar, size=SIZE, repeat=repeat), WHITE, size=(width, width // 2))
    row = picture[width // 4, :, 0] > 128
    assert (row & ~np.roll(row, 1)).sum() == 8


@pytest.mark.parametrize("blend", ["alpha", "add", "multiply", "screen", "erase", "difference"])
@pytest.mark.parametrize("repeat", [(8, 0), (0, 5), (8, 5), (8, 40)])
def test_a_tiled_period_equals_the_copies_written_out(draw, blend, repeat):
    def dot(x, y):
        return block(
            x + 6, y + 3, 4, 3, "#c08040", alpha=0.8, components={"clip": Clip((0, 0, 3, 3))}
        )

    across, down = (range(-step, 40, step) if step else [0] for step in repeat)
    fields = {"size": (32, 24), "background": "#406080", "blend": blend}
    expected = draw(scene(*(dot(x, y) for y in down for x in across), **fields), WHITE)
    picture = draw(scene(dot(0, 0), repeat=repeat, **fields), WHITE)
    assert np.abs(picture.astype(int) - expected).max() <= 2


@pytest.mark.parametrize("rotation", [0, 30])
def test_copies_smaller_than_a_pixel_show_their_mean(open_engine, rotation):
    engine = open_engine(scene(block(0, 0, 16, 16), size=SIZE, repeat=(32, 32)), WHITE)
    engine.view.camera = Camera(zoom=0.003, rotation=rotation)
    assert np.abs(engine.capture()[..., 0] - 255 / 4).max() <= 8
    assert engine.renderer.report(engine.view).draw_calls == 2 + ROUNDING


def test_past_the_limit_it_is_a_problem_and_picking_agrees(open_engine):
    engine = open_engine(scene(block(0, 0, 4000, 4, id="long"), repeat=(2, 8)), WHITE)
    (problem,) = engine.problems()
    assert problem.layer == "layer" and "2×8 is drawn as 16×64" in problem.message
    shown = engine.capture()[:, 5, 0] == 255
    assert shown.tolist() == [bool(picked(engine, 5.5, y + 0.5)) for y in range(48)]


def test_mixed_blends_that_are_tiled_are_a_problem(open_engine):
    dots = block(0, 0, 1, 1), block(1, 1, 1, 1, blend="add")
    assert not open_engine(scene(*dots, repeat=(8, 8)), WHITE).problems()
    (problem,) = open_engine(scene(*dots, repeat=(4, 4)), WHITE).problems()
    assert "blend" in problem.message


def strip(**fields):
    stripe = block(0, 0, 10, 40, "#ff0000")
    return block(0, 10, 40, 40, "#40c0ff", children=(stripe,), **fields)


@pytest.mark.parametrize("step", [Blur((9, 9)), Outline()])
@pytest.mark.parametrize("parent", [None, {}, {"renderGroup": RenderGroup()}])
def test_a_filtered_entity_runs_into_its_copies_as_a_filtered_layer_does(draw, step, parent):
    entity = strip(filters=(step,))
    if parent is not None:
        filters = () if parent else (Haze(amount=0),)
        entity = replace(block(0, 0, 1, 1), components=parent, filters=filters, children=(entity,))
    expected = draw(scene(strip(), size=SIZE, repeat=(40, 0), filters=(step,)), WHITE)
    picture = draw(scene(entity, size=SIZE, repeat=(40, 0)), WHITE)
    assert np.abs(picture.astype(int) - expected).max() <= 2


def test_a_clipped_one_leaves_no_dark_seam_either(draw):
    clipped = block(
        0, 0, 40, 64, filters=(Blur((9, 9)),), components={"clip": Clip((0, 0, 40, 32))}
    )
    assert draw(scene(clipped, size=SIZE, repeat=(40, 0)), WHITE)[:32].min() == 255
