"""Starts the editor."""

import builtins
import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QTimer

from app.collector import collect_on_this_thread
from app.finder import Application
from app.graphics import missing_display, missing_opengl, prepare_opengl
from app.user_storage import data_folder, user_settings


def run_editor(file: Path | None, plugin_files: Sequence[Path] = ()) -> int:
    """Returns the exit code."""
    prepare_opengl()
    if file is not None and not os.path.isfile(file):  # noqa: PTH113
        return _refuse(f"{file}: no such file")
    if reason := missing_display():
        return _refuse(reason)
    application = Application()
    if reason := missing_opengl(application):
        return _refuse(reason)
    collect_on_this_thread(application)
    with _plain_imports():
        from app.faults import FaultHandler
        from app.window import MainWindow
        from render.lighting import wisps

    threading.Thread(target=wisps.noise, name="noise").start()  # a core is idle until the frame
    window = MainWindow(user_settings(), data_folder(), plugin_files, scene_first=True)
    sys.excepthook = FaultHandler(window.editor)
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.close))
    gc.freeze()  # what exists by now lives to the end, and need not be searched for cycles
    window.start(file)
    application.files.open_with(window.files.open)
    code = application.exec()
    # Python's last collection comes after Qt has ended, when freeing a widget can crash or hang.
    gc.collect()
    gc.freeze()
    return code


@contextmanager
def _plain_imports() -> Iterator[None]:
    """Without PySide's hook, which reads each module's source for a feature that we do not use."""
    hook = builtins.__import__
    builtins.__import__ = getattr(builtins, "__orig_import__", hook)
    try:
        yield
    finally:
        builtins.__import__ = hook


def _refuse(reason: str) -> int:
    print(f"Error: {reason}", file=sys.stderr)
    return 1
