"""Putting work off until the user can see the scene."""

from collections.abc import Callable

from editor.context import Editor
from editor.throttle import delayed

PATIENCE_MS = 2000
"""There may be no frame at all, as behind the question about recovery."""


def after_first_frame(editor: Editor, work: Callable[[], None]) -> None:
    """Run `work` once, between events."""
    swapped = editor.viewport.frameSwapped

    def hurry() -> None:
        with editor.drawing() as engine:
            if engine and engine.renderer.device.submissions:  # else it still awaits its art
                timer.start(0)

    def run() -> None:
        swapped.disconnect(hurry)
        work()

    timer = delayed(editor, PATIENCE_MS, run)
    timer.start()
    swapped.connect(hurry)
