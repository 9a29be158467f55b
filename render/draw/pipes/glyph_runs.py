"""Measuring and painting one run of glyphs, where Qt's own ways fall short."""

from collections.abc import Iterator
from functools import reduce

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import (
    QGlyphRun,
    QImage,
    QPainter,
    QPainterPath,
    QRawFont,
)


def _glyphs(run: QGlyphRun) -> Iterator[tuple[int, QPointF]]:
    return zip(run.glyphIndexes(), run.positions(), strict=True)


def ink_of(run: QGlyphRun) -> QRectF:
    face = run.rawFont()
    boxes = (face.boundingRect(glyph).translated(at) for glyph, at in _glyphs(run))
    return reduce(QRectF.united, boxes, run.boundingRect())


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
