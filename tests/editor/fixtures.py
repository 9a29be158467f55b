"""Fixtures for tests of the editor. None touches real settings or waits for a user."""

import gc

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QSettings, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QMessageBox

from app import registry
from app.graphics import prepare_opengl
from app.window import MainWindow
from assets import encode_scene
from editor import theme
from editor.context import Editor
from editor.document import Document
from render.scene import EntityData, LayerData, Plan, Scene, SegmentDefinition, Shape, Sprite, Stage
from tests.editor.hand import Hand

if QApplication.instance() is None:
    prepare_opengl()


def sample_scene():
    """320×180. Layers far and mid are cached, and actors is live. The hero carries a hat."""
    block = Shape(size=(40.0, 20.0), fill="#3060c0")
    hat = EntityData("hat", position=(0.0, -24.0), components={"shape": Shape(size=(12.0, 8.0))})
    hero = EntityData(
        "hero", "Hero", (160.0, 120.0), components={"sprite": Sprite("disc.png")}, children=(hat,)
    )
    hill = EntityData("hill", "Hill", (60.0, 50.0), components={"shape": block})
    rocks = tuple(
        EntityData(f"rock{n}", f"Rock {n}", (x, 150.0), components={"shape": block})
        for n, x in ((1, 50.0), (2, 260.0))
    )
    return Scene(
        stage=Stage(size=(320, 180), background="#202020"),
        plan=Plan(
            segments=(SegmentDefinition("RETAINED"), SegmentDefinition("CONTINUOUS", "actors"))
        ),
        layers=(
            LayerData("far", "Far", parallax=(0.5, 0.5), entities=(hill,)),
            LayerData("mid", "Mid", entities=rocks),
            LayerData("actors", "Actors", entities=(hero,)),
        ),
    )


class Dialogs:
    """Answers each modal dialog or popup from `answers`, in turn, and else dismisses it.

    An answer is a button's text or a function of the dialog. `seen` lists their texts.
    """

    def __init__(self):
        self.answers, self.seen = [], []
        self.timer = QTimer(interval=15, timeout=self._answer)
        self.timer.start()

    def _answer(self):
        if popup := QApplication.activePopupWidget():
            if QApplication.instance().thread().loopLevel() > 0 and popup.inherits("QMenu"):
                popup.close()
            return
        dialog = QApplication.activeModalWidget()
        if not isinstance(dialog, QDialog) or dialog.inherits("QProgressDialog"):
            return
        is_message = isinstance(dialog, QMessageBox)
        text = f"{dialog.text()} {dialog.informativeText()}" if is_message else dialog.windowTitle()
        self.seen.append(text)
        answer = self.answers.pop(0) if self.answers else type(dialog).reject
        if callable(answer):
            answer(dialog)
        else:
            buttons = dialog.findChildren(QAbstractButton)
            next(b for b in buttons if b.text().replace("&", "") == answer).click()


@pytest.fixture
def dialogs(qapp):
    answerer = Dialogs()
    yield answerer
    answerer.timer.stop()


@pytest.fixture
def art(tmp_path):
    """A folder with disc.png: a red disc of 32 px with clear corners."""
    folder = tmp_path / "project"
    folder.mkdir()
    y, x = np.mgrid[:32, :32] - 15.5
    pixels = np.where((x * x + y * y < 256)[..., None], (220, 40, 40, 255), 0)
    Image.fromarray(pixels.astype(np.uint8)).save(folder / "disc.png")
    return folder


@pytest.fixture
def document(qapp, art):
    """`sample_scene`, unsaved, in the `art` folder. Call `flush()` to have panels catch up."""
    # As in the program, Qt objects must not be collected on an image loader's thread.
    thresholds = gc.get_threshold()
    gc.collect(1)
    gc.set_threshold(0)
    made = Document(sample_scene(), folder=art)
    yield made
    made.close()
    gc.set_threshold(*thresholds)


@pytest.fixture
def settings(tmp_path):
    return QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)


@pytest.fixture
def editor(qapp, document, settings, tmp_path, dialogs):
    """An editor on `document` with no window, for one panel at a time. `show()` the panel.

    For pictures, `show()` its viewport too. `window.editor` has all tools and overlays.
    """
    theme.apply(qapp, "dark")
    made = Editor(settings, tmp_path / "data")
    made.add_document(document, in_place_of=made.document)
    yield made
    made.close()
    made.deleteLater()
    discard(made.viewport)


@pytest.fixture
def without_panels(monkeypatch):
    """For a `window` that is quicker to make. Use it as a mark, so that it comes first."""
    monkeypatch.setattr(registry, "PANELS", [])


@pytest.fixture
def window(qapp, qtbot, document, settings, tmp_path, dialogs):
    """The real main window on `document`, shown. See `editor`, `panels` and `commands` on it."""
    made = MainWindow(settings, tmp_path / "data")
    made.files.adopt(document)
    made.resize(1366, 768)
    with qtbot.waitExposed(made):
        made.show()
    made.activateWindow()
    qapp.processEvents()
    yield made
    made.shut_down()
    discard(made)


@pytest.fixture
def hand(window):
    """Mouse and keyboard on the window's viewport, at a zoom of 2."""
    window.editor.viewport.zoom_to(2)
    return Hand(window)


def saved(document):
    return encode_scene(document.world.to_scene())


def discard(widget):
    widget.hide()
    widget.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
