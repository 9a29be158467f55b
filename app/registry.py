"""Everything that plugs into the editor's window. One import and one line add another."""

from app import export
from app.actions import add, arrange, edit, file, view
from editor.actions import Action
from editor.panel import Panel
from editor.viewport import Overlay, Tool, overlays, tools

PANELS: list[type[Panel]] = [
    # Within an area, the first is the tab on top.
]

TOOLS: list[type[Tool]] = [
    # The first is active at the start.
    tools.SelectTool,
    tools.MoveTool,
    tools.RotateTool,
    tools.ScaleTool,
    tools.PivotTool,
]

OVERLAYS: list[type[Overlay]] = [
    # Back to front.
    overlays.Grid,
    overlays.CameraFrame,
    overlays.EmptyHint,
    overlays.Markers,
    overlays.Guides,
    overlays.WipeBar,
    overlays.Rulers,
]

ACTIONS: list[Action] = [
    # In the order of their menus.
    *file.ACTIONS,
    *export.ACTIONS,
    *edit.ACTIONS,
    *add.ACTIONS,
    *arrange.ACTIONS,
    *view.ACTIONS,
]
