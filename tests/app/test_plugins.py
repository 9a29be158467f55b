"""The manual's plugin, in the window and in the commands."""

import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit

from app.cli import cli
from app.export import Exports
from app.export_dialog import ExportRequest
from app.play import player_of, step, stop
from app.user_storage import user_settings
from app.window import MainWindow
from assets import load_scene
from assets.exporters import PictureOptions
from editor.edits import EditError
from editor.panels.inspector.forms import JsonComponentForm
from editor.preferences import remember
from editor.target import EditTarget
from editor.widgets.form import BoundForm
from editor.widgets.search_popup import SearchPopup
from render.filters import PLUGIN_FILTERS
from render.scene import PluginFilter
from tests.editor.fixtures import *  # noqa: F403
from tests.editor.fixtures import discard, saved

MANUAL = Path(__file__).parents[2] / "docs" / "extending.md"
WHITE, YELLOW = (255, 255, 255), (255, 255, 0)
BAR = EditTarget.entities(["bar"])
HEALTH = {
    "id": "bar",
    "position": [100, 40],
    "components": {"demo.gauge": {"width": 60}},
    "filters": [{"type": "plugin", "name": "demo.warm", "settings": {"amount": 1}}],
}


def manual_plugin():
    """The page's samples, up to the one that defines the plugin."""
    samples = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    last = next(at for at, code in enumerate(samples) if "(Plugin):" in code)
    return "\n".join(samples[: last + 1])


def failing_plugin():
    return manual_plugin().replace("engine.add_pass(Letterbox())", "1 / 0")


def write_scene(file, entity):
    layers = [{"id": "hud", "entities": [entity]}]
    stage = {"size": [320, 180], "background": "#000000"}
    scene = {"format": "multiplane", "version": 1, "stage": stage, "layers": layers}
    file.write_text(json.dumps(scene))
    return file


def count(pixels, color):
    return int((np.asarray(pixels)[..., :3] == color).all(axis=2).sum())


@pytest.fixture
def demo(tmp_path):
    (tmp_path / "demo.py").write_text(manual_plugin(), "utf-8")
    return tmp_path / "demo.py"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays a package out as pip does, in a folder on `sys.path`."""
    site, names = tmp_path / "site", []
    site.mkdir()
    monkeypatch.setenv("MULTIPLANE_HOME", str(tmp_path))

    def install(name, code):
        names.append(name)
        (site / f"{name}.py").write_text(code, "utf-8")
        (record := site / f"{name}-1.dist-info").mkdir()
        (record / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        (record / "entry_points.txt").write_text(f"[multiplane.plugins]\ndemo = {name}:Demo\n")
        monkeypatch.syspath_prepend(site)

    yield install
    for name in names:
        sys.modules.pop(name, None)


@pytest.fixture
def start(qapp, qtbot, document, settings, tmp_path, dialogs):
    """Starts the editor on a scene with one entity, which is selected."""
    windows = []

    def start(entity, *plugin_files):
        windows.append(window := MainWindow(settings, tmp_path / "data", plugin_files))
        with qtbot.waitExposed(window):
            window.start(write_scene(tmp_path / "bar.scene.json", entity))
        window.editor.document.select(["bar"])
        qapp.processEvents()
        return window

    yield start
    for window in windows:
        window.shut_down()
        discard(window)


def drawn(window, color):
    """How many pixels of the stage the viewport's engine draws in a colour."""
    document = window.editor.document
    with window.editor.drawing() as engine:
        view = type(engine.view)(document.world, size=(320, 180))
        return count(engine.capture(document.time, view), color)


def choose(panel, title):
    popup = next(each for each in panel.findChildren(SearchPopup) if each.isVisible())
    popup.search.setText(title)
    QTest.keyClick(popup.search, Qt.Key_Return)


def type_into(window, field, text):
    window.editor.document.flush()
    forms = window.panels["inspector"].findChildren(BoundForm)
    form = next(form for form in forms if field in form.rows and form.isVisible())
    entry = form.rows[field].field.findChild(QLineEdit) or form.rows[field].field
    entry.setFocus()
    entry.selectAll()
    QTest.keyClicks(entry, text)
    QTest.keyClick(entry, Qt.Key_Return)


def test_an_artist_adds_edits_and_animates_the_manuals_plugin(start, demo, tmp_path):
    window = start({"id": "bar", "position": [100, 40]}, demo)
    editor, document = window.editor, window.editor.document
    empty = saved(document)
    window.panels["inspector"].add_button.click()
    choose(window.panels["inspector"], "Gauge")
    assert drawn(window, WHITE) == 40 * 8
    type_into(window, "width", "60")
    assert drawn(window, WHITE) == 60 * 8
    with pytest.raises(EditError):
        document.set(BAR, "demo.gauge.share", 2)

    editor.show_panel("filter_graph")
    window.panels["filter_graph"].add_button.click()
    choose(window.panels["filter_graph"], "Warm")
    assert document.get(BAR, "filters") == (PluginFilter(name="demo.warm"),)

    editor.show_panel("timeline")
    window.panels["timeline"].record.click()
    document.set_time(2)
    type_into(window, "share", "0.5")
    type_into(window, "amount", "1")
    tracks = document.get(BAR, "animation").tracks
    assert {track.field: [key.value for key in track.keys] for track in tracks} == {
        "demo.gauge.share": [1, 0.5],
        "filters.0.settings.amount": [0.5, 1],
    }
    assert drawn(window, YELLOW) == 30 * 8
    document.set_time(1)  # time goes back, for the plugin's system does not run on the document
    assert drawn(window, (255, 255, 64)) == 45 * 8
    assert not editor.viewport.pictures.problems()

    (tmp_path / "copy.scene.json").write_bytes(saved(document))
    [bar] = load_scene(tmp_path / "copy.scene.json").layers[0].entities
    assert bar.components["demo.gauge"] == {"width": 60, "share": 0.5}
    while document.history.undo_labels:
        editor.trigger("edit.undo")
        drawn(window, WHITE)
    assert saved(document) == empty and drawn(window, WHITE) == 0


def test_play_and_exports_run_the_whole_plugin(start, demo, tmp_path):
    window = start(HEALTH, demo)
    before = saved(window.editor.document)
    step(window.editor)
    with window.editor.drawing():
        assert count(player_of(window.editor).engine.capture(1), YELLOW) > 0
        assert player_of(window.editor).engine.entity("bar").get("demo.gauge").share == (
            pytest.approx(0.5)
        )
    stop(window.editor)
    request = ExportRequest("png", str(tmp_path / "out.png"), PictureOptions(time=1))
    assert window.editor.service(Exports).run(request)
    assert count(Image.open(tmp_path / "out.png"), YELLOW) == 30 * 8
    assert saved(window.editor.document) == before and drawn(window, YELLOW) == 60 * 8


def test_the_preferences_switch_an_installed_plugin_off_and_on(start, install, dialogs):
    install("gauges", manual_plugin())
    window = start(HEALTH)
    before, inspector = saved(window.editor.document), window.panels["inspector"]

    def tick(state):
        def answer(dialog):
            assert dialog.list.item(0).text() == "demo (gauges)"
            dialog.list.item(0).setCheckState(state)
            dialog.reject()

        dialogs.answers.append(answer)
        window.editor.trigger("edit.preferences")

    assert drawn(window, YELLOW) == 60 * 8
    tick(Qt.Unchecked)
    assert drawn(window, YELLOW) == 0 and "demo.warm" not in PLUGIN_FILTERS
    assert inspector.findChild(JsonComponentForm).isVisible()
    tick(Qt.Checked)
    assert drawn(window, YELLOW) == 60 * 8 and saved(window.editor.document) == before


def test_faulty_plugins_and_values_are_reported_and_the_editor_works(start, demo, tmp_path):
    faults = {"exits.py": "\nraise SystemExit(3)", "none.py": "", "setup.py": failing_plugin()}
    for name, code in faults.items():
        (tmp_path / name).write_text(code, "utf-8")
    misfit = HEALTH | {"components": {"demo.gauge": {"width": "wide"}}}
    window = start(misfit, *(tmp_path / name for name in faults), demo)
    report = window.findChild(QDialog, "report").findChild(QPlainTextEdit).toPlainText()
    assert re.search(r"exits.py: line 2: SystemExit.*\n.*none.py: it defines no", report)
    assert re.search(r"setup.py: line \d+: ZeroDivisionError[^\n]*$", report)
    [problem] = window.editor.viewport.pictures.problems()
    assert problem.entity == "bar" and "width" in problem.message
    assert window.panels["inspector"].findChild(JsonComponentForm).isVisible()
    window.editor.document.set(BAR, ("demo.gauge",), {"width": 10})
    assert drawn(window, YELLOW) == 10 * 8
    window.editor.trigger("edit.undo")
    assert drawn(window, YELLOW) == 0


@pytest.fixture
def run(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    write_scene(tmp_path / "a.json", HEALTH)
    return lambda line: CliRunner().invoke(cli, line.split(), catch_exceptions=False)


@pytest.mark.parametrize(
    "line", ["check a.json", "diagnose a.json", "export a.json --to bundle -o out"]
)
def test_commands_know_a_plugin_only_when_it_is_named(line, run, demo):
    assert "no plugin provides" in run(line).output
    result = run(f"{line} --plugin demo.py")
    assert result.exit_code == 0 and "no plugin provides" not in result.output


def test_the_editor_takes_plugins_before_and_after_its_file(run, monkeypatch):
    calls = []
    monkeypatch.setattr("app.editor_main.run_editor", lambda *given: calls.append(given) or 0)
    run("--plugin a.py")
    run("--plugin a.py a.json --plugin b.py")
    assert calls == [(None, [Path("a.py")]), (Path("a.json"), [Path("a.py"), Path("b.py")])]


def test_render_uses_installed_plugins_unless_they_are_switched_off(run, install):
    install("broken", failing_plugin())
    install("gauges", manual_plugin())
    result = run("render a.json -o out.png --time 1")
    assert re.search(r"Warning: .*demo \(broken\).*ZeroDivisionError", result.stderr)
    assert count(Image.open("out.png"), YELLOW) == 30 * 8
    remember(user_settings(), "plugins/off", ["demo (gauges)"])
    assert "no plugin provides" in run("render a.json -o out.png").stderr


def test_a_named_plugin_that_fails_stops_the_command(run):
    result = run("render a.json -o out.png --plugin missing.py")
    assert result.exit_code == 1 and "missing.py: no such file" in result.stderr
    assert not Path("out.png").exists()
