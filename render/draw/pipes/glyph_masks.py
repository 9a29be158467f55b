"""The outlines of letters, put together from one raster of each glyph. Stroking is slow."""

import math
from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGlyphRun, QImage, QPainter, QPen, QTransform

from render.draw.pipes.glyph_runs import Face, face_of, glyphs_of
from render.geometry import Box, Rect

LARGEST_MASK = 256
"""In pixels, of the em and its outline. Larger letters are too few in view to share masks."""
_PHASES = 4
"""Places within a pixel, each way. Qt has the same, so outlines lie evenly around its letters."""
_ROUNDING = 1 / 128


class _Mask(NamedTuple):
    coverage: NDArray[np.uint8]
    rect: Rect
    """From the pixel that holds the glyph's origin."""


def outline_pen(color: QColor, reach: float) -> QPen:
    pen = QPen(color, 2 * reach)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return pen


def draw_masks(
    painter: QPainter, runs: Iterable[QGlyphRun], color: QColor, reach: float = 0
) -> None:
    """Fills the glyphs as one shape; or with `reach`, a line that far to each side of their edges.

    The painter may be scaled and shifted, but not turned.
    """
    matrix, viewport = painter.transform(), painter.viewport()
    canvas = Rect(0, 0, viewport.width(), viewport.height())
    across, down, left, top = matrix.m11(), matrix.m22(), matrix.dx(), matrix.dy()
    placed = []
    for run in runs:
        face = face_of(run.rawFont())
        for glyph, at in () if face.is_bitmap else glyphs_of(run):
            x, phase_x = divmod(math.floor((at.x() * across + left + _ROUNDING) * _PHASES), _PHASES)
            y, phase_y = divmod(math.floor((at.y() * down + top + _ROUNDING) * _PHASES), _PHASES)
            if mask := _mask(face, glyph, across, down, phase_x, phase_y, reach):
                rect = mask.rect.shifted(x, y)
                if not rect.intersect(canvas).empty:
                    placed.append(_Mask(mask.coverage, rect))
    if placed:
        _tint(painter, _joined(placed), color)


@lru_cache(maxsize=2048)
def _mask(
    face: Face, glyph: int, across: float, down: float, phase_x: int, phase_y: int, reach: float
) -> _Mask | None:
    path = face.raw.pathForGlyph(glyph)
    if path.isEmpty():
        return None
    path.setFillRule(Qt.FillRule.WindingFill)
    matrix = QTransform(across, 0, 0, down, phase_x / _PHASES, phase_y / _PHASES)
    ink = matrix.mapRect(path.controlPointRect().adjusted(-reach, -reach, reach, reach))
    rect = Box(ink.left(), ink.top(), ink.right(), ink.bottom()).grown(1).rounded_out()
    coverage = np.zeros(rect.size[::-1], np.uint8)
    image = _image(coverage, QImage.Format.Format_Alpha8)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setTransform(matrix * QTransform.fromTranslate(-rect.x0, -rect.y0))
        if reach:
            painter.strokePath(path, outline_pen(QColor("black"), reach))
        else:
            painter.fillPath(path, QColor("black"))
    return _Mask(coverage, rect)


def _joined(masks: list[_Mask]) -> _Mask:
    """Coverage adds up, so letters that meet within a pixel leave no seam."""
    whole = reduce(Rect.union, (mask.rect for mask in masks))
    total = np.zeros(whole.size[::-1], np.uint8)
    for coverage, (x0, y0, x1, y1) in masks:
        part = total[y0 - whole.y0 : y1 - whole.y0, x0 - whole.x0 : x1 - whole.x0]
        part += np.minimum(coverage, ~part)
    return _Mask(total, whole)


def _tint(painter: QPainter, mask: _Mask, color: QColor) -> None:
    image = _image(mask.coverage, QImage.Format.Format_Indexed8)
    image.setColorTable(_shades(color.rgba()))
    painter.setWorldMatrixEnabled(False)
    painter.drawImage(mask.rect.x0, mask.rect.y0, image)
    painter.setWorldMatrixEnabled(True)


@lru_cache(maxsize=64)
def _shades(argb: int) -> list[int]:
    """The colour at each coverage."""
    alphas = (np.arange(256) * (argb >> 24) + 127) // 255
    return (alphas << 24 | argb & 0xFFFFFF).tolist()  # type: ignore[no-any-return]


def _image(pixels: NDArray[np.uint8], format: QImage.Format) -> QImage:
    """It shares their memory."""
    height, width = pixels.shape
    return QImage(pixels.data, width, height, width, format)
