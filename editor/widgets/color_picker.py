"""The colour picker: a small pane beside the picture, which leaves the window free."""

import re
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import msgspec
from PySide6.QtCore import QEvent, QObject, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from editor.preferences import recall, remember
from editor.widgets.color_pads import ColorPad, Hsva, SwatchRow, written_color
from editor.widgets.controls import (
    ElidedLabel,
    descendants,
    discard,
    hbox,
    icon_button,
    vbox,
)
from editor.widgets.keyboard import is_escape
from render.draw.pipes.painted import qt_color
from render.ecs import World
from render.ecs.columns import FIELDS
from render.ecs.rows import Column
from render.scene import Rgba8, is_color

if TYPE_CHECKING:
    from editor.widgets.simple import ColorField

WIDTH = 236
PREVIEWS_COLOR = "previewsColor"
"""A property of a widget around a colour field, which the picker then leaves uncovered."""
MAX_RECENT, MAX_SWATCHES = 10, 20
_SAMPLED = 200
"""Of each kind of component, for the scene's swatches."""
_SHIFT = Qt.KeyboardModifier.ShiftModifier
_RECENT_KEY = "colors/recent"
_COLOR = re.compile(rb'"(#[0-9a-fA-F]{6}(?:[0-9a-fA-F]{2})?)"')


class ColorPicker(QFrame):
    """Edits a colour field live. Each drag or click is one undo step.

    It lies over the panels of the field's window, and goes away with the field's selection.
    """

    def __init__(self, field: "ColorField") -> None:
        super().__init__(field.window())
        self._field, self._form, editor = field, field.link.form, field.link.form.editor
        self._hsva: Hsva = (0.0, 0.0, 1.0, 1.0)
        self._chosen = ""
        self._sample: Rgba8 | None = None
        self.setObjectName("palette")
        self.setAccessibleName("Colour picker")
        self.pads = [
            ColorPad("Saturation and value", across=1, up=2),
            ColorPad("Hue", across=0),
            ColorPad("Opacity", across=3),
        ]
        for pad in self.pads:
            pad.began.connect(self._form.begin)
            pad.changed.connect(self._steer)
            pad.ended.connect(self._form.end)
        self.dropper = icon_button("mdi6.eyedropper", "Pick from the picture")
        self.dropper.setCheckable(True)
        self.dropper.toggled.connect(self._arm_dropper)
        recent: list[str] = recall(editor.settings, _RECENT_KEY, list[str], [])
        self._recent = list(filter(is_color, recent))
        swatches = {"Recent": self._recent, "In this scene": scene_colors(editor.document.world)}
        rows = [SwatchRow(title, colors) for title, colors in swatches.items() if colors]
        for row in rows:
            row.picked.connect(self._choose)
        close = icon_button("mdi6.close", "Close the colour picker", self.dismiss)
        top = hbox(ElidedLabel(field.spec.label), self.dropper, close)
        vbox(top, *self.pads, *rows, on=self, margin=8, gap=6)
        self.follow()
        self.setGeometry(self._place(editor.viewport))
        for signal in (editor.selection_changed, editor.document_changed):
            signal.connect(self.dismiss)
        field.destroyed.connect(self.deleteLater)
        field.installEventFilter(self)
        self.show()
        self.pads[0].setFocus()
        QApplication.instance().focusChanged.connect(self._follow_focus)  # type: ignore[union-attr]

    def follow(self) -> None:
        """Show the field's colour. A grey keeps the hue that the pads had."""
        value = self._field.value or "#ffffff"
        if value != written_color(QColor.fromHsvF(*self._hsva)):
            color = qt_color(value)
            hue = color.hsvHueF() if color.hsvHueF() >= 0 else self._hsva[0]
            self._hsva = hue, color.hsvSaturationF(), color.valueF(), color.alphaF()
        for pad in self.pads:
            pad.show_color(self._hsva)

    def dismiss(self) -> None:
        if self._field.picker is not self:
            return
        self._field.picker = None
        self.dropper.setChecked(False)
        editor = self._form.editor
        if self._chosen:
            recent = list(dict.fromkeys([self._chosen, *self._recent]))
            remember(editor.settings, _RECENT_KEY, recent[:MAX_RECENT])
        if self.isAncestorOf(QApplication.focusWidget()):
            editor.viewport.setFocus()
        discard(self)

    def event(self, event: QEvent) -> bool:
        if not is_escape(event):
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            self.dropper.toggle() if self.dropper.isChecked() else self.dismiss()
        event.accept()
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Or the window under it would take the press."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._field:
            if event.type() == QEvent.Type.Hide:
                self.dismiss()
            return False
        if is_escape(event):
            return self.event(event)
        return isinstance(event, QMouseEvent) and self._drop(event)

    def _place(self, viewport: QWidget) -> QRect:
        """Below the field or above it, and moved sideways off the viewport."""
        field, window = self._field, self.window()
        corner = field.mapTo(window, QPointF(field.width(), field.height())).toPoint()
        area = QRect(corner.x() - WIDTH, corner.y() + 2, WIDTH, self.sizeHint().height())
        if area.bottom() >= window.height():
            previews = (w for w in descendants(self._form, QWidget) if w.property(PREVIEWS_COLOR))
            clear = next((widget for widget in previews if widget.isAncestorOf(field)), field)
            area.moveTop(max(clear.mapTo(window, QPointF()).toPoint().y() - 2 - area.height(), 0))
        area.moveLeft(max(area.left(), 0))
        if viewport.window() is window:
            picture = QRect(viewport.mapTo(window, QPointF()).toPoint(), viewport.size())
            lefts = [picture.left() - WIDTH, picture.right() + 1]
            lefts = [left for left in lefts if 0 <= left <= window.width() - WIDTH]
            if lefts and area.intersects(picture):
                area.moveLeft(min(lefts, key=lambda left: abs(left - area.left())))
        return area

    def _follow_focus(self, _old: QWidget | None, new: QWidget | None) -> None:
        """It makes way for any other field. The viewport may be panned meanwhile."""
        if new is None or new is self._form.editor.viewport or new.window() is not self.window():
            return
        if not (self.isAncestorOf(new) or self._field.isAncestorOf(new)):
            self.dismiss()

    def _steer(self, hsva: Hsva, stepping: bool) -> None:
        self._hsva = hsva
        self._choose(written_color(QColor.fromHsvF(*hsva)), stepping)
        self.follow()

    def _choose(self, color: str, stepping: bool = False) -> None:
        self._chosen = color
        self._field.link.set(color, typing=stepping)

    # The eyedropper

    def _arm_dropper(self, armed: bool) -> None:
        editor, viewport = self._form.editor, self._form.editor.viewport
        (viewport.installEventFilter if armed else viewport.removeEventFilter)(self)
        viewport.setCursor(Qt.CursorShape.CrossCursor if armed else viewport.tool.cursor)
        if armed:
            editor.say("Click the picture for its colour. With Shift, it is without light and post")
        elif self._sample is not None:
            self._sample = None
            self._form.end(keep=False)

    def _drop(self, event: QMouseEvent) -> bool:
        """A press samples the picture as it was then, so a drag never reads its own preview."""
        kind, left = event.type(), event.button() == Qt.MouseButton.LeftButton
        if kind == QEvent.Type.MouseButtonPress and left:
            self._sample = self._picture(unlit=bool(event.modifiers() & _SHIFT))
            if self._sample is not None:
                self._form.begin()
        if self._sample is None:
            return kind == QEvent.Type.MouseMove and not event.buttons()
        at = event.position() * self._form.editor.viewport.devicePixelRatioF()
        height, width = self._sample.shape[:2]
        if 0 <= at.x() < width and 0 <= at.y() < height:
            color = QColor(*self._sample[int(at.y()), int(at.x()), :3].tolist())
            color.setAlphaF(self._hsva[3])
            self._choose(written_color(color))
        if kind == QEvent.Type.MouseButtonRelease and left:
            self._sample = None
            self._form.end(keep=True)
            self.dropper.setChecked(False)
            self.pads[0].setFocus()
        return True

    def _picture(self, unlit: bool) -> Rgba8 | None:
        editor = self._form.editor
        with editor.drawing() as engine:
            if engine is None:
                return None
            view = replace(engine.view, light=False, post=False) if unlit else None
            return engine.capture(editor.document.time, view)


def scene_colors(world: World) -> list[str]:
    """The commonest, by hue. A large scene is sampled."""
    values: list[Any] = [world.authored_settings.stage, world.authored_settings.ambient]
    values += [world.authored_settings.fog, *(layer.tint for layer in world.authored_layers)]
    for name, store in world.stores.items():
        if name not in ("tileMap", "mesh", "animation"):  # long lists, and hardly any colours
            values += _spread(store.authored[store.rows()]).tolist()
    tints = _spread(world.authored["tint"][world.alive])
    values += [tint for tint in FIELDS["tint"].values(tints) if tint != "#ffffff"]
    found = Counter(map(bytes.lower, _COLOR.findall(msgspec.json.encode(values))))
    colors = [color.decode() for color, _ in found.most_common(MAX_SWATCHES)]
    return sorted(colors, key=lambda color: (qt_color(color).hsvHue(), qt_color(color).value()))


def _spread(cells: Column) -> Column:
    return cells[:: len(cells) // _SAMPLED + 1]
