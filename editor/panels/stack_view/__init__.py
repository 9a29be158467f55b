"""The layers pulled apart in perspective, in place of the viewport's picture."""

from editor.panels.stack_view.view import ACTIONS, StackView

__all__ = ["ACTIONS", "StackView"]
