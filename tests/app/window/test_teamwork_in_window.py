"""A linked map that changes on disk, and two git branches, in the real window."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from assets import load_scene, save_scene
from assets.importers import import_file
from assets.merging import has_changed, read_source
from editor.edits import entities
from editor.target import SCENE, EditTarget
from render.scene import Occluder, TileMap, Tileset
from tests.assets.merging.test_merge import tiles_of
from tests.editor.fixtures import saved
from tests.editor.hand import Hand
from tests.manual import blocks


@pytest.fixture
def desert(corpus, tmp_path):
    folder = next((corpus / "tiled").rglob("desert.tmx")).parent
    return shutil.copytree(folder, tmp_path / "maps") / "desert.tmx"


def shown_bar(window, qtbot):
    qtbot.waitUntil(window.workspace.source_notice.isVisible, timeout=20_000)
    return window.workspace.source_notice


def test_a_lit_map_changes_on_disk_and_is_updated(window, desert, tmp_path, qtbot):
    editor, document = window.editor, window.files.open(desert)
    hand, tiles = Hand(window), EditTarget.entities("Ground")
    editor.trigger("add.light")
    [light] = document.selection.ids
    document.set(SCENE, "ambient.color", "#101020")
    document.set(SCENE, "post.preset", "noir")
    document.set(tiles, "occluder", Occluder())
    (tmp_path / "scenes").mkdir()
    assert window.files.save_to(document, tmp_path / "scenes" / "desert.scene.json")
    source, folder = document.get(SCENE, "source"), document.folder
    assert source.file == "../maps/desert.tmx"
    assert not has_changed(source, folder, read_source(source, folder)[1])
    before, lit, steps = saved(document), document.world.to_scene(), len(document.history)
    picture = hand.picture()

    cells = ",".join(["1"] * 1600)
    text = re.sub(r"(?s)<data.*</data>", f'<data encoding="csv">{cells}</data>', desert.read_text())
    extra = '<objectgroup id="9" name="Spawns"><object id="7" x="5" y="6"/></objectgroup></map>'
    desert.write_text(text.replace('name="Ground"', 'name="Sand"').replace("</map>", extra))
    bar = shown_bar(window, qtbot)
    bar.buttons["Update"].click()

    after = document.world.to_scene()
    assert (bar.isHidden(), len(document.history)) == (True, steps + 1)
    assert [layer.name for layer in after.layers] == ["Sand", "Spawns"]
    assert [tile for _, tile, _ in tiles_of(document.get(tiles, "tileMap")).values()] == [0] * 1600
    assert (after.ambient, after.post) == (lit.ambient, lit.post)
    assert after.layers[0].entities[1] == lit.layers[0].entities[1]
    assert (document.get(tiles, "occluder"), document.selection.ids) == (Occluder(), (light,))
    assert (hand.picture() != picture).any()
    document.history.undo()
    assert saved(document) == before
    shown_bar(window, qtbot).buttons["Not Now"].click()
    assert bar.isHidden()


@pytest.mark.usefixtures("without_panels")
def test_a_scene_is_linked_afterwards_and_notices_its_tileset(window, desert, qtbot, monkeypatch):
    file = desert.with_name("old.scene.json")
    save_scene(import_file(desert, desert.parent).scene, file)
    document = window.files.open(file)
    assert not window.commands.bound["file.update"].isEnabled()
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(desert)], ""))
    window.editor.trigger("file.link")
    assert document.history.undo_labels == ["Link to desert.tmx"]
    tileset = desert.with_suffix(".tsx")
    tileset.write_text(tileset.read_text().replace('name="Desert"', 'name="Dunes!"', 1))
    shown_bar(window, qtbot).buttons["Update"].click()
    assert document.get(EditTarget.entities("Ground"), "tileMap.tilesets.0.name") == "Dunes!"


@pytest.mark.skipif(not (shutil.which("git") and shutil.which("sh")), reason="needs git and sh")
def test_two_branches_add_layers_move_neighbours_and_paint_one_map(window, document, art):
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GIT_CONFIG_GLOBAL": os.devnull,
    }

    def shell(script):
        done = subprocess.run(["sh", "-ec", script], cwd=art, env=environment, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr

    file = art / "level.scene.json"
    tile_map = TileMap(tilesets=(Tileset(image="disc.png"),))
    tiles = entities.add(document, {"tileMap": tile_map})
    window.files.save_to(document, file)
    shell("git init -qb start; git config user.name Test; git config user.email test@example.com")
    shell(*blocks("teamwork.md", "sh"))
    shell("git add .; git commit -qm Start")
    added = {}
    for column, rock in enumerate(("rock1", "rock2")):
        shell(f"git checkout -qb {rock} start")
        window.files.reload(window.editor.document)
        document, hand = window.editor.document, Hand(window)
        hand.viewport.set_tool("select")
        hand.drag(hand.at(rock), hand.at(rock, 0, -40))
        document.select([tiles])
        hand.viewport.set_tool("tiles")
        hand.click(hand.at(tiles, 16 + 32 * column, 16))
        window.editor.trigger("layer.add")
        window.editor.trigger("add.light")
        added[document.current_layer] = document.selection.ids
        window.editor.trigger("file.save")
        shell("git commit -qam Work")
    shell("git merge --no-edit rock1")

    window.files.reload(window.editor.document)
    document, layers = window.editor.document, load_scene(file).layers
    assert {x.id: tuple(e.id for e in x.entities) for x in layers[3:]} == added
    assert [rock.position for rock in layers[1].entities] == [(50, 110), (260, 110)]
    assert set(tiles_of(document.get(EditTarget.entities(tiles), "tileMap"))) == {(0, 0), (1, 0)}
