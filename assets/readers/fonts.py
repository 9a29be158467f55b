"""Outline font files. The text pipe hands their bytes to Qt."""

from pathlib import Path

from assets.files import read_bytes, reading
from assets.readers.signatures import refuse_foreign
from render.scene import MultiplaneError

FONT_SUFFIXES = frozenset({".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"})
_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"ttcf", b"true", b"wOFF", b"wOF2")


def read_font(file: Path) -> bytes:
    data = read_bytes(file)
    if not data.startswith(_SIGNATURES):
        with reading(file):
            refuse_foreign(data, "use a TrueType, OpenType or WOFF font")
            raise MultiplaneError("not a TrueType, OpenType or WOFF font")
    return data
