"""The timeline dock, and the preview that plays the editor's time."""

from editor.context import Editor
from editor.panel import Dock, Panel
from editor.panels.timeline.preview import ACTIONS

__all__ = ["ACTIONS", "DOCK"]


def _panel(editor: Editor) -> Panel:
    from editor.panels.timeline.panel import TimelinePanel

    return TimelinePanel(editor)


DOCK = Dock("timeline", "Timeline", "mdi6.chart-timeline", "bottom", _panel, open_at_start=False)
