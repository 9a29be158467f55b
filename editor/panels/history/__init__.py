"""Every undo step; a click jumps there."""

from editor.context import Editor
from editor.panel import Dock, Panel


def _panel(editor: Editor) -> Panel:
    from editor.panels.history.panel import HistoryPanel

    return HistoryPanel(editor)


DOCK = Dock("history", "History", "mdi6.history", "right-top", _panel)
