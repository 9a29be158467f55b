"""Scenes from the files of other tools."""

from assets.importers import Imported, import_file

__all__ = ["Imported", "import_file"]
