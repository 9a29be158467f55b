"""Paints the stack, and says what lies at a point of the painting."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QRadialGradient,
    QTransform,
)

from editor.panels.stack_view.panes import Pane
from editor.panels.stack_view.perspective import Perspective
from editor.panels.stack_view.pictures import SHOT
from editor.viewport.painting import OVERLAY_LIGHT, pen, polygon
from editor.viewport.tool import Point
from render.draw.picking import MIN_ALPHA
from render.scene import Camera

# The panes hold the user's art, so the room around them does not follow the theme.
_ROOM, _ROOM_EDGE = QColor(74, 82, 106), QColor(15, 16, 24)
_MUTED, _TAG = QColor(158, 166, 184), QColor(13, 14, 20, 215)
_PANE = polygon([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_RAIL_OVERHANG = 0.035
_MAX_NAME = 130
_KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio
MARGIN = 16


class StackDrawing:
    """One arrangement of the panes in an area of logical pixels, with their labels."""

    def __init__(
        self,
        panes: Sequence[Pane],
        perspective: Perspective,
        images: Mapping[str, QImage],
        camera: Camera,
        area: QRectF,
        font: QFont,
    ) -> None:
        self.panes, self.perspective = panes, perspective
        self._images, self._camera, self._area, self._font = images, camera, area, font
        self._metrics = QFontMetricsF(font)
        ends = [perspective.point(0, 0, depth)[0] for depth in (0, 1)]
        self.side = -1 if ends[0] <= ends[1] else 1
        """The u of the panes' edges that no nearer pane hides, where the rail and labels are."""
        self.tags = self._place_tags()
        """By layer id. One that has no room is left out."""

    def pane_at(self, position: Point) -> tuple[Pane, Point] | None:
        """By its label, or its art, or else its glass; with the point's u and v on it."""
        found = []
        for pane in reversed(self.panes):
            if pane.layer.id in self.tags and self.tags[pane.layer.id].contains(*position):
                return pane, (self.side, 1)
            to_pane, invertible = self._onto(pane).inverted()
            at = to_pane.map(QPointF(*position))
            if invertible and max(abs(at.x()), abs(at.y())) < 1:
                found.append((pane, (at.x(), at.y())))
        return next((each for each in found if self._has_art(*each)), next(iter(found), None))

    def paint(self, painter: QPainter, marked: Collection[str] = ()) -> None:
        """`marked` are the ids of layers to set off."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setFont(self._font)
        room = QRadialGradient(
            self._area.center(), 0.7 * max(self._area.width(), self._area.height())
        )
        room.setStops([(0, _ROOM), (1, _ROOM_EDGE)])
        painter.fillRect(self._area, room)
        self._paint_shot(painter)
        self._paint_floor(painter)
        for pane in self.panes:
            self._paint_pane(painter, pane, pane.layer.id in marked)
        for pane in self.panes:
            self._paint_tag(painter, pane, pane.layer.id in marked)
        self._paint_legend(painter)

    def _onto(self, pane: Pane) -> QTransform:
        """From u and v to the painting."""
        transform = QTransform()
        QTransform.quadToQuad(_PANE, polygon(self.perspective.corners(pane.depth)), transform)
        return transform

    def _has_art(self, pane: Pane, at: Point) -> bool:
        if (image := self._images.get(pane.layer.id)) is None:
            return False
        x, y = int((at[0] + 1) / 2 * image.width()), int((at[1] + 1) / 2 * image.height())
        return image.pixelColor(x, y).alphaF() >= MIN_ALPHA

    def _words(self, pane: Pane) -> tuple[str, str]:
        layer, camera = pane.layer, self._camera
        name = self._metrics.elidedText(
            layer.name or layer.id, Qt.TextElideMode.ElideRight, _MAX_NAME
        )
        if layer.space == "screen":
            return name, "screen"
        return name, f"{layer.parallax[0]:.2f}" + " · sharp" * bool(
            camera.aperture and not pane.lens.blur
        )

    def _place_tags(self) -> dict[str, QRectF]:
        """Beside each pane's foot, and further out where that is taken."""
        tags: dict[str, QRectF] = {}
        height = self._metrics.height() + 4
        feet = [(self.perspective.point(self.side, 1, pane.depth), pane) for pane in self.panes]
        below = 0.0
        for (x, y), pane in sorted(feet, key=lambda foot: foot[0][1]):
            width = self._metrics.horizontalAdvance("  ".join(self._words(pane))) + 14
            left = x - width - 14 if self.side < 0 else x + 14
            left = min(max(left, 4), self._area.right() - width - 4)
            tag = QRectF(left, max(y + 4, below), width, height)
            if tag.bottom() < self._area.bottom() and tag.top() - y < 6 * height:
                tags[pane.layer.id], below = tag, tag.bottom() + 2
        return tags

    def _paint_floor(self, painter: QPainter) -> None:
        """Under each segment, a strip of its colour with a rail along it."""
        point = self.perspective.point
        for _, members in groupby(self.panes, lambda pane: pane.segment):
            panes = list(members)
            far, near = panes[0].depth - _RAIL_OVERHANG, panes[-1].depth + _RAIL_OVERHANG
            color = panes[0].color
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(_faint(color, 0.1))
            strip = (-1, far), (1, far), (1, near), (-1, near)
            painter.drawPolygon(polygon(point(u, 1, depth) for u, depth in strip))
            rail = pen(color, 3)
            rail.setCapStyle(Qt.PenCapStyle.RoundCap)
            painter.setPen(rail)
            painter.drawPolyline(polygon(point(self.side, 1, depth) for depth in (far, near)))

    def _paint_pane(self, painter: QPainter, pane: Pane, marked: bool) -> None:
        outline = polygon(self.perspective.corners(pane.depth))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_faint(pane.color, 0.14 if marked else 0.22 / max(len(self.panes), 10)))
        painter.drawPolygon(outline)
        if image := self._images.get(pane.layer.id):
            painter.save()
            painter.setTransform(self._onto(pane), True)
            painter.setOpacity(0.25 + 0.75 * pane.lens.opacity)
            painter.drawImage(_PANE.boundingRect(), image)
            painter.restore()
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if marked and pane.lens.scale > 1 and pane.lens.opacity:
            painter.setPen(pen(_faint(OVERLAY_LIGHT, 0.8), dashed=True))
            painter.drawPolygon(polygon(self.perspective.corners(pane.depth, 1 / pane.lens.scale)))
        painter.setPen(pen(OVERLAY_LIGHT, 2) if marked else pen(_faint(pane.color, 0.5)))
        painter.drawPolygon(outline)

    def _paint_tag(self, painter: QPainter, pane: Pane, marked: bool) -> None:
        foot = QPointF(*self.perspective.point(self.side, 1, pane.depth))
        painter.setPen(pen(_ROOM_EDGE))
        painter.setBrush(OVERLAY_LIGHT if marked else pane.color)
        painter.drawEllipse(foot, 4, 4)
        if (tag := self.tags.get(pane.layer.id)) is None:
            return
        painter.setPen(pen(OVERLAY_LIGHT if marked else _faint(pane.color, 0.6)))
        end = tag.right() if self.side < 0 else tag.left()
        painter.drawLine(foot, QPointF(end, tag.center().y()))
        painter.setBrush(_TAG)
        painter.drawRoundedRect(tag, 4, 4)
        inside, (name, figure) = tag.adjusted(7, 0, -7, 0), self._words(pane)
        for text, color, align in (
            (name, OVERLAY_LIGHT, Qt.AlignmentFlag.AlignLeft),
            (figure, _MUTED, Qt.AlignmentFlag.AlignRight),
        ):
            painter.setPen(color)
            painter.drawText(inside, align | Qt.AlignmentFlag.AlignVCenter, text)

    def _paint_shot(self, painter: QPainter) -> None:
        """What the camera sees, in the upper corner that the stack leaves free."""
        if (image := self._images.get(SHOT)) is None:
            return
        room = self._area.size() * 0.26
        shot = QRectF(QPointF(MARGIN, MARGIN), image.size().toSizeF().scaled(room, _KEEP_SHAPE))
        if self.side < 0:
            shot.moveRight(self._area.right() - MARGIN)
        pixels = (shot.size() * painter.deviceTransform().m11()).toSize()
        painter.drawImage(
            shot, image.scaled(pixels, _KEEP_SHAPE, Qt.TransformationMode.SmoothTransformation)
        )
        painter.setPen(pen(_faint(OVERLAY_LIGHT, 0.5)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(shot)

    def _paint_legend(self, painter: QPainter) -> None:
        x, y = float(MARGIN), self._area.bottom() - MARGIN
        kinds = {pane.strategy: pane.color for pane in reversed(self.panes)}
        width = sum(self._metrics.horizontalAdvance(word) + 28 for word in kinds)
        x = x if self.side < 0 else self._area.right() - width
        for word, color in sorted(kinds.items()):
            painter.fillRect(QRectF(x, y - 9, 9, 9), color)
            painter.setPen(_MUTED)
            painter.drawText(QPointF(x + 14, y), word)
            x += self._metrics.horizontalAdvance(word) + 28


def _faint(color: QColor, alpha: float) -> QColor:
    faint = QColor(color)
    faint.setAlphaF(alpha)
    return faint
