"""The filter graph: nodes or a stack, their settings, a GLSL editor and presets."""

from editor.context import Editor
from editor.panel import Dock, Panel
from editor.widgets.icons import FILTER_ICON


def _panel(editor: Editor) -> Panel:
    from editor.panels.filter_graph.panel import FilterGraphPanel

    return FilterGraphPanel(editor)


DOCK = Dock("filter_graph", "Filters", FILTER_ICON, "bottom", _panel, open_at_start=False)
