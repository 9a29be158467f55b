"""A gallery of the scene under each post preset, with sliders and the scene's looks."""

from editor.panels.post_presets.actions import ACTIONS, LookLabel
from editor.panels.post_presets.panel import PostPanel

__all__ = ["ACTIONS", "LookLabel", "PostPanel"]
