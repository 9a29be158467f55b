"""Questions, messages and progress. Text is always shown as it is, never as markup."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, wait
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLabel,
    QMessageBox,
    QPlainTextEdit,
    QProgressDialog,
    QVBoxLayout,
    QWidget,
)

T = TypeVar("T")
PATIENCE_S = 0.3
"""Work that is done sooner shows no progress."""
_Role = QMessageBox.ButtonRole


def ask(
    parent: QWidget | None,
    text: str,
    detail: str,
    choices: Sequence[str],
    default: int = 0,
    more: str = "",
) -> str:
    """The last choice is what Esc gives, and `default` is the index of what Enter gives.

    `more` is shown by a Show Details button.
    """
    box = message_box(parent, f"{text}\n\n{detail}".strip())
    box.setDetailedText(more)
    roles = [_Role.AcceptRole, *[_Role.DestructiveRole] * (len(choices) - 2), _Role.RejectRole]
    buttons = [box.addButton(choice, role) for choice, role in zip(choices, roles, strict=False)]
    box.setDefaultButton(buttons[default])
    box.setEscapeButton(buttons[-1])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((c for c, b in zip(choices, buttons, strict=True) if b is clicked), choices[-1])


def tell(parent: QWidget | None, text: str, detail: str = "") -> None:
    ask(parent, text, detail, ["OK"])


def choose_file_to_save(
    parent: QWidget | None, title: str, start: Path, file_filter: str, ending: str
) -> Path | None:
    """A name that lacks the suffix gains `ending`. The user has agreed to replace the result."""
    name, _ = QFileDialog.getSaveFileName(parent, title, str(start), file_filter)
    if not name or name.lower().endswith("." + ending.rpartition(".")[2]):
        return Path(name) if name else None
    path = Path(name + ending)  # the dialog has asked only about the name as it was typed
    question = f"{path.name} exists already.", "Replace it?", ["Replace", "Cancel"]
    return None if path.exists() and ask(parent, *question, default=-1) == "Cancel" else path


def message_box(parent: QWidget | None, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("Multiplane")
    box.setIcon(QMessageBox.Icon.Warning)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def plain_label(text: str = "", muted: bool = False) -> QLabel:
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setProperty("muted", muted)
    return label


def show_report(parent: QWidget, title: str, lines: Sequence[str]) -> None:
    dialog = QDialog(parent)
    dialog.setObjectName("report")
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    text = QPlainTextEdit()
    text.setPlainText("\n".join(lines))
    text.setReadOnly(True)
    text.setAccessibleName(title)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    for widget in (plain_label(title), text, buttons):
        layout.addWidget(widget)
    dialog.resize(640, 340)
    dialog.show()


class Steps:
    """How far the work of `with_progress` is. The work calls it, and is stopped there on Cancel."""

    done = total = 0
    cancelled = False

    def __call__(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        if self.cancelled:
            raise CancelledError


def with_progress(
    parent: QWidget, label: str, work: Callable[[], T], steps: Steps | None = None
) -> T | None:
    """Run `work` on another thread. Cancelling gives None and abandons it, so it must only read."""
    result: Future[T] = Future()
    steps = steps or Steps()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    if not wait([result], PATIENCE_S).done:
        dialog = QProgressDialog("", "Cancel", 0, 0, parent)
        dialog.setWindowTitle("Multiplane")
        dialog.setLabel(plain_label(label))
        poll = QTimer(dialog)
        dialog.setAutoReset(False)
        poll.timeout.connect(lambda: dialog.setMaximum(steps.total))
        poll.timeout.connect(lambda: dialog.setValue(steps.done) if steps.total else None)
        poll.timeout.connect(lambda: dialog.accept() if result.done() else None)
        poll.start(20)
        finished = result.done() or dialog.exec()
        poll.stop()
        dialog.deleteLater()
        if not finished:
            steps.cancelled = True
            return None
    return result.result()
