"""The node graph as a widget: pan, zoom, and the start of each drag."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)  # fmt: skip
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from editor import theme
from editor.panels.filter_graph import drags
from editor.panels.filter_graph.graph import OUTPUT, Wire
from editor.panels.filter_graph.layout import GraphLayout
from editor.panels.filter_graph.painting import paint_node, paint_wire
from editor.panels.filter_graph.previews import Previews
from editor.panels.filter_graph.session import FilterGraphModel
from editor.viewport.trackpad import is_trackpad, pinch_of, scrolled

_Button, _Held = Qt.MouseButton, Qt.KeyboardModifier
_ZOOMS = 0.2, 2.5
_BORDER = 20


class GraphView(QWidget):
    """Draws the node graph, pans and zooms it, and starts the drags that edit it."""

    add_requested = Signal(object)
    """A wire was let go over nothing: its node, and the place."""
    menu_requested = Signal(QPoint)

    def __init__(self, session: FilterGraphModel, previews: Previews) -> None:
        super().__init__()
        self.session, self._previews = session, previews
        self.transform = QTransform()
        """From the board's own points to the widget's."""
        self._following = True
        """It keeps all nodes in view, until the user pans, zooms or moves one."""
        self._drag: drags.GraphDrag | None = None
        self._pressed_at, self._moved, self._space = QPointF(), False, False
        self._ports: dict[int, list[str]] = {}
        self.setAccessibleName("Filter nodes")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(160, 90)
        session.changed.connect(self._chain_changed)
        session.selected.connect(self.update)
        previews.updated.connect(self.update)
        session.editor.assets_changed.connect(self._chain_changed)
        session.editor.interrupted.connect(self.cancel)

    @property
    def layout_now(self) -> GraphLayout:
        return GraphLayout(self.session.graph, self._ports, self._drag.places if self._drag else {})

    def frame_all(self) -> None:
        extent = self.layout_now.extent.adjusted(-_BORDER, -_BORDER / 2, _BORDER, _BORDER / 2)
        zoom = max(
            min(self.width() / extent.width(), self.height() / extent.height(), 1), _ZOOMS[0]
        )
        corner = QPointF(self.width() / 2, self.height() / 2) - extent.center() * zoom
        self.transform = QTransform(zoom, 0, 0, zoom, round(corner.x()), round(corner.y()))
        self._following = True
        self.update()

    def pan_by(self, shift: QPointF) -> None:
        self.transform.translate(shift.x(), shift.y())
        self._following = False
        self.update()

    def cancel(self) -> None:
        self._drag = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        session, layout, drag = self.session, self.layout_now, self._drag
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.color("base"))
            painter.setPen(theme.color("muted"))
            if session.mixed:
                text = "The selection has different filters."
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)
                return
            if not session.graph.nodes:
                bottom = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
                text = "No filters yet. Press Add, or Shift+A."
                painter.drawText(self.rect().adjusted(0, 0, 0, -4), bottom, text)
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setTransform(self.transform)
            used = session.graph.upstream(OUTPUT) | {OUTPUT}
            for wire in session.graph.wires:
                if not (drag and self._moved and wire == drag.lifted):
                    paint_wire(
                        painter, layout.path(wire), "muted" if wire.reader in used else "border"
                    )
            for key in layout.places:
                paint_node(painter, layout, key, self._previews, key in session.selection)
            if drag and self._moved:
                drag.paint(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.session.reload()
        point, held, button = self._point(event.position()), event.modifiers(), event.button()
        self._pressed_at, self._moved, self._drag = event.position(), False, None
        if button == _Button.MiddleButton or (button == _Button.LeftButton and self._space):
            self._drag = drags.Pan(self, point)
        elif button == _Button.RightButton and held & _Held.ControlModifier:
            self._drag = drags.Knife(self, point)
        elif button == _Button.RightButton:
            key = self.layout_now.node_at(point)
            if key is not None and key not in self.session.selection:
                self.session.select([key])
            self.menu_requested.emit(event.globalPosition().toPoint())
        elif button == _Button.LeftButton and not self.session.mixed:
            self._drag = self._left_press(point, held)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            distance = (event.position() - self._pressed_at).manhattanLength()
            self._moved |= distance >= QApplication.startDragDistance() / 2
            if self._moved:
                self._drag.move(self._point(event.position()))
                self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        drag = self._drag
        self.cancel()
        if drag and self._moved:
            self._following &= not drag.places
            drag.finish()
        elif isinstance(drag, drags.MoveNodes) and not event.modifiers():
            self.session.select(k for k in [self.layout_now.node_at(drag.start)] if k is not None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if is_trackpad(event) and not event.modifiers():
            self.pan_by(scrolled(event) * (1 / self.transform.m11()))
        else:
            self._zoom_by(1.15 ** (event.angleDelta().y() / 120), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._space = True
        elif event.key() == Qt.Key.Key_Escape and self._drag:
            self.cancel()
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._space &= event.key() != Qt.Key.Key_Space or event.isAutoRepeat()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space = False
        self.cancel()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._following:
            self.frame_all()

    def event(self, event: QEvent) -> bool:
        if pinch := pinch_of(event):
            self._zoom_by(*pinch)
            return True
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            key = self.layout_now.node_at(self._point(QPointF(event.pos())))
            fault = None if key is None else self._previews.faults.get(key)
            QToolTip.showText(
                event.globalPos(), theme.plain_tip(fault.message if fault else ""), self
            )
            return True
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(
                event.key() == Qt.Key.Key_Space
                or (event.key() == Qt.Key.Key_Escape and bool(self._drag))
            )
            return True
        return super().event(event)

    def _zoom_by(self, factor: float, at: QPointF) -> None:
        zoom = min(max(self.transform.m11() * factor, _ZOOMS[0]), _ZOOMS[1])
        corner = at - self._point(at) * zoom
        self.transform = QTransform(zoom, 0, 0, zoom, corner.x(), corner.y())
        self.pan_by(QPointF())

    def _left_press(self, point: QPointF, held: Qt.KeyboardModifier) -> drags.GraphDrag | None:
        layout, session = self.layout_now, self.session
        if (source := layout.outlet_at(point)) is not None:
            return drags.WireFromOutlet(self, point, source)
        if inlet := layout.inlet_at(point):
            wire: Wire | None = next((w for w in session.graph.wires if w[1:] == inlet), None)
            if wire is None:
                return drags.WireFromInlet(self, point, inlet)
            return drags.WireFromOutlet(self, point, wire.source, wire)
        key, adding = layout.node_at(point), bool(held & _Held.ShiftModifier)
        if key is not None and adding and held & _Held.ControlModifier:
            self._previews.show(None if self._previews.shown == key else key)
            return None
        if key is None or key not in session.graph.nodes:
            session.select(session.selection if adding else ())
            return drags.BoxSelect(self, point)
        if adding or key not in session.selection:
            session.select(session.selection ^ {key} if adding else [key])
        return drags.MoveNodes(self, point) if key in session.selection else None

    def _point(self, position: QPointF) -> QPointF:
        return self.transform.inverted()[0].map(position)

    def _chain_changed(self) -> None:
        self._ports = self.session.ports
        self.cancel()
        if self._following:
            self.frame_all()
