"""The scatter brush's items and ranges, and the actions that share them."""

from editor.panels.scatter.actions import ACTIONS
from editor.panels.scatter.panel import ScatterPanel

__all__ = ["ACTIONS", "ScatterPanel"]
