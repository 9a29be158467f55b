"""One reader for each kind of file that a scene can name. Each raises `AssetError`."""

from assets.readers.bitmap_fonts import read_bitmap_font
from assets.readers.fonts import FONT_SUFFIXES, read_font
from assets.readers.images import IMAGE_SUFFIXES, image_size, read_image
from assets.readers.luts import read_lut
from assets.readers.scripts import read_script, script_class
from assets.readers.sheets import read_sheet, sheet_files
from render.scene.sprites import SHEET_SUFFIXES

__all__ = [
    "FONT_SUFFIXES",
    "IMAGE_SUFFIXES",
    "SHEET_SUFFIXES",
    "image_size",
    "read_bitmap_font",
    "read_font",
    "read_image",
    "read_lut",
    "read_script",
    "read_sheet",
    "script_class",
    "sheet_files",
]
