"""Entities as rows of numpy columns.

`rows` and `placement` have the arithmetic on them. Handles, queries, systems, scripts and the
pointer are for programs, which import them from `render`.
"""

from render.ecs.block import Block
from render.ecs.hierarchy import NO_PARENT
from render.ecs.journal import Changes, Kind
from render.ecs.rows import NO_ROWS, Column, Rows
from render.ecs.world import Spot, Spots, World

__all__ = [
    "NO_PARENT",
    "NO_ROWS",
    "Block",
    "Changes",
    "Column",
    "Kind",
    "Rows",
    "Spot",
    "Spots",
    "World",
]
