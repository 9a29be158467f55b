"""Thumbnails of the scene's folder, and relinking of files that have moved."""

from editor.context import Editor
from editor.panel import Dock, Panel
from editor.panels.asset_browser.actions import ACTIONS

__all__ = ["ACTIONS", "DOCK"]


def _panel(editor: Editor) -> Panel:
    from editor.panels.asset_browser.panel import AssetBrowserPanel

    return AssetBrowserPanel(editor)


DOCK = Dock("asset_browser", "Assets", "mdi6.image-multiple-outline", "left-bottom", _panel)
