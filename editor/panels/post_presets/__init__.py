"""A gallery of the scene under each post preset, with sliders and the scene's looks."""

from editor.context import Editor
from editor.panel import Dock, Panel
from editor.panels.post_presets.actions import ACTIONS, LookLabel

__all__ = ["ACTIONS", "DOCK", "LookLabel"]


def _panel(editor: Editor) -> Panel:
    from editor.panels.post_presets.panel import PostPanel

    return PostPanel(editor)


DOCK = Dock("post_presets", "Post", "mdi6.image-filter-vintage", "right-top", _panel)
