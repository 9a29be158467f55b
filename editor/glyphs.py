"""The `mdi6.` icons, drawn from qtawesome's font.

Importing qtawesome itself would load eleven more fonts and all of Qt's names, which takes a
seventh of the editor's start.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

_SHARE_OF_HEIGHT = 0.875


def paint_glyph(painter: QPainter, box: QRect, name: str, color: QColor) -> None:
    family, codes = _font()
    font = QFont(family)
    font.setPixelSize(max(round(_SHARE_OF_HEIGHT * box.height()), 1))
    painter.save()
    painter.setFont(font)
    painter.setPen(color)
    glyph = chr(int(codes[name.removeprefix("mdi6.")], 16))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, glyph)
    painter.restore()


class GlyphEngine(QIconEngine):
    """Draws a font glyph as an icon. It shares the `QColor`s given, so it follows the theme."""

    def __init__(self, name: str, color: QColor, disabled: QColor) -> None:
        super().__init__()
        if name.removeprefix("mdi6.") not in _font()[1]:
            raise ValueError(f"there is no icon {name}")
        self._name, self._color, self._disabled = name, color, disabled

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        color = self._disabled if mode == QIcon.Mode.Disabled else self._color
        paint_glyph(painter, rect, self._name, color)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        if not pixmap.isNull():
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return GlyphEngine(self._name, self._color, self._disabled)


@cache
def _font() -> tuple[str, dict[str, str]]:
    """Its family, and each name's code."""
    folder = Path(find_spec("qtawesome").origin).with_name("fonts")  # type: ignore[union-attr, arg-type]
    font, codes = (next(folder.glob(f"materialdesignicons6-*.{end}")) for end in ("ttf", "json"))
    families = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font)))
    return families[0], json.loads(codes.read_bytes())
