"""One reader for each kind of file that a scene can name. Each raises `AssetError`."""

from assets.readers.bitmap_fonts import read_bitmap_font
from assets.readers.fonts import FONT_SUFFIXES, read_font
from assets.readers.gltf import read_model
from assets.readers.images import IMAGE_SUFFIXES, image_size, is_animated, read_frames, read_image
from assets.readers.luts import read_lut
from assets.readers.media import kinds_in, read_sound, read_video
from assets.readers.scripts import read_script, script_class
from assets.readers.sheets import read_sheet, sheet_files
from assets.readers.svg import read_drawing
from render.scene.sprites import SHEET_SUFFIXES

__all__ = [
    "FONT_SUFFIXES",
    "IMAGE_SUFFIXES",
    "SHEET_SUFFIXES",
    "image_size",
    "is_animated",
    "kinds_in",
    "read_bitmap_font",
    "read_drawing",
    "read_font",
    "read_frames",
    "read_image",
    "read_lut",
    "read_model",
    "read_script",
    "read_sheet",
    "read_sound",
    "read_video",
    "script_class",
    "sheet_files",
]
