"""AngelCode's BMFont files, as text or XML."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from assets import limits
from assets.files import as_text, beside, read_bytes, reading
from assets.xml_input import is_xml, parse_xml, typed
from render.scene import BitmapFont, Glyph, MultiplaneError
from render.scene.fields import Count, Length, Number, Whole

_ATTRIBUTE = re.compile(r'\b(\w+)=(?:"(.*?)"(?=\s|$)|(\S*))')


class _Info(Struct):
    face: str = ""
    size: Number = 0


class _Common(Struct, rename="camel"):
    line_height: Length
    base: Number = 0


class _Page(Struct):
    file: str
    id: Count = 0


class _Char(Struct):
    id: Whole
    x: Count = 0
    y: Count = 0
    width: Count = 0
    height: Count = 0
    xoffset: Number = 0
    yoffset: Number = 0
    xadvance: Number = 0
    page: Count = 0


class _Kerning(Struct):
    first: Whole
    second: Whole
    amount: Number


def read_bitmap_font(file: Path, path: str | None = None) -> BitmapFont:
    """`path` is the file as a scene names it; the pages are named the same way."""
    data = read_bytes(file, limits.TEXT_BYTES)
    info, common = _Info(), None
    pages, glyphs, kerning = {}, {}, {}
    with reading(file):
        for tag, attributes in _records(data):
            if tag == "char":
                char = typed(attributes, _Char, tag)
                region = char.x, char.y, char.width, char.height
                offset = char.xoffset, char.yoffset
                glyphs[char.id] = Glyph(char.page, region, offset, char.xadvance)
            elif tag == "kerning":
                pair = typed(attributes, _Kerning, tag)
                kerning[pair.first, pair.second] = pair.amount
            elif tag == "page":
                page = typed(attributes, _Page, tag)
                pages[page.id] = beside(path or file.as_posix(), page.file)
            elif tag == "info":
                info = typed(attributes, _Info, tag)
            elif tag == "common":
                common = typed(attributes, _Common, tag)
        if common is None or not pages or not glyphs:
            raise MultiplaneError('not a whole BMFont file: it needs "common", "page" and "char"')
        for code, glyph in glyphs.items():
            if glyph.page not in pages:
                raise MultiplaneError(f"character {code} is on page {glyph.page}, which is missing")
    size = abs(info.size) or common.line_height or 1  # a negative size means "match the height"
    return BitmapFont(info.face, size, common.line_height, common.base, pages, glyphs, kerning)


def _records(data: bytes) -> Iterator[tuple[str, Mapping[str, str]]]:
    if data.startswith(b"BMF"):
        raise MultiplaneError("this is a binary BMFont file; export it as text or XML")
    if is_xml(data):
        yield from ((element.tag, element.attrib) for element in parse_xml(data, "font").iter())
        return
    for line in as_text(data, "replace").splitlines():
        if words := line.split(maxsplit=1):
            found = _ATTRIBUTE.findall(line[:2000])
            yield words[0], {key: quoted or bare for key, quoted, bare in found}
