"""The scene, its layers and their entities, front on top."""

from editor.panels.scene_tree.actions import ACTIONS
from editor.panels.scene_tree.panel import SceneTreePanel

__all__ = ["ACTIONS", "SceneTreePanel"]
