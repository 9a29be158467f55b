"""Where nodes, ports and wires lie on the board."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPainterPathStroker

from editor.panels.filter_graph.graph import MAIN, OUTPUT, SOURCE, NodeGraph, Wire

Point = tuple[float, float]
THUMBNAIL = (112, 63)
WIDTH, HEADER, PORT_ROW, MARGIN = 120, 22, 16, 4
COLUMN, ROW = WIDTH + 44, 140
GRAB = 9
"""How near the pointer must be to a port or a wire."""


def arranged(graph: NodeGraph) -> dict[int, Point]:
    """Columns by distance from the source. What the main wires lead through is the top row."""
    columns, order = {SOURCE: 0}, graph.order()
    for key in order:
        columns[key] = 1 + max(columns[source] for source in graph.nodes[key].inputs.values())
    spine = [graph.output]
    while spine[-1] != SOURCE:
        spine.append(graph.nodes[spine[-1]].inputs[MAIN])
    # Side branches keep out of the top row, which long main wires run along.
    taken: Counter[int] = Counter()
    places = {}
    for key in order:
        taken[columns[key]] += key not in spine
        row = 0 if key in spine else taken[columns[key]] - 0.45
        places[key] = float(columns[key] * COLUMN), float(round(row * ROW))
    return places


def positions(graph: NodeGraph) -> dict[int, Point]:
    """Saved places where there are any. Source and Output stand at the two ends."""
    automatic = arranged(graph)
    found: dict[int, Point] = {}
    saved = any(node.filter.node for node in graph.nodes.values())
    for key in graph.order():
        node = graph.nodes[key]
        x, y = node.filter.node or automatic[key]
        if saved and node.filter.node is None:
            x, y = found.get(node.inputs[MAIN], (0, 0))
            x += COLUMN
            while any(abs(x - a) < WIDTH and abs(y - b) < ROW * 0.7 for a, b in found.values()):
                y += ROW
        found[key] = x, y
    xs = [x for x, _ in found.values()] or [COLUMN]
    level = found.get(graph.output, (0, 0))[1]
    return found | {
        SOURCE: (min(xs) - COLUMN, level),
        OUTPUT: (max(xs) + COLUMN * bool(found), level),
    }


def pin(graph: NodeGraph, places: Mapping[int, Point | None]) -> None:
    """Save these places in their nodes."""
    for key in graph.nodes.keys() & places.keys():
        at = places[key]
        node = graph.nodes[key]
        node.filter = replace(node.filter, node=at and (float(round(at[0])), float(round(at[1]))))


class GraphLayout:
    """The boxes, ports and wire paths of a graph in graph space, with hit tests."""

    def __init__(
        self, graph: NodeGraph, ports: Mapping[int, Sequence[str]], moved: Mapping[int, Point]
    ) -> None:
        """`ports` are each node's further inputs."""
        self.graph, self.places = graph, positions(graph) | dict(moved)
        self.ports = {key: (MAIN, *ports.get(key, ())) for key in self.places} | {SOURCE: ()}

    @property
    def extent(self) -> QRectF:
        whole = QRectF()
        for key in self.places:
            whole |= self.box(key)
        return whole

    def box(self, key: int) -> QRectF:
        further = max(len(self.ports[key]) - 1, 0)
        return QRectF(*self.places[key], WIDTH, HEADER + THUMBNAIL[1] + MARGIN + further * PORT_ROW)

    def picture(self, key: int) -> QRectF:
        x, y = self.places[key]
        return QRectF(x + MARGIN, y + HEADER, *THUMBNAIL)

    def inlet(self, key: int, port: str) -> QPointF:
        x, y = self.places[key]
        if port == MAIN:
            return QPointF(x, y + HEADER / 2)
        return QPointF(
            x, self.picture(key).bottom() + (self.ports[key].index(port) - 0.4) * PORT_ROW
        )

    def outlet(self, key: int) -> QPointF:
        return self.inlet(key, MAIN) + QPointF(WIDTH, 0)

    def path(self, wire: Wire) -> QPainterPath:
        return curve(self.outlet(wire.source), self.inlet(wire.reader, wire.port))

    def node_at(self, point: QPointF) -> int | None:
        return next((key for key in reversed(self.places) if self.box(key).contains(point)), None)

    def inlet_at(self, point: QPointF) -> tuple[int, str] | None:
        inlets = ((key, port) for key, ports in self.ports.items() for port in ports)
        return next((inlet for inlet in inlets if _near(self.inlet(*inlet), point)), None)

    def outlet_at(self, point: QPointF) -> int | None:
        keys = (key for key in self.places if key != OUTPUT)
        return next((key for key in keys if _near(self.outlet(key), point)), None)

    def wires_touching(self, shape: QPainterPath) -> list[Wire]:
        return [wire for wire in self.graph.wires if stroked(self.path(wire), 2).intersects(shape)]


def curve(start: QPointF, end: QPointF) -> QPainterPath:
    pull = QPointF(min(max(abs(end.x() - start.x()) / 2, 20), 120), 0)
    path = QPainterPath(start)
    path.cubicTo(start + pull, end - pull, end)
    return path


def stroked(path: QPainterPath, width: float) -> QPainterPath:
    stroker = QPainterPathStroker()
    stroker.setWidth(width)
    return stroker.createStroke(path)


def _near(first: QPointF, second: QPointF) -> bool:
    return max(abs(first.x() - second.x()), abs(first.y() - second.y())) <= GRAB
