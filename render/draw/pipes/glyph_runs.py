"""Measuring and painting one run of glyphs, where Qt's own ways fall short."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import (
    QGlyphRun,
    QImage,
    QPainter,
    QPainterPath,
    QRawFont,
)

from render.draw.pipes.fonts import APPLE_EMOJI


def _glyphs(run: QGlyphRun) -> Iterator[tuple[int, QPointF]]:
    return zip(run.glyphIndexes(), run.positions(), strict=True)


def ink_of(run: QGlyphRun) -> QRectF:
    """Holds the line's own box, and all that its glyphs overhang."""
    face, line = run.rawFont(), run.boundingRect()
    left, top, right, bottom = line.left(), line.top(), line.right(), line.bottom()
    known = _glyph_boxes(face)
    for glyph, at in _glyphs(run):
        if glyph not in known:
            known[glyph] = face.boundingRect(glyph).getCoords()
        (x0, y0, x1, y1), x, y = known[glyph], at.x(), at.y()
        if x0 < x1 or y0 < y1:
            left, right = min(left, x0 + x), max(right, x1 + x)
            top, bottom = min(top, y0 + y), max(bottom, y1 + y)
    return QRectF(left, top, right - left, bottom - top)


@lru_cache(maxsize=32)
def _glyph_boxes(face: QRawFont) -> dict[int, Any]:
    """The edges of those that were asked for."""
    return {}


def outline_of(run: QGlyphRun) -> QPainterPath:
    path = QPainterPath()
    # Once asked for the outline of a bitmap glyph, Qt never draws that glyph again.
    if not is_bitmap(face := run.rawFont()):
        for glyph, at in _glyphs(run):
            path.addPath(face.pathForGlyph(glyph).translated(at))
    return path


def underline_of(run: QGlyphRun) -> QRectF:
    """Qt's own lands in the wrong place for a run of glyphs."""
    face, box = run.rawFont(), run.boundingRect()
    top = max((at.y() for at in run.positions()), default=0) + face.underlinePosition()
    return QRectF(box.left(), top, box.width(), face.lineThickness())


def is_bitmap(face: QRawFont) -> bool:
    """Apple's emoji go by their name, since asking for their table would copy all the bitmaps."""
    if face.familyName() == APPLE_EMOJI:
        return True
    return not face.fontTable("CBLC").isEmpty()  # type: ignore[call-overload]


def draw_enlarged(painter: QPainter, run: QGlyphRun) -> None:
    """Qt would scale each whole glyph before it clips, which at a deep zoom takes gigabytes."""
    single = QGlyphRun(run)
    single.setPositions([QPointF()])
    for glyph, at in _glyphs(run):
        single.setGlyphIndexes([glyph])
        box = run.rawFont().boundingRect(glyph).toAlignedRect()
        if not box.isEmpty():
            image = QImage(box.size(), QImage.Format.Format_ARGB32_Premultiplied)
            image.fill(0)
            with QPainter(image) as small:
                small.drawGlyphRun(-QPointF(box.topLeft()), single)
            painter.drawImage(at + QPointF(box.topLeft()), image)
