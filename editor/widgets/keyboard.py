"""Which key an event means, on any system."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

DELETE_KEYS = Qt.Key.Key_Delete, Qt.Key.Key_Backspace
"""The key that a Mac calls Delete is Backspace."""


def keys_of(event: QKeyEvent) -> str:
    """Such as "Ctrl+Left". The keypad is not named, since macOS counts the arrows as part of it."""
    modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
    return QKeySequence(event.key() | modifiers.value).toString()


def native_name(keys: str) -> str:
    """As this system's menus write them."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def is_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def is_escape(event: QEvent) -> bool:
    """Whether it is a press of Esc, or Qt's offer of one before it looks for a shortcut."""
    kinds = QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress
    return (
        event.type() in kinds and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
    )


def is_history_key(event: QKeyEvent) -> bool:
    """Whether it is Undo or Redo, which a text field with no typing leaves to the document."""
    keys = QKeySequence.StandardKey
    return event.matches(keys.Undo) or event.matches(keys.Redo)
