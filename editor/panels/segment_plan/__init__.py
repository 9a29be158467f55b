"""The layers under their Cached and Live segments: what each costs, and why it was redrawn."""

from editor.context import Editor
from editor.panel import Dock, Panel
from editor.panels.segment_plan.actions import ACTIONS
from editor.panels.segment_plan.overlays import OVERLAYS

__all__ = ["ACTIONS", "DOCK", "OVERLAYS"]


def _panel(editor: Editor) -> Panel:
    from editor.panels.segment_plan.panel import SegmentPlanPanel

    return SegmentPlanPanel(editor)


DOCK = Dock("segment_plan", "Layers", "mdi6.layers-triple-outline", "left-top", _panel)
