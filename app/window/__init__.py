"""The main window, and all in it that is not a panel or the viewport."""

from app.window.main_window import MainWindow

__all__ = ["MainWindow"]
