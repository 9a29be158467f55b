"""Row `n` is the document after `n` steps."""

from collections.abc import Sequence

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from editor.context import Editor
from editor.panel import Panel
from editor.widgets import vbox
from editor.widgets.controls import paint_text
from editor.widgets.icons import paint_icon
from editor.widgets.row_list import RowList, SelectMode


class StepList(RowList):
    """The undo steps. Choosing a row undoes or redoes up to it."""

    def __init__(self, editor: Editor) -> None:
        super().__init__("Undo steps")
        self.editor = editor
        self._labels: list[str] = []

    def refill(self) -> None:
        history = self.editor.document.history
        self._labels = ["Start", *history.undo_labels, *history.redo_labels]
        hint = "Edits are listed here.\nClick one to go back to it."
        self.empty_text = "" if len(history) else hint
        self.set_count(len(self._labels))
        self.reveal(history.position)

    def text_of(self, row: int) -> str:
        return self._labels[row]

    def tip_at(self, row: int, x: int) -> str:
        label = self._labels[row]
        return f"{label}\nThis is what the file holds." if self._is_saved(row) else label

    def paint_row(self, painter: QPainter, area: QRect, row: int) -> None:
        done = row <= self.current
        dot = "mdi6.circle-medium" if row == self.current else "mdi6.circle-small"
        paint_icon(painter, 4, area, dot, "accent" if done else "disabled")
        paint_text(
            painter, area.adjusted(24, 0, -24, 0), self._labels[row], "text" if done else "disabled"
        )
        if self._is_saved(row):
            paint_icon(painter, area.right() - 20, area, "mdi6.content-save-outline", "muted")

    def choose(self, rows: Sequence[int], how: SelectMode) -> None:
        if rows:
            self.editor.interrupt()
            self.editor.document.history.jump(rows[-1])

    def _is_saved(self, row: int) -> bool:
        document = self.editor.document
        return document.path is not None and row == document.history.clean_position


class HistoryPanel(Panel):
    """The dock that lists the current document's undo steps."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.list = StepList(editor)
        vbox(self.list, on=self)
        editor.history_changed.connect(self._history_changed)

    def on_document(self) -> None:
        self.list.refill()

    def _history_changed(self) -> None:
        if self.is_watched():
            self.list.refill()
