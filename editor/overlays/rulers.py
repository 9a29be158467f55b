"""Rulers along two edges, and the guides that are dragged out of them. Both count world pixels."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from editor import theme
from editor.overlays.grid import multiples
from editor.viewport.painting import pen
from editor.viewport.tool import Handle, Overlay, Point, PointerEvent
from editor.viewport.widget import Viewport
from render.geometry import Box

WIDTH = 18
LABEL_GAP = 70
_PIECE = 512
"""In device pixels."""
_CURSORS = (Qt.CursorShape.SplitHCursor, Qt.CursorShape.SplitVCursor)


class Rulers(Overlay):
    """Rulers along the top and left, in world pixels. Dragging out of one makes a guide."""

    id, title, icon, shortcut = "rulers", "Rulers", "mdi6.ruler-square", "Ctrl+R"

    def paint(self, painter: QPainter) -> None:
        viewport, ground, ink = self.viewport, theme.color("panel"), theme.color("muted")
        matrix, ratio = viewport.layer_matrix(None), viewport.devicePixelRatioF()
        for axis, length in enumerate(viewport.extent):
            scale, origin = (matrix.d, matrix.ty) if axis else (matrix.a, matrix.tx)
            if abs(matrix.b) > 1e-9 or scale <= 0:  # a turned camera has no edge along an axis
                painter.fillRect(0, 0, *((WIDTH, length) if axis else (length, WIDTH)), ground)
                continue
            origin = round(origin * ratio)  # in device pixels, as the pieces are
            first, last = ((end * ratio - origin) // _PIECE for end in (0, length))
            for index in range(int(first), int(last) + 1):
                piece = _piece(axis, index, scale, ratio, ground.rgb(), ink.rgb())
                at = (origin + index * _PIECE) / ratio
                painter.drawImage(QPointF(0, at) if axis else QPointF(at, 0), piece)
        painter.fillRect(0, 0, WIDTH, WIDTH, ground)

    def handles(self) -> Iterator[Handle]:
        for axis in (0, 1):
            hint = "Drag a guide out of the ruler."
            yield _guide_handle(self.viewport, axis, None, hint)


@lru_cache(maxsize=32)
def _piece(axis: int, index: int, scale: float, ratio: float, ground: int, ink: int) -> QImage:
    """A stretch of a ruler, counted from the world's origin, so that a pan only moves it."""
    across = math.ceil(WIDTH * ratio)
    piece = QImage(*((across, _PIECE) if axis else (_PIECE, across)), QImage.Format.Format_RGB32)
    piece.setDevicePixelRatio(ratio)
    piece.fill(QColor(ground))
    begin, end = index * _PIECE / ratio, (index + 1) * _PIECE / ratio
    unit = 10 ** math.floor(math.log10(LABEL_GAP / scale))
    step = next(unit * n for n in (1, 2, 5, 10) if unit * n * scale >= LABEL_GAP)
    with QPainter(piece) as painter:
        font = painter.font()
        font.setPixelSize(10)
        painter.setFont(font)
        painter.setPen(QColor(ink))
        for value in multiples(step / 5, (begin - LABEL_GAP) / scale, end / scale):
            at, major = round(value * scale) - begin, round(value * 5 / step) % 5 == 0
            start = 2 if major else WIDTH - 4
            painter.drawLine(QLineF(*((start, at, WIDTH, at) if axis else (at, start, at, WIDTH))))
            if major:
                painter.save()
                if axis:
                    painter.rotate(90)
                    painter.translate(0, -WIDTH + 3)
                painter.drawText(QPointF(at + 4, 11), f"{round(value, 3):.10g}")
                painter.restore()
    return piece


class Guides(Overlay):
    """Draws the document's guides, and lets the user move and remove them."""

    id, title, icon, shortcut = "guides", "Guides", "mdi6.table-border", "Ctrl+;"

    def paint(self, painter: QPainter) -> None:
        vertical, horizontal = self.viewport.state.guides
        if not (vertical or horizontal):
            return
        matrix = self.viewport.layer_matrix(None)
        x0, y0, x1, y1 = matrix.inverted().box(Box(0, 0, *self.viewport.extent))
        ends = [((x, y0), (x, y1)) for x in vertical] + [((x0, y), (x1, y)) for y in horizontal]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(pen("guide"))
        for start, end in ends:
            painter.drawLine(QLineF(*matrix.point(*start), *matrix.point(*end)))

    def handles(self) -> Iterator[Handle]:
        for axis, guides in enumerate(self.viewport.state.guides):
            for index in range(len(guides)):
                hint = "Drag the guide; back onto its ruler removes it."
                yield _guide_handle(self.viewport, axis, index, hint)


def _guide_handle(viewport: Viewport, axis: int, index: int | None, hint: str) -> Handle:
    """With no index it is the ruler, and makes a new guide."""
    guides = viewport.state.guides[axis]
    before = guides.copy()
    others = [at for place, at in enumerate(before) if place != index]

    def drag(pointer: PointerEvent) -> None:
        guides[:] = others
        viewport.show_overlay("guides", True)
        if pointer.position[axis] > WIDTH:
            guides.append(viewport.snap(pointer.position, None, pointer.ctrl)[axis])
            viewport.show_readout(pointer.position, f"{guides[-1]:g}")

    def covers(point: Point) -> bool:
        if index is None:
            return point[axis] < WIDTH
        matrix = viewport.layer_matrix(None)
        return abs(matrix.inverted().point(*point)[axis] - before[index]) * matrix.stretch[axis] < 3

    cancel = partial(guides.__setitem__, slice(None), before)
    return Handle((0, 0), drag, cursor=_CURSORS[axis], hint=hint, cancel=cancel, covers=covers)
