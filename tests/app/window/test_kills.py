"""The editor is killed in the middle of a save or an export of a scene with everything in it."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from app.export import Exports
from app.export_dialog import ExportRequest
from assets import encode_scene, load_scene
from assets.exporters import PictureOptions
from editor.target import SCENE
from tests.app.window import full_scene
from tests.editor.fixtures import saved

pytestmark = [
    pytest.mark.usefixtures("without_panels"),
    pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL"),
]
EDITOR = """
import os, signal, sys
from pathlib import Path
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QProgressDialog
application = QApplication([])
from app import registry
from app.export import Exports
from app.window import MainWindow
from editor.target import SCENE

registry.PANELS.clear()
settings, data, file, action_id, moment = sys.argv[1:]
window = MainWindow(QSettings(settings, QSettings.IniFormat), Path(data))
window.files.open(Path(file)).set(SCENE, "camera.zoom", 2)
window.recovery.write_due()
window.recovery.wait()

def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)

if moment == "second frame":
    QProgressDialog.setValue = lambda dialog, done: done and die()
else:
    setattr(os, moment, die)
window.editor.trigger(action_id)
"""


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@pytest.mark.parametrize(
    ("action_id", "kind", "moment"),
    [
        ("file.save", None, "fsync"),
        ("file.export_again", "mp4", "second frame"),
        ("file.export_again", "bundle", "replace"),
    ],
)
def test_a_kill_harms_no_file_and_the_edit_is_recovered(
    window, hand, document, art, dialogs, settings, action_id, kind, moment
):
    full_scene.fill(hand)
    window.files.save_to(document, file := art / "all.scene.json")
    if kind:
        path = art / ("out" if kind == "bundle" else "clip.mp4")
        request = ExportRequest(kind, str(path), PictureOptions((64, 36), frames=3))
        assert window.editor.service(Exports).run(request)
    document.set(SCENE, "camera.zoom", 2)
    edited, before, dialogs.answers = saved(document), contents(art), ["Discard", "Recover"]
    assert window.files.close(document)
    settings.sync()

    given = settings.fileName(), window.editor.data_folder, file, action_id, moment
    done = subprocess.run([sys.executable, "-c", EDITOR, *given], cwd=Path(__file__).parents[3])
    assert done.returncode == -signal.SIGKILL
    left = contents(art)
    assert before.items() < left.items()

    (recovered,) = window.recovery.offer()
    assert (saved(recovered), recovered.path) == (edited, file)
    window.editor.trigger(action_id)
    assert not left.keys() - before.keys() & contents(art).keys()  # its scratch files are gone
    assert kind or encode_scene(load_scene(file)) == edited
