"""Colours between their file form and numbers."""

import re
from collections.abc import Iterable
from functools import lru_cache

Rgba = tuple[float, float, float, float]
COLOR_PATTERN = r"^#([0-9a-fA-F]{6}|[0-9a-fA-F]{8})(?!\n)$"


def is_color(value: object) -> bool:
    return isinstance(value, str) and re.match(COLOR_PATTERN, value) is not None


@lru_cache(maxsize=4096)
def parse_color(text: str) -> Rgba:
    """`#rrggbb` or `#rrggbbaa` as straight RGBA in 0..1."""
    red, green, blue, alpha = bytes.fromhex(text[1:].ljust(8, "f"))
    return red / 255, green / 255, blue / 255, alpha / 255


def premultiplied(text: str, opacity: float = 1.0) -> Rgba:
    red, green, blue, alpha = parse_color(text)
    alpha *= opacity
    return red * alpha, green * alpha, blue * alpha, alpha


def format_color(rgba: Iterable[float]) -> str:
    """Straight RGBA in 0..1 as its shortest file form."""
    digits = bytes(round(min(max(channel, 0.0), 1.0) * 255) for channel in rgba).hex()
    return "#" + (digits[:6] if digits[6:] == "ff" else digits)
