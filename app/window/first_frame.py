"""Putting work off until the user can see the scene."""

from collections.abc import Callable

from PySide6.QtCore import QTimer

from editor.context import Editor

PATIENCE_MS = 2000
"""There may be no frame at all, as behind the question about recovery."""


def after_first_frame(editor: Editor, work: Callable[[], None]) -> None:
    """Run `work` once, between events."""
    timer, swapped = QTimer(editor), editor.viewport.frameSwapped

    def hurry() -> None:
        with editor.drawing() as engine:
            if engine and engine.renderer.device.submissions:  # else it still awaits its art
                timer.start(0)

    def run() -> None:
        swapped.disconnect(hurry)
        work()

    timer.setSingleShot(True)
    timer.timeout.connect(run)
    timer.start(PATIENCE_MS)
    swapped.connect(hurry)
