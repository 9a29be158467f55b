"""Says in other words the common parts of SVG that Qt does not know."""

import re
from xml.etree.ElementTree import Element

_PIXELS = {"": 1, "px": 1, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 4 / 3, "pc": 16}
_LENGTH = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?)\s*([a-z]*)\s*")
_ALIGNMENT = {"Min": 0.0, "Mid": 0.5, "Max": 1.0}


def length(text: str | None) -> float:
    """In pixels; 0 if it is missing or relative."""
    found = _LENGTH.fullmatch(text or "")
    return float(found[1]) * _PIXELS.get(found[2], 0) if found else 0.0


def fit_view_box(svg: Element, size: tuple[float, float]) -> tuple[float, float, float, float]:
    """Makes the view box exactly what a viewport of this size shows, and returns it."""
    box = [length(part) for part in svg.get("viewBox", "").replace(",", " ").split()]
    x, y, width, height = box if len(box) == 4 and min(box[2:]) > 0 else (0, 0, *size)
    rule = svg.attrib.pop("preserveAspectRatio", "")
    if "none" not in rule:
        scale = (max if "slice" in rule else min)(size[0] / width, size[1] / height)
        across, down = [*map(_ALIGNMENT.__getitem__, re.findall("Min|Mid|Max", rule)), 0.5, 0.5][:2]
        x, y = x + (width - size[0] / scale) * across, y + (height - size[1] / scale) * down
        width, height = size[0] / scale, size[1] / scale
    svg.attrib |= {"width": str(size[0]), "height": str(size[1])}
    svg.set("viewBox", f"{x} {y} {width} {height}")
    return x, y, width, height


def shim(root: Element) -> list[str]:
    return []
