"""The timeline dock, and the preview that plays the editor's time."""

from editor.panels.timeline.panel import TimelinePanel
from editor.panels.timeline.preview import ACTIONS

__all__ = ["ACTIONS", "TimelinePanel"]
