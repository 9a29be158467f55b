"""Tiled maps, tilesets and templates, in XML and JSON."""

from assets.importers.tiled.layers import import_tiled

__all__ = ["import_tiled"]
