import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMessageBox

from app.documents import Recovery
from app.faults import FaultHandler
from editor.edits import EditError
from editor.target import SCENE, EditTarget
from tests.editor.fixtures import saved

pytestmark = pytest.mark.usefixtures("without_panels")
ROOT = Path(__file__).parents[3]
CRASH = """
import os, signal, sys
from pathlib import Path
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
application = QApplication([])
from app.window import MainWindow
from editor.edits import entities
home = Path(sys.argv[1])
window = MainWindow(QSettings(str(home / "other.ini"), QSettings.IniFormat), home)
entities.add(window.files.new(), name="Never saved")
window.recovery.write_due()
window.recovery.wait()
os.kill(os.getpid(), signal.SIGKILL)
"""


def copies(window):
    window.recovery.wait()
    return list(window.editor.data_folder.glob("recovery/*/*.recovery"))


def test_a_scene_that_was_never_saved_survives_a_kill(window, dialogs):
    subprocess.run([sys.executable, "-c", CRASH, window.editor.data_folder], cwd=ROOT, timeout=120)
    dialogs.answers = ["Later", "Recover"]
    assert window.recovery.offer() == [] and "Untitled" in dialogs.seen[0]
    (left,) = copies(window)
    (recovered,) = window.recovery.offer()
    assert b"Never saved" in saved(recovered) and recovered.modified and recovered.path is None
    assert len(copies(window)) == 1 and not left.exists()


def test_copies_are_kept_apart_and_only_while_there_is_unsaved_work(window, document, art, dialogs):
    window.recovery.write_due()
    assert not copies(window)
    document.set(SCENE, "camera.zoom", 2)
    window.recovery.write_due()
    (copy,) = copies(window)
    assert copy.read_bytes().endswith(saved(document)) and list(art.iterdir()) == [art / "disc.png"]
    second_editor = Recovery(window.editor)
    assert second_editor.offer() == [] and not dialogs.seen
    second_editor.close()
    window.files.save_to(document, art / "a.scene.json")
    assert not copies(window)


def test_an_unexpected_exception_is_logged_and_shown_once(window, document, art, qapp):
    handler = FaultHandler(window.editor)
    gesture = document.begin()
    document.set(EditTarget.entities("hero"), "rotation", 5)
    for error in (KeyError("<b>oops"), KeyError("<b>oops"), EditError("Too large")):
        try:
            raise error
        except Exception:
            handler(*sys.exc_info())
    qapp.processEvents()
    assert len(window.findChildren(QMessageBox, "fault")) == 1 and not gesture.open
    assert handler.log.read_text().count("KeyError: '<b>oops'") == 1
    assert window.status.text.text() == "Too large"
    assert window.files.save_to(document, art / "a.scene.json")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"DISPLAY": "", "WAYLAND_DISPLAY": ""}, "no display"),
        ({"QT_QPA_PLATFORM": "offscreen"}, "no display"),
        ({"QT_QPA_PLATFORM": "absent"}, "no display"),
        ({"MESA_GL_VERSION_OVERRIDE": "2.1", "LIBGL_ALWAYS_SOFTWARE": "1"}, "OpenGL 3.3"),
    ],
)
def test_the_editor_never_runs_invisibly(qapp, tmp_path, changes, cause):
    environment = os.environ | {"MULTIPLANE_HOME": str(tmp_path)} | changes
    done = subprocess.run(
        [sys.executable, "main.py"],
        cwd=ROOT,
        env=environment,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 1 and cause in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("loss", [Path.unlink, lambda file: file.write_text("overwritten")])
def test_a_tab_that_is_the_only_copy_is_protected(window, document, art, dialogs, loss):
    window.files.save_to(document, file := art / "a.scene.json")
    content = file.read_bytes()
    loss(file)
    window.recovery.write_due()
    assert len(copies(window)) == 1
    assert not window.files.close(document) and "only copy" in dialogs.seen[0]
    dialogs.answers = ["Save", "Overwrite"]
    assert window.files.close(document) and file.read_bytes() == content


def test_recovered_work_still_asks_before_it_replaces_a_changed_file(
    window, document, art, dialogs
):
    window.files.save_to(document, file := art / "a.scene.json")
    file.write_text("theirs")
    document.set(SCENE, "camera.zoom", 2)
    window.recovery.write_due()
    (copy,) = copies(window)
    (crashed := copy.parents[1] / "crashed").mkdir()
    copy.rename(crashed / copy.name)
    (crashed / ".half written.tmp").touch()
    dialogs.answers = ["Discard", "Recover", "Cancel"]
    window.files.close(document)
    (recovered,) = window.recovery.offer()
    assert not window.files.save(recovered) and file.read_text() == "theirs"
    assert not crashed.exists()
