"""Undoable edits. Each function takes the document first, and is one undo step.

`entities` and `layers` change the structure, `transforms` moves things within it, and
`Document.set` changes any value.
"""

from editor.commands.checks import EditError
from editor.commands.values import MIXED, FieldPath

__all__ = ["MIXED", "EditError", "FieldPath"]
