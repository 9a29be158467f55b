"""What actions, panels and tools of the editor are written with. It imports Qt's widgets."""

from editor.actions import Action
from editor.context import Editor
from editor.document import Document
from editor.panel import Dock, Panel
from editor.viewport.tool import Handle, Overlay, Tool
from editor.widgets.form import BoundForm

__all__ = [
    "Action",
    "BoundForm",
    "Dock",
    "Document",
    "Editor",
    "Handle",
    "Overlay",
    "Panel",
    "Tool",
]
