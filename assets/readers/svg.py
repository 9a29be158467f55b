"""SVG files, rewritten so that Qt draws them as a browser does and opens no other file."""

import base64
import gzip
import io
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from xml.etree.ElementTree import Element, tostring

from PIL import Image

from assets import limits
from assets.files import read_bytes, reading
from assets.readers.signatures import refuse_foreign
from assets.readers.svg_shims import fit_view_box, length, shim
from assets.readers.svg_styles import inline_styles
from assets.xml_input import is_xml, parse_xml
from render.scene import MultiplaneError, Rgba8, listed
from render.scene.sources import Drawing

_SVG, _XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_DEFAULT_SIZE, _SHRUNK_SIDE = (300, 150), 4096
_URL = re.compile(r"url\(\s*#([^\s)]+)")
_ENTITY = re.compile(rb"""<!ENTITY\s+([\w.-]+)\s+(?:"([^"&<]*)"|'([^'&<]*)')\s*>""")
_REFERENCE = re.compile(rb"&([\w.-]+);")
_EMBEDDED = re.compile(r"data:[\w/+.;=-]*;base64,([\w+/=\s]*)")
_RASTERS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
_ASPECT = "preserveAspectRatio"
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
    return Image.fromarray(svg_pixels(stream.read(limits.TEXT_BYTES + 1)))


def svg_pixels(data: bytes, size: tuple[int, int] | None = None) -> Rgba8:
    """With straight alpha. `size` replaces the width and height that the drawing states."""
    from render.art.svg import SvgPicture  # it imports Qt, which other images need not wait for

    return SvgPicture(_drawing(data, size)).straight


def _drawing(data: bytes, size: tuple[int, int] | None = None) -> Drawing:
    root = _parsed(data)
    size, outside = size or _size(root), _sealed(root)
    inline_styles(root)
    limits.check_limit(_drawn_elements(root), limits.SVG_ELEMENTS, "SVG elements to draw")
    lacking = shim(root, fit_view_box(root, size))
    faults = [f"it is drawn without {listed(lacking)}"] if lacking else []
    if outside:
        faults.append(f"it links to {listed(outside)}, but only embedded bitmaps are drawn")
    root.attrib |= {"xmlns": _SVG, "xmlns:xlink": _XLINK}
    buffered = tuple(
        element.attrib.setdefault("id", f"multiplane-{number}")
        for number, element in enumerate(root.iter())
        if "url" in element.get("mask", "") + element.get("filter", "")
    )
    return Drawing(tostring(root, "unicode").encode(), size, buffered, "; ".join(faults))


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
    if across * down > limits.IMAGE_PIXELS:  # such units were never meant as pixels
        shrink = _SHRUNK_SIDE / max(across, down)
        return max(round(across * shrink), 1), max(round(down * shrink), 1)
    return across, down


def _drawn_elements(root: Element) -> int:
    """Following references. One that leads back to itself is refused, for Qt would never end."""
    by_id: dict[str | None, list[Element]] = defaultdict(list)
    for element in root.iter():
        by_id[element.get("id")].append(element)
    counts: dict[Element, int | None] = {}
    depths: dict[Element, int] = {}

    def count(element: Element) -> int:
        if element not in counts:
            counts[element], values = None, " ".join(element.attrib.values())
            names = [*_URL.findall(values), element.get("xlink:href", "")[1:]]
            used = [*element, *(each for name in names if name for each in by_id.get(name, ()))]
            counts[element] = 1 + len(values) // 200 + sum(map(count, used))
            depths[element] = 1 + max(map(depths.__getitem__, used), default=0)
            limits.check_limit(depths[element], limits.NESTING, "levels of nested SVG elements")
        if (found := counts[element]) is None:
            raise MultiplaneError(f'its element "{element.get("id")}" refers to itself')
        return found

    return count(root)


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
    elif parent.tag == "image" and (size := _embedded_size(link)):
        parent.set("xlink:href", link)
        _fit_image(parent, size)
    elif link.startswith("#") and parent.tag not in ("image", "feImage"):
        parent.set("xlink:href", link)
    elif link:
        parent.tag = "g"
        outside.append("embedded data" if link.startswith("data:") else f'"{link[:80]}"')
    if not len(parent):
        return outside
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


def _embedded_size(link: str) -> tuple[int, int] | None:
    """Only of pixels: Qt takes any other link for a file, and an embedded SVG could link on."""
    if embedded := _EMBEDDED.fullmatch(link):
        with suppress(Exception):  # Pillow's readers raise all kinds
            return Image.open(io.BytesIO(base64.b64decode(embedded[1])), formats=_RASTERS).size
    return None


def _fit_image(image: Element, own: tuple[int, int]) -> None:
    """Qt stretches it to its box, and needs one."""
    width, height = (length(image.get(side)) for side in ("width", "height"))
    if "%" in image.get("width", "") or re.search("none|slice", image.get(_ASPECT, "")):
        return
    scale = min(filter(None, (width / own[0], height / own[1])), default=1)
    for start, side, given, whole in zip(
        "xy", ("width", "height"), (width, height), own, strict=True
    ):
        spare = given - whole * scale if given else 0
        image.attrib |= {start: str(length(image.get(start)) + spare / 2), side: str(whole * scale)}
