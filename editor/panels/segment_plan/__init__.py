"""The layers under their Cached and Live segments: what each costs, and why it was redrawn."""

from editor.panels.segment_plan.actions import ACTIONS
from editor.panels.segment_plan.overlays import OVERLAYS
from editor.panels.segment_plan.panel import SegmentPlanPanel

__all__ = ["ACTIONS", "OVERLAYS", "SegmentPlanPanel"]
