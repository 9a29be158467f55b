"""The scene, its layers and their entities, front on top."""

from editor.context import Editor
from editor.panel import Dock, Panel
from editor.panels.scene_tree.actions import ACTIONS

__all__ = ["ACTIONS", "DOCK"]


def _panel(editor: Editor) -> Panel:
    from editor.panels.scene_tree.panel import SceneTreePanel

    return SceneTreePanel(editor)


DOCK = Dock("scene_tree", "Scene", "mdi6.file-tree", "left-top", _panel)
