"""Turns a window's Qt events into a playing scene's pointer, touch and keyboard input."""

import math
from unicodedata import category

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import (
    QEventPoint,
    QGuiApplication,
    QInputDevice,
    QInputMethodEvent,
    QInputMethodQueryEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QTouchEvent,
    QWheelEvent,
)

from render import Engine
from render.runtime.keyboard import Command
from render.runtime.pointer import Button

_Type, _Key, _Modifier, _Query = QEvent.Type, Qt.Key, Qt.KeyboardModifier, Qt.InputMethodQuery
_Keys, _Hint = QKeySequence.StandardKey, Qt.InputMethodHint
_BUTTONS: dict[Qt.MouseButton, Button] = {
    Qt.MouseButton.LeftButton: "left",
    Qt.MouseButton.MiddleButton: "middle",
    Qt.MouseButton.RightButton: "right",
}
_KEY_NAMES: dict[int, str] = {_Key.Key_Enter: "return", _Key.Key_Backtab: "tab"}
_NOTCH = 120
_MOVES: dict[Command, tuple[QKeySequence.StandardKey, ...]] = {
    "left": (_Keys.MoveToPreviousChar,), "right": (_Keys.MoveToNextChar,),
    "word_left": (_Keys.MoveToPreviousWord,), "word_right": (_Keys.MoveToNextWord,),
    "home": (_Keys.MoveToStartOfLine, _Keys.MoveToStartOfDocument),
    "end": (_Keys.MoveToEndOfLine, _Keys.MoveToEndOfDocument),
}  # fmt: skip
_EDITS: dict[Command, QKeySequence.StandardKey] = {
    "copy": _Keys.Copy, "cut": _Keys.Cut, "paste": _Keys.Paste, "select_all": _Keys.SelectAll,
    "undo": _Keys.Undo, "redo": _Keys.Redo, "delete": _Keys.Delete,
    "word_backspace": _Keys.DeleteStartOfWord, "word_delete": _Keys.DeleteEndOfWord,
}  # fmt: skip
_BY_KEY: dict[int, Command] = {
    _Key.Key_Backspace: "backspace", _Key.Key_Return: "submit", _Key.Key_Enter: "submit",
    _Key.Key_Tab: "next", _Key.Key_Backtab: "previous",
}  # fmt: skip
_SECRET = _Hint.ImhHiddenText | _Hint.ImhSensitiveData | _Hint.ImhNoPredictiveText


class _SystemClipboard:
    @property
    def text(self) -> str:
        return QGuiApplication.clipboard().text()

    @text.setter
    def text(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)


class PlayInput:
    """Queues a window's events in an engine, and gives it the system's clipboard."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        engine.controls.clipboard = _SystemClipboard()
        self._keys: dict[int, str] = {}
        self._first_finger: int | None = None
        self._last_press, self._clicks = (-math.inf, 0.0, 0.0), 0

    def handle(self, event: QEvent) -> bool | None:
        """Whether the event was the game's alone. None if it means nothing to the game."""
        engine, kind = self._engine, event.type()
        if isinstance(event, QKeyEvent):
            return self._key(event) or None
        if isinstance(event, QTouchEvent):
            return self._touch(event) or None
        if isinstance(event, QMouseEvent):
            self._mouse(event)
        elif isinstance(event, QWheelEvent):
            at, turn = event.position(), event.angleDelta()
            engine.pointer.wheel(at.x(), at.y(), (turn.x() / _NOTCH, turn.y() / _NOTCH))
        elif isinstance(event, QInputMethodEvent):
            for _ in range(-event.replacementStart() if event.replacementLength() else 0):
                engine.keyboard.command("backspace")  # as when a held key gains an accent
            engine.keyboard.type(event.commitString())
            engine.keyboard.compose(event.preeditString())
        elif kind == _Type.Leave:
            engine.pointer.leave()
            return False
        elif kind in (_Type.FocusOut, _Type.Hide):
            engine.keyboard.release_all()
            self._cancel()
            engine.clock.hidden |= kind == _Type.Hide
            return False
        else:
            return None
        return True

    def describe_caret(self, query: QInputMethodQueryEvent) -> None:
        """An input method is on only while a text input has the focus, so it takes no game keys."""
        controls = self._engine.controls
        editor, caret = controls.editor, controls.caret
        query.setValue(_Query.ImEnabled, editor is not None)
        if editor and caret:
            hints = _SECRET if editor.field.password else _Hint.ImhNone
            query.setValue(_Query.ImHints, hints.value)
            query.setValue(_Query.ImCursorRectangle, QRectF(caret.x0, caret.y0, *caret.size))
        query.accept()

    def _mouse(self, event: QMouseEvent) -> None:
        pointer, x, y = self._engine.pointer, event.position().x(), event.position().y()
        button = _BUTTONS.get(event.button())
        if event.type() == _Type.MouseMove:
            pointer.move(x, y)
        elif button and event.type() == _Type.MouseButtonRelease:
            pointer.up(x, y, button)
        elif button:
            hints, (then, *place) = QGuiApplication.styleHints(), self._last_press
            soon = event.timestamp() - then < hints.mouseDoubleClickInterval()
            near = math.dist(place, (x, y)) <= hints.mouseDoubleClickDistance()
            self._clicks = self._clicks + 1 if soon and near else 1
            self._last_press = event.timestamp(), x, y
            shift = bool(event.modifiers() & _Modifier.ShiftModifier)
            pointer.down(x, y, button, clicks=self._clicks, shift=shift)

    def _touch(self, event: QTouchEvent) -> bool:
        """The first finger is `engine.pointer`, so that what was written for a mouse works."""
        if event.deviceType() != QInputDevice.DeviceType.TouchScreen:
            return False
        root, states = self._engine.pointer, QEventPoint.State
        if event.type() == _Type.TouchCancel:
            self._cancel()
            return True
        if event.type() == _Type.TouchBegin:
            self._first_finger = event.points()[0].id()
        for point in event.points():
            pointer = root if point.id() == self._first_finger else root.touch(point.id() + 1)
            x, y = point.position().x(), point.position().y()
            if point.state() == states.Pressed:
                pointer.down(x, y)
            elif point.state() == states.Updated:
                pointer.move(x, y)
            elif point.state() == states.Released:
                pointer.up(x, y)
                pointer.leave()
        return True

    def _cancel(self) -> None:
        self._engine.pointer.cancel()
        for touch in self._engine.pointer.touches.values():
            touch.cancel()

    def _key(self, event: QKeyEvent) -> bool:
        key, keyboard, kind = event.key(), self._engine.keyboard, event.type()
        # Shift may come or go while a key is down, and with it the key's name.
        code = event.nativeScanCode() or key
        name = _KEY_NAMES.get(key) or QKeySequence(key).toString().lower()
        if kind == _Type.KeyRelease:
            if not event.isAutoRepeat():
                keyboard.release(self._keys.pop(code, name))
            return True
        held, command = event.modifiers(), _command_of(event)
        typed = "".join(each for each in event.text() if category(each) != "Cc")
        # Windows tells AltGr as Ctrl and Alt.
        alt_gr = bool(typed and held & _Modifier.AltModifier)
        shortcut = held & (_Modifier.ControlModifier | _Modifier.MetaModifier) and not alt_gr
        if key == _Key.Key_Escape or _Key.Key_F1 <= key <= _Key.Key_F35:
            return False
        if shortcut and not (command and self._engine.controls.editor):
            return False
        if kind == _Type.KeyPress:
            if not (shortcut or event.isAutoRepeat()):
                self._keys[code] = name
                keyboard.press(name)
            if command:
                keyboard.command(*command)
            else:
                keyboard.type(typed)
        return True


def _command_of(event: QKeyEvent) -> tuple[Command, bool] | None:
    """By the system's own shortcuts for editing. With Shift, a move selects."""
    for command, keys in _EDITS.items():
        if event.matches(keys):
            return command, False
    if event.key() in _BY_KEY:
        return _BY_KEY[event.key()], False
    held = event.modifiers()
    unshifted = QKeyEvent(event.type(), event.key(), held & ~_Modifier.ShiftModifier)
    for command, choices in _MOVES.items():
        if any(map(unshifted.matches, choices)):
            return command, bool(held & _Modifier.ShiftModifier)
    return None
