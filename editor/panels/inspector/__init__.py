"""Every setting of the selected entities, of the selected layers, or else of the scene."""

from editor.panels.inspector.panel import InspectorPanel

__all__ = ["InspectorPanel"]
