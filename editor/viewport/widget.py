"""The OpenGL widget, and what tools, overlays and panels may ask of it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QPainter, QPaintEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget

from editor.document import Document
from editor.drops import accept_as_copy, dragged_assets
from editor.state import EditorState
from editor.view_state import MAX_ZOOM, ViewState
from editor.viewport.gizmo import Gizmo
from editor.viewport.input import InputRouter
from editor.viewport.options import ViewportOptions
from editor.viewport.painting import draw_handle, draw_label
from editor.viewport.picking import Picker
from editor.viewport.pictures import ViewportRenderer
from editor.viewport.raster_presenter import RasterPresenter
from editor.viewport.screens import FramebufferScreen, Screen
from editor.viewport.snapping import Snapper
from editor.viewport.tool import Handle, Overlay, Point, Takeover, Tool, ViewportPart
from editor.viewport.wipe import Wipe
from render.geometry import Affine, Box
from render.gpu.device import renderer_name
from render.gpu.errors import ContextLostError
from render.runtime import Engine


class Viewport(QOpenGLWidget):
    """The OpenGL widget that shows the current document.

    It owns the tools, overlays and engines. Positions are logical pixels unless a method says
    otherwise. `update()` repaints the overlays, and only the parts of the scene that changed.
    """

    view_changed = Signal()
    """It was panned, zoomed or resized, or a toggle or the wipe changed."""
    tool_changed = Signal()
    pointer_moved = Signal(object)
    hint_changed = Signal(str)
    menu_requested = Signal(object)
    dropped = Signal(object, object)
    """The `DraggedAsset`s, and where."""
    context_made = Signal(str)
    """With the name of its renderer."""
    context_lost = Signal()

    def __init__(
        self, editor: EditorState, tools: Sequence[type[Tool]], overlays: Sequence[type[Overlay]]
    ) -> None:
        self._input: InputRouter | None = None
        super().__init__()
        self.editor = editor
        self.options = ViewportOptions.load(editor.settings)
        self.wipe: Wipe | None = None
        self.takeover: Takeover | None = None
        self.pictures = ViewportRenderer(self)
        self._presenter = RasterPresenter(self)
        self.picker = Picker(self)
        self.snapper = Snapper(self)
        self.gizmo = Gizmo(self)
        self.tools = {kind.id: kind(self) for kind in tools}
        self.overlays = {kind.id: kind(self) for kind in overlays}
        self.tool = next(iter(self.tools.values()), Tool(self))
        self.pressed_at: Point = (0, 0)
        """Where the latest drag began."""
        self._zoomed_at: Point | None = None
        self._hint = ""
        self._lost = False
        self._readout: tuple[Point, str] | None = None
        self._input = InputRouter(self)
        self.setAccessibleName("Viewport")
        self.setAcceptDrops(True)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMinimumSize(240, 120)
        self.setUpdateBehavior(self.UpdateBehavior.PartialUpdate)  # each frame covers all: no clear
        if QGuiApplication.platformName() == "xcb":
            # In a window of its own, it is not composited again whenever a panel repaints.
            self.setAttribute(Qt.WidgetAttribute.WA_DontCreateNativeAncestors)
            self.setAttribute(Qt.WidgetAttribute.WA_NativeWindow)
        editor.changed.connect(self.pictures.advance)
        editor.time_changed.connect(self.pictures.advance)
        editor.changed.connect(self.redraw)
        editor.selection_changed.connect(self.redraw)
        editor.document_changed.connect(self._show_document)

    @property
    def document(self) -> Document:
        return self.editor.document

    # Coordinates

    @property
    def state(self) -> ViewState:
        """The current document's pan and zoom. Call `redraw_view` after changing it."""
        state = self.document.view
        if state.center is None or state.fitted_to not in (None, self.extent):
            state = state if self.isVisible() else ViewState()
            state.fit(Box(0, 0, *self.document.world.settings.stage.size), self.extent, 8)
            state.fitted_to = self.extent
        return state

    @property
    def extent(self) -> tuple[int, int]:
        return self.width(), self.height()

    def device_matrix(self) -> Affine:
        """From the stage plane to device pixels."""
        return self.state.matrix(self.extent, self.devicePixelRatioF())

    def stage_matrix(self) -> Affine:
        """From the stage plane, where the camera's frame stands still, to the widget."""
        ratio = self.devicePixelRatioF()
        return Affine(1 / ratio, 0, 0, 1 / ratio) @ self.device_matrix()

    def layer_matrix(self, layer_id: str | None) -> Affine:
        """From a layer's space to the widget. None is the world, with no parallax or offset."""
        return self.pictures.layer_matrix(layer_id)

    def entity_matrix(self, row: int) -> Affine:
        """From an entity's own space to the widget. A scale of 0 leaves it with no inverse."""
        world = self.document.world
        return self.layer_matrix(world.tree.layer_of(row)) @ world.matrix(row)

    def snap(self, position: Point, layer_id: str | None, invert: bool = False) -> Point:
        """A point of the widget in a layer's space, snapped. `invert` is the Ctrl key."""
        point = self.layer_matrix(layer_id).inverted().point(*position)
        return self.snapper.point(point, layer_id, invert)

    # Navigation

    def pan(self, right: float, down: float) -> None:
        self.state.pan(right, down)
        self.redraw_view()

    def zoom_to(self, zoom: float, at: Point | None = None) -> None:
        if at:
            self.pictures.zoom_preview.prolong()
        if at != self._zoomed_at:
            # Start from the whole pixels that are shown, or zooming in would magnify the rounding.
            middle = self.width() / 2, self.height() / 2
            self.state.center, self._zoomed_at = self.stage_matrix().inverted().point(*middle), at
        offset = (at[0] - self.width() / 2, at[1] - self.height() / 2) if at else (0.0, 0.0)
        self.state.zoom_to(zoom, offset)
        self.redraw_view()

    def frame_selection(self) -> None:
        """Pan and zoom to fit the selection, or the stage if no entity is selected."""
        box = self.picker.joined_box(self.document.selection.rows)
        if box.x0 > box.x1:
            self.document.view.center = None
        else:
            max_zoom = max(self.state.zoom, 1.0 if box.empty else MAX_ZOOM / 32)
            self.state.fit(self.stage_matrix().inverted().box(box), self.extent, max_zoom)
        self.redraw_view()

    def reset_camera(self) -> None:
        """End the parallax preview. The frame goes back, and the world stands still."""
        x0, y0 = self.layer_matrix(None).point(0, 0)
        self.state.camera = None
        x1, y1 = self.layer_matrix(None).point(0, 0)
        self.state.pan(x0 - x1, y0 - y1)
        self.editor.refresh_actions()
        self.redraw_view()

    # Modes

    def set_tool(self, tool_id: str) -> None:
        self.cancel_gesture()
        if self.tools[tool_id] is not self.tool:
            self.tool.deactivate()
            self.tool = self.tools[tool_id]
            self.tool.activate()
            self.setCursor(self.tool.cursor)
            self.tool_changed.emit()
            self.editor.refresh_actions()
            self.update()

    def shows(self, overlay_id: str) -> bool:
        overlay = self.overlays.get(overlay_id)
        return overlay is not None and self.options.overlays.get(overlay_id, overlay.shown_at_start)

    def show_overlay(self, overlay_id: str, shown: bool) -> None:
        self.options.overlays[overlay_id] = shown
        self.options.save(self.editor.settings)
        self.editor.refresh_actions()
        self.update()

    def set_wipe(self, wipe: Wipe | None) -> None:
        """A tab switch turns it off. Listen to `view_changed`, and compare `wipe` with yours."""
        self.wipe = wipe
        self.redraw_view()

    def take_over(self, takeover: Takeover | None) -> None:
        """Hand drawing and input to `takeover`, or take them back with None.

        The takeover calls `update()` whenever it wants a frame.
        """
        old, self.takeover = self.takeover, takeover
        if old is not takeover:
            self.cancel_gesture()
            if old:
                self.pictures.make_current()
                old.released()
            self.editor.refresh_actions()
            self.update()

    def cancel_gesture(self) -> None:
        if self._input:
            self._input.cancel()

    @property
    def dragging(self) -> bool:
        return self._input is not None and self._input.dragging

    def shown_overlays(self) -> list[Overlay]:
        return [overlay for key, overlay in self.overlays.items() if self.shows(key)]

    def handles(self) -> list[Handle]:
        parts: list[ViewportPart] = [*(self.shown_overlays() if self.tool.selects else ())]
        return [handle for part in (*parts[::-1], self.tool) for handle in part.handles()]

    def show_hint(self, hint: str) -> None:
        if hint != self._hint:
            self._hint = hint
            self.hint_changed.emit(hint)

    def show_readout(self, position: Point, text: str) -> None:
        """A figure beside the pointer, until the drag ends."""
        self._readout = (position[0] + 16, position[1] + 18), text

    def open_context_menu(self, position: Point) -> None:
        hits = self.picker.at(position)
        if hits and not set(hits) & set(self.document.selection.ids):
            self.document.select(hits[:1])
        self.menu_requested.emit(self.mapToGlobal(QPointF(*position)).toPoint())

    # Drawing

    def drawing(self) -> AbstractContextManager[Engine | None]:
        """The current document's engine with the OpenGL context current; None until shown."""
        return self.pictures.current()

    def update(self) -> None:  # type: ignore[override]
        if not self._presenter.request():
            super().update()

    def redraw(self, *_: object) -> None:
        self.update()

    def redraw_view(self) -> None:
        self.view_changed.emit()
        self.update()

    def initializeGL(self) -> None:
        self._lost = False
        self.pictures.adopt_context()
        self._presenter.adopt_context()
        self.context_made.emit(renderer_name())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        # Where Qt itself finds the context lost, it does not call `paintGL`.
        if self.isValid() and not self.context().isValid():
            self._notice_loss()

    def resizeGL(self, width: int, height: int) -> None:
        self.view_changed.emit()

    def paintGL(self) -> None:
        self._presenter.is_ahead = False
        self.draw(FramebufferScreen(self, self.pictures.size(), self.defaultFramebufferObject()))

    def draw(self, screen: Screen) -> None:
        """The scene and the overlays. The OpenGL context must be current."""
        if self.takeover:
            self.takeover.draw(screen)
            return
        try:
            self.pictures.draw(screen)
        except ContextLostError:
            self._notice_loss()
            return
        self._lost = False
        with QPainter(screen.paint_device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for part in (*self.shown_overlays(), self.tool):
                _paint_isolated(painter, part.paint)
            _paint_isolated(painter, self.snapper.paint)
            for handle in self.handles():
                if handle.covers is None:
                    draw_handle(painter, handle)
            self._readout = self._readout if self.dragging else None
            if self._readout:
                draw_label(painter, *self._readout)
        self.editor.frame_drawn.emit()

    # Events

    def event(self, event: QEvent) -> bool:
        if self._input and self._input.takes(event):
            if self.takeover is None:
                if self._input.handle(event):
                    return True
            elif self.takeover.input(event):
                event.accept()
                return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.takeover is None and dragged_assets(event.mimeData()):
            accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_as_copy(event)
        self.setFocus(Qt.FocusReason.MouseFocusReason)
        position = event.position().x(), event.position().y()
        self.dropped.emit(dragged_assets(event.mimeData()), position)

    def _notice_loss(self) -> None:
        self.pictures.adopt_context()
        if not self._lost:
            self._lost = True
            self.context_lost.emit()

    def _show_document(self) -> None:
        self.pictures.zoom_preview.forget()
        self.set_wipe(None)


def _paint_isolated(painter: QPainter, paint: Callable[[QPainter], object]) -> None:
    painter.save()
    try:
        paint(painter)
    finally:
        painter.restore()
