"""The scatter brush's items and ranges, and the actions that share them."""

from editor.context import Editor
from editor.panel import Dock, Panel
from editor.panels.scatter.actions import ACTIONS

__all__ = ["ACTIONS", "DOCK"]


def _panel(editor: Editor) -> Panel:
    from editor.panels.scatter.panel import ScatterPanel

    return ScatterPanel(editor)


DOCK = Dock("scatter", "Scatter", "mdi6.forest", "right-bottom", _panel, open_at_start=False)
