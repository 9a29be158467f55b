"""Undo and redo as two stacks. It knows nothing of what is edited."""

from history.command import Command, Reversible, Step
from history.stacks import Gesture, History

__all__ = ["Command", "Gesture", "History", "Reversible", "Step"]
