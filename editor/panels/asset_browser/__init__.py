"""Thumbnails of the scene's folder, and relinking of files that have moved."""

from editor.panels.asset_browser.panel import AssetBrowserPanel
from editor.panels.asset_browser.relink_dialog import ACTIONS

__all__ = ["ACTIONS", "AssetBrowserPanel"]
