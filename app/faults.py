"""What happens to an exception that nothing caught: the editor carries on, so the user can save."""

import sys
import time
import traceback
from contextlib import suppress
from types import TracebackType

from PySide6.QtCore import Qt, QTimer

from app.dialogs import message_box
from editor.context import Editor
from render.scene import MultiplaneError

MAX_LOG_BYTES = 1_000_000


class FaultHandler:
    """For `sys.excepthook`. A fault is logged and shown once, however often it recurs.

    The log also names the renderer, and a lost OpenGL context is shown like a fault.
    """

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.log = editor.data_folder / "multiplane.log"
        self._seen: set[object] = set()
        editor.viewport.context_made.connect(lambda name: self._write(f"Drawing with {name}\n"))
        editor.viewport.context_lost.connect(self._report_loss)

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if isinstance(error, KeyboardInterrupt):
            self._editor.window.close()
        elif isinstance(error, MultiplaneError):
            self._editor.warn(str(error))
        elif (place := (kind, *map(tuple, traceback.extract_tb(trace)[-1:]))) not in self._seen:
            self._seen.add(place)
            details = "".join(traceback.format_exception(kind, error, trace))
            summary = f"Something went wrong: {type(error).__name__}: {str(error)[:300]}"
            self._report(summary, details)

    def _report_loss(self) -> None:
        summary = "The graphics driver was reset. If the picture stays away, restart Multiplane."
        self._report(summary, "The OpenGL context was lost.\n")

    def _report(self, summary: str, details: str) -> None:
        print(details, file=sys.stderr)
        self._write(details)
        # It may have come from a paint event, inside which no window can open.
        QTimer.singleShot(0, self._editor, lambda: self._show(summary, details))

    def _write(self, details: str) -> None:
        with suppress(OSError):
            self.log.parent.mkdir(parents=True, exist_ok=True)
            full = self.log.exists() and self.log.stat().st_size > MAX_LOG_BYTES
            with self.log.open("w" if full else "a", encoding="utf-8", errors="replace") as log:
                log.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')}\n{details}\n")

    def _show(self, summary: str, details: str) -> None:
        self._editor.interrupt()
        box = message_box(
            self._editor.window,
            f"{summary}\n\n"
            f"Your scenes are still open, and you can save them. The details are in {self.log}",
        )
        box.setObjectName("fault")
        box.setDetailedText(details)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setModal(False)
        box.show()
