"""Every setting of the selected entities, of the selected layers, or else of the scene."""

from editor.context import Editor
from editor.panel import Dock, Panel


def _panel(editor: Editor) -> Panel:
    from editor.panels.inspector.panel import InspectorPanel

    return InspectorPanel(editor)


DOCK = Dock("inspector", "Inspector", "mdi6.tune-variant", "right-top", _panel)
