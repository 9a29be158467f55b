"""Runs the command line for someone who started it from an icon, and so sees no terminal."""

import io
import os
import sys
import traceback
from collections.abc import Callable
from typing import TextIO

_KEPT_CHARACTERS = 2000


class _LastWords(io.TextIOBase):
    """Keeps the end of what is written, and passes all of it on."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self.text = stream, ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-_KEPT_CHARACTERS:]
        return self._stream.write(text)


def run_windowed(main: Callable[[], None]) -> None:
    """If `main` fails, a message box shows what it wrote to standard error."""
    # Without a console, Windows gives no streams at all.
    nowhere = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: PTH123, SIM115
    sys.stdout = sys.stdout or nowhere
    sys.stderr = errors = _LastWords(sys.stderr or nowhere)
    try:
        main()
    except SystemExit as end:
        if end.code and errors.text:
            _show(errors.text)
        raise
    except Exception:
        traceback.print_exc()
        _show(errors.text)
        sys.exit(1)


def _show(text: str) -> None:
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication, QMessageBox

    from app.graphics import missing_display

    if QApplication.instance() is None and missing_display():
        return
    application = QApplication.instance() or QApplication(["multiplane"])
    has_widgets = isinstance(application, QApplication)  # `play` and `render` make one without
    if has_widgets and QApplication.platformName() not in ("offscreen", "minimal"):
        box = QMessageBox(QMessageBox.Icon.Critical, "Multiplane", text.strip())
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.exec()
