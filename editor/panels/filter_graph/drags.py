"""What a press on the board starts. Nothing is edited until the button is let go."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from editor import theme
from editor.panels.filter_graph.graph import MAIN, OUTPUT, SOURCE, Wire
from editor.panels.filter_graph.layout import HEADER, Point, curve, stroked
from editor.panels.filter_graph.painting import paint_wire

if TYPE_CHECKING:
    from editor.panels.filter_graph.board import GraphView


class GraphDrag:
    """The base of mouse drags on the graph. Points are in graph space, before pan and zoom."""

    def __init__(self, board: "GraphView", start: QPointF) -> None:
        self.board, self.session = board, board.session
        self.start = self.at = start
        self.places: dict[int, Point] = {}
        """Where nodes are shown meanwhile."""
        self.lifted: Wire | None = None
        """A wire that is not shown meanwhile."""

    def move(self, point: QPointF) -> None:
        self.at = point

    def finish(self) -> None:
        """It is called only if the pointer really moved."""

    def paint(self, painter: QPainter) -> None: ...


class Pan(GraphDrag):
    """Scrolls the graph with the pointer."""

    def move(self, point: QPointF) -> None:
        self.board.pan_by(point - self.start)


class BoxSelect(GraphDrag):
    """Selects nodes with a rubber band."""

    def __init__(self, board: "GraphView", start: QPointF) -> None:
        super().__init__(board, start)
        self._before = set(board.session.selection)

    def move(self, point: QPointF) -> None:
        super().move(point)
        area, layout = QRectF(self.start, point).normalized(), self.board.layout_now
        self.session.select(
            self._before | {k for k in layout.places if layout.box(k).intersects(area)}
        )

    def paint(self, painter: QPainter) -> None:
        painter.setPen(QPen(theme.color("accent"), 0))
        painter.setBrush(theme.color("accent", 0.15))
        painter.drawRect(QRectF(self.start, self.at).normalized())


class MoveNodes(GraphDrag):
    """Moves the selected nodes. A single node dropped on a wire is inserted into it."""

    def __init__(self, board: "GraphView", start: QPointF) -> None:
        super().__init__(board, start)
        self._before = dict(board.layout_now.places)
        self._onto: Wire | None = None

    def move(self, point: QPointF) -> None:
        shift, keys = point - self.start, self.session.selection
        self.places = {
            k: (self._before[k][0] + shift.x(), self._before[k][1] + shift.y()) for k in keys
        }
        self._onto = None
        if len(keys) == 1:
            layout, (key,) = self.board.layout_now, keys
            header = QPainterPath()
            header.addRect(
                QRectF(*self.places[key], layout.box(key).width(), HEADER).adjusted(30, -6, -30, 6)
            )
            wires = (wire for wire in layout.wires_touching(header) if key not in wire[:2])
            self._onto = next(wires, None)

    def finish(self) -> None:
        self.session.move(self.places, self._onto)

    def paint(self, painter: QPainter) -> None:
        if self._onto:
            paint_wire(painter, self.board.layout_now.path(self._onto), "handle", 3)


class WireFromOutlet(GraphDrag):
    """Drags a wire from a node's output. `lifted` is an existing wire picked up by its end."""

    def __init__(
        self, board: "GraphView", start: QPointF, source: int, lifted: Wire | None = None
    ) -> None:
        super().__init__(board, start)
        self._source, self.lifted = source, lifted

    def finish(self) -> None:
        if wire := self._wire():
            self.session.connect_wire(wire, self.lifted)
        elif self.lifted:
            self.session.cut_wires([self.lifted])
        elif self.board.layout_now.node_at(self.at) is None:
            self.board.add_requested.emit((self._source, (self.at.x(), self.at.y() - HEADER / 2)))

    def paint(self, painter: QPainter) -> None:
        _paint_loose(
            self, painter, self._wire(), self.board.layout_now.outlet(self._source), self.at
        )

    def _wire(self) -> Wire | None:
        """Over a node's body, it takes the first free input, or else the main one."""
        layout = self.board.layout_now
        if inlet := layout.inlet_at(self.at):
            return Wire(self._source, *inlet)
        key = layout.node_at(self.at)
        if key is None or key in (SOURCE, self._source):
            return None
        wired = {MAIN} if key == OUTPUT else layout.graph.nodes[key].inputs.keys()
        return Wire(self._source, key, next((p for p in layout.ports[key] if p not in wired), MAIN))


class WireFromInlet(GraphDrag):
    """Drags a new wire backwards, from a node's input to an output."""

    def __init__(self, board: "GraphView", start: QPointF, inlet: tuple[int, str]) -> None:
        super().__init__(board, start)
        self._inlet = inlet

    def finish(self) -> None:
        if wire := self._wire():
            self.session.connect_wire(wire)

    def paint(self, painter: QPainter) -> None:
        _paint_loose(
            self, painter, self._wire(), self.at, self.board.layout_now.inlet(*self._inlet)
        )

    def _wire(self) -> Wire | None:
        layout = self.board.layout_now
        key = layout.outlet_at(self.at)
        key = layout.node_at(self.at) if key is None else key
        return None if key is None or key == OUTPUT else Wire(key, *self._inlet)


class Knife(GraphDrag):
    """Cuts the wires that the stroke crosses."""

    def __init__(self, board: "GraphView", start: QPointF) -> None:
        super().__init__(board, start)
        self._path = QPainterPath(start)

    def move(self, point: QPointF) -> None:
        self._path.lineTo(point)

    def finish(self) -> None:
        self.session.cut_wires(self.board.layout_now.wires_touching(stroked(self._path, 2)))

    def paint(self, painter: QPainter) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(theme.color("error"), 1.5, Qt.PenStyle.DashLine))
        painter.drawPath(self._path)


def _paint_loose(
    drag: GraphDrag, painter: QPainter, wire: Wire | None, start: QPointF, end: QPointF
) -> None:
    layout = drag.board.layout_now
    if wire is None:
        paint_wire(painter, curve(start, end), "accent")
    elif layout.graph.would_cycle(wire):
        paint_wire(painter, layout.path(wire), "error", 2.5)
        painter.drawText(drag.at + QPointF(12, -12), "That would make a cycle")
    else:
        paint_wire(painter, layout.path(wire), "accent", 2.5)
