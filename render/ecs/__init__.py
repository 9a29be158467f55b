"""Entities as rows of numpy columns."""

from render.ecs.block import Block
from render.ecs.journal import Changes, Kind
from render.ecs.world import Spot, Spots, World

__all__ = ["Block", "Changes", "Kind", "Spot", "Spots", "World"]
