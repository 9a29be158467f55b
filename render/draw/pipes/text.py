"""Text, laid out once by Qt and painted at whatever scale it is seen."""

from collections.abc import Iterator
from functools import cache, partial, reduce
from itertools import cycle

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QGlyphRun,
    QPainter,
    QPainterPath,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from render.art.drawable import Drawable
from render.art.resources import Resources
from render.draw.pipes.fonts import EMOJI, emoji_family, font_of, installed, missing_letters
from render.draw.pipes.glyph_masks import LARGEST_MASK, draw_masks, outline_pen
from render.draw.pipes.glyph_runs import draw_enlarged, face_of, ink_of, outline_of, underline_of
from render.draw.pipes.painted import PaintedPicture, qt_color
from render.geometry import Box
from render.scene import Text, TextRun, parse_color

_EM = 128
"""Qt's fonts have whole sizes, so all text is laid out this large and then scaled."""
_WIDEST = 8e6
_LARGEST_RUN = 32 * _EM
_SHARES = {"left": 0.0, "justify": 0.0, "center": 0.5, "right": 1.0}
Span = tuple[str, TextRun]


def text_pipe(text: Text, resources: Resources) -> Drawable:
    found = [font_of(text, resources), *(installed(run.font) for run in text.runs if run.font)]
    picture = resources.register(TextPicture(text, found[0].font))
    width, height = picture.frame.size
    x, y = picture.origin
    drawable = picture.drawable(x, y, Box(x, y, x + width, y + height))
    warnings = [each.warning for each in found if each.warning]
    if lacking := missing_letters(
        text.text + "".join(run.text for run in text.runs), found[0].font
    ):
        warnings.append(f'no installed font has the letters "{lacking[:20]}"')
    drawable.warning = "; ".join(dict.fromkeys(warnings))
    drawable.error = found[0].error
    return drawable


class TextPicture(PaintedPicture):
    """A text component, laid out once and rasterised at any scale."""

    def __init__(self, text: Text, font: QFont) -> None:
        self._text, self.unit = text, text.font_size / _EM
        self._font = font
        paragraphs = [(self._paragraph(spans), spans) for spans in _paragraphs(text)]
        self.layouts = [layout for layout, _ in paragraphs]
        """One for each paragraph. A length in them, times `unit`, is in pixels."""
        self.frame = self._scaled(_arranged(self.layouts, text))
        """The lines' box, which letters may overhang."""
        width, height = self.frame.size
        self.origin = -round(text.anchor[0] * width), -round(text.anchor[1] * height)
        """In its entity. Whole pixels keep the letters sharp where the entity stands on one."""
        self._runs = [
            (run, style, ink_of(run))
            for layout, spans in paragraphs
            for run, style in _styled_runs(layout, spans)
        ]
        self._outlines: dict[int, QPainterPath] = {}
        ink = reduce(QRectF.united, (rect for _, _, rect in self._runs), QRectF())
        # Qt may slant or embolden a face by itself, which its glyphs' boxes do not tell.
        spare = text.font_size / 8
        self.box = self.frame.union(self._scaled(ink)).grown(text.outline + spare)

    def paint(self, painter: QPainter, area: Box) -> None:
        text, unit = self._text, self.unit
        painter.scale(unit, unit)
        x0, y0, x1, y1 = (edge / unit for edge in area.grown(text.outline + text.font_size / 8))
        window = QRectF(x0, y0, x1 - x0, y1 - y0)
        shown = [index for index, (_, _, ink) in enumerate(self._runs) if ink.intersects(window)]
        scale = max(painter.transform().m11(), painter.transform().m22())
        if text.outline:
            self._paint_outline(painter, shown, scale)
        for run, style, _ in (self._runs[index] for index in shown):
            color = qt_color(style.color or text.color)
            painter.setOpacity(color.alphaF())  # emoji ignore the pen
            color.setAlpha(255)
            painter.setPen(color)
            if text.underline if style.underline is None else style.underline:
                painter.fillRect(underline_of(run), color)
            if scale > 1 and face_of(run.rawFont()).is_bitmap:
                draw_enlarged(painter, run)
            else:
                painter.drawGlyphRun(QPointF(), run)

    def alpha_at(self, u: float, v: float, scale: tuple[float, float] = (1, 1)) -> float:
        """A click between the letters picks the text too."""
        return 1.0

    def _scaled(self, rect: QRectF) -> Box:
        unit = self.unit
        return Box(rect.left() * unit, rect.top() * unit, rect.right() * unit, rect.bottom() * unit)

    def _styled(self, run: TextRun) -> QFont:
        text = self._text
        font = QFont(installed(run.font).font if run.font else self._font)
        size = (run.font_size or text.font_size) / self.unit
        font.setPixelSize(min(max(round(size), 1), _LARGEST_RUN))
        if text.bold if run.bold is None else run.bold:
            font.setBold(True)
        if text.italic if run.italic is None else run.italic:
            font.setItalic(True)
        return font

    def _paragraph(self, spans: list[Span]) -> QTextLayout:
        layout = QTextLayout("".join(words for words, _ in spans), self._styled(TextRun()))
        layout.setTextOption(_option(self._text.align == "justify" and bool(self._text.width)))
        layout.setCacheEnabled(True)
        formats = []
        for start, length, run in _ranges(spans) if len(spans) > 1 or self._text.runs else ():
            style, span = QTextCharFormat(), QTextLayout.FormatRange()
            style.setFont(self._styled(run))
            span.start, span.length, span.format = start, length, style  # type: ignore[attr-defined]
            formats.append(span)
        layout.setFormats(formats)
        return layout

    def _paint_outline(self, painter: QPainter, shown: list[int], scale: float) -> None:
        """It is cleared from under the letters, if it would show through them."""
        text, modes = self._text, QPainter.CompositionMode
        color, reach = qt_color(text.outline_color), text.outline / self.unit
        clear = any(parse_color(style.color or text.color)[3] < 1 for _, style, _ in self._runs)
        largest = max(run.font_size or text.font_size for run in (TextRun(), *text.runs))
        if (largest / self.unit + 2 * reach) * scale <= LARGEST_MASK:
            runs = [self._runs[index][0] for index in shown]
            draw_masks(painter, runs, color, reach)
            fill = partial(draw_masks, painter, runs)
        else:
            painter.strokePath(path := self._outline(shown), outline_pen(color, reach))
            fill = partial(painter.fillPath, path)
        if clear:
            painter.setCompositionMode(modes.CompositionMode_DestinationOut)
            fill(QColor("black"))
            painter.setCompositionMode(modes.CompositionMode_SourceOver)

    def _outline(self, runs: list[int]) -> QPainterPath:
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        for index in runs:
            if index not in self._outlines:
                self._outlines[index] = outline_of(self._runs[index][0])
            path.addPath(self._outlines[index])
        return path


@cache
def _option(justified: bool) -> QTextOption:
    flags = Qt.AlignmentFlag
    option = QTextOption(flags.AlignJustify if justified else flags.AlignLeft | flags.AlignAbsolute)
    option.setTextDirection(Qt.LayoutDirection.LayoutDirectionAuto)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    option.setTabStopDistance(2 * _EM)
    return option


def _arranged(layouts: list[QTextLayout], text: Text) -> QRectF:
    """Breaks and places the lines, and returns their box."""
    limit = min(text.width / text.font_size * _EM, _WIDEST) if text.width else _WIDEST
    lines = []
    for layout in layouts:
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(min(limit + text.overrun / text.font_size * _EM, _WIDEST))
            lines.append(line)
        layout.endLayout()
    width = limit if text.width else max(line.naturalTextWidth() for line in lines)
    y = bottom = 0.0
    for line in lines:
        line.setPosition(QPointF((width - line.naturalTextWidth()) * _SHARES[text.align], y))
        bottom = y + line.height()
        y = min(y + line.height() * text.line_spacing, _WIDEST)
    return QRectF(0, 0, width, bottom)


def _ranges(spans: list[Span]) -> Iterator[tuple[int, int, TextRun]]:
    """The start and length of each span, as Qt counts them."""
    start = 0
    for words, run in spans:
        if length := len(words.encode("utf-16-le", "surrogatepass")) // 2:
            yield start, length, run
        start += length


def _styled_runs(layout: QTextLayout, spans: list[Span]) -> Iterator[tuple[QGlyphRun, TextRun]]:
    """Each lies on one line, in one font and style."""
    ranges = list(_ranges(spans))
    for line in map(layout.lineAt, range(layout.lineCount())):
        first, end = line.textStart(), line.textStart() + line.textLength()
        for start, length, style in ranges:
            if (count := min(start + length, end) - max(start, first)) > 0:
                yield from ((run, style) for run in line.glyphRuns(max(start, first), count))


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
