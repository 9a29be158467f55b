"""Everything that plugs into the editor's window. One import and one line add another."""

from editor.actions import Action
from editor.panel import Panel
from editor.viewport import Overlay, Tool

PANELS: list[type[Panel]] = [
    # Within an area, the first is the tab on top.
]

TOOLS: list[type[Tool]] = [
    # The first is active at the start.
]

OVERLAYS: list[type[Overlay]] = [
    # Back to front.
]

ACTIONS: list[Action] = [
    # In the order of their menus.
]
