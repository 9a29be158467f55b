"""A chain of filters as nodes and wires, and back. No widgets.

Going back, a stretch with no branches becomes plain filters and any other a `Graph`, so a file
holds a graph only where it needs one.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from editor.edits import EditError
from render.filters import FilterAddress
from render.scene import Filter, Graph, Pass
from render.scene.filters import MAX_PASSES, PassInput

SOURCE, OUTPUT = -1, -2
MAIN = ""
"""The port of the main input. The others are named after their samplers."""
Path = tuple[str | int, ...]


class Wire(NamedTuple):
    """A connection from the output of node `source` to the input `port` of node `reader`."""

    source: int
    reader: int
    port: str


@dataclass
class Node:
    """One filter in the graph, with the node that feeds each of its input ports."""

    filter: Filter
    inputs: dict[str, int] = field(default_factory=lambda: {MAIN: SOURCE})
    scale: float = 1.0
    place: FilterAddress | None = None
    """Where it stands in the chain that it was read from."""


def path_of(place: FilterAddress) -> Path:
    index, inner = place
    return ("filters", index) if inner is None else ("filters", index, "passes", inner, "filter")


class NodeGraph:
    """A mutable graph of filters, which converts from and to a chain.

    Nodes have integer keys, which count up in the order of the chain that it is made from.
    """

    def __init__(self, filters: Iterable[Filter] = ()) -> None:
        self.nodes: dict[int, Node] = {}
        self.output = SOURCE
        self._name = ""
        self._resolution: float | None = None
        for index, step in enumerate(filters):
            if isinstance(step, Graph):
                self._read_graph(index, step)
            else:
                self.output = self.add(Node(step, {MAIN: self.output}, place=(index, None)))

    @property
    def wires(self) -> list[Wire]:
        into_nodes = [
            Wire(source, key, port)
            for key, node in self.nodes.items()
            for port, source in node.inputs.items()
        ]
        return [*into_nodes, Wire(self.output, OUTPUT, MAIN)]

    @property
    def is_chain(self) -> bool:
        order = [SOURCE, *self.order()]
        return self.output == order[-1] and all(
            self.nodes[key].inputs == {MAIN: order[index]} for index, key in enumerate(order[1:])
        )

    def order(self) -> list[int]:
        """Each node after all that it reads, and otherwise by key."""
        found: dict[int, None] = {SOURCE: None}
        waiting = sorted(self.nodes, reverse=True)
        while waiting:
            reads = self.nodes[waiting[-1]].inputs.values()
            if missing := [source for source in reads if source not in found]:
                waiting += reversed(missing)
            else:
                found[waiting.pop()] = None
        return list(found)[1:]

    def upstream(self, key: int) -> set[int]:
        """The node, and all that its picture depends on."""
        found, waiting = {SOURCE}, [self.output if key == OUTPUT else key]
        while waiting:
            if (each := waiting.pop()) not in found:
                found.add(each)
                waiting += self.nodes[each].inputs.values()
        return found

    def would_cycle(self, wire: Wire) -> bool:
        return wire.reader in self.upstream(wire.source)

    def add(self, node: Node) -> int:
        key = max(self.nodes, default=-1) + 1
        self.nodes[key] = node
        return key

    def connect(self, wire: Wire) -> None:
        if self.would_cycle(wire):
            raise EditError("That wire would make a cycle.")
        self._plug(wire)

    def disconnect(self, wire: Wire) -> None:
        """A main input always reads something, so it falls back to the source."""
        if wire.port == MAIN:
            self._plug(wire._replace(source=SOURCE))
        else:
            self.nodes[wire.reader].inputs.pop(wire.port, None)

    def remove(self, keys: Iterable[int]) -> None:
        """What read a node reads that node's own input from now on."""
        for key in self.nodes.keys() & keys:
            self._bypass(key)
            del self.nodes[key]

    def move_onto(self, key: int, wire: Wire) -> None:
        """Take a node from its place, and put it into a wire that does not touch it."""
        self._bypass(key)
        node = self.nodes[key]
        node.inputs[MAIN] = wire.source
        self._plug(wire._replace(source=key))
        for port, source in list(node.inputs.items()):
            if port != MAIN and key in self.upstream(source):
                del node.inputs[port]

    def reorder(self, keys: list[int]) -> None:
        """Make it a chain in this order."""
        self.output = SOURCE
        for key in keys:
            self.nodes[key].inputs, self.output = {MAIN: self.output}, key

    def insert(self, other: "NodeGraph", after: int, wires: Iterable[Wire]) -> list[int]:
        """Add another graph's nodes, fed by `after`, and let the wires carry their result."""
        keys = {SOURCE: after}
        for key in other.order():
            node = other.nodes[key]
            inputs = {port: keys[source] for port, source in node.inputs.items()}
            keys[key] = self.add(Node(node.filter, inputs, node.scale))
        for wire in wires:
            self._plug(wire._replace(source=keys[other.output]))
        self._name, self._resolution = (
            self._name or other._name,
            self._resolution or other._resolution,
        )
        return list(keys.values())[1:]

    def part(self, keys: Collection[int]) -> "NodeGraph":
        """Some nodes alone. What they read from outside becomes the source."""
        part = NodeGraph()
        for key in (key for key in self.order() if key in keys):
            node = self.nodes[key]
            inputs = {port: s if s in keys else SOURCE for port, s in node.inputs.items()}
            part.nodes[key], part.output = Node(node.filter, inputs, node.scale), key
        part.output = self.output if self.output in keys else part.output
        return part

    def to_filters(self) -> tuple[Filter, ...]:
        """Read back, its keys count up along `order()`."""
        order = self.order()
        rank = {SOURCE: -1} | {key: index for index, key in enumerate(order)}
        reads = [min(rank[s] for s in self.nodes[key].inputs.values()) for key in order]
        reads.append(rank[self.output])
        filters: list[Filter] = []
        start = 0
        for index in range(len(order)):
            # The chain can be cut here if nothing later looks further back.
            if index == len(order) - 1 or min(reads[index + 1 :]) >= index:
                result = rank[self.output] if index == len(order) - 1 else index
                filters.append(self._stretch(order[start : index + 1], rank, start, result))
                start = index + 1
        return self._with_graph_settings(filters)

    def _read_graph(self, index: int, graph: Graph) -> None:
        original = self.output
        keys: list[int] = []

        def key_of(source: PassInput | None) -> int:
            if source == "original" or not keys:
                return original
            return keys[-1 if source is None else source]

        for inner, each in enumerate(graph.passes):
            inputs = {MAIN: key_of(each.input)} | {n: key_of(s) for n, s in each.textures.items()}
            step = each.filter if graph.enabled else replace(each.filter, enabled=False)
            keys.append(self.add(Node(step, inputs, each.scale, (index, inner))))
        self.output = key_of(graph.output)
        self._name = self._name or graph.name
        if graph.resolution and graph.enabled:
            self._resolution = min(graph.resolution, self._resolution or graph.resolution)

    def _stretch(self, keys: list[int], rank: dict[int, int], start: int, result: int) -> Filter:
        first = self.nodes[keys[0]]
        if len(keys) == 1 and result == start and first.scale == 1 and len(first.inputs) == 1:
            return first.filter
        if len(keys) > MAX_PASSES:
            raise EditError(
                f"A graph has at most {MAX_PASSES} nodes between branching and joining."
            )

        def named(at: int) -> PassInput:
            return "original" if at < start else at - start

        passes = []
        for key in keys:
            node = self.nodes[key]
            main = rank[node.inputs[MAIN]]
            others = {port: named(rank[s]) for port, s in node.inputs.items() if port != MAIN}
            passes.append(
                Pass(
                    node.filter, None if main == rank[key] - 1 else named(main), node.scale, others
                )
            )
        return Graph(tuple(passes), None if result == rank[keys[-1]] else named(result))

    def _with_graph_settings(self, filters: list[Filter]) -> tuple[Filter, ...]:
        """The name and resolution of the graphs that were read go to the first that is written."""
        for index, step in enumerate(filters):
            if isinstance(step, Graph):
                filters[index] = replace(step, name=self._name, resolution=self._resolution)
                break
        else:
            if filters and self._resolution:
                least = min(self._resolution, filters[0].resolution or self._resolution)
                filters[0] = replace(filters[0], resolution=least)
        return tuple(filters)

    def _plug(self, wire: Wire) -> None:
        if wire.reader == OUTPUT:
            self.output = wire.source
        else:
            self.nodes[wire.reader].inputs[wire.port] = wire.source

    def _bypass(self, key: int) -> None:
        for wire in self.wires:
            if wire.source == key:
                self._plug(wire._replace(source=self.nodes[key].inputs[MAIN]))
