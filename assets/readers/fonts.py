"""Outline font files. The text pipe hands their bytes to Qt."""

from pathlib import Path

from assets.files import read_bytes
from render.scene import AssetError

FONT_SUFFIXES = frozenset({".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"})
_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"ttcf", b"true", b"wOFF", b"wOF2")


def read_font(file: Path) -> bytes:
    data = read_bytes(file)
    if not data.startswith(_SIGNATURES):
        raise AssetError(f"{file}: not a TrueType, OpenType or WOFF font")
    return data
