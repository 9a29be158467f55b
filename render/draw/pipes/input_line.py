"""The line of a text input: its letters, selection and caret, and the places between letters."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QTextLayout

from render.art.resources import Resources
from render.draw.pipes.fonts import font_of
from render.draw.pipes.painted import PaintedPicture, qt_color
from render.draw.pipes.text import TextPicture
from render.geometry import Box
from render.scene import Text, TextRun, format_color, parse_color
from render.scene.controls import LONGEST_INPUT, Editing, LetteredControl, TextInput

_CARET_WIDTH = 2.0
_ON_ONE_LINE = str.maketrans(dict.fromkeys("\n\r\u2028\u2029", " "))
_Mode = QTextLayout.CursorMode


def lettering(control: LetteredControl, words: str, *runs: TextRun, alpha: float = 1.0) -> Text:
    *channels, own_alpha = parse_color(control.color)
    color = format_color([*channels, own_alpha * alpha])
    return Text(
        words, runs, control.font, control.font_file, control.font_size, color, control.bold
    )


class InputLine(PaintedPicture):
    """A text input's line, with the top left of its box at (0, 0). Places count code points."""

    def __init__(self, field: TextInput, resources: Resources) -> None:
        self._field, editing = field, field.editing or Editing()
        shown, composing = self._masked(field.text), self._masked(editing.composing)
        caret, self._mark = min(editing.caret, len(shown)), min(editing.mark, len(shown))
        self._shown = shown[:caret] + composing + shown[caret:]
        self._caret = caret + len(composing)
        if composing:
            self._mark = self._caret
            runs = TextRun(composing, underline=True), TextRun(shown[caret:])
            text = lettering(field, shown[:caret], *runs)
        elif shown:
            text = lettering(field, shown)
        else:
            text = lettering(field, field.placeholder.translate(_ON_ONE_LINE), alpha=0.5)
        self.font = font_of(text, resources)
        self._words = TextPicture(text, self.font.font)
        self._layout = self._words.layouts[0]
        self._line = self._layout.lineAt(0)
        width, height = field.size
        self.box = Box(
            field.padding - _CARET_WIDTH, 0, width - field.padding + _CARET_WIDTH, height
        )
        self._top = round((height - self._words.frame.size[1]) / 2)
        room, at = width - 2 * field.padding, self._along(self._caret)
        length = max(self._words.frame.size[0], self._along(len(self._shown)))
        self.scroll = max(min(editing.scroll, at, length - room), at - room, 0.0)
        """As near to what it was as keeps the caret in view."""

    @property
    def caret_box(self) -> Box:
        x = round(self._left + self._along(self._caret)) - _CARET_WIDTH / 2
        return Box.of(x, self._top, _CARET_WIDTH, self._words.frame.size[1])

    def place_at(self, x: float) -> int:
        return self._from_qt(self._line.xToCursor((x - self._left) / self._words.unit))

    def beside(self, place: int, forwards: bool, word: bool = False) -> int:
        """The next or previous place, past a whole letter with its marks, or a word."""
        if word and self._field.password:
            return len(self._shown) if forwards else 0
        step = self._layout.nextCursorPosition if forwards else self._layout.previousCursorPosition
        mode = _Mode.SkipWords if word else _Mode.SkipCharacters
        return self._from_qt(step(self._to_qt(place), mode))

    @property
    def right_to_left(self) -> bool:
        return self._shown != "" and self._along(0) > self._along(len(self._shown))

    def paint(self, painter: QPainter, area: Box) -> None:
        field, unit = self._field, self._words.unit
        painter.setClipRect(_rect(self.box))
        start, end = sorted(map(self._to_qt, (self._caret, self._mark)))
        # Text in two directions of writing is selected in several stretches.
        for run in self._line.glyphRuns(start, end - start) if start < end else ():
            rect = run.boundingRect()
            x0, x1 = (self._left + unit * x for x in (rect.left(), rect.right()))
            selected = self.caret_box._replace(x0=round(x0), x1=round(x1))
            painter.fillRect(_rect(selected), qt_color(field.selection))
        if field.editing and not field.editing.blink:
            painter.fillRect(_rect(self.caret_box), qt_color(field.color))
        painter.translate(self._left, self._top)
        x0, y0, x1, y1 = area
        self._words.paint(painter, Box.of(x0 - self._left, y0 - self._top, x1 - x0, y1 - y0))

    @property
    def _left(self) -> float:
        return self._field.padding - round(self.scroll * bool(self._field.editing))

    def _masked(self, words: str) -> str:
        words = words[:LONGEST_INPUT]
        return "•" * len(words) if self._field.password else words.translate(_ON_ONE_LINE)

    def _along(self, place: int) -> float:
        if not self._shown:
            return 0.0
        x: float = self._line.cursorToX(self._to_qt(place))[0]  # type: ignore[index]
        return x * self._words.unit

    def _to_qt(self, place: int) -> int:
        return len(self._shown[:place].encode("utf-16-le", "surrogatepass")) // 2

    def _from_qt(self, place: int) -> int:
        units = self._shown.encode("utf-16-le", "surrogatepass")[: 2 * place]
        return len(units.decode("utf-16-le", "surrogatepass"))


def _rect(box: Box) -> QRectF:
    return QRectF(box.x0, box.y0, *box.size)
