"""Edits the text input that has the focus."""

import re
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from msgspec.structs import replace

from render.art.resources import Resources
from render.draw.control_boxes import box_of
from render.geometry import Box
from render.runtime.controls.events import announce, control_of, show
from render.runtime.entity import Entity
from render.runtime.keyboard import Command
from render.scene.controls import Editing, TextInput

if TYPE_CHECKING:
    from render.draw.pipes.input_line import InputLine

BLINK_S = 0.5
_UNDO_STEPS = 100
_BREAKS = re.compile("[\t\n\r\u2028\u2029]+")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Clipboard(Protocol):
    """Where cut and copied text goes."""

    text: str


class LineEditor:
    """The caret, selection and undo steps of one text input, for as long as it has the focus."""

    def __init__(self, entity: Entity, resources: Callable[[], Resources]) -> None:
        self.entity, self._resources = entity, resources
        self._editing = Editing(len(self.field.text))
        self._undo: deque[tuple[str, Editing]] = deque(maxlen=_UNDO_STEPS)
        self._redo: deque[tuple[str, Editing]] = deque()
        self._still_since: float | None = None

    @property
    def field(self) -> TextInput:
        field: TextInput = control_of(self.entity, "textInput")
        return field

    @property
    def editing(self) -> Editing:
        """Within the text, which a script may have shortened."""
        editing, end = self._editing, len(self.field.text)
        return replace(editing, caret=min(editing.caret, end), mark=min(editing.mark, end))

    @property
    def caret_box(self) -> Box:
        """In the entity's space."""
        box, caret = box_of(self.field), self._line().caret_box
        return Box.of(box.x0 + caret.x0, box.y0 + caret.y0, *caret.size)

    def refresh(self, time: float) -> None:
        self._still_since = time if self._still_since is None else self._still_since
        blink = bool((time - self._still_since) // BLINK_S % 2)
        show(self.entity, "textInput", editing=replace(self.editing, blink=blink))

    def point_at(self, x: float, select: bool = False, clicks: int = 1) -> None:
        """`x` is in the entity's space. Two clicks select a word, and three everything."""
        self.compose("")
        text, place = self.field.text, self._line().place_at(x - box_of(self.field).x0)
        if clicks == 1:
            self._move(place, select)
        elif clicks > 2 or self.field.password:
            self.run("select_all")
        else:
            words = (word for word in re.finditer(r"\w+", text) if word.end() >= place)
            word = next((word for word in words if word.start() <= place), None)
            self._set(mark=word.start() if word else place, caret=word.end() if word else place)

    def insert(self, words: str) -> None:
        """In place of the selection, as far as there is room."""
        text, (start, end) = self.field.text, self._selection
        words = _UNPRINTABLE.sub("", _BREAKS.sub(" ", words.strip("\r\n")))
        words = words[: max(self.field.max_length - len(text) + end - start, 0)]
        new, place = text[:start] + words + text[end:], start + len(words)
        if new != text:
            self._undo.append((text, replace(self.editing, composing="")))
            self._redo.clear()
        self._write(new, replace(self._editing, caret=place, mark=place, composing=""))

    def compose(self, words: str) -> None:
        if words and self.editing.caret != self.editing.mark:
            self.insert("")
        if self.field and words != self._editing.composing:
            self._set(composing=words)

    def run(
        self, command: Command, select: bool = False, clipboard: Clipboard | None = None
    ) -> None:
        self.compose("")
        field, caret, (start, end) = self.field, self.editing.caret, self._selection
        match command:
            case "left" | "right" | "word_left" | "word_right":
                line, word = self._line(), command.startswith("word")
                forwards = command.endswith("right") != line.right_to_left
                collapses = start < end and not (select or word)
                beside = (start, end)[forwards] if collapses else line.beside(caret, forwards, word)
                self._move(beside, select)
            case "home" | "end":
                self._move(0 if command == "home" else len(field.text), select)
            case "select_all":
                self._set(mark=0, caret=len(field.text))
            case "backspace" | "delete" | "word_backspace" | "word_delete":
                if start == end:
                    forwards, word = command.endswith("delete"), command.startswith("word")
                    self._set(mark=self._line().beside(caret, forwards, word))
                self.insert("")
            case "copy" | "cut" if clipboard and start < end and not field.password:
                clipboard.text = field.text[start:end]
                if command == "cut":
                    self.insert("")
            case "paste" if clipboard and (pasted := clipboard.text):
                self.insert(pasted)
            case "undo" | "redo":
                back, forth = (self._undo, self._redo)[:: 1 if command == "undo" else -1]
                if back:
                    forth.append((field.text, self.editing))
                    self._write(*back.pop())
            case "submit":
                announce("submit", self.entity, field.text)

    @property
    def _selection(self) -> list[int]:
        return sorted((self.editing.caret, self.editing.mark))

    def _line(self) -> "InputLine":
        from render.draw.pipes.input_line import InputLine  # it imports Qt

        return InputLine(replace(self.field, editing=self.editing), self._resources())

    def _move(self, place: int, select: bool) -> None:
        self._set(caret=place, mark=self.editing.mark if select else place)

    def _set(self, **fields: Any) -> None:
        self._editing, self._still_since = replace(self._editing, **fields), None
        self._editing = replace(self._editing, scroll=self._line().scroll)

    def _write(self, text: str, editing: Editing) -> None:
        changed, self._editing = text != self.field.text, editing
        show(self.entity, "textInput", text=text)
        self._set()
        if changed:
            announce("change", self.entity, text)
