"""Affine transforms, boxes in world units, and rectangles in whole pixels."""

from render.geometry import Affine, Box, Rect

__all__ = ["Affine", "Box", "Rect"]
