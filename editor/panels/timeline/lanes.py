"""The timeline's rows and its scale of time, and how they are painted."""

import math
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap, QPixmapCache

from editor import theme
from editor.edits.keys import KeyRef
from editor.target import EditTarget
from editor.viewport.painting import pen, polygon
from editor.widgets.controls import paint_text
from render.scene import Key, Track

LABELS, RULER, ROW, INSET = 150, 28, 22, 12
LOOP_BAR = 7
"""The top of the ruler."""
KEY_RADIUS = 5.5
_PHASES = 4
"""A key is drawn at the nearest of so many places within a pixel."""
_MIN_MARK = 70
"""Pixels between two numbers of the ruler."""


class Lane(NamedTuple):
    """One row of the timeline: a track and its owner."""

    target: EditTarget
    place: int
    """Among its animation's tracks."""
    track: Track
    title: str
    field: str | None
    """In the file's spelling; None if the target has no such field."""

    def ref(self, key: Key) -> KeyRef:
        return KeyRef(self.target, self.place, key.time)


@dataclass
class Lanes:
    """The timeline's rows, selected keys and time scale. It hit-tests and paints them.

    `start` is in seconds, `zoom` in pixels a second, and `scroll` in pixels.
    """

    rows: list[Lane] = field(default_factory=list)
    selected: set[KeyRef] = field(default_factory=set)
    start: float = 0.0
    """The time at the left edge."""
    zoom: float = 120.0
    """Pixels for each second."""
    scroll: int = 0

    def x(self, time: float) -> float:
        return LABELS + INSET + (time - self.start) * self.zoom

    def time(self, x: float) -> float:
        return self.start + (x - LABELS - INSET) / self.zoom

    def top(self, index: int) -> int:
        return RULER + index * ROW - self.scroll

    @property
    def mark(self) -> float:
        """Seconds between two numbers of the ruler."""
        return round_step(_MIN_MARK / self.zoom)

    def snapped(self, time: float, free: bool = False) -> float:
        step = 0.001 if free else self.mark / 10
        return round(round(time / step) * step, 4)

    def lane_at(self, y: float) -> Lane | None:
        index = int((y - self.top(0)) // ROW)
        return self.rows[index] if y >= RULER and 0 <= index < len(self.rows) else None

    def key_at(self, point: QPointF) -> KeyRef | None:
        lane = self.lane_at(point.y())
        if lane is None or point.x() < LABELS:
            return None
        key = min(lane.track.keys, key=lambda k: abs(self.x(k.time) - point.x()), default=None)
        return (
            lane.ref(key) if key and abs(self.x(key.time) - point.x()) <= KEY_RADIUS + 2 else None
        )

    def keys_in(self, box: QRectF) -> set[KeyRef]:
        return {
            lane.ref(key)
            for index, lane in enumerate(self.rows)
            if box.top() < self.top(index) + ROW - 4 and box.bottom() > self.top(index) + 4
            for key in lane.track.keys
            if box.left() <= self.x(key.time) <= box.right()
        }

    def all_keys(self) -> dict[KeyRef, Key]:
        return {lane.ref(key): key for lane in self.rows for key in lane.track.keys}

    def paint(self, painter: QPainter, area: QRect, time: float, graphed: Lane | None) -> None:
        """With a `graphed` lane, the keys are left to the curve editor."""
        painter.fillRect(area, theme.color("base"))
        painter.fillRect(0, 0, LABELS, area.height(), theme.color("panel"))
        painter.fillRect(0, 0, area.width(), RULER, theme.color("panel"))
        painter.setClipRect(area.adjusted(LABELS, 0, 0, 0))
        self._paint_ruler(painter, area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for index in range(
            self.scroll // ROW, min(len(self.rows), (self.scroll + area.height()) // ROW)
        ):
            lane, top = self.rows[index], self.top(index)
            painter.setClipRect(area.adjusted(0, RULER, 0, 0))
            if lane is graphed:
                painter.fillRect(0, top, LABELS, ROW, theme.color("selection"))
            role = "text" if lane.field else "error"
            paint_text(painter, QRect(8, top, LABELS - 8 - ROW, ROW), lane.title, role)
            keyed = any(abs(key.time - time) < 1e-4 for key in lane.track.keys)
            diamond(
                painter, LABELS - ROW / 2, top + ROW / 2, "handle" if keyed else "panel", "muted"
            )
            painter.setClipRect(area.adjusted(LABELS, RULER, 0, 0))
            if graphed is None:
                self._paint_keys(painter, lane, top + ROW / 2, area.width())

    def paint_playhead(self, painter: QPainter, area: QRect, time: float, echo: float) -> None:
        """`echo` is where a loop has brought the time."""
        painter.setClipRect(area.adjusted(LABELS, 0, 0, 0))
        for at, alpha in ((echo, 0.4), (time, 1.0)):
            x = min(max(self.x(at), 0), area.width() + 10)
            painter.setPen(pen(theme.color("accent", alpha), 1.5))
            painter.setBrush(theme.color("accent", alpha))
            painter.drawLine(QLineF(x, RULER, x, area.height()))
            painter.drawPolygon(polygon([(x - 4, RULER - 7), (x + 4, RULER - 7), (x, RULER)]))

    def _paint_ruler(self, painter: QPainter, area: QRect) -> None:
        step = self.mark / 10
        for count in range(
            int(self.start / self.mark) * 10, int(self.time(area.width()) / step) + 1
        ):
            x, numbered = round(self.x(count * step)), count % 10 == 0
            painter.setPen(theme.color("border"))
            painter.drawLine(
                x,
                LOOP_BAR + 2 if numbered else RULER - 4,
                x,
                area.height() if numbered and self.rows else RULER,
            )
            if numbered:
                label = f"{round(count * step, 4):g} s"
                paint_text(
                    painter, QRect(x + 4, LOOP_BAR, _MIN_MARK, RULER - LOOP_BAR - 4), label, "muted"
                )

    def _paint_keys(self, painter: QPainter, lane: Lane, y: float, width: int) -> None:
        xs = [min(max(self.x(key.time), 0), width + 10) for key in lane.track.keys]
        painter.setPen(pen("disabled", 2))
        painter.drawLine(QLineF(min(xs, default=0), y, max(xs, default=0), y))
        ratio = painter.device().devicePixelRatioF()
        mark, top = cache(partial(_mark, ratio)), round(y * ratio) - _reach(ratio)
        for key, x in zip(lane.track.keys, xs, strict=True):
            if LABELS - KEY_RADIUS < x < width + KEY_RADIUS:
                left, phase = divmod(round(x * ratio * _PHASES), _PHASES)
                fill = "handle" if self.selected and lane.ref(key) in self.selected else "text"
                ease = key.ease if key.ease in ("step", "linear") else "curved"
                corner = QPointF((left - _reach(ratio)) / ratio, top / ratio)
                painter.drawPixmap(corner, mark(fill, ease, phase))


def _reach(ratio: float) -> int:
    """From a key's middle to the edge of its picture, in device pixels."""
    return math.ceil((KEY_RADIUS + 2) * ratio)


def _mark(ratio: float, fill: str, ease: str, phase: int) -> QPixmap:
    """A key's picture. Copying it takes a tenth of the time that painting it does."""
    name = f"key {ratio} {theme.color(fill).name()} {theme.color('base').name()} {ease} {phase}"
    if QPixmapCache.find(name, picture := QPixmap()):
        return picture
    reach = _reach(ratio)
    picture = QPixmap(2 * reach, 2 * reach)
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    x, y = (reach + phase / _PHASES) / ratio, reach / ratio
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        diamond(painter, x, y, fill, "base")
        if ease == "step":
            painter.drawRect(QRectF(x - 4.5, y - 4.5, 9, 9))
        elif ease != "linear":
            painter.drawEllipse(QPointF(x, y), KEY_RADIUS, KEY_RADIUS)
    QPixmapCache.insert(name, picture)
    return picture


def round_step(least: float) -> float:
    """The next of …, 0.5, 1, 2, 5, 10, …"""
    power = 10.0 ** math.floor(math.log10(least))
    return next((power * k for k in (1, 2, 5) if power * k >= least), power * 10)


def diamond(painter: QPainter, x: float, y: float, fill: str, edge: str) -> None:
    r = KEY_RADIUS
    painter.setPen(pen(edge))
    painter.setBrush(theme.color(fill))
    painter.drawPolygon(
        polygon([(x - r, y), (x, y - r), (x + r, y), (x, y + r)]), Qt.FillRule.OddEvenFill
    )
