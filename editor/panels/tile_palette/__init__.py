"""The tiles that the brush can paint."""

from editor.panels.tile_palette.panel import TilePalettePanel

__all__ = ["TilePalettePanel"]
