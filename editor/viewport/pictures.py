"""The engines that draw the open documents, and the views that they are given."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import msgspec
import numpy as np
from PySide6.QtCore import QDeadlineTimer
from PySide6.QtGui import QOpenGLContext, QPainter

from editor import theme
from editor.document import Document
from editor.plugins import Plugins, misfits
from editor.throttle import delayed
from editor.viewport.pacing import FramePacer
from editor.viewport.screens import Screen
from editor.viewport.tool import Point
from editor.viewport.zoom_preview import ZoomPreview
from render.canvas import Image
from render.ecs.rows import Column, Rows
from render.geometry import Affine, Rect
from render.pipeline import Projection, View, Window
from render.runtime import Engine
from render.scene import Layer, Problem

if TYPE_CHECKING:
    from editor.viewport.widget import Viewport

_WORLD = Layer("world")
TRAIL_S = 1.0
"""A scrub replays no more than this of a view that reads itself."""
MAX_EXACT_BOUNDS = 512
ART_PATIENCE_MS, ART_WAIT_MS, LOOK_AGAIN_MS = 400, 100, 50


class ViewportRenderer:
    """Owns one engine for each open document, and draws the current one into the viewport.

    Engines use the viewport's OpenGL context, so call `release` while that still exists.
    """

    def __init__(self, viewport: "Viewport") -> None:
        self._viewport = viewport
        self.effects = {"parallax": True, "light": True, "post": True, "cache": True}
        self.only_layers: frozenset[str] | None = None
        """The solo layers, if there are any."""
        self.zoom_preview = ZoomPreview(viewport)
        self.pacer = FramePacer(viewport, viewport.update)
        self._engines: dict[Document, Engine] = {}
        self._first_frame_due: dict[Document, QDeadlineTimer] = {}
        self._look_again = delayed(viewport, 0, viewport.update)
        self._before: View | None = None
        self._projected: tuple[object, Projection, dict[str | None, Affine]] | None = None

    @contextmanager
    def current(self) -> Iterator[Engine | None]:
        """The current document's engine with the context current, or None if there is none yet."""
        document = self._viewport.document
        if not self.make_current():
            yield None
            return
        if document not in self._engines:
            self._engines[document] = self._new_engine(document)
            self._first_frame_due[document] = QDeadlineTimer(ART_PATIENCE_MS)
        self._aim(self._engines[document].view)
        yield self._engines[document]

    def make_current(self) -> bool:
        viewport = self._viewport
        if viewport.isValid() and QOpenGLContext.currentContext() is not viewport.context():
            viewport.makeCurrent()
        return viewport.isValid() and viewport.context().isValid()

    def advance(self, *_: object) -> None:
        """Evaluate animation again after an edit, since tools read it before the next frame."""
        document = self._viewport.document
        if engine := self._engines.get(document):
            engine.advance(document.time)

    def adopt_context(self) -> None:
        """Tell the engines that the OpenGL context is new or lost, and their objects are gone."""
        self.zoom_preview.forget()
        for engine in self._engines.values():
            engine.context_lost()

    def release(self, document: Document) -> None:
        self._before = self._projected = None
        self.zoom_preview.forget()
        self._first_frame_due.pop(document, None)
        if engine := self._engines.pop(document, None):
            if not self.make_current():
                engine.context_lost()
            engine.dispose()

    def size(self) -> tuple[int, int]:
        """The viewport's width and height in device pixels."""
        ratio = self._viewport.devicePixelRatioF()
        width, height = (max(int(side * ratio + 0.5), 1) for side in self._viewport.extent)
        return width, height

    def draw(self, screen: Screen) -> None:
        viewport = self._viewport
        with self.current() as engine:
            if engine is None or self._awaits_art(engine, screen):
                return
            device = engine.renderer.device
            if self.zoom_preview.draw(device, screen):
                return
            self.pacer.enabled = viewport.options.drafts
            with self.pacer.frame(engine, self._motions(engine.view)):
                image = engine.frame(viewport.document.time)
            area = self._area_of(image)
            self.zoom_preview.keep(image, area)
            screen.show(device, image, area)
            if (wipe := viewport.wipe) is None:
                self._before = None
                return
            wanted = wipe.before(replace(engine.view))
            self._before = self._before or replace(wanted)
            self._before.become(wanted)
            image = engine.renderer.render(self._before, viewport.document.time)
            left, top, _, bottom = image.rect
            right = left + round(wipe.at * image.rect.size[0])
            part = image.cropped(Rect(left, top, right, bottom))
            if not part.rect.empty:
                screen.show(device, part, self._area_of(part))

    def layer_matrix(self, layer_id: str | None) -> Affine:
        viewport, world = self._viewport, self._viewport.document.world
        state, ratio = viewport.state, viewport.devicePixelRatioF()
        inputs = (
            world,
            world.revision,
            state.center,
            state.zoom,
            state.camera,
            viewport.extent,
            ratio,
            self.effects["parallax"],
        )
        if self._projected is None or self._projected[0] != inputs:
            self._projected = inputs, Projection(self._aim(View(world))), {}
        _, projection, known = self._projected
        if layer_id not in known:
            layer = world.layer(layer_id) if layer_id and world.has_layer(layer_id) else _WORLD
            known[layer_id] = Affine(1 / ratio, 0, 0, 1 / ratio) @ projection.to_output(layer)
        return known[layer_id]

    def pick(self, position: Point) -> list[int]:
        """The rows of the entities drawn at a widget position, frontmost first."""
        ratio = self._viewport.devicePixelRatioF()
        # A pointer's position names a pixel by its corner.
        x, y = (int(value * ratio) + 0.5 for value in position)
        with self.current() as engine:
            return list(engine.renderer.pick(engine.view, x, y)) if engine else []

    def bounds(self, rows: Rows) -> Column:
        """[entity, edge] of what each draws, in its own space. No box, if it draws nothing."""
        with self.current() as engine:
            if engine is None or not len(rows):
                return np.full((len(rows), 4), np.nan)
            if len(rows) > MAX_EXACT_BOUNDS:
                return engine.renderer.own_bounds(engine.world, rows).T
            return np.array(
                [engine.renderer.local_bounds(engine.world, r) for r in rows.tolist()], float
            )

    def problems(self) -> Sequence[Problem]:
        with self.current() as engine:
            return [*misfits(engine.world), *engine.problems()] if engine else ()

    def _area_of(self, image: Image) -> Rect:
        """Where a picture lies in the viewport. A draft reaches a little past it."""
        *_, left, top = self._viewport.device_matrix()
        return image.full_rect.shifted(round(left), round(top))

    def _motions(self, view: View) -> dict[str, object]:
        return {
            "zoom": (view.size, view.window and view.window.scale),
            "pan": (view.window, view.camera),
            "time": self._viewport.document.time,
            "edit": view.world.revision,
        }

    def _new_engine(self, document: Document) -> Engine:
        engine = Engine(document.assets, document.world)
        engine.limit_trails(TRAIL_S)
        engine.tolerate_misfits()
        for component in self._viewport.editor.service(Plugins).still_components():
            engine.add_component(component)
        return engine

    def _awaits_art(self, engine: Engine, screen: Screen) -> bool:
        """A scene's first frame is put off for a moment, so that it is drawn once, and whole."""
        viewport, document = self._viewport, self._viewport.document
        if (deadline := self._first_frame_due.get(document)) is None:
            return False
        engine.renderer.request_art(engine.world)
        # Art that is nearly read comes sooner than an empty frame would be shown.
        while document.assets.loading and deadline.remainingTime() > ART_PATIENCE_MS - ART_WAIT_MS:
            time.sleep(0.001)
        if deadline.hasExpired() or not document.assets.loading:
            del self._first_frame_due[document]
            self._look_again.stop()
            return False
        with QPainter(screen.paint_device) as painter:
            painter.fillRect(viewport.rect(), theme.color("canvas"))
        self._look_again.start(LOOK_AGAIN_MS)
        return True

    def _aim(self, view: View) -> View:
        state, (zoom, _, _, _, left, top) = self._viewport.state, self._viewport.device_matrix()
        view.size, view.window = self.size(), Window(-left / zoom, -top / zoom, zoom)
        camera = view.world.settings.camera
        view.camera = state.camera and msgspec.structs.replace(camera, position=state.camera)
        view.only_layers = self.only_layers
        for name, shown in self.effects.items():
            setattr(view, name, shown)
        return view
