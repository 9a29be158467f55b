"""Finds the font of a text."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtGui import QFont, QFontDatabase, QFontInfo, QFontMetrics, QRawFont

from render.art.resources import Resources
from render.gpu import gui_application
from render.scene import AssetError, Text
from resources import ROOT

DEFAULT_FONT = "Open Sans"
"""It is bundled, and new text names it. Text that names no font has the system's."""
_GENERIC = {
    "sans-serif": QFont.StyleHint.SansSerif,
    "serif": QFont.StyleHint.Serif,
    "monospace": QFont.StyleHint.Monospace,
}
APPLE_EMOJI = "Apple Color Emoji"
_EMOJI_FAMILIES = (APPLE_EMOJI, "Segoe UI Emoji", "Noto Color Emoji")
EMOJI = re.compile(
    "((?:.\ufe0f\u20e3?|[\U0001f1e6-\U0001f1ff\U0001f300-\U0001faff](?!\ufe0e)"
    "|(?<=[\ufe0f\U0001f300-\U0001faff])\u200d|[\U000e0020-\U000e007f])+)"
)
"""Qt would take these from the first font that has them, which is often a colourless one."""


class FontMatch(NamedTuple):
    """The font that a name or a file led to."""

    font: QFont
    warning: str = ""
    error: str = ""


def font_of(text: Text, resources: Resources) -> FontMatch:
    """A font file that cannot be used gives way to the family."""
    gui_application()
    if not text.font_file:
        return installed(text.font)
    try:
        font = _loaded(resources.read(text.font_file).font(text.font_file))
    except AssetError as error:
        return installed(text.font)._replace(error=str(error))
    if font is None:
        return installed(text.font)._replace(error=f"{text.font_file}: the font is damaged")
    return FontMatch(font)


@lru_cache(maxsize=256)
def installed(family: str) -> FontMatch:
    if family.lower() == DEFAULT_FONT.lower():
        _load_bundled()
    font = _prepared(QFont(family) if family else QFont("sans-serif"))
    font.setStyleHint(_GENERIC.get(family.lower(), QFont.StyleHint.SansSerif), font.styleStrategy())
    if not family or family.lower() in _GENERIC or QFontDatabase.hasFamily(family):
        return FontMatch(font)
    used = QFontInfo(font).family()
    return FontMatch(font, f'the font "{family}" is not installed, so "{used}" stands in')


def missing_letters(words: str, font: QFont) -> str:
    """Those that neither the font nor any that may stand in for it has."""
    if words.isascii():
        return ""
    metrics, letters = QFontMetrics(font), filter(str.isalpha, dict.fromkeys(words))
    return "".join(letter for letter in letters if not metrics.inFontUcs4(ord(letter)))


@cache
def emoji_family() -> str | None:
    return next(filter(QFontDatabase.hasFamily, _EMOJI_FAMILIES), None)


@cache
def _load_bundled() -> None:
    for file in sorted((ROOT / "fonts").glob("*.ttf")):
        QFontDatabase.addApplicationFont(str(file))


@cache
def _loaded(data: bytes) -> QFont | None:
    families = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFontFromData(data))
    if not families:
        return None
    # A family's files, such as its regular and its bold, differ only by these.
    face, font = QRawFont(data, 16), QFont(families[0])
    font.setStyle(face.style())
    if face.weight() > 0:
        font.setWeight(QFont.Weight(min(max(round(face.weight(), -2), 100), 900)))
    return _prepared(font)


def _prepared(font: QFont) -> QFont:
    """Without hinting, one layout is right at every zoom."""
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font
