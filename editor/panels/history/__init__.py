"""Every undo step; a click jumps there."""

from editor.panels.history.panel import HistoryPanel

__all__ = ["HistoryPanel"]
