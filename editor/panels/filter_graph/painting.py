"""How nodes and wires look."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen

from editor import theme
from editor.panels.filter_graph.catalog import title_of
from editor.panels.filter_graph.graph import MAIN, OUTPUT, SOURCE
from editor.panels.filter_graph.layout import HEADER, PORT_ROW, GraphLayout
from editor.panels.filter_graph.previews import Previews
from editor.widgets.controls import paint_text
from editor.widgets.icons import paint_icon
from editor.widgets.spec import words

_ENDS = {SOURCE: "Source", OUTPUT: "Output"}


def time_text(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds * 1000:.{0 if seconds >= 0.01 else 1 if seconds >= 0.001 else 2}f} ms"


def paint_wire(
    painter: QPainter, path: QPainterPath, role: str = "muted", width: float = 1.6
) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(theme.color(role), width))
    painter.drawPath(path)


def paint_thumbnail(painter: QPainter, area: QRectF, picture: QImage | None) -> None:
    painter.fillRect(area, _checkers())
    if picture is not None:
        painter.drawImage(area, picture)


def paint_node(
    painter: QPainter, layout: GraphLayout, key: int, previews: Previews, selected: bool
) -> None:
    box, picture, node = layout.box(key), layout.picture(key), layout.graph.nodes.get(key)
    fault, muted = previews.faults.get(key), node is not None and not node.filter.enabled
    trouble = fault and ("warning" if fault.warning else "error")
    painter.setBrush(theme.color("selection" if selected else "raised" if node else "panel"))
    painter.setPen(
        QPen(theme.color(trouble or ("accent" if selected else "border")), 1 + selected / 2)
    )
    painter.drawRoundedRect(box, 5, 5)
    painter.setOpacity(0.35 if muted else 1)
    paint_thumbnail(painter, picture, previews.pictures.get(key))
    painter.setOpacity(1)
    header = QRect(round(box.x()) + 9, round(box.y()), round(box.width()) - 18, HEADER)
    for shown, icon, role in (
        (trouble, "alert-outline", trouble or ""),
        (muted, "cancel", "muted"),
        (previews.shown == key, "eye-outline", "handle"),
    ):
        if shown:
            header.setRight(header.right() - 17)
            paint_icon(painter, header.right() + 2, header, f"mdi6.{icon}", role)
    paint_text(
        painter, header, title_of(node.filter) if node else _ENDS[key], "muted" if muted else "text"
    )
    _paint_badge(
        painter, picture, time_text(previews.seconds.get(key)), Qt.AlignmentFlag.AlignRight
    )
    if node and node.scale != 1:
        _paint_badge(painter, picture, f"×{node.scale:.2g}", Qt.AlignmentFlag.AlignLeft)
    for port in layout.ports[key]:
        at = layout.inlet(key, port)
        _paint_port(painter, at, node is None or port in node.inputs)
        if port != MAIN:
            row = QRect(round(at.x()) + 9, round(at.y() - PORT_ROW / 2), header.width(), PORT_ROW)
            paint_text(painter, row, words(port), "muted")
    if key != OUTPUT:
        _paint_port(painter, layout.outlet(key), True)


def _paint_port(painter: QPainter, at: QPointF, wired: bool) -> None:
    painter.setPen(QPen(theme.color("accent"), 1.2))
    painter.setBrush(theme.color("accent" if wired else "base"))
    painter.drawEllipse(at, 3.8, 3.8)


def _paint_badge(painter: QPainter, picture: QRectF, text: str, side: Qt.AlignmentFlag) -> None:
    if text:
        area = painter.boundingRect(
            picture.adjusted(3, 0, -3, 0), side | Qt.AlignmentFlag.AlignBottom, text
        )
        painter.fillRect(area.adjusted(-3, 0, 3, 0), theme.color("base", 0.8))
        painter.setPen(theme.color("text"))
        painter.drawText(area, text)


@lru_cache(maxsize=1)
def _checkers() -> QBrush:
    """Mid-grey, on which both shadows and glows show."""
    tile = QImage(12, 12, QImage.Format.Format_RGB32)
    tile.fill(QColor("#6b6f77"))
    with QPainter(tile) as painter:
        for corner in (0, 6):
            painter.fillRect(corner, corner, 6, 6, QColor("#5c6068"))
    return QBrush(tile)
