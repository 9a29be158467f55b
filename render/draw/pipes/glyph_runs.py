"""Measuring and painting one run of glyphs, where Qt's own ways fall short."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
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


class Face:
    """One font at one size, and what was found out about it."""

    def __init__(self, raw: QRawFont) -> None:
        self.raw = raw
        self.boxes: dict[int, Any] = {}
        """The edges of the glyphs that were measured."""

    @cached_property
    def is_bitmap(self) -> bool:
        """Apple's emoji go by their name, since asking for their table would copy it all."""
        if self.raw.familyName() == APPLE_EMOJI:
            return True
        return not self.raw.fontTable("CBLC").isEmpty()  # type: ignore[call-overload]


face_of = lru_cache(maxsize=32)(Face)


def glyphs_of(run: QGlyphRun) -> Iterator[tuple[int, QPointF]]:
    return zip(run.glyphIndexes(), run.positions(), strict=True)


def ink_of(run: QGlyphRun) -> QRectF:
    """Holds the line's own box, and all that its glyphs overhang."""
    face, line = face_of(run.rawFont()), run.boundingRect()
    left, top, right, bottom = line.left(), line.top(), line.right(), line.bottom()
    known = face.boxes
    for glyph, at in glyphs_of(run):
        if glyph not in known:
            known[glyph] = face.raw.boundingRect(glyph).getCoords()
        (x0, y0, x1, y1), x, y = known[glyph], at.x(), at.y()
        overhangs = x0 + x < left or x1 + x > right or y0 + y < top or y1 + y > bottom
        if overhangs and (x0 < x1 or y0 < y1):
            left, right = min(left, x0 + x), max(right, x1 + x)
            top, bottom = min(top, y0 + y), max(bottom, y1 + y)
    return QRectF(left, top, right - left, bottom - top)


def outline_of(run: QGlyphRun) -> QPainterPath:
    path = QPainterPath()
    # Once asked for the outline of a bitmap glyph, Qt never draws that glyph again.
    if not face_of(face := run.rawFont()).is_bitmap:
        for glyph, at in glyphs_of(run):
            path.addPath(face.pathForGlyph(glyph).translated(at))
    return path


def underline_of(run: QGlyphRun) -> QRectF:
    """Qt's own lands in the wrong place for a run of glyphs."""
    face, box = run.rawFont(), run.boundingRect()
    top = max((at.y() for at in run.positions()), default=0) + face.underlinePosition()
    return QRectF(box.left(), top, box.width(), face.lineThickness())


def draw_enlarged(painter: QPainter, run: QGlyphRun) -> None:
    """Qt would scale each whole glyph before it clips, which at a deep zoom takes gigabytes."""
    single = QGlyphRun(run)
    single.setPositions([QPointF()])
    for glyph, at in glyphs_of(run):
        single.setGlyphIndexes([glyph])
        box = run.rawFont().boundingRect(glyph).toAlignedRect()
        if not box.isEmpty():
            image = QImage(box.size(), QImage.Format.Format_ARGB32_Premultiplied)
            image.fill(0)
            with QPainter(image) as small:
                small.drawGlyphRun(-QPointF(box.topLeft()), single)
            painter.drawImage(at + QPointF(box.topLeft()), image)
