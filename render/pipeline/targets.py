"""Views that are drawn to textures, for sprites to show as `view:NAME`."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from render.canvas import Canvas, Image
from render.ecs import ChangeKind, Changes, JournalCursor, World
from render.ecs.rows import distinct_objects
from render.errors import EngineError
from render.geometry import Rect
from render.gpu import Texture
from render.pipeline.renderer import Renderer
from render.scene.sources import Problem
from render.scene.stage import Camera
from render.scene.views import VIEW_PREFIX, ViewTarget
from render.view import View

_SHOWING = ("sprite", "mesh", "particles")
"""The components whose `image` may be a view."""


class RenderTarget:
    """A view and the texture that it was last drawn to."""

    def __init__(self, name: str, view: View, row: int | None = None) -> None:
        self.name, self.view, self.row = name, view, row
        self.has_feedback = False
        """It reads its own past, directly or through others, and so is drawn in fixed steps."""
        self.forget()

    def forget(self) -> None:
        self.image: Image | None = None
        self._previous: Image | None = None
        self._number = -1

    def rewind(self, renderer: Renderer, to_start: bool) -> None:
        """Show the step before the last one drawn, or the nothing that is before the first."""
        if to_start or self.image is None:
            self.image = self._previous = None
        else:
            self.image, self._previous = self._previous, self.image
        renderer.resources.show_view(self.name, self.image)

    def draw(self, renderer: Renderer, time: float) -> None:
        drawn, report = renderer.render(self.view, time), renderer.report(self.view)
        same = self._number == report.number - 1 and not report.submitted
        self._number = report.number
        if same and self.image is not None and not self.has_feedback:
            return
        if self.has_feedback:
            self.image, self._previous = self._previous, self.image
        # A copy of the exact size: nothing bleeds in at its edges, and the view may read it.
        whole = Rect(0, 0, *drawn.rect.size)
        if self.image is None or self.image.rect != whole:
            self.image = Image(Texture(*whole.size), 0, 0, whole)
        canvas = Canvas(renderer.encoder, self.image, whole, whole)
        canvas.copy(drawn.shifted(-drawn.rect.x0, -drawn.rect.y0))
        renderer.encoder.submit()
        renderer.resources.show_view(self.name, self.image)


class _Viewers:
    """The entities of one world that show a view."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._shown: dict[str, dict[int, str]] = {name: {} for name in _SHOWING}
        self._cursor = JournalCursor(world.journal)

    def __iter__(self) -> Iterator[tuple[int, str]]:
        """Each row, and the name of the view."""
        if self._cursor.behind:
            changes = self._cursor.read()
            for name in self._shown.keys() & self._world.stores.keys():
                self._update(name, changes)
        return (pair for shown in self._shown.values() for pair in shown.items())

    def _update(self, name: str, changes: Changes) -> None:
        store, shown = self._world.store(name), self._shown[name]
        everything = changes.everything
        rows = (
            np.arange(len(store.present))
            if everything
            else changes.rows(ChangeKind.COMPONENT, name)
        )
        if not len(rows):
            return
        for row in np.intersect1d(rows, list(shown), assume_unique=True).tolist():
            del shown[row]
        rows = store.among(rows)
        values = store.evaluated[rows]
        first, which = distinct_objects(values)
        is_view = np.array([value.image.startswith(VIEW_PREFIX) for value in values[first]], bool)
        for row in rows[is_view[which]].tolist():
            shown[row] = store.evaluated[row].image.removeprefix(VIEW_PREFIX)


class RenderTargets:
    """All render targets of an engine, in the order in which they must be drawn."""

    def __init__(self) -> None:
        self.added: dict[str, RenderTarget] = {}
        """By a program. Scenes declare theirs with `view` components."""
        self.ordered: list[RenderTarget] = []
        """Each after those that it shows."""
        self.has_feedback = False
        self.step: int | None = None
        """The last fixed step that was drawn."""
        self._declared: dict[str, RenderTarget] = {}
        self._viewers: dict[World, _Viewers] = {}
        self._withdrawn: set[str] = set()

    def __getitem__(self, name: str) -> RenderTarget:
        target = self.added.get(name) or self._declared.get(name)
        if target is None:
            raise EngineError(f'there is no view named "{name}"')
        return target

    def add(self, name: str, view: View) -> None:
        if name in self.added:
            raise EngineError(f'there is a view named "{name}" already')
        self.added[name] = RenderTarget(name, view)

    def forget(self) -> None:
        """Drop what lies on the GPU."""
        self.step = None
        for target in self.ordered:
            target.forget()

    def plan(self, worlds: Sequence[World]) -> None:
        """Find the targets, aim their cameras, and put them in order."""
        before, self._declared = self._declared, {}
        for world, row, component in _declarations(worlds):
            name = component.name
            if name not in self._declared and name not in self.added:
                target = before.get(name)
                if target is None or target.view.world is not world:
                    target = RenderTarget(name, View(world))
                target.row, self._declared[name] = row, target
                _aim(target.view, row, component)
        targets = self._declared | self.added
        self._withdrawn |= {
            each.name for each in self.ordered if targets.get(each.name) is not each
        }
        self._viewers = {world: self._viewers.get(world) or _Viewers(world) for world in worlds}
        had_feedback = {target for target in self.ordered if target.has_feedback}
        self._order({name: target for name, target in targets.items() if target.view.enabled})
        with_feedback = {target for target in self.ordered if target.has_feedback}
        self.has_feedback = bool(with_feedback)
        if not with_feedback & had_feedback:
            self.step = None

    def draw_step(self, renderer: Renderer, step: int, time: float) -> None:
        """The step after the last goes on from it, the same is drawn again, others start afresh."""
        last, self.step = self.step, None
        self._withdraw(renderer)
        for target in self.ordered:
            if target.has_feedback and last != step - 1:
                target.rewind(renderer, to_start=last != step)
        for target in self.ordered:
            target.draw(renderer, time)
        self.step = step

    def draw(self, renderer: Renderer, time: float) -> None:
        """Those that are a pure function of time."""
        self._withdraw(renderer)
        for target in self.ordered:
            if not target.has_feedback:
                target.draw(renderer, time)

    def problems(self, worlds: Sequence[World]) -> Iterator[Problem]:
        self.plan(worlds)
        for world, row, component in _declarations(worlds):
            target = self[component.name]
            if target.row != row or target.view.world is not world:
                yield Problem(f'another view has the name "{component.name}"', world.ids[row])
            for layer in component.layers:
                if not world.has_layer(layer):
                    yield Problem(f'the view shows "{layer}", which is no layer', world.ids[row])
        for world, viewers in self._viewers.items():
            for row, name in viewers:
                if name not in self.added and name not in self._declared:
                    yield Problem(f'there is no view named "{name}"', world.ids[row])

    def _withdraw(self, renderer: Renderer) -> None:
        while self._withdrawn:
            renderer.resources.show_view(self._withdrawn.pop(), None)

    def _order(self, targets: dict[str, RenderTarget]) -> None:
        reads = {name: self._read_by(each.view) & targets.keys() for name, each in targets.items()}
        reach = {name: _reachable(name, reads) for name in targets}
        for name, target in targets.items():
            target.has_feedback = name in reach[name]
        # Whatever a target reaches has a smaller reach, unless the two are in one cycle.
        names = sorted(targets, key=lambda name: len(reach[name] | {name}))
        self.ordered = [targets[name] for name in names]

    def _read_by(self, view: View) -> set[str]:
        tree, layers = view.world.tree, view.only_layers
        layers = frozenset(view.world.layer_ids) if layers is None else layers
        return {name for row, name in self._viewers[view.world] if tree.layer_of(row) in layers}


def _reachable(start: str, reads: dict[str, set[str]]) -> set[str]:
    found, fresh = set[str](), reads[start]
    while fresh:
        found |= fresh
        fresh = {name for each in fresh for name in reads[each]} - found
    return found


def _declarations(worlds: Sequence[World]) -> Iterator[tuple[World, int, ViewTarget]]:
    for world in worlds:
        store = world.stores.get("view")
        for row in store.rows().tolist() if store else ():
            if world.tree.layer_of(row) is not None:
                yield world, row, world.component(row, "view")


def _aim(view: View, row: int, component: ViewTarget) -> None:
    world = view.world
    layers = component.layers or [layer.id for layer in world.layers if layer.space == "world"]
    view.only_layers, view.size = frozenset(layers), component.size
    view.transparent, view.light = component.transparent, component.light
    view.scene_filters = view.post = component.post
    view.fitted = component.follow == "camera"
    camera = world.settings.camera
    if view.fitted:
        view.camera = replace(camera, zoom=camera.zoom * component.zoom)
    else:
        matrix, layer = world.matrix(row), world.layer(world.tree.layer_of(row) or "")
        turn = math.degrees(math.atan2(matrix.b, matrix.a)) if component.rotate else 0.0
        view.camera = Camera(matrix.shifted(*layer.offset)[4:], component.zoom, turn)
