"""A text box for GLSL, with highlighting, line numbers and a marked line."""

import re

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import (
    QFontDatabase,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCursor,
    QTextFormat,
)  # fmt: skip
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit, QWidget

from editor import theme
from editor.widgets.keyboard import is_enter
from render.filters import RESERVED

_INDENT = "    "
_IN_COMMENT = 1
_TOKENS = re.compile(
    r"(?P<muted>//.*|/\*.*?\*/)|(?P<opening>/\*.*)|(?P<warning>^\s*#\s*\w+)"
    r"|\b(?P<accent>break|case|const|continue|default|discard|do|else|flat|for|if|in|inout|layout"
    r"|out|precision|return|struct|switch|uniform|while|true|false)\b"
    r"|\b(?P<cached>void|bool|u?int|float|[biu]?vec[234]|mat[234]|sampler2D)\b"
    rf"|\b(?P<guide>gl_\w+|vTextureCoord|vColor|{'|'.join(RESERVED)})\b"
    r"|(?P<live>(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
)
"""Each group is named after its colour in the theme."""


class _Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        continued = "/* " * (self.previousBlockState() == _IN_COMMENT)
        self.setCurrentBlockState(0)
        for token in _TOKENS.finditer(continued + text):
            role, start = token.lastgroup or "text", max(token.start() - len(continued), 0)
            if role == "opening":
                role = "muted"
                self.setCurrentBlockState(_IN_COMMENT)
            self.setFormat(start, token.end() - len(continued) - start, theme.color(role))


class CodeBox(QPlainTextEdit):
    """A GLSL text editor with highlighting, line numbers and one marked line."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.marked_line: int | None = None
        self._gutter = _Gutter(self)
        self._highlighter = _Highlighter(self.document())
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance(_INDENT))
        self.setViewportMargins(self.fontMetrics().horizontalAdvance("0000") + 4, 0, 0, 0)
        self.updateRequest.connect(lambda *_: self._gutter.update())

    def mark(self, line: int | None) -> None:
        """Lines count from 1."""
        self.marked_line, marks = line, []
        if line is not None:
            block = self.document().findBlockByNumber(min(max(line, 1), self.blockCount()) - 1)
            mark = QTextEdit.ExtraSelection()
            mark.cursor = QTextCursor(block)  # type: ignore[attr-defined]
            mark.format.setBackground(theme.color("error", 0.25))  # type: ignore[attr-defined]
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)  # type: ignore[attr-defined]
            marks.append(mark)
        self.setExtraSelections(marks)
        self._gutter.update()

    def paint_numbers(self, painter: QPainter, width: int) -> None:
        block = self.firstVisibleBlock()
        painter.setFont(self.font())
        while block.isValid():
            area = self.blockBoundingGeometry(block).translated(self.contentOffset()).toRect()
            if area.top() > self.height():
                break
            number = block.blockNumber() + 1
            painter.setPen(theme.color("error" if number == self.marked_line else "disabled"))
            place = QRect(0, area.top(), width - 6, area.height())
            painter.drawText(place, Qt.AlignmentFlag.AlignRight, str(number))
            block = block.next()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Tab:
            self.insertPlainText(_INDENT)
        elif is_enter(event):
            cursor = self.textCursor()
            line = cursor.block().text()[: cursor.positionInBlock()]
            indent = line[: len(line) - len(line.lstrip())] + _INDENT * line.rstrip().endswith("{")
            self.insertPlainText("\n" + indent)
            self.ensureCursorVisible()
        elif event.key() == Qt.Key.Key_Escape:
            self.clearFocus()  # Tab is taken, so this is the keyboard's way out
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        inside = self.contentsRect()
        self._gutter.setGeometry(
            inside.x(), inside.y(), self.viewportMargins().left(), self.viewport().height()
        )

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._highlighter.rehighlight()


class _Gutter(QWidget):
    def __init__(self, box: CodeBox) -> None:
        super().__init__(box)
        self._box = box

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._box.paint_numbers(painter, self.width())
