"""Entities as rows of numpy columns.

This is storage alone. Handles, queries, systems and scripts are in `render.runtime`.
"""

from render.ecs.hierarchy import NO_PARENT
from render.ecs.journal import ChangeKind, Changes, JournalCursor
from render.ecs.rows import NO_ROWS, Column, Rows
from render.ecs.snapshot import EntitySnapshot
from render.ecs.world import InsertionPoint, SavedPlaces, World

__all__ = [
    "NO_PARENT",
    "NO_ROWS",
    "ChangeKind",
    "Changes",
    "Column",
    "EntitySnapshot",
    "InsertionPoint",
    "JournalCursor",
    "Rows",
    "SavedPlaces",
    "World",
]
