"""LDtk projects, a level at a time."""

from assets.importers.ldtk.levels import import_ldtk

__all__ = ["import_ldtk"]
