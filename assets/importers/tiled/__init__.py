"""Tiled worlds, maps, tilesets and templates, in XML and JSON."""

from assets.importers.tiled.layers import import_tiled
from assets.importers.tiled.worlds import import_world

__all__ = ["import_tiled", "import_world"]
