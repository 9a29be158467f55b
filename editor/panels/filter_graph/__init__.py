"""The filter graph: nodes or a stack, their settings, a GLSL editor and presets."""

from editor.panels.filter_graph.depth import DepthSlider
from editor.panels.filter_graph.panel import FilterGraphPanel

__all__ = ["DepthSlider", "FilterGraphPanel"]
