"""Colours and icons. Ask for a colour when painting, and it follows the theme.

The roles are in `resources/theme/colors.json`. A label with the property `muted` is dimmed.
All styling is in `window.qss`: a widget with a sheet of its own is restyled, with all that it
holds, each time that it gets another parent.
"""

import json
from functools import cache
from html import escape
from string import Template

from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

import resources
from editor.glyphs import GlyphEngine

_FOLDER = resources.ROOT / "theme"
THEMES: dict[str, dict[str, str]] = json.loads((_FOLDER / "colors.json").read_bytes())
_Role = QPalette.ColorRole
_PALETTE = {
    "panel": (_Role.Window, _Role.AlternateBase),
    "base": (_Role.Base,),
    "raised": (_Role.Button, _Role.ToolTipBase),
    "hover": (_Role.Light, _Role.Midlight),
    "border": (_Role.Mid, _Role.Dark),
    "window": (_Role.Shadow,),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "muted": (_Role.PlaceholderText,),
    "accent": (_Role.Link, _Role.Accent, _Role.Highlight),
    "onAccent": (_Role.HighlightedText,),
}
# Icons keep these very objects, so changing them in place recolours every icon.
_colors = {role: QColor(value) for role, value in THEMES["dark"].items()}


def color(role: str, alpha: float = 1.0) -> QColor:
    chosen = QColor(_colors[role])
    chosen.setAlphaF(alpha)
    return chosen


@cache
def icon(name: str, role: str = "text") -> QIcon:
    """One of qtawesome's `mdi6.` set."""
    return QIcon(GlyphEngine(name, _colors[role], _colors["disabled"]))


def plain_tip(text: str) -> str:
    """A tooltip that shows `text` as it is, even if it looks like markup."""
    return f"<p style='white-space:pre-wrap'>{escape(text)}</p>" if text else ""


def apply(application: QApplication, name: str) -> None:
    """Widgets learn of it by a `PaletteChange` event."""
    if application.property("theme") == name:
        return
    if application.property("theme") is None:
        application.setStyle("Fusion")
    application.setProperty("theme", name)
    for role, value in THEMES[name].items():
        _colors[role].setRgba(QColor(value).rgba())
    palette = QPalette(_colors["raised"], _colors["panel"])
    for role, qt_roles in _PALETTE.items():
        for qt_role in qt_roles:
            palette.setColor(qt_role, _colors[role])
    for qt_role in _PALETTE["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, qt_role, _colors["disabled"])
    application.setPalette(palette)
    sheet = Template((_FOLDER / "window.qss").read_text("utf-8"))
    application.setStyleSheet(sheet.substitute(THEMES[name]))
