"""The yardstick job by real mouse and keyboard, much as the tutorial goes: two parallax layers, a
blurred background with water, two trees on the ground, a lantern that casts shadows, an export.

Run as `python -m tests.app.window.yardstick FOLDER` on a display of its own. Each `yield` is one
action of the user's, with the sign by which they know that it has worked.
"""

import os
import subprocess
import sys
import time
import traceback
from pathlib import Path

from PySide6.QtCore import QPointF, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit, QTreeView

from app.collector import collect_on_this_thread
from app.window import MainWindow
from editor.target import EditTarget
from tests.editor.fixtures import saved
from tests.editor.widgets.using import named, point_in

PATIENCE_S = 60


def on(widget, point=None):
    at = widget.mapToGlobal(widget.rect().center() if point is None else point)
    return ["mousemove", str(at.x()), str(at.y())]


def click(widget, point=None):
    return [*on(widget, point), "click", "1"]


def drag(source, start, target, end):
    start, end = source.mapToGlobal(start), target.mapToGlobal(end)
    words = ["mousemove", start.x(), start.y(), "mousedown", 1]
    for step in range(1, 9):
        at = start + (end - start) * step / 8
        words += ["sleep", 0.06, "mousemove", at.x(), at.y()]
    return [*map(str, words), "sleep", "0.4", "mouseup", "1"]


def typed(text):
    return ["type", "--delay", "2", "--args", "1", str(text), "key", "Return"]


def job(window, folder):
    editor, viewport = window.editor, window.editor.viewport
    tree, grid = window.panels["scene_tree"].tree, window.panels["asset_browser"].grid

    found_once = []

    def button(action_id):
        return window.toolbar.widgetForAction(window.commands.bound[action_id])

    def in_world(x, y):
        return QPointF(*viewport.layer_matrix(None).point(x, y)).toPoint()

    def thumbnail(name, view=grid):
        found = view.model().match(view.model().index(0, 0, view.rootIndex()), Qt.DisplayRole, name)
        return view.visualRect(found[0]).center() if found else None

    def file_list():
        """Found once, and kept with its dialog, whose wrapper takes its children's along."""
        if not found_once:
            dialog = QApplication.activeModalWidget()
            found_once.extend((dialog, dialog.findChild(QTreeView, "treeView")))
        return found_once[1]

    def in_dialog():
        dialog = QApplication.activeModalWidget()
        return dialog is not None and dialog.isActiveWindow()

    def is_typing():
        return isinstance(QApplication.focusWidget(), QLineEdit)

    def put(name, x, y):
        return drag(grid.viewport(), thumbnail(name), viewport, in_world(x, y))

    def steps(count):
        return lambda: len(document.history) == count and window.isActiveWindow()

    yield ["key", "ctrl+n"], lambda: editor.document.world.layers
    document = editor.document
    far = EditTarget.layers(document.current_layer)
    yield click(button("add.image")), lambda: in_dialog() and thumbnail("hills", file_list())
    hills = on(file_list().viewport(), thumbnail("hills", file_list()))
    yield (
        [*hills, "click", "--repeat", "2", "--delay", "40", "1"],
        lambda: steps(1)() and thumbnail("tree") is not None,
    )
    yield click(tree.viewport(), point_in(tree, 1)), lambda: document.target == far
    yield click(button("add.blur")), steps(2)
    parallax = named(window.panels["inspector"], "Parallax X")
    yield click(parallax), parallax.hasFocus
    yield typed("0.4"), steps(3)
    yield ["key", "ctrl+shift+p"], lambda: not parallax.hasFocus() and is_typing()
    yield typed("Water"), steps(4)
    yield click(button("layer.add")), steps(5)
    yield put("ground", 640, 560), steps(6)
    yield put("tree", 430, 500), steps(7)
    yield put("tree", 850, 470), steps(8)
    first = click(viewport, in_world(430, 500))
    yield ["keydown", "shift", *first, "keyup", "shift"], lambda: len(document.selection) == 2
    yield click(button("arrange.shadow")), steps(9)
    yield put("lantern", 640, 500), steps(10)
    yield click(button("add.light")), steps(11)
    yield ["key", "ctrl+shift+e"], in_dialog
    yield ["key", "Return"], (folder / "Untitled.png").exists
    (folder / "made.scene.json").write_bytes(saved(document))


class Driver:
    """Steps from a timer, so that it goes on inside dialogs and drags."""

    def __init__(self, window, folder):
        self.window, self.folder, self.actions = window, folder, job(window, folder)
        self.count, self.input, self.since = 0, None, time.monotonic()
        self.looks, self.has_worked = 0, window.isActiveWindow
        self.timer = QTimer(window, interval=50, timeout=self.step)
        self.timer.start()

    def step(self):
        if time.monotonic() > self.since + PATIENCE_S:
            raise TimeoutError(
                f"action {self.count}: {self.window.editor.document.history.undo_labels}"
            )
        if (self.input and self.input.poll() is None) or not self.has_worked():
            return
        self.window.editor.document.flush()
        self.looks += 1
        if self.looks % 3:  # lets the panels lay themselves out
            return
        words, self.has_worked = next(self.actions, (None, None))
        if words is None:
            print(self.count, flush=True)
            self.end(0)
        self.count, self.since = self.count + 1, time.monotonic()
        self.input = subprocess.Popen(["xdotool", *words])

    def end(self, code):
        QApplication.primaryScreen().grabWindow(0).save(str(self.folder / "screen.png"))
        os._exit(code)  # perhaps from inside a dialog; the display's end takes the manager along


def main(folder):
    subprocess.Popen(["openbox"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    application = QApplication([])
    application.setDoubleClickInterval(1000)
    collect_on_this_thread(application)
    window = MainWindow(
        QSettings(str(folder / "home" / "s.ini"), QSettings.IniFormat), folder / "home"
    )
    window.files.memory.folder = folder
    window.show()
    driver = Driver(window, folder)
    sys.excepthook = lambda *error: (traceback.print_exception(*error), driver.end(1))
    application.exec()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
