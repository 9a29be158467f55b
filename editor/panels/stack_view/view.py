"""The stack view's hold on the viewport, and what the mouse does in it."""

from collections.abc import Collection
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QImage, QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from editor.actions import Action
from editor.context import Editor
from editor.panels.stack_view.drawing import MARGIN, StackDrawing
from editor.panels.stack_view.panes import (
    DEPTH_PER_PARALLAX,
    MAX_PARALLAX,
    Pane,
    panes_of,
    standing,
)
from editor.panels.stack_view.perspective import Orbit, Perspective
from editor.panels.stack_view.pictures import PanePictures
from editor.target import SCENE, EditTarget, title_of
from editor.viewport.screens import Screen
from editor.viewport.tool import Point, Takeover
from history import Gesture
from render.geometry import Box

HINT = (
    "Drag a pane to set its depth, and double-click it to focus on it. "
    "Drag around the stack to turn it; the wheel pulls it apart."
)
_DEGREES_PER_PIXEL = 0.25
_LABEL_ROOM = 130
_COPY_WIDTH = 2400
_Type = QEvent.Type


@dataclass
class _Slide:
    """A pane that is being dragged, as it was at the press."""

    pane: Pane
    grip: Point
    """Its u and v."""
    perspective: Perspective
    """Held for the drag, or the stack would be fitted anew under the pointer."""
    pressed_at: Point
    gesture: Gesture | None = None


class StackView(QObject, Takeover):
    """Shows the current document's layers as panes. Dragging one sets its parallax."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.orbit, self.pictures = Orbit(), PanePictures(editor, self)
        self._editor, self._viewport = editor, editor.viewport
        self._hovered: str | None = None
        self._slide: _Slide | None = None
        self._turned_from: Point | None = None
        self._viewport.show_hint(HINT)
        editor.interrupted.connect(self._let_go)

    def drawing(self) -> StackDrawing:
        world, (width, height) = self._editor.document.world, self._viewport.extent
        panes = panes_of(world, self.orbit.spread)
        if self._slide:
            perspective = self._slide.perspective
        else:
            room = min(_LABEL_ROOM, width / 5)
            left, right = (room, 2 * MARGIN) if self.orbit.yaw >= 0 else (2 * MARGIN, room)
            area = Box(left, height / 6, width - right, height - 3 * MARGIN)
            depths = (panes[0].depth, panes[-1].depth) if panes else (0, 0)
            perspective = Perspective(self.orbit, world.settings.stage.size, depths, area)
        camera, font = world.settings.camera, self._viewport.font()
        whole = QRectF(0, 0, width, height)
        return StackDrawing(panes, perspective, self.pictures.images, camera, whole, font)

    def image(self, ratio: float, marked: Collection[str] = ()) -> QImage:
        """With `ratio` pixels for each of the viewport's logical ones."""
        image = QImage(self._viewport.size() * ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        with QPainter(image) as painter:
            self.drawing().paint(painter, marked)
        return image

    def copy(self) -> None:
        image = self.image(_COPY_WIDTH / self._viewport.width())
        image.setDevicePixelRatio(1)
        QGuiApplication.clipboard().setImage(image)
        self._editor.say("The stack's picture is on the clipboard.")

    def draw(self, screen: Screen) -> None:
        self.pictures.follow()
        marked = {*self._editor.document.selection.layers, *filter(None, [self._hovered])}
        # Qt smooths no edges on this widget, so the picture is painted aside.
        image = self.image(self._viewport.devicePixelRatioF(), marked)
        with QPainter(screen.paint_device) as painter:
            painter.drawImage(self._viewport.rect(), image)

    def input(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            escape = event.key() == Qt.Key.Key_Escape
            if escape and event.type() == _Type.KeyPress:
                if self._slide:
                    self._let_go()
                else:
                    self._viewport.take_over(None)
            return escape
        if isinstance(event, QWheelEvent):
            if self._slide is None:
                self.orbit.pull(1.1 ** (event.angleDelta().y() / 120))
        elif isinstance(event, QMouseEvent):
            self._follow_mouse(event, (event.position().x(), event.position().y()))
        else:
            if event.type() == _Type.FocusOut:
                self._let_go()
            return False
        self._viewport.update()
        return True

    def released(self) -> None:
        self._let_go()
        self.pictures.stop()
        self._viewport.show_hint("")
        self._viewport.setCursor(self._viewport.tool.cursor)
        self.deleteLater()

    def _follow_mouse(self, event: QMouseEvent, position: Point) -> None:
        if event.type() == _Type.MouseButtonRelease:
            self._let_go(keep=True)
        elif event.type() != _Type.MouseMove:
            self._press(event, position)
        elif self._slide:
            coarse = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._drag(self._slide, position, coarse)
        elif self._turned_from:
            (x, y), self._turned_from = self._turned_from, position
            self.orbit.turn(*(by * _DEGREES_PER_PIXEL for by in (position[0] - x, position[1] - y)))
        else:
            found, shapes = self.drawing().pane_at(position), Qt.CursorShape
            self._hovered = found[0].layer.id if found else None
            movable = found and found[0].movable
            self._viewport.setCursor(shapes.SizeHorCursor if movable else shapes.OpenHandCursor)

    def _press(self, event: QMouseEvent, position: Point) -> None:
        self._let_go()
        self._viewport.setFocus(Qt.FocusReason.MouseFocusReason)
        document, drawing = self._editor.document, self.drawing()
        found = drawing.pane_at(position) if event.button() == Qt.MouseButton.LeftButton else None
        if found is None:
            self._turned_from = position
            return
        pane, grip = found
        document.select_layers([pane.layer.id])
        if event.type() == _Type.MouseButtonDblClick:
            _focus_on_layer(self._editor)
        elif pane.movable:
            self._slide = _Slide(pane, grip, drawing.perspective, position)

    def _drag(self, slide: _Slide, position: Point, coarse: bool) -> None:
        document, pane = self._editor.document, slide.pane
        moved = [now - then for now, then in zip(position, slide.pressed_at, strict=True)]
        target = EditTarget.layers(pane.layer.id)
        if slide.gesture is None:
            if max(map(abs, moved)) < 3:
                return
            slide.gesture = document.begin(f"Set depth of {title_of(document.world, target)}")
        if not slide.gesture.open:
            return
        x, y = slide.perspective.point(*slide.grip, pane.depth)
        depth = slide.perspective.depth_under((x + moved[0], y + moved[1]), *slide.grip, pane.depth)
        start = standing(pane.layer)
        wanted = start + (depth - pane.depth) / (DEPTH_PER_PARALLAX * self.orbit.spread)
        new = round(min(max(wanted, min(start, 0.0)), MAX_PARALLAX), 1 if coarse else 2)
        across, down = pane.layer.parallax
        document.set(target, "parallax", (new, new if down == across else down))

    def _let_go(self, keep: bool = False) -> None:
        slide, self._slide, self._turned_from = self._slide, None, None
        if slide and slide.gesture:
            slide.gesture.end(keep)
        self._viewport.update()


def _shown(editor: Editor) -> StackView | None:
    takeover = editor.viewport.takeover
    return takeover if isinstance(takeover, StackView) else None


def _toggle(editor: Editor) -> None:
    editor.viewport.take_over(None if _shown(editor) else StackView(editor))


def _copy(editor: Editor) -> None:
    if stack := _shown(editor):
        stack.copy()


def _focus_on_layer(editor: Editor) -> None:
    document = editor.document
    layer = document.world.layer(document.ensure_layer())
    if layer.space == "world":
        document.set(SCENE, "camera.focus", layer.parallax[0], f"Focus on {layer.name or layer.id}")
        if not document.world.settings.camera.aperture:
            editor.say("Give the camera an aperture to blur what is out of focus.")


ACTIONS = [
    Action(
        "view.stack",
        "Stack View",
        _toggle,
        "View",
        "Shift+S",
        "mdi6.layers-search-outline",
        checked=_shown,
        toolbar=True,
        section="stack",
        help="Pull the layers apart in perspective, and drag them to their depths.",
    ),
    Action(
        "view.copy_stack",
        "Copy the Stack's Picture",
        _copy,
        "View",
        enabled=_shown,
        needs="Open the stack view",
        section="stack",
    ),
    Action(
        "layer.focus",
        "Focus the Camera Here",
        _focus_on_layer,
        "Layer",
        icon="mdi6.focus-field",
        enabled=lambda editor: editor.document.current_layer,
        section="camera",
        help="Keep this layer sharp while the camera's aperture blurs the others.",
    ),
]
