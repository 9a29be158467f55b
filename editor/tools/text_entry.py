"""Typing into a text where it stands.

A text box too small to see takes the keys, so that the clipboard, words and input methods work as
they do anywhere. The letters are the scene's own, and only the caret is painted over them.
"""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QTextCursor, QTextLine
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from editor import theme
from editor.target import EditTarget
from editor.viewport.painting import OVERLAY_DARK, OVERLAY_LIGHT, pen, qt_transform
from editor.viewport.widget import Viewport
from editor.widgets.controls import discard, raw_text
from editor.widgets.keyboard import is_enter, is_escape
from render.draw.pipes.fonts import font_of
from render.draw.pipes.text import TextPicture
from render.geometry import Affine

_Move = QTextCursor.MoveMode


class TextEntry(QPlainTextEdit):
    """Edits one entity's text in the viewport, as one undo step, until it loses the focus."""

    def __init__(self, viewport: Viewport, entity_id: str) -> None:
        super().__init__(viewport)
        self._viewport, self._scene, self._id = viewport, viewport.document, entity_id
        self._selecting = False
        self.active = True
        self.setAccessibleName("Text in the viewport")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFixedSize(1, 1)
        self.setPlainText(self._scene.get(EditTarget.entities(entity_id), "text.text"))
        self.selectAll()
        self._lay_out()
        self.textChanged.connect(self._store)
        self.cursorPositionChanged.connect(viewport.redraw)
        self.selectionChanged.connect(viewport.redraw)
        editor = viewport.editor
        for signal in (editor.interrupted, editor.selection_changed):
            signal.connect(self.finish)
        editor.changed.connect(self._follow)
        viewport.installEventFilter(self)
        editor.say("Type the text. Esc or a click elsewhere ends it")
        self.show()
        self.setFocus()

    def finish(self) -> None:
        if self.active:
            self.active = False
            self._viewport.removeEventFilter(self)
            self._viewport.editor.say("")
            self._scene.history.seal()
            if self.hasFocus():
                self._viewport.setFocus()
            discard(self)
            self._viewport.update()

    def paint_caret(self, painter: QPainter) -> None:
        cursor, caret = self.textCursor(), QLineF()
        to_widget = qt_transform(self._matrix())
        painter.setTransform(to_widget)
        for start, line in self._lines():
            first, last = line.textStart(), line.textStart() + line.textLength()
            left = max(cursor.selectionStart() - start, first)
            right = min(cursor.selectionEnd() - start, last)
            if left < right:
                area = QRectF(_edge(line, left).p1(), _edge(line, right).p2())
                painter.fillRect(area.normalized(), theme.color("accent", 0.45))
            if first <= cursor.position() - start <= last:
                caret = _edge(line, cursor.position() - start)
        painter.resetTransform()
        for stroke in (pen(OVERLAY_DARK, 4), pen(OVERLAY_LIGHT, 2)):
            painter.setPen(stroke)
            painter.drawLine(to_widget.map(caret))

    def event(self, event: QEvent) -> bool:
        if not is_escape(event):
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            self.finish()
        event.accept()
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event) and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.finish()
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if not self._viewport.hasFocus() or event.reason() != Qt.FocusReason.MouseFocusReason:
            self.finish()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The mouse selects letters. A press beside the text ends the typing, and goes on."""
        if watched is not self._viewport or not isinstance(event, QMouseEvent):
            return False
        kind, matrix = event.type(), self._matrix()
        at = qt_transform(matrix).inverted()[0].map(event.position())
        if kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick):
            lines = (line.naturalTextRect() for _, line in self._lines())
            inside = any(r.adjusted(-r.height(), 0, r.height(), 0).contains(at) for r in lines)
            self._selecting = inside and event.button() == Qt.MouseButton.LeftButton
            if not self._selecting:
                self.finish()
                return False
            self.setFocus()
        if not self._selecting:
            return False
        cursor = self.textCursor()
        if kind == QEvent.Type.MouseButtonRelease:
            self._selecting = False
        elif kind == QEvent.Type.MouseButtonDblClick:
            cursor.select(QTextCursor.SelectionType.WordUnderCursor)
        else:
            extends = kind == QEvent.Type.MouseMove or (
                event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            )
            cursor.setPosition(self._place(at), _Move.KeepAnchor if extends else _Move.MoveAnchor)
        self.setTextCursor(cursor)
        return True

    def _store(self) -> None:
        target = EditTarget.entities(self._id)
        if self.active:
            self._scene.set(target, "text.text", raw_text(self), "Edit text", merge=id(self))

    def _follow(self) -> None:
        """It ends when anything else, such as a jump in the history, changes the words."""
        world = self._scene.world
        text = world.component(world.row(self._id), "text") if self._id in world else None
        if text is None or text.text.replace("\r\n", "\n") != raw_text(self):
            self.finish()
        elif self.active:
            self._lay_out()

    def _lay_out(self) -> None:
        world = self._scene.world
        text = world.component(world.row(self._id), "text")
        with self._viewport.drawing() as engine:
            assert engine is not None
            self._picture = TextPicture(text, font_of(text, engine.renderer.resources).font)
        self.move(*map(round, self._matrix().point(0, 0)))  # where an input method opens

    def _matrix(self) -> Affine:
        """From the layouts to the widget."""
        entity = self._viewport.entity_matrix(self._scene.world.row(self._id))
        return entity @ Affine.of(self._picture.origin, scale=(self._picture.unit,) * 2)

    def _lines(self) -> Iterator[tuple[int, QTextLine]]:
        """Each with the place of its paragraph in the text."""
        for number, layout in enumerate(self._picture.layouts[: self.blockCount()]):
            start = self.document().findBlockByNumber(number).position()
            yield from ((start, layout.lineAt(at)) for at in range(layout.lineCount()))

    def _place(self, at: QPointF) -> int:
        start, line = min(self._lines(), key=lambda each: abs(each[1].rect().center().y() - at.y()))
        return min(start + line.xToCursor(at.x()), self.document().characterCount() - 1)


def _edge(line: QTextLine, place: int) -> QLineF:
    x: float = line.cursorToX(place)[0]  # type: ignore[index]
    return QLineF(x, line.y(), x, line.y() + line.height())
