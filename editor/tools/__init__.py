"""The tools that select and transform."""

from editor.tools.modes import MoveTool, PivotTool, RotateTool, ScaleTool, SelectTool

__all__ = ["MoveTool", "PivotTool", "RotateTool", "ScaleTool", "SelectTool"]
