"""A lantern is made, placed ten times and changed, with mouse and keys in the real window."""

import json

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QFileDialog

from assets import encode_scene, load_scene
from editor.edits import entities
from editor.panels.inspector.sections import SectionKey
from editor.target import SCENE, EditTarget
from render.scene import Ambient, Light, Sprite
from render.scene.particles import Particles


def test_a_lantern_gains_a_child_everywhere_and_a_colour_in_one_place(
    window, hand, art, qtbot, monkeypatch
):
    editor, file = window.editor, art / "lantern.scene.json"
    document, world = editor.document, editor.document.world
    document.set(SCENE, "ambient", Ambient(level=0.7))
    kinds = {
        "sprite": Sprite("disc.png", size=(16, 16)),
        "light": Light(radius=22),
        "particles": Particles(max_particles=4, speed=4),
    }
    made = [entities.add(document, {k: v}, name=k, position=(20, 20)) for k, v in kinds.items()]
    glass, flame, flies = made
    document.select(made)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(art / "lantern"), ""))
    hand.key("Ctrl+Alt+G")
    lanterns = list(document.selection.ids)

    browser = window.panels["asset_browser"]
    editor.show_panel("asset_browser")
    grid = browser.grid
    qtbot.waitUntil(lambda: file in [item.file for item in grid.items])
    at = [item.file for item in grid.items].index(file)
    qtbot.waitUntil(lambda: grid.thumbnails.of(grid.items[at]).image is not None)
    thumbnail = grid.thumbnails.of(grid.items[at]).image
    assert thumbnail.pixelColor(thumbnail.rect().center() + QPoint(35, 0)).red() > 200
    for n in range(1, 10):
        point = editor.viewport.layer_matrix("actors").point(20 + 60 * (n % 5), 20 + 60 * (n // 5))
        hand.drop(grid.model().mimeData([grid.model().index(at, 0)]), point)
        lanterns += document.selection.ids
    assert (
        len({document.get(EditTarget.entities(f"{i}/{flies}"), "particles") for i in lanterns})
        == 10
    )

    document.select()
    hand.double_click(hand.at(lanterns[3], 5, 5))
    assert document.open_prefabs[0].instance_id == lanterns[3]
    editor.trigger("add.rectangle")
    cap = document.target
    document.set(cap, "shape.fill", "#00ff00")
    hand.drag(hand.at(cap.ids[0]), hand.at(lanterns[3], 0, -12))
    document.set(cap, "shape.size", (8, 4))
    hand.click(next(iter(editor.viewport.overlays["open_prefab"].handles())).position)
    assert not document.open_prefabs and len(load_scene(file).layers[0].entities) == 4

    document.select([f"{lanterns[6]}/{flame}"])
    document.flush()
    form = (
        window.panels["inspector"].parts[SectionKey("entities", "component", "light")].section.body
    )
    form.rows["color"].field.link.set("#0000ff")
    assert (
        form.rows["color"].override_button.isVisible() and not form.rows["radius"].override_button
    )

    hand.hide_overlays()
    picture = hand.picture()

    def seen(instance_id, x, y):
        return picture[tuple(np.int_(hand.at(instance_id, x, y))[::-1])]

    assert all(seen(each, 0, -12).argmax() == 1 for each in lanterns)
    reds = [seen(each, 5, 4)[0] for each in lanterns]
    assert reds.pop(6) < min(reds) - 40
    written = json.loads(encode_scene(world.to_scene()))["layers"][-1]["entities"][1:]
    assert [entity["components"]["instance"] for entity in written] == [
        {"scene": file.name}
        | ({"overrides": {flame: {"light.color": "#0000ff"}}} if n == 6 else {})
        for n in range(10)
    ]
    assert not any("children" in entity for entity in written)

    hand.click(hand.at(lanterns[6], 5, 5))
    assert document.selection.ids == (lanterns[6],)
    document.select([f"{lanterns[6]}/{flame}"])
    form.rows["color"].override_button.click()
    menu = QApplication.activePopupWidget()
    menu.actions()[0].trigger()
    menu.close()
    assert document.get(document.target, "light") == kinds["light"]
    assert f"{lanterns[0]}/{glass}" in world and not editor.viewport.pictures.problems()
