"""Loaded into the editor by `smoke.py` as a plugin. It does the main job there, and then quits."""

import os
import sys
import traceback
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from multiplane import Plugin


class Smoke(Plugin):
    """A file of plugins must define one."""


def main_job() -> None:
    windows: list[Any] = QApplication.topLevelWidgets()
    [window] = (each for each in windows if each.inherits("QMainWindow") and each.isVisible())
    editor = window.editor
    _wait_s(2)
    window.grab().save("example.png")
    editor.trigger("file.new")
    _drop(editor.viewport, Path("hills.png"))
    editor.trigger("add.blur")
    editor.trigger("layer.add")
    _drop(editor.viewport, Path("tree.png"))
    editor.trigger("add.light")
    for action, name in (("file.save", "job.scene.json"), ("file.export_png", "job.png")):
        _choose(Path(name))
        editor.trigger(action)
        _wait_s(0.5)
    window.grab().save("window.png")
    window.close()


def _drop(viewport: Any, file: Path) -> None:
    _wait_s(0.5)
    mime, middle = QMimeData(), viewport.rect().center()
    mime.setUrls([QUrl.fromLocalFile(file.resolve())])
    how = Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(viewport, QDragEnterEvent(middle, *how))
    QApplication.sendEvent(viewport, QDropEvent(QPointF(middle), *how))
    _wait_s(0.5)


def _choose(file: Path) -> None:
    """The system's own dialog cannot be driven from here."""
    QFileDialog.getSaveFileName = lambda *_, **__: (str(file.resolve()), "")  # type: ignore[method-assign]


def _wait_s(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def _start() -> None:
    def fail(*fault: Any) -> None:
        Path("fault.txt").write_text("".join(traceback.format_exception(*fault)), "utf-8")
        os._exit(1)

    sys.excepthook = fail  # the editor's own would show the fault and carry on
    main_job()


QTimer.singleShot(0, _start)
