import numpy as np
import pytest

from render import EngineError, RenderPass, View, World
from render.geometry import Rect
from render.scene import Blur, Camera, ColorMatrix, Scene, Stage
from tests.render.pipeline.stagecraft import BLACK, BLUE, GREEN, RED, WHITE, area_of, at, box


@pytest.mark.parametrize(
    ("mode", "wide", "tall"),
    [
        # A 40 by 30 stage with a box at (14, 12, 4, 2), on 160 by 60 and on 80 by 120.
        ("noScale", (14, 12, 4, 2), (14, 12, 4, 2)),
        ("exactFit", (56, 24, 16, 4), (28, 48, 8, 8)),
        ("showAll", (40 + 28, 24, 8, 4), (28, 30 + 24, 8, 4)),
        ("noBorder", (56, 48 - 30, 16, 8), (56 - 40, 48, 16, 8)),
        ("fixedWidth", (56, 48, 16, 8), (28, 24, 8, 4)),
        ("fixedHeight", (28, 24, 8, 4), (56, 48, 16, 8)),
        ("fixedNarrow", (28, 24, 8, 4), (28, 24, 8, 4)),
        ("fixedWide", (56, 48, 16, 8), (56, 48, 16, 8)),
    ],
)
def test_the_eight_scale_modes_at_two_pixel_ratios(stage, mode, wide, tall):
    engine = stage(scale_mode=mode)
    entity, hits = box(engine.layer("main"), 14, 12, 4, 2), []
    entity.on("down", lambda event: hits.append(event.point))
    for size, area in (((160, 60), wide), ((80, 120), tall)):
        for ratio in (1, 2):
            engine.resize(size, ratio)
            engine.pointer.down(area[0] + area[2] / 2, area[1] + area[3] / 2)
            pixels = engine.capture()
            assert pixels.shape == (size[1] * ratio, size[0] * ratio, 4)
            assert area_of(pixels, WHITE) == tuple(ratio * value for value in area)
    assert hits == [pytest.approx((16, 13))] * 4


def test_a_fractional_pixel_ratio(stage):
    engine = stage(scale_mode="noScale")
    box(engine.layer("main"), 2, 4, 6, 8)
    engine.resize((41, 30), 1.5)
    pixels = engine.capture()
    assert pixels.shape[:2] == (45, 62) and area_of(pixels, WHITE) == (3, 6, 9, 12)


def test_show_all_has_bars_and_nothing_in_them_is_hit(engine, layer):
    box(layer, -100, -100, 300, 300)
    engine.resize((80, 30))
    targets = []
    engine.pointer.on("down", lambda event: targets.append(event.target))
    engine.pointer.down(19, 5)
    assert area_of(engine.capture(), WHITE) == (20, 0, 40, 30) and targets == [None]


def test_split_screen_with_two_cameras(engine, layer):
    box(layer, 100, 100, 2, 2, RED)
    box(layer, -50, 0, 2, 2, GREEN)
    engine.resize((41, 30))
    engine.view.viewport, engine.view.fitted = (0, 0, 20 / 41, 1), False
    engine.camera.position = 100, 100
    right = View(engine.world, camera=Camera((-49.75, 0), 2), viewport=(20 / 41, 0, 21 / 41, 1))
    engine.add_view(right).fitted = False
    pixels = engine.capture()
    assert (area_of(pixels, RED), area_of(pixels, GREEN)) == ((10, 15, 2, 2), (30, 15, 4, 4))


def test_views_of_several_worlds_lie_by_order(engine):
    def filled(color, **fields):
        world = engine.add_world(World(Scene(Stage(background=color, scale_mode="exactFit"))))
        return engine.add_view(View(world, **fields))

    front = filled("#ff0000", viewport=(0.25, 0, 0.5, 1), order=2)
    filled("#00ff00", viewport=(0.5, 0, 0.5, 1), order=1)
    assert area_of(engine.capture(), GREEN) == (30, 0, 10, 30)
    front.order = 1
    assert area_of(engine.capture(), GREEN) == (20, 0, 20, 30)
    front.enabled = False
    assert area_of(engine.capture(), RED) is None
    with pytest.raises(EngineError, match="not the engine's"):
        engine.add_view(View(World()))


def test_a_transparent_view_blends_over_those_behind(engine, layer):
    box(layer, 0, 0, 40, 30, BLUE)
    hud = engine.add_world(World(Scene(Stage((40, 30)))))
    box(engine.add_layer("hud", hud), 0, 0, 4, 4, RED, alpha=0.6)
    engine.add_view(View(hud, transparent=True))
    pixels = engine.capture()
    assert at(pixels, 1, 1) == pytest.approx((153, 0, 102), abs=1) and at(pixels, 9, 9) == BLUE


def test_several_views_are_put_together_only_when_one_changed(engine, layer):
    entity = box(layer, 0, 0, 4, 4)
    engine.add_view(View(engine.world, viewport=(0.5, 0.5, 0.5, 0.5)))
    engine.frame()
    before = engine.renderer.device.submissions
    engine.frame()
    assert engine.renderer.device.submissions == before
    entity.tint = "#ff0000"
    for view in engine.views:
        engine.capture(view=view)
    pixels = engine.capture()
    assert at(pixels, 0, 0) == at(pixels, 20, 15) == RED


class Fill(RenderPass):
    def __init__(self, color, rect, **fields):
        self.color, self.rect, self.draws = color, Rect(*rect), 0
        vars(self).update(fields)

    def draw(self, context):
        self.draws += 1
        context.canvas.clipped(self.rect).clear((*np.divide(self.color, 255), 1))


def test_passes_run_by_stage_and_order_around_the_views(engine, layer):
    box(layer, 0, 0, 10, 30)
    engine.view.transparent = True
    late = engine.add_pass(Fill(RED, (0, 0, 40, 2), order=1))
    engine.add_pass(Fill(GREEN, (0, 0, 40, 4), order=0))
    engine.add_pass(Fill(BLUE, (0, 0, 20, 30), stage="beforeMain", order=9))
    pixels = engine.capture()
    found = [at(pixels, *point) for point in ((5, 1), (5, 3), (5, 9), (15, 9))]
    assert found == [RED, GREEN, WHITE, BLUE]
    late.enabled = False
    assert at(engine.capture(), 5, 1) == GREEN
    with pytest.raises(EngineError, match="stage"):
        engine.add_pass(Fill(RED, (0, 0, 1, 1), stage="output"))


def test_an_untimed_pass_is_skipped_in_an_unchanged_frame(engine, layer):
    still = engine.add_pass(Fill(RED, (0, 0, 2, 2), timed=False))
    engine.frame(0)
    engine.frame(1)
    assert still.draws == 1
    box(layer, 0, 0, 4, 4)
    assert at(engine.capture(), 3, 3) == WHITE and still.draws == 2
    engine.remove_pass(still)
    assert at(engine.capture(), 0, 0) == WHITE


INVERT = ColorMatrix((-1, 0, 0, 0, 255, 0, -1, 0, 0, 255, 0, 0, -1, 0, 255, 0, 0, 0, 1, 0))


def test_a_pass_filters_the_finished_picture(engine, layer):
    class Negative(RenderPass):
        def draw(self, context):
            context.apply(INVERT)

    entity = box(layer, 0, 0, 4, 4)
    engine.add_pass(Negative())
    assert area_of(engine.capture(), BLACK) == (0, 0, 4, 4)
    entity.move(5, 6)
    assert area_of(engine.capture(), BLACK) == (5, 6, 4, 4)


def test_a_blur_in_a_pass_equals_the_scenes_own_away_from_the_edges(stage):
    class Soften(RenderPass):
        def draw(self, context):
            context.apply(Blur((3, 3)))

    passed, filtered = stage(), stage(filters=(Blur((3, 3)),))
    passed.add_pass(Soften())
    for engine in (passed, filtered):
        box(engine.layer("main"), 16, 12, 8, 6)
    ours, theirs = passed.capture().astype(int), filtered.capture()
    assert np.abs(ours - theirs).max() <= 2 and 0 < ours[15, 15, 0] < 255
