"""Scenes from the files of other tools: Tiled, LDtk and MapLibre. Nothing is fetched."""

from assets.importers.formats import IMPORT_SUFFIXES, can_import, import_file, is_plan, read_plan
from assets.importers.job import Imported

__all__ = ["IMPORT_SUFFIXES", "Imported", "can_import", "import_file", "is_plan", "read_plan"]
