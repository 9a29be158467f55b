"""Keeps the nodes' thumbnails, times and faults current, and shows nodes in the viewport."""

from dataclasses import replace as replace_view
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from editor.document import Document
from editor.images import to_qimage
from editor.panels.filter_graph.graph import OUTPUT, SOURCE, NodeGraph
from editor.panels.filter_graph.layout import THUMBNAIL
from editor.panels.filter_graph.probes import Chain, Probes, evaluated_filters
from editor.panels.filter_graph.session import FilterGraphModel
from editor.target import EditTarget
from editor.throttle import Throttle, delayed
from editor.viewport.wipe import Wipe
from render.filters import faults, padding, up_to
from render.pipeline import View
from render.runtime import Engine
from render.scene import Problem

THUMBNAIL_INTERVAL_MS = 200
TIMING_PAUSE_MS = 700
_PREVIEW_RANK = 1000
"""Above keyframes and looks."""


class Previews(QObject):
    """Keeps each node's thumbnail, time and error current, and previews a node in the viewport."""

    updated = Signal()

    def __init__(self, session: FilterGraphModel, panel: QWidget) -> None:
        super().__init__(panel)
        self._session, self._panel, self._editor = session, panel, session.editor
        self.pictures: dict[int, QImage] = {}
        self.seconds: dict[int, float] = {}
        self.faults: dict[int, Problem] = {}
        self.shown: int | None = None
        """The node whose picture the viewport shows in place of the result."""
        self._overridden: tuple[Document, EditTarget] | None = None
        self._wipe: Wipe | None = None
        self._probes: Probes | None = None
        self._drawn: Any = None
        self._timed: Any = None
        self._outline: Any = None
        self._throttle = Throttle(self, THUMBNAIL_INTERVAL_MS, self.refresh)
        self._pause = delayed(self, TIMING_PAUSE_MS, self.measure)
        session.changed.connect(self._chain_changed)
        self._editor.frame_drawn.connect(self.request)
        self._editor.changed.connect(self._override)

    @property
    def wiping(self) -> bool:
        return self._wipe is not None and self._editor.viewport.wipe is self._wipe

    def request(self) -> None:
        if self._panel.isVisible():
            self._throttle.request()

    def show(self, key: int | None) -> None:
        self.shown = None if key == OUTPUT else key
        self._override()
        self.updated.emit()

    def set_wipe(self, on: bool) -> None:
        """The left side goes without the target's filters."""
        target, was_on = self._session.target, self.wiping

        def before(view: View) -> View:
            if target.kind == "scene":
                return replace_view(view, scene_filters=False)
            return replace_view(view, unfiltered=(target.kind, frozenset(target.ids)))

        self._wipe = Wipe(before) if on else None
        if on or was_on:
            self._editor.viewport.set_wipe(self._wipe)

    def refresh(self) -> None:
        """Draw the thumbnails, unless nothing has changed."""
        session = self._session
        session.reload()
        with self._editor.drawing() as engine:
            if engine is None or session.mixed or not self._panel.isVisible():
                return
            world, ratio = engine.world, self._panel.devicePixelRatioF()
            engine.advance(session.document.time)
            state = (
                world,
                world.revision,
                engine.time,
                engine.assets.revision,
                session.target,
                ratio,
            )
            if state == self._drawn:
                return
            self._drawn = state
            filters = evaluated_filters(world, session.target)
            if self.shown is not None or _outline(NodeGraph(filters)) != _outline(session.graph):
                filters = session.filters  # a preview or a look has put another chain in its place
            chains = {
                key: self._up_to(filters, key) for key in (SOURCE, *session.graph.nodes, OUTPUT)
            }
            size = round(THUMBNAIL[0] * ratio), round(THUMBNAIL[1] * ratio)
            reach = sum(map(padding, filters))
            pixels = self._probes_for(engine).thumbnails(chains, reach, size)
            found = dict(faults(session.filters, engine.renderer.resources))
        self.pictures = {key: to_qimage(each, premultiplied=True) for key, each in pixels.items()}
        nodes = session.graph.nodes.items()
        self.faults = {key: found[node.place] for key, node in nodes if node.place in found}
        if self._timed != self._timing_key() and not self._pause.isActive():
            self._pause.start()
        self.updated.emit()

    def measure(self) -> None:
        """It draws the chain at full size, so it waits for a pause in the editing."""
        session = self._session
        session.reload()
        if session.document.history.gesture is not None:
            self._pause.start()
            return
        with self._editor.drawing() as engine:
            if engine is None or session.mixed or not self._panel.isVisible():
                return
            self._timed = self._timing_key()
            found = self._probes_for(engine).seconds(session.filters) if session.filters else {}
        nodes = session.graph.nodes.items()
        self.seconds = {key: found[node.place] for key, node in nodes if node.place in found}
        if self.seconds:
            self.seconds[OUTPUT] = sum(self.seconds.values())
        self.updated.emit()

    def _timing_key(self) -> Any:
        """Moving a node changes no time."""
        session = self._session
        nodes = session.graph.nodes.values()
        steps = [(replace(node.filter, node=None), node.scale) for node in nodes]
        return session.target, steps, session.graph.wires, session.document.assets.revision

    def _probes_for(self, engine: Engine) -> Probes:
        probes, target = self._probes, self._session.target
        if probes is None or probes.engine is not engine or probes.target != target:
            probes = self._probes = Probes(engine, target)
        return probes

    def _up_to(self, filters: Chain, key: int) -> Chain:
        if key in (SOURCE, OUTPUT):
            return filters if key == OUTPUT else ()
        place = self._session.graph.nodes[key].place
        assert place is not None
        return up_to(filters, place)

    def _chain_changed(self) -> None:
        session = self._session
        outline = session.document, session.target, _outline(session.graph)
        if outline != self._outline:
            if self._outline is None or outline[:2] != self._outline[:2]:
                self._probes = None
                self.set_wipe(False)
            self._outline, self._drawn, self._timed = outline, None, None
            self.pictures, self.seconds, self.faults = {}, {}, {}
            self.show(None)
        if self._pause.isActive():
            self._pause.start()
        self.request()

    def _override(self) -> None:
        """Put the chain up to the shown node in the place of the evaluated one, or take it back."""
        session = self._session
        if self.shown is not None:
            session.reload()
        if self._overridden is not None:
            _override(*self._overridden, None)
        self._overridden = None
        if self.shown is not None:
            self._overridden = session.document, session.target
            _override(*self._overridden, self._up_to(session.filters, self.shown))


def _outline(graph: NodeGraph) -> list[Any]:
    return [(type(node.filter), node.place) for node in graph.nodes.values()]


def _override(document: Document, target: EditTarget, chain: Chain | None) -> None:
    world = document.world
    change: Any = None if chain is None else lambda owner: replace(owner, filters=chain)
    if target.kind == "scene":
        world.override_settings(Previews, change, _PREVIEW_RANK)
    for name in target.ids:
        if not document.has(EditTarget(target.kind, (name,))):
            continue
        if target.kind == "layers":
            world.override_layer(name, Previews, change, _PREVIEW_RANK)
        elif authored := world.authored_component(world.row(name), "filters"):
            world.write_component(world.row(name), "filters", authored if chain is None else chain)
    document.redraw()
