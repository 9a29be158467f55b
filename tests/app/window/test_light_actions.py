import numpy as np
import pytest
from PIL import Image

from app.actions import add_content, light
from app.actions.placing import normal_map_beside
from assets.paths import used_paths
from editor.panels.inspector.panel import InspectorPanel
from editor.target import EditTarget
from editor.widgets.light_fields import LitLayersField
from render.scene import Emission, Light, Sprite
from tests.editor.fixtures import saved

pytestmark = pytest.mark.usefixtures("without_panels")


def run(editor, action_id):
    next(a for a in (*light.ACTIONS, *add_content.ACTIONS) if a.id == action_id).run(editor)


@pytest.mark.parametrize("name", ["disc_n.png", "disc_normal.png"])
def test_a_normal_map_beside_the_art_comes_with_it_and_is_no_sprite(hand, document, art, name):
    Image.new("RGB", (8, 8), (128, 128, 255)).save(art / name)
    count = len(document.world)
    hand.drop([art / "disc.png", art / name], (300, 200))
    assert document.get(document.target, "sprite") == Sprite("disc.png", normal_map=name)
    assert len(document.world) == count + 1


def test_relief_and_emission_are_one_step_each_and_auto_names_no_file(editor, document):
    document.select(["hero", "hill"])
    before, hero = saved(document), EditTarget.entities("hero")
    run(editor, "arrange.relief")
    run(editor, "arrange.emission")
    assert document.get(hero, "sprite.normalMap") == "auto"
    assert document.get(hero, "emission") == Emission()
    assert "auto" not in used_paths(document.world.to_scene())
    assert len(document.history) == 2
    run(editor, "arrange.relief")
    run(editor, "arrange.emission")
    assert saved(document) == before


@pytest.mark.parametrize(("preset", "emission"), [("fire", Emission()), ("smoke", None)])
def test_fire_shines_and_smoke_does_not(editor, document, preset, emission):
    run(editor, f"add.particles.{preset}")
    assert document.get(document.target, "emission") == emission


def test_a_sun_is_placed_in_its_sky_by_one_drag(editor, hand, document):
    run(editor, "add.sun")
    hand.settle()
    layer = document.world.tree.layer_of(int(document.selection.rows[0]))
    at = document.get(document.target, "position")
    middle = np.array(hand.viewport.layer_matrix(layer).point(*at))
    turn, distance = np.radians(50), 90 - 68 * 35 / 90
    grip = middle - distance * np.array([np.cos(turn), np.sin(turn)])
    hand.drag(tuple(grip), tuple(middle + np.array([56, 0])))
    assert abs(document.get(document.target, "rotation")) == pytest.approx(180, abs=1)
    assert document.get(document.target, "light.elevation") == pytest.approx(45, abs=1)
    assert len(document.history) == 2


def test_a_lights_layers_are_ticked_by_name(editor, document, qtbot):
    lamp = EditTarget.entities("hero")
    document.set(lamp, "light", Light(layers="all"))
    document.select(["hero"])
    qtbot.addWidget(panel := InspectorPanel(editor))
    panel.show()
    document.flush()
    field, layer = panel.findChild(LitLayersField), document.world.layer("far")
    assert field.button.text() == "All layers"
    for wanted, shown in ((("far",), layer.name), (None, "Its own plane")):
        field.menu.aboutToShow.emit()
        next(each for each in field.menu.actions() if each.text() == layer.name).trigger()
        document.flush()
        assert (document.get(lamp, "light.layers"), field.button.text()) == (wanted, shown)


@pytest.mark.parametrize(("name", "lands_on_it"), [("sprite", True), ("occluder", False)])
def test_a_new_light_lands_on_a_small_selected_sprite(hand, document, art, name, lands_on_it):
    hand.drop([art / "disc.png"], hand.viewport.layer_matrix(None).point(250, 40))
    if name == "occluder":
        hand.editor.trigger("arrange.shadow")
    hand.editor.trigger("add.light")
    assert (document.get(document.target, "position") == (250, 40)) == lands_on_it
    assert document.get(document.target, "light.layers") is None


def test_a_light_in_an_empty_plane_lights_all_layers(hand, document):
    hand.editor.trigger("layer.add")
    document.set(document.target, "parallax", (1.7, 1.7))
    steps = len(document.history)
    hand.editor.trigger("add.light")
    assert document.get(document.target, "light.layers") == "all"
    assert len(document.history) == steps + 1


def test_a_normal_map_keeps_its_spelling_on_a_disk_that_ignores_case(art, monkeypatch):
    (art / "disc_N.png").touch()
    monkeypatch.setattr("os.path.isfile", lambda file: file.name.lower() == "disc_n.png")
    assert normal_map_beside(art / "disc.png").name == "disc_N.png"
