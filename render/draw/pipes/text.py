"""Text, laid out once by Qt and painted at whatever scale it is seen."""

from collections.abc import Iterator
from functools import cached_property
from itertools import cycle

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QPainter,
    QPainterPath,
    QPen,
    QRawFont,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from render.draw.drawable import Drawable
from render.draw.pipes.fonts import EMOJI, emoji_family, font_of, installed
from render.draw.pipes.painted import Painted, qt_color
from render.draw.resources import Resources
from render.geometry import Box
from render.scene.color import parse_color
from render.scene.text import Text, TextRun

_EM = 128
"""Qt's fonts have whole sizes, so all text is laid out this large and then scaled."""
_WIDEST = 8e6
_LARGEST_RUN = 16_000
_SHARES = {"left": 0.0, "justify": 0.0, "center": 0.5, "right": 1.0}
Span = tuple[str, TextRun]


def text_pipe(text: Text, resources: Resources) -> Drawable:
    found = [font_of(text, resources), *(installed(run.font) for run in text.runs if run.font)]
    picture = resources.register(TextPicture(text, found[0].font))
    width, height = picture.frame.size
    # Whole pixels keep the letters sharp where the entity stands on one.
    x, y = -round(text.anchor[0] * width), -round(text.anchor[1] * height)
    drawable = picture.drawable(x, y, Box(x, y, x + width, y + height))
    drawable.warning = "; ".join(dict.fromkeys(each.warning for each in found if each.warning))
    drawable.error = found[0].error
    return drawable


class TextPicture(Painted):
    def __init__(self, text: Text, font: QFont) -> None:
        self._text, self._unit = text, text.font_size / _EM
        self._font = font
        self._paragraphs = [self._paragraph(spans) for spans in _paragraphs(text)]
        self.frame = self._scaled(self._arrange())
        """The lines' box, which letters may overhang."""
        ink = QRectF()
        for face, glyph, at in self._glyphs():
            ink |= face.boundingRect(glyph).translated(at)
        # Qt may slant or embolden a face by itself, which its glyphs' boxes do not tell.
        spare = text.font_size / 8
        self.box = self.frame.join(self._scaled(ink)).grown(text.outline + spare)

    def paint(self, painter: QPainter, area: Box) -> None:
        text, unit = self._text, self._unit
        painter.scale(unit, unit)
        if text.outline:
            pen = QPen(qt_color(text.outline_color), 2 * text.outline / unit)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.strokePath(self._outline, pen)
            if any(parse_color(run.color or text.color)[3] < 1 for run in (text, *text.runs)):
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
                painter.fillPath(self._outline, pen.brush())
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        painter.setPen(qt_color(text.color))
        top, bottom = area.y0 / unit - 2 * _EM, area.y1 / unit + 2 * _EM
        for paragraph in self._paragraphs:
            rect = paragraph.boundingRect()
            if rect.top() - rect.height() < bottom and rect.bottom() + rect.height() > top:
                paragraph.draw(painter, QPointF())

    def alpha_at(self, u: float, v: float, scale: tuple[float, float] = (1, 1)) -> float:
        """A click between the letters picks the text too."""
        return 1.0

    def _scaled(self, rect: QRectF) -> Box:
        edges = rect.left(), rect.top(), rect.right(), rect.bottom()
        return Box(*(edge * self._unit for edge in edges))

    def _styled(self, run: TextRun) -> QFont:
        text = self._text
        font = QFont(installed(run.font).font if run.font else self._font)
        size = (run.font_size or text.font_size) / self._unit
        font.setPixelSize(min(max(round(size), 1), _LARGEST_RUN))
        if text.bold if run.bold is None else run.bold:
            font.setBold(True)
        if text.italic if run.italic is None else run.italic:
            font.setItalic(True)
        font.setUnderline(text.underline if run.underline is None else run.underline)
        return font

    def _paragraph(self, spans: list[Span]) -> QTextLayout:
        layout = QTextLayout("".join(words for words, _ in spans), self._styled(TextRun()))
        justified = self._text.align == "justify" and self._text.width
        flags = Qt.AlignmentFlag
        option = QTextOption(
            flags.AlignJustify if justified else flags.AlignLeft | flags.AlignAbsolute
        )
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        option.setTabStopDistance(2 * _EM)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        ranges, start = [], 0
        for words, run in spans if self._text.runs or len(spans) > 1 else ():
            style, span = QTextCharFormat(), QTextLayout.FormatRange()
            style.setFont(self._styled(run))
            style.setForeground(qt_color(run.color or self._text.color))
            length = len(words.encode("utf-16-le", "surrogatepass")) // 2
            span.start, span.length, span.format = start, length, style  # type: ignore[attr-defined]
            ranges.append(span)
            start += length
        layout.setFormats(ranges)
        return layout

    def _arrange(self) -> QRectF:
        text, lines = self._text, []
        limit = min(text.width / self._unit, _WIDEST) if text.width else _WIDEST
        for paragraph in self._paragraphs:
            paragraph.beginLayout()
            while (line := paragraph.createLine()).isValid():
                line.setLineWidth(limit)
                lines.append(line)
            paragraph.endLayout()
        width = limit if text.width else max(line.naturalTextWidth() for line in lines)
        y = bottom = 0.0
        for line in lines:
            line.setPosition(QPointF((width - line.naturalTextWidth()) * _SHARES[text.align], y))
            bottom = y + line.height()
            y = min(y + line.height() * text.line_spacing, _WIDEST)
        return QRectF(0, 0, width, bottom)

    def _glyphs(self) -> Iterator[tuple[QRawFont, int, QPointF]]:
        for paragraph in self._paragraphs:
            for run in paragraph.glyphRuns():
                face = run.rawFont()
                for glyph, at in zip(run.glyphIndexes(), run.positions(), strict=True):
                    yield face, glyph, at

    @cached_property
    def _outline(self) -> QPainterPath:
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        for face, glyph, at in self._glyphs():
            # Once asked for the outline of a bitmap glyph, Qt never draws that glyph again.
            if face.fontTable("CBLC").isEmpty():
                path.addPath(face.pathForGlyph(glyph).translated(at))
        return path


def _paragraphs(text: Text) -> list[list[Span]]:
    """Each has a layout of its own, and so its own direction of writing."""
    paragraphs: list[list[Span]] = [[]]
    for run in (TextRun(text.text), *text.runs):
        first, *others = run.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        paragraphs[-1] += _spans(first, run)
        paragraphs += [_spans(words, run) for words in others]
    return paragraphs


def _spans(words: str, run: TextRun) -> list[Span]:
    if words.isascii() or not (family := emoji_family()):
        return [(words, run)]
    styles = run, replace(run, font=family, bold=False, italic=False)
    return list(zip(EMOJI.split(words), cycle(styles)))
