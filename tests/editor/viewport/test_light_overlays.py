import numpy as np
import pytest

from editor.target import SCENE, EditTarget
from render.scene import Fog, Light, Occluder
from tests.editor.fixtures import saved
from tests.editor.hand import SHIFT

LAMP = EditTarget.entities("hat")


@pytest.fixture
def lit(hand, document):
    """The hat, at (160, 96), is a light of radius 50 and nothing else."""
    document.set(LAMP, "shape", None)
    document.set(LAMP, "light", Light(radius=50.0, mode="glow"))
    hand.settle()
    return hand


def stage(hand, x, y):
    return hand.viewport.layer_matrix("actors").point(x, y)


def test_a_light_is_picked_by_its_icon_and_never_by_its_glow(lit, document):
    lit.click(stage(lit, 180, 90))
    assert document.selection.ids == ()
    lit.click(stage(lit, 163, 94))
    assert document.selection.ids == ("hat",)


def test_fog_is_picked_by_its_icon_unless_it_is_locked(lit, document):
    document.set(LAMP, "light", None)
    document.set(LAMP, "fog", Fog())
    assert lit.viewport.picker.at(stage(lit, 160, 96)) == ["hat"]
    document.set(LAMP, "locked", True)
    assert lit.viewport.picker.at(stage(lit, 160, 96)) == []


@pytest.mark.parametrize("start", [(210, 96), (130, 56)])
def test_the_radius_is_dragged_by_its_grip_or_its_circle_in_one_step(lit, document, start):
    document.select(["hat"])
    before = saved(document)
    lit.drag(stage(lit, *start), stage(lit, 160, 26))
    assert document.get(LAMP, "light.radius") == 70
    document.history.undo()
    assert saved(document) == before


def test_the_cone_opens_from_behind_and_closes_again(lit, document):
    document.select(["hat"])
    lit.drag(stage(lit, 110, 96), stage(lit, 190, 66))
    assert document.get(LAMP, "light.cone") == 90
    lit.drag(stage(lit, 160 + 50 / 2**0.5, 96 + 50 / 2**0.5), stage(lit, 100, 97))
    assert document.get(LAMP, "light.cone") == 0


def test_a_light_under_a_mirrored_parent_aims_at_the_pointer(lit, document):
    document.set(LAMP, "light.cone", 60.0)
    document.set(EditTarget.entities("hero"), "scale", (-2, 1))
    document.select(["hat"])
    lit.drag(stage(lit, 130, 96), stage(lit, 161, 40), SHIFT)
    aim = document.world.matrix(document.world.row("hat"))
    assert (aim.a, aim.b) == pytest.approx((0, -1))


def test_occluders_show_when_selected_or_asked_for(hand, document):
    def outlined(x, y):
        left, top = map(int, hand.viewport.layer_matrix("mid").point(x, y))
        around = hand.picture()[top - 2 : top + 3, left - 2 : left + 3]
        return bool((np.abs(around - (255, 96, 80)).max(axis=2) < 8).any())

    document.set(EditTarget.entities(["rock1", "rock2"]), "occluder", Occluder(size=(60, 40)))
    assert (outlined(60, 130), outlined(270, 130)) == (False, False)
    document.select(["rock1"])
    assert (outlined(60, 130), outlined(270, 130)) == (True, False)
    hand.viewport.show_overlay("occluders", True)
    assert (outlined(60, 130), outlined(270, 130)) == (True, True)


def test_one_action_adds_a_light_and_one_more_a_shadow(hand, document):
    def brightness(x, y):
        left, top = map(int, stage(hand, x, y))
        return hand.picture()[top, left].sum()

    document.set(SCENE, "stage.background", "#808080")
    hand.editor.trigger("add.light")
    document.set(document.target, "position", (160, 90))
    document.set(document.target, "light.layers", "all")  # the background is the far layer's
    document.select(["hero"])
    hand.editor.trigger("arrange.shadow")
    hand.hide_overlays()
    assert brightness(160, 35) > 1.3 * brightness(160, 145)
    assert brightness(160, 145) == pytest.approx(brightness(3, 3), abs=2)
