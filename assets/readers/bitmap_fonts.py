"""AngelCode's BMFont files, as text, XML or binary."""

import re
import struct
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from assets import limits
from assets.files import as_text, beside, read_bytes, reading
from assets.readers.signatures import refuse_foreign
from assets.xml_input import is_xml, parse_xml, typed
from render.scene import BitmapFont, Glyph, MultiplaneError
from render.scene.fields import Count, Length, Number, Whole

_ATTRIBUTE = re.compile(r'\b(\w+)=(?:"(.*?)"(?=\s|$)|(\S*))')
_GLYPH_AND_OUTLINE, _ZERO, _ONE = 2, 3, 4
"""What a channel may hold, besides the glyph alone (0) or the outline alone (1)."""
_PACKED_CHANNELS = {4: 0, 2: 1, 1: 2, 8: 3}
_BLOCKS = {
    1: ("info", "<h11xB", "size outline"),
    2: ("common", "<HH6x5B", "lineHeight base packed alphaChnl redChnl greenChnl blueChnl"),
    4: ("char", "<i4H3hBB", "id x y width height xoffset yoffset xadvance page chnl"),
    5: ("kerning", "<iih", "first second amount"),
}
_PAGES_BLOCK = 3


class _Info(Struct):
    face: str = ""
    size: Number = 0
    outline: Number | None = None


class _Common(Struct, rename="camel"):
    line_height: Length
    base: Number = 0
    packed: Count = 0
    alpha_chnl: Count = 0
    red_chnl: Count = 0
    green_chnl: Count = 0
    blue_chnl: Count = 0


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
    chnl: Whole = 15


class _Kerning(Struct):
    first: Whole
    second: Whole
    amount: Number


def read_bitmap_font(file: Path, path: str | None = None) -> BitmapFont:
    """`path` is the file as a scene names it; the pages are named the same way."""
    data = read_bytes(file, limits.TEXT_BYTES)
    info, common = _Info(), None
    pages, chars, kerning = {}, {}, {}
    with reading(file):
        for tag, attributes in _records(data):
            if tag == "char":
                char = typed(attributes, _Char, tag)
                chars[char.id] = char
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
        if common is None or not pages or not chars:
            refuse_foreign(data, "use a BMFont file")
            raise MultiplaneError('not a whole BMFont file: it needs "common", "page" and "char"')
        glyphs = {code: _glyph(char, common) for code, char in chars.items()}
        for code, glyph in glyphs.items():
            if glyph.page not in pages:
                raise MultiplaneError(f"character {code} is on page {glyph.page}, which is missing")
    size = abs(info.size) or common.line_height or 1  # a negative size means "match the height"
    outlined = _coverage(common)[1] == _GLYPH_AND_OUTLINE and info.outline != 0
    metrics = size, common.line_height, common.base
    return BitmapFont(info.face, *metrics, pages, glyphs, kerning, outlined)


def _glyph(char: _Char, common: _Common) -> Glyph:
    channel = _PACKED_CHANNELS.get(char.chnl) if common.packed else _coverage(common)[0]
    region = char.x, char.y, char.width, char.height
    return Glyph(char.page, region, (char.xoffset, char.yoffset), char.xadvance, channel)


def _coverage(common: _Common) -> tuple[int | None, int]:
    """The colour channel that stands in where alpha is a constant, and what the coverage holds."""
    if common.alpha_chnl in (_ZERO, _ONE) and not common.packed:
        for channel, holds in enumerate((common.red_chnl, common.green_chnl, common.blue_chnl)):
            if holds < _ZERO:
                return channel, holds
    return None, common.alpha_chnl


def _records(data: bytes) -> Iterator[tuple[str, Mapping[str, Any]]]:
    if data.startswith(b"BMF"):
        try:
            yield from _binary_records(data)
        except struct.error:
            raise MultiplaneError("this binary BMFont file is cut short") from None
        return
    if is_xml(data):
        yield from ((element.tag, element.attrib) for element in parse_xml(data, "font").iter())
        return
    for line in as_text(data, "replace").splitlines():
        if words := line.split(maxsplit=1):
            found = _ATTRIBUTE.findall(line[:2000])
            yield words[0], {key: quoted or bare for key, quoted, bare in found}


def _binary_records(data: bytes) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Under the names that the text form has."""
    (version,), at = struct.unpack_from("3xB", data), 4
    if version != 3:
        raise MultiplaneError(f"this is binary BMFont version {version}; only version 3 is read")
    while at < len(data):
        kind, size = struct.unpack_from("<BI", data, at)
        (block,), at = struct.unpack_from(f"{size}s", data, at + 5), at + 5 + size
        if kind == _PAGES_BLOCK:
            names = block.decode(errors="replace").split("\0")[:-1]
            yield from (("page", {"id": number, "file": name}) for number, name in enumerate(names))
        elif kind in _BLOCKS:
            tag, layout, keys = _BLOCKS[kind]
            face = {}
            if tag == "info":
                block, name = block[:14], block[14:].partition(b"\0")[0]
                face = {"face": name.decode(errors="replace")}
            for values in struct.iter_unpack(layout, block):
                yield tag, dict(zip(keys.split(), values, strict=True)) | face
