"""SVG files, rewritten so that Qt draws them as a browser does and opens no other file."""

import base64
import gzip
import io
import re
from pathlib import Path
from typing import BinaryIO
from xml.etree.ElementTree import Element, tostring

from PIL import Image

from assets import limits
from assets.files import read_bytes, reading
from assets.readers.signatures import refuse_foreign
from assets.readers.svg_shims import fit_view_box, length, shim
from assets.xml_input import is_xml, parse_xml
from render.scene import MultiplaneError, listed
from render.scene.sources import Drawing

_SVG, _XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_DEFAULT_SIZE = 300, 150
_ENTITY = re.compile(rb"""<!ENTITY\s+([\w.-]+)\s+(?:"([^"&<]*)"|'([^'&<]*)')\s*>""")
_REFERENCE = re.compile(rb"&([\w.-]+);")
_EMBEDDED = re.compile(r"data:[\w/+.;=-]*;base64,([\w+/=\s]*)")
_RASTERS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"BM")
_UNWANTED = ("script", "foreignObject", "metadata", "animate", "animateColor", "animateTransform")
"""Qt would play the animations by the wall clock."""


def read_drawing(file: Path) -> Drawing:
    data = read_bytes(file, limits.TEXT_BYTES)
    with reading(file):
        return _drawing(data)


def svg_size(stream: BinaryIO) -> tuple[int, int]:
    return _size(_parsed(stream.read(limits.TEXT_BYTES + 1)))


def svg_image(stream: BinaryIO) -> Image.Image:
    """At its own size."""
    from render.art.svg import SvgPicture  # it imports Qt, which other images need not wait for

    return Image.fromarray(SvgPicture(_drawing(stream.read(limits.TEXT_BYTES + 1))).straight)


def _drawing(data: bytes) -> Drawing:
    root = _parsed(data)
    size, outside = _size(root), _sealed(root)
    fit_view_box(root, size)
    faults = shim(root)
    if outside:
        faults.append(f"it links to {listed(outside)}, but only embedded images are drawn")
    root.attrib |= {"xmlns": _SVG, "xmlns:xlink": _XLINK}
    return Drawing(tostring(root, "utf-8"), size, "; ".join(faults))


def _parsed(data: bytes) -> Element:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.TEXT_BYTES + 1)
        except Exception as error:  # gzip and zlib raise several kinds
            raise MultiplaneError(f"it cannot be unpacked: {error}") from None
    limits.check_limit(len(data), limits.TEXT_BYTES, "bytes of SVG")
    if not is_xml(data):
        refuse_foreign(data, "save it as SVG")
    # Illustrator names its namespaces and styles by entities. Those that nest stay refused.
    entities = {name: double or single for name, double, single in _ENTITY.findall(data)}
    if entities:
        added = sum(len(entities.get(name, b"")) for name in _REFERENCE.findall(data))
        limits.check_limit(len(data) + added, limits.TEXT_BYTES, "bytes of SVG")
        data = _REFERENCE.sub(lambda use: entities.get(use[1], use[0]), _ENTITY.sub(b"", data))
    return parse_xml(data, "svg", f"{{{_SVG}}}svg")


def _size(root: Element) -> tuple[int, int]:
    width, height = length(root.get("width")), length(root.get("height"))
    box = [length(part) for part in root.get("viewBox", "").replace(",", " ").split()][2:]
    if len(box) == 2 and min(box) > 0:
        width = width or (height * box[0] / box[1] if height else box[0])
        height = height or width * box[1] / box[0]
    across, down = (
        max(round(side or default), 1)
        for side, default in zip((width, height), _DEFAULT_SIZE, strict=True)
    )
    limits.check_limit(across * down, limits.IMAGE_PIXELS, "pixels")
    return across, down


def _sealed(parent: Element) -> list[str]:
    """Leaves only plain SVG that refers to nothing but itself. Returns the links that it cut."""
    parent.tag = parent.tag.removeprefix(f"{{{_SVG}}}")
    link, outside = _link(parent), []
    parent.attrib = {
        name: value
        for name, value in parent.attrib.items()
        if name == _XML_SPACE or not (name.startswith("{") or name == "href")
    }
    if parent.tag == "a":
        parent.tag = "g"
    elif link and _is_inside(parent.tag, link):
        parent.set("xlink:href", link)
    elif link:
        outside.append("another SVG" if link.startswith("data:") else f'"{link[:80]}"')
    names = (child.tag.removeprefix(f"{{{_SVG}}}") for child in parent)
    parent[:] = [
        child
        for child, name in zip(parent, names, strict=True)
        if not name.startswith("{") and name not in _UNWANTED
    ]
    for child in parent:
        outside += _sealed(child)
    return list(dict.fromkeys(outside))


def _link(element: Element) -> str:
    return (element.get("href") or element.get(f"{{{_XLINK}}}href") or "").strip()


def _is_inside(tag: str, link: str) -> bool:
    """An image's link is a file name to Qt even if it starts with #, and an SVG in it links on."""
    if tag not in ("image", "feImage"):
        return link.startswith("#")
    embedded = _EMBEDDED.fullmatch(link)
    start = "".join(embedded[1][:64].split())[:8] if embedded else ""
    return len(start) == 8 and base64.b64decode(start).startswith(_RASTERS)
