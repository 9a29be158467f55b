import numpy as np
import pytest

from editor.viewport import pacing
from render.projection import Projection
from render.view import Window

pytestmark = pytest.mark.usefixtures("without_panels")


@pytest.fixture
def slow_machine(monkeypatch):
    monkeypatch.setattr(pacing, "BUDGET_S", 0)
    monkeypatch.setattr(pacing, "_LEAST_DRAWING_S", 1e-9)
    monkeypatch.setattr(pacing.FramePacer, "_is_moving", lambda self: True)


def draft(hand):
    with hand.viewport.pictures.current() as engine:
        return engine.view.draft


def drag_without_release(hand):
    x, y = hand.at("rock1")
    hand.press((x, y))
    for step in range(1, 5):
        hand.move((x + 10 * step, y))
        hand.picture()
    return x + 40, y


def test_a_slow_drag_is_drawn_smaller_and_exactly_once_the_hand_rests(hand, slow_machine, qtbot):
    end = drag_without_release(hand)
    assert draft(hand) == pacing.DRAFTS[-1]
    rough = hand.picture().astype(int)
    qtbot.waitUntil(lambda: hand.picture() is not None and draft(hand) == 1)
    exact = hand.picture()
    assert 0 < np.abs(rough - exact).mean() < 2
    hand.release(end)


def test_the_user_can_turn_drafts_off(hand, window, slow_machine):
    window.editor.trigger("view.drafts")
    hand.release(drag_without_release(hand))
    assert draft(hand) == 1


def test_a_quick_drag_stays_exact(hand):
    hand.release(drag_without_release(hand))
    assert draft(hand) == 1


def test_caching_can_be_switched_off_and_the_picture_stays(hand, window):
    before = hand.picture().astype(int)
    window.editor.trigger("view.cache")
    assert np.abs(hand.picture() - before).max() <= 1
    with hand.viewport.pictures.current() as engine:
        assert engine.renderer.diagnostics(engine.view).cache_bytes == 0


def test_a_panned_draft_stays_in_place_and_keeps_its_caches(hand):
    with hand.viewport.pictures.current() as engine:
        renderer, view = engine.renderer, engine.view
        view.draft, (x, y, scale) = 4, view.window
        for step in range(8):
            view.window = Window(x + 3 * step / scale, y, scale)
            image = renderer.render(view)
            rough = renderer.read(image).repeat(4, axis=0).repeat(4, axis=1)
            assert step < 3 or renderer.report(view).quads == 0
            exact = renderer.capture(view)
            places = [np.argwhere(each[..., 0] > 128).mean(axis=0) for each in (rough, exact)]
            places[0] += np.subtract(image.full_rect[1::-1], Projection(view).output[1::-1])
            assert places[0] == pytest.approx(places[1], abs=1)
