"""A list of a document's layers or entities: rename in place, hide, lock, and drag to move."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication

from editor import theme
from editor.context import Editor
from editor.document import Document
from editor.target import EditTarget, title_of
from editor.widgets.controls import ROW_HEIGHT, LineEdit, action_menu, paint_text, pop_up
from editor.widgets.icons import paint_icon
from editor.widgets.keyboard import is_escape
from editor.widgets.row_list import RowList, SelectMode
from render.scene import MultiplaneError

SLOT = 20
"""The width of a button in a row."""
_SWITCHES = (("visible", ("Hide", "Show")), ("locked", ("Unlock", "Lock")))


class DropTarget(NamedTuple):
    """What releasing a drag here would do, and the indicator that shows it."""

    mark: QRect
    """A line where it has no height, and else a frame."""
    run: Callable[[], object]
    label: str = ""


class OutlinerList(RowList):
    """The base of lists of layers or entities, with renaming, hide and lock buttons, and drags."""

    def __init__(self, editor: Editor, name: str) -> None:
        super().__init__(name)
        self.editor = editor
        self.drop: DropTarget | None = None
        self._pressed: QPoint | None = None
        self._pointer: QPoint | None = None
        """Set while dragging."""
        self._narrow_to: int | None = None
        self._renaming: EditTarget | None = None
        self.entry = LineEdit("Name")
        self.entry.setParent(self.viewport())
        self.entry.hide()
        self.entry.committed.connect(self._rename)
        self.entry.editingFinished.connect(self._end_rename)
        self._edge = QTimer(self)
        self._edge.setInterval(40)
        self._edge.timeout.connect(self._scroll_at_edge)
        editor.interrupted.connect(self._end_drag)
        editor.document_changed.connect(self._drop_rename)
        self.verticalScrollBar().valueChanged.connect(self.entry.clearFocus)

    @property
    def document(self) -> Document:
        return self.editor.document

    # For subclasses

    def target_of(self, row: int) -> EditTarget | None:
        """The layer or entity in a row."""
        raise NotImplementedError

    def row_of_selection(self) -> int | None:
        """Where the last selected layer or entity is, if it is listed."""
        raise NotImplementedError

    def name_left(self, row: int) -> int:
        raise NotImplementedError

    def drop_at(self, point: QPoint) -> DropTarget | None:
        """What letting go of the selection there would do."""
        raise NotImplementedError

    def menu_actions(self) -> Sequence[str]:
        """Ids for the context menu; an empty one is a line."""
        return ()

    def choose_layers(self, ids: Sequence[str], how: SelectMode) -> None:
        old = self.document.selection.layers
        if how == "toggle" and set(ids) <= set(old):
            self.document.select_layers(key for key in old if key not in ids)
        else:
            self.document.select_layers(ids if how == "only" else (*old, *ids))

    # Switches

    def slot_at(self, x: int) -> int:
        """Buttons count from the right."""
        return (self.viewport().width() - 2 - x) // SLOT

    def paint_slot(self, painter: QPainter, area: QRect, slot: int, icon: str, role: str) -> None:
        paint_icon(painter, area.right() + 1 - SLOT * (slot + 1), area, icon, role)

    def paint_switches(self, painter: QPainter, area: QRect, visible: bool, locked: bool) -> None:
        eye = ("mdi6.eye-outline", "muted") if visible else ("mdi6.eye-off-outline", "disabled")
        lock = ("mdi6.lock", "text") if locked else ("mdi6.lock-open-variant-outline", "border")
        self.paint_slot(painter, area, 0, *eye)
        self.paint_slot(painter, area, 1, *lock)

    def press_control(self, row: int, point: QPoint) -> bool:
        slot, target = self.slot_at(point.x()), self.target_of(row)
        if target is None or slot not in (0, 1):
            return False
        field, verbs = _SWITCHES[slot]
        value = not self.document.get(target, field)
        target = self.document.target if self.is_selected(row) else target
        label = f"{verbs[value]} {title_of(self.document.world, target)}"
        self.document.set(target, field, value, label)
        self.viewport().update()
        return True

    def tip_at(self, row: int, x: int) -> str:
        tips = {0: "Hide or show", 1: "Lock or unlock"} if self.target_of(row) else {}
        return tips.get(self.slot_at(x)) or self.text_of(row)

    # Renaming

    def activate(self, row: int) -> None:
        if target := self.target_of(row):
            self.reveal(row)
            self._renaming = target
            self.entry.setGeometry(self.area_of(row).adjusted(self.name_left(row) - 5, 0, -2, 0))
            self.entry.show_text(self.document.get(target, "name"), self.text_of(row))
            self.entry.show()
            self.entry.setFocus()
            self.entry.selectAll()

    def rename_selection(self) -> bool:
        row = self.row_of_selection()
        if row is not None:
            self.activate(row)
        return row is not None

    def _rename(self, name: str) -> None:
        target, document = self._renaming, self.document
        if target is not None and document.has(target):
            document.set(target, "name", name.strip(), f"Rename {title_of(document.world, target)}")

    def _end_rename(self) -> None:
        self._renaming = None
        if self.entry.hasFocus():
            self.setFocus()
        self.entry.hide()
        self.viewport().update()

    def _drop_rename(self) -> None:
        self.entry.revert()
        self._end_rename()

    # Dragging

    def press_row(self, row: int, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint()
        if self.is_selected(row) and event.modifiers() == Qt.KeyboardModifier.NoModifier:
            self._narrow_to = row  # unless the whole selection is dragged
        else:
            super().press_row(row, event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._pressed is None:
            return
        if self._pointer is None:
            if (point - self._pressed).manhattanLength() < QApplication.startDragDistance():
                return
            self._narrow_to = None
            self._edge.start()
        self._aim(point)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pointer is not None:
            self._aim(event.position().toPoint())
        drop, row = self.drop, self._narrow_to
        self._end_drag()
        if row is not None and row < self.count:
            self.pick(row, Qt.KeyboardModifier.NoModifier)
        elif drop is not None:
            try:
                drop.run()
            except MultiplaneError as error:
                self.editor.warn(str(error))

    def _aim(self, point: QPoint) -> None:
        inside = self.viewport().rect().adjusted(-SLOT, -SLOT, SLOT, SLOT).contains(point)
        self._pointer, old = point, self.drop
        self.drop = self.drop_at(point) if inside and self.document.target.ids else None
        shapes = Qt.CursorShape
        self.viewport().setCursor(shapes.ClosedHandCursor if self.drop else shapes.ForbiddenCursor)
        if (old and old.mark) != (self.drop and self.drop.mark):
            self.viewport().update()

    def _scroll_at_edge(self) -> None:
        if (point := self._pointer) is not None:
            y, bar = point.y(), self.verticalScrollBar()
            beyond = min(y - SLOT // 2, 0) + max(y - self.viewport().height() + SLOT // 2, 0)
            if beyond:
                bar.setValue(bar.value() + 2 * beyond)
                self._aim(point)

    def _end_drag(self) -> None:
        if self._pointer is not None:
            self.viewport().unsetCursor()
            self.viewport().update()
        self._edge.stop()
        self.drop = self._pressed = self._pointer = self._narrow_to = None

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.drop is None:
            return
        mark = self.drop.mark
        with QPainter(self.viewport()) as painter:
            painter.setPen(QPen(theme.color("accent"), 2))
            if mark.height():
                painter.drawRect(mark.adjusted(1, 1, -1, -1))
            else:
                painter.drawLine(mark.left(), max(mark.top(), 1), mark.right(), max(mark.top(), 1))
            if self.drop.label:
                width = painter.fontMetrics().horizontalAdvance(self.drop.label) + 14
                tag = QRect(mark.right() - width, max(mark.top() - 9, 0), width, ROW_HEIGHT - 4)
                painter.fillRect(tag, theme.color("accent"))
                paint_text(painter, tag.adjusted(6, 0, 0, 0), self.drop.label, "onAccent")

    # Keys and menus

    def event(self, event: QEvent) -> bool:
        if is_escape(event) and (self._pointer or self._renaming):
            if event.type() == QEvent.Type.KeyPress:
                self._end_drag()
                self._drop_rename()
            event.accept()
            return True
        return super().event(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        pop_up(action_menu(self, self.editor, self.menu_actions()), event.globalPos())
