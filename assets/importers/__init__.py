"""Scenes from Tiled, LDtk, MapLibre and paint programs' files. Nothing is fetched."""

from assets.importers.formats import IMPORT_SUFFIXES, can_import, import_file, is_plan, read_plan
from assets.importers.job import Imported

__all__ = ["IMPORT_SUFFIXES", "Imported", "can_import", "import_file", "is_plan", "read_plan"]
