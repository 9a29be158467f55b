import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import resources
from app.play import CANCEL, TRUST, WITHOUT, player_of
from app.play_window import PlayWindow
from assets import AssetLibrary, load_scene, save_scene
from editor.target import EditTarget
from render import Engine, World
from render.scene import EntityData, LayerData, Scene, Script, Stage
from tests.editor.fixtures import *  # noqa: F403
from tests.editor.fixtures import saved

EXAMPLE = resources.ROOT / "examples" / "playable"
MAIN = Path(__file__).parents[2] / "main.py"
WALKER = """
open(__file__ + ".ran", "a").write("x")
class Walker:
    def update(self, frame):
        self.entity.move(60 * frame.delta, 0)
        self.entity.discard("sprite")
"""


@pytest.fixture
def script(document, art):
    """The hero's."""
    (art / "walk.py").write_text(WALKER)
    document.set(EditTarget.entities(["hero"]), "script", Script("walk.py"))
    return art / "walk.py"


def runs(script):
    mark = script.with_name("walk.py.ran")
    return len(mark.read_text()) if mark.exists() else 0


def press(hand, keys):
    hand.key(keys)
    hand.viewport.repaint()
    return player_of(hand.editor)


def test_step_runs_a_copy_and_stop_restores_the_document(hand, document, dialogs, script):
    before, revision, picture = saved(document), document.world.revision, hand.picture()
    assert runs(script) == 0
    dialogs.answers.append(TRUST)
    for _ in range(4):
        player = press(hand, "F7")
    assert player.paused and player.engine.entity("hero").position == pytest.approx((163, 120))
    assert not np.array_equal(hand.picture(), picture)
    counts = player.engine.renderer.device.counts
    assert press(hand, "Esc") is None and not any(count.live for count in counts.values())
    assert (saved(document), document.world.revision) == (before, revision)
    assert np.array_equal(hand.picture(), picture)


def test_play_runs_by_itself_until_it_is_paused(hand, qtbot, dialogs, script):
    dialogs.answers.append(TRUST)
    player = press(hand, "F5")
    qtbot.waitUntil(lambda: player.engine.time > 0.05, timeout=30_000)
    time = press(hand, "F6").engine.time
    hand.viewport.repaint()
    assert player.paused and player.engine.time == time
    assert press(hand, "F5") is player and not player.paused
    assert press(hand, "F8") is None


@pytest.mark.parametrize("answer", [WITHOUT, CANCEL])
def test_scripts_do_not_run_without_trust(hand, dialogs, script, answer):
    dialogs.answers += [answer, CANCEL]
    assert (press(hand, "F5") is None) == (answer == CANCEL)
    press(hand, "F8")
    press(hand, "F5")
    assert runs(script) == 0 and len(dialogs.seen) == 2 and str(script) in dialogs.seen[0]


def test_trust_is_kept_outside_the_scene_until_a_script_changes(hand, document, dialogs, script):
    def play_and_stop():
        press(hand, "F5")
        press(hand, "F8")
        return len(dialogs.seen), runs(script)

    before = saved(document)
    dialogs.answers.append(TRUST)
    assert [play_and_stop(), play_and_stop()] == [(1, 1), (1, 2)] and saved(document) == before
    script.write_text(WALKER + "# changed\n")
    assert play_and_stop() == (2, 2) and "changed" in dialogs.seen[-1]
    script.write_text(WALKER)
    assert play_and_stop() == (2, 3)
    document.path = document.folder / "another.scene.json"
    assert play_and_stop() == (3, 3)
    document.path = None
    hand.editor.trigger("play.distrust")
    assert play_and_stop() == (4, 3)


def test_a_scene_without_scripts_plays_unasked_and_a_tab_switch_stops_it(hand, dialogs):
    player = press(hand, "F5")
    hand.editor.trigger("file.new")
    assert dialogs.seen == [] and player.engine.disposed and player_of(hand.editor) is None


@pytest.mark.parametrize(
    "body",
    [
        "def update(self, frame):\n        self.entity.update('sprite', size=(-1, 1))",
        "def start(self):\n        self.engine.add_system(lambda frame: 1 / 0)",
    ],
)
def test_a_scripts_error_pauses_play_with_its_file_and_line(hand, qtbot, dialogs, script, body):
    script.write_text(f"class Broken:\n    {body}\n")
    dialogs.answers.append(TRUST)
    messages = []
    hand.editor.message.connect(lambda text, warning: warning and messages.append(text))
    player = press(hand, "F5")
    qtbot.waitUntil(lambda: player.paused, timeout=30_000)
    assert messages == [player.error] and f"{script}: line 3: " in player.error
    red, green, _ = hand.picture()[8:14].reshape(-1, 3).T
    assert (red > 2 * green + 40).any()


def play_the_example(player, surface, draw):
    """Gives a name, picks a gem up and walks right, with real events on a widget or a window."""
    engine = player.engine
    player.step()
    draw()
    for key in (Qt.Key_A, Qt.Key_D, Qt.Key_Return):
        QTest.keyClick(surface, key)
    player.step()
    draw()
    assert engine.storage["name"] == "ad"
    scale = min(surface.width() / 960, surface.height() / 540)
    gem = QPoint(surface.width() // 2 + int(170 * scale), surface.height() // 2 - int(106 * scale))
    QTest.mouseClick(surface, Qt.LeftButton, pos=gem)
    QTest.keyPress(surface, Qt.Key_Right)
    for _ in range(10):
        player.step()
    draw()
    QTest.keyRelease(surface, Qt.Key_Right)
    player.step()
    draw()
    assert not player.error and not engine.entity("gem1").visible and engine.entity("gem2").visible
    assert len(engine.sounds.voices()) == 1
    assert engine.entity("score").get("text").text == "Gems: 1 of 6"
    assert engine.entity("hero").position == pytest.approx((960 + 50, 620))
    assert engine.camera.position == pytest.approx((960 + 50, 620))


def pond_on_map(engine):
    red, _, blue = engine.capture_target("map")[..., :3].astype(int).transpose(2, 0, 1)
    return np.nonzero(blue > red + 80)[1].mean() + 0.5


def test_the_example_plays_in_the_editor(window, hand, dialogs):
    window.files.open_copy(EXAMPLE / "playable.scene.json")
    hand.settle()
    assert list(hand.editor.viewport.pictures.problems()) == []
    dialogs.answers.append(TRUST)
    player = press(hand, "F7")
    play_the_example(player, hand.viewport, hand.viewport.repaint)
    assert hand.viewport.pictures.make_current()
    assert pond_on_map(player.engine) == pytest.approx(100 + (1330 - 1010) * 0.14, abs=1)


def test_the_example_plays_in_its_own_window(qtbot, request):
    world = World(load_scene(EXAMPLE / "playable.scene.json"))
    engine = Engine(AssetLibrary(EXAMPLE), world, allow_scripts=True)
    engine.clock.paused = True
    window = PlayWindow(engine, "playable")
    # Left to the collector, it would take the OpenGL context away from some later test.
    request.addfinalizer(lambda: shiboken6.delete(window))
    window.show()
    assert QTest.qWaitForWindowExposed(window, 30_000)

    def draw():
        window.makeCurrent()
        window.paintGL()

    play_the_example(window.player, window, draw)
    assert pond_on_map(engine) == pytest.approx(100 + (1330 - 1010) * 0.14, abs=1)
    QTest.keyClick(window, Qt.Key_Escape)
    qtbot.waitUntil(lambda: engine.disposed, timeout=30_000)


def run(*arguments, env=None):
    command = [sys.executable, MAIN, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, env=env)


@pytest.fixture
def quitter(tmp_path):
    """A scene whose script closes the window, and then fails."""
    (tmp_path / "quit.py").write_text(
        "from PySide6.QtCore import QTimer\n"
        "from PySide6.QtGui import QGuiApplication\n"
        "class Quit:\n"
        "    def update(self, frame):\n"
        "        QTimer.singleShot(0, QGuiApplication.topLevelWindows()[0].close)\n"
        "        raise KeyError('lost')\n"
    )
    entity = EntityData("e", components={"script": Script("quit.py", "Quit")})
    scene = Scene(Stage((64, 48)), layers=(LayerData("main", entities=(entity,)),))
    save_scene(scene, tmp_path / "quit.scene.json")
    return tmp_path / "quit.scene.json"


def test_the_command_reports_a_scripts_error_and_exits_1(qapp, quitter):
    result = run("play", quitter, "--allow-scripts")
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert f"Error: {quitter.parent / 'quit.py'}: line 6: KeyError: 'lost'" in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_command_says_what_it_lacks(quitter):
    bare = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and "QT_QPA" not in k}
    result = run("play", quitter, env=bare)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert "only with --allow-scripts" in result.stderr and "no display" in result.stderr


def test_opening_and_rendering_run_no_python(window, hand, tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "copy")
    (folder / "game.py").write_text("open(__file__ + '.ran', 'w')")
    hand.editor.open(folder / "playable.scene.json")
    hand.picture()
    assert "hero" in hand.editor.document.world
    assert run("render", folder / "playable.scene.json", "-o", tmp_path / "a.png").returncode == 0
    assert not (folder / "game.py.ran").exists()
