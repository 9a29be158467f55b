"""Runs Python's cycle collector between events, on the window's thread.

Left alone it runs on whichever thread allocates, and a Qt object freed on an image loader's thread
crashes the program. It would also pause in the middle of a drag.
"""

import gc

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

INTERVAL_MS = 500
YOUNG_PER_FULL = 20


def collect_on_this_thread(parent: QObject) -> None:
    """Call it before the heavy imports, which it speeds up."""
    least = gc.get_threshold()[0]
    gc.set_threshold(0)

    def collect() -> None:
        allocated, _, young_runs = gc.get_count()
        if allocated > least and QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton:
            gc.collect(2 if young_runs >= YOUNG_PER_FULL else 1)

    timer = QTimer(parent)
    timer.timeout.connect(collect)
    timer.start(INTERVAL_MS)
