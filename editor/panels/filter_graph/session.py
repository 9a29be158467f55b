"""The chain that the panel shows, its selected nodes, and every edit to it: one undo step each."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from editor.commands.values import MIXED
from editor.context import Editor
from editor.document import Document
from editor.edits import EditError
from editor.edits.tracks import with_fields_moved
from editor.panels.filter_graph import layout, presets
from editor.panels.filter_graph.catalog import further_inputs, title_of
from editor.panels.filter_graph.graph import MAIN, OUTPUT, SOURCE, NodeGraph, Wire, path_of
from editor.panels.filter_graph.layout import COLUMN, Point
from editor.target import SCENE
from render.scene import Filter, Mix
from render.scene.filters import MIX_INPUT


class FilterGraphModel(QObject):
    """The filter graph being edited and its selected nodes, shared by the panel's views.

    Each edit writes the chain back to the document as one undo step.
    """

    changed = Signal()
    """The chain or the target is another."""
    selected = Signal()

    def __init__(self, editor: Editor, parent: QObject) -> None:
        super().__init__(parent)
        self.editor = editor
        self.target = SCENE
        self.filters: tuple[Filter, ...] = ()
        self.mixed = False
        """The members of the target have different chains, so none is shown."""
        self.graph = NodeGraph()
        self.selection: set[int] = set()
        self._shown: Document | None = None

    @property
    def document(self) -> Document:
        return self.editor.document

    @property
    def current(self) -> int | None:
        """The one selected node."""
        return next(iter(self.selection)) if len(self.selection) == 1 else None

    @property
    def ports(self) -> dict[int, list[str]]:
        """Each node's further inputs: those that it can take, and those that it has."""
        return {
            key: list(
                dict.fromkeys(
                    [MAIN, *further_inputs(node.filter, self.document.assets), *node.inputs]
                )
            )[1:]
            for key, node in self.graph.nodes.items()
        }

    def reload(self, selection: Iterable[int] | None = None) -> None:
        document = self.document
        found = document.get(document.target, "filters")
        filters = () if found is MIXED else found
        same_target = document is self._shown and document.target == self.target
        if not same_target or (filters, found is MIXED) != (self.filters, self.mixed):
            old, self.graph = self.graph, NodeGraph(filters)
            self._shown, self.target = document, document.target
            self.filters, self.mixed = filters, found is MIXED
            if selection is None:
                # After an undo, a key may stand for another node.
                alike = same_target and _kinds(old) == _kinds(self.graph)
                selection = (
                    self.selection if alike else list(self.graph.nodes)[-1:] * (not same_target)
                )
            self.selection = self.graph.nodes.keys() & selection
            self.changed.emit()
            self.selected.emit()
        elif selection is not None:
            self.select(selection)

    def select(self, keys: Iterable[int]) -> None:
        chosen = self.graph.nodes.keys() & keys
        if chosen != self.selection:
            self.selection = chosen
            self.selected.emit()

    # Edits

    def add(
        self, filters: tuple[Filter, ...], label: str = "", branch: tuple[int, Point] | None = None
    ) -> None:
        """After the selection, or else before Output. A `branch` hangs from a node, at a place."""
        new = NodeGraph(filters)
        if not new.nodes:
            return
        with self._editing(label or f"Add {title_of(new.nodes[0].filter)}") as (graph, selection):
            last = [key for key in graph.order() if key in selection][-1:]
            after = branch[0] if branch else last[0] if last else graph.output
            wires = [wire for wire in graph.wires if wire.source == after]
            wires = [] if branch else wires if last else [Wire(after, OUTPUT, MAIN)]
            places, own = layout.positions(graph), layout.positions(new)
            by_hand = branch or any(n.filter.node for n in graph.nodes.values())
            order = new.order()
            added = dict(zip(order, graph.insert(new, after, wires), strict=True))
            if by_hand:
                left, top = own[SOURCE]
                x, y = (branch[1][0] - COLUMN, branch[1][1]) if branch else places[after]
                room = 0 if branch else own[OUTPUT][0] - left - COLUMN
                places = {key: (a + room * (a > x), b) for key, (a, b) in places.items()}
                places |= {added[k]: (own[k][0] - left + x, own[k][1] - top + y) for k in added}
            layout.pin(graph, places if by_hand else dict.fromkeys(added.values()))
            if len(added) == 1 and isinstance(graph.nodes[added[0]].filter, Mix):
                graph.nodes[added[0]].inputs.setdefault(MIX_INPUT, SOURCE)
            selection.clear()
            selection.update(added.values())

    def delete(self) -> None:
        with self._editing("Delete filters") as (graph, selection):
            graph.remove(selection)

    def toggle_mute(self, keys: Iterable[int] | None = None) -> None:
        with self._editing("Mute filters") as (graph, selection):
            nodes = [graph.nodes[key] for key in (selection if keys is None else keys)]
            enabled = not any(node.filter.enabled for node in nodes)
            for node in nodes:
                node.filter = replace(node.filter, enabled=enabled)

    def connect_wire(self, wire: Wire, instead_of: Wire | None = None) -> None:
        with self._editing("Connect filters") as (graph, _):
            if instead_of is not None:
                graph.disconnect(instead_of)
            graph.connect(wire)

    def cut_wires(self, wires: Iterable[Wire]) -> None:
        with self._editing("Cut wires") as (graph, _):
            for wire in wires:
                graph.disconnect(wire)

    def move(self, places: Mapping[int, Point], onto: Wire | None = None) -> None:
        """With `onto`, the one node that moves is put into that wire."""
        with self._editing("Insert filter" if onto else "Move filters") as (graph, _):
            everywhere = layout.positions(graph) | dict(places)
            if onto is not None:
                (key,) = places
                graph.move_onto(key, onto)
                # Make room on both sides.
                x = max(
                    everywhere[key][0],
                    everywhere[onto.source][0] + COLUMN * (onto.source != SOURCE),
                )
                push = max(x + COLUMN - everywhere[onto.reader][0], 0)
                everywhere[key] = x, everywhere[key][1]
                for other in graph.nodes.keys() - {key}:
                    if key in graph.upstream(other):
                        everywhere[other] = everywhere[other][0] + push, everywhere[other][1]
            layout.pin(graph, everywhere)

    def arrange(self) -> None:
        with self._editing("Arrange filters") as (graph, _):
            layout.pin(graph, dict.fromkeys(graph.nodes))

    def reorder(self, key: int, index: int) -> None:
        """In a chain. Its nodes then stand in a row again."""
        with self._editing("Reorder filters") as (graph, _):
            order = [each for each in graph.order() if each != key]
            order.insert(max(index, 0), key)
            if graph.is_chain and order != graph.order():
                graph.reorder(order)
                layout.pin(graph, dict.fromkeys(order))

    def set_scale(self, key: int, scale: float) -> None:
        with self._editing("Set filter scale") as (graph, _):
            graph.nodes[key].scale = scale

    def copy(self) -> None:
        self.reload()
        if self.selection:
            filters = self.graph.part(self.selection).to_filters()
            presets.to_clipboard(presets.Preset.of("", filters, self.document.folder))

    def cut(self) -> None:
        self.copy()
        self.delete()

    def paste(self) -> None:
        if preset := presets.from_clipboard():
            self.add(preset.filters_for(self.document.folder), "Paste filters")

    def duplicate(self) -> None:
        self.reload()
        self.add(self.graph.part(self.selection).to_filters(), "Duplicate filters")

    @contextmanager
    def _editing(self, label: str) -> Iterator[tuple[NodeGraph, set[int]]]:
        """Gives a graph and a selection to change. A refusal is said, and changes nothing."""
        self.reload()
        graph, selection = NodeGraph(self.filters), set(self.selection)
        try:
            yield graph, selection
            if self.mixed:
                raise EditError("The selection has different filters. Select one of them.")
            filters, order = graph.to_filters(), graph.order()
            if filters != NodeGraph(self.filters).to_filters():
                with self.document.transaction(label):
                    self._retarget_tracks(graph, NodeGraph(filters))
                    self.document.set(self.target, "filters", filters, label)
        except EditError as error:
            self.editor.warn(str(error))
        else:
            self.reload(index for index, key in enumerate(order) if key in selection)

    def _retarget_tracks(self, graph: NodeGraph, written: NodeGraph) -> None:
        """Keyframes name a filter by its place, so they must follow it, or go with it."""
        moves: dict[str, str | None] = {_prefix(self.graph, key): None for key in self.graph.nodes}
        for index, key in enumerate(graph.order()):
            if graph.nodes[key].place:
                moves[_prefix(graph, key)] = _prefix(written, index)
        if any(self.document.get_all(self.target, "animation")):
            self.document.update(self.target, "animation", with_fields_moved(moves))


def _prefix(graph: NodeGraph, key: int) -> str:
    place = graph.nodes[key].place
    assert place is not None
    return ".".join(map(str, path_of(place))) + "."


def _kinds(graph: NodeGraph) -> list[type]:
    return [type(node.filter) for node in graph.nodes.values()]
