import numpy as np

from render.scene import Camera, Clip, EntityData, Mask, Sprite
from tests.render.scenes import WHITE, block, scene


def picked(engine, x, y):
    return [engine.world.ids[row] for row in engine.renderer.pick(engine.view, x, y)]


def test_clear_pixels_are_clicked_through_and_flips_are_honoured(open_engine):
    left_half = np.zeros((8, 8, 4), np.uint8)
    left_half[:, :4] = 255
    flipped = EntityData(
        "front", position=(20, 20), scale=(-2, 2), components={"sprite": Sprite("half")}
    )
    engine = open_engine(
        scene(block(0, 0, 64, 48, id="back"), flipped), WHITE | {"half": left_half}
    )
    assert picked(engine, 24, 20) == ["front", "back"]
    assert picked(engine, 16, 20) == ["back"]


def test_clips_and_masks_limit_picking(open_engine):
    limits = {"clip": Clip((0, 0, 20, 48)), "mask": Mask("mask")}
    engine = open_engine(
        scene(block(0, 0, 64, 48, id="a", components=limits), block(0, 0, 64, 10, id="mask")), WHITE
    )
    assert [picked(engine, *point) for point in ((5, 5), (30, 5), (5, 30))] == [["a"], [], []]


def test_picking_follows_parallax_and_repeats(open_engine):
    engine = open_engine(
        scene(block(30, 0, 4, 48, id="a"), parallax=(0.5, 0.5), repeat=(25, 0)), WHITE
    )
    engine.view.camera = Camera((32 + 20, 24))
    assert [x for x in range(64) if picked(engine, x + 0.5, 9)] == [20, 21, 22, 23, 45, 46, 47, 48]
