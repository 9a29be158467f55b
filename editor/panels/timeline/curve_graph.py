"""The curve editor: one track's value over time, with the handles of its easing."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF
from PySide6.QtGui import QPainter

from editor import theme
from editor.edits.key_shapes import bezier_of, tidy
from editor.edits.keys import KeyRef, in_order
from editor.panels.timeline.lanes import KEY_RADIUS, LABELS, RULER, Lane, Lanes, diamond, round_step
from editor.viewport.painting import pen, polygon
from editor.widgets.controls import paint_text
from render.animation.binding import bind
from render.animation.curves import Curves
from render.scene import Animation, Key

_ROLES = ("error", "success", "accent", "muted")
"""Red, green and blue stand for x, y and z too."""
_MARGIN, _MIN_MARK, _REACH = 12, 26, KEY_RADIUS + 3


class EaseHandle(NamedTuple):
    """One of the two handles on the way from `key` to the next."""

    key: Key
    arrives: bool
    way: tuple[QPointF, QPointF]
    """The way's ends, on the curve that changes most."""
    position: QPointF


class CurveGraph:
    """Hit-tests and paints one lane's curves, on the lanes' scale of time and its own of values."""

    def __init__(self, lanes: Lanes, lane: Lane, root: Struct) -> None:
        """Raises `ValueError` for a track that has no curve."""
        self.lane, self._lanes = lane, lanes
        ((self._field, curve),) = bind(Animation("once", (lane.track,)), root).tracks
        self._keys, self._values = in_order(lane.track.keys), np.array(curve.values, float)
        self._curves = Curves([curve])
        self.scale = 0.0, 1.0
        """The y of the value 0, and the pixels for each unit."""

    def fit(self, height: int) -> None:
        """Show the whole curve and all handles."""
        self.scale = 0.0, 1.0
        samples = self._curves.at(np.linspace(0, self._keys[-1].time, 256))
        ends = [-handle.position.y() for handle in self.handles()]
        values = np.concatenate([samples.ravel(), self._values.ravel(), ends])
        low, high = float(values.min()), float(values.max())
        low, high = (low - 1, high + 1) if high - low < 1e-6 else (low, high)
        zoom = max(height - RULER - 2 * _MARGIN, 10) / (high - low)
        self.scale = RULER + _MARGIN + high * zoom, zoom

    def point(self, time: float, value: float) -> QPointF:
        return QPointF(self._lanes.x(time), self.scale[0] - value * self.scale[1])

    def handles(self) -> Iterator[EaseHandle]:
        for at, (key, following) in enumerate(pairwise(self._keys)):
            values = self._values[at : at + 2]
            start, end = values[:, np.abs(values[1] - values[0]).argmax()].tolist()
            if (ease := bezier_of(key)) and start != end:
                way = self.point(key.time, start), self.point(following.time, end)
                for arrives, (x, y) in ((False, ease[:2]), (True, ease[2:])):
                    time = key.time + x * (following.time - key.time)
                    yield EaseHandle(key, arrives, way, self.point(time, start + y * (end - start)))

    def handle_at(self, point: QPointF) -> EaseHandle | None:
        """None if a key is nearer."""
        handle = min(self.handles(), key=lambda h: _distance(h.position, point), default=None)
        reach = min(_REACH, *(_distance(place, point) for _, _, place in self._points()))
        return handle if handle and _distance(handle.position, point) <= reach else None

    def key_at(self, point: QPointF) -> KeyRef | None:
        key, _, place = min(self._points(), key=lambda each: _distance(each[2], point))
        return self.lane.ref(key) if _distance(place, point) <= _REACH else None

    def keys_in(self, box: QRectF) -> set[KeyRef]:
        return {self.lane.ref(key) for key, _, place in self._points() if box.contains(place)}

    def raiser(self, pressed: QPointF) -> Callable[[Key, float], Key]:
        """Moves a key so many pixels down, on the curve at `pressed` and all that lie on it."""
        nearest = min(
            (place for _, _, place in self._points()), key=lambda p: _distance(p, pressed)
        )
        parts = [part for _, part, place in self._points() if _distance(place, nearest) < 1e-6]
        field, zoom = self._field, self.scale[1]
        digits = max(math.ceil(math.log10(zoom)), 0)

        def raised(key: Key, down: float) -> Key:
            numbers = np.array(field.lanes(key.value), float)
            numbers[parts] -= round(down / zoom, digits)
            return replace(key, value=field.value(list(tidy(numbers.clip(field.low, field.high)))))

        return raised

    def paint(self, painter: QPainter, area: QRect) -> None:
        self._paint_values(painter, area)
        lanes, xs = self._lanes, np.arange(LABELS, area.width() + 1, 1.5)
        ys = self.scale[0] - self._curves.at(lanes.time(xs)) * self.scale[1]  # type: ignore[arg-type]
        for part in reversed(range(ys.shape[1])):
            painter.setPen(pen(_ROLES[part % 4] if ys.shape[1] > 1 else "accent", 1.6))
            painter.drawPolyline(polygon(zip(xs.tolist(), ys[:, part].tolist(), strict=True)))
        painter.setBrush(theme.color("handle"))
        painter.setPen(pen("handle"))
        for handle in self.handles():
            painter.drawLine(QLineF(handle.way[handle.arrives], handle.position))
            painter.drawEllipse(handle.position, 3, 3)
        for key, _, place in self._points():
            role = "handle" if self.lane.ref(key) in lanes.selected else "text"
            diamond(painter, place.x(), place.y(), role, "base")

    def _points(self) -> Iterator[tuple[Key, int, QPointF]]:
        for key, numbers in zip(self._keys, self._values.tolist(), strict=True):
            for part, number in enumerate(numbers):
                yield key, part, self.point(key.time, number)

    def _paint_values(self, painter: QPainter, area: QRect) -> None:
        zero, zoom = self.scale
        step = round_step(_MIN_MARK / zoom)
        first, last = ((zero - y) / zoom / step for y in (area.height(), RULER))
        for count in range(math.ceil(first), math.floor(last) + 1):
            y = round(zero - count * step * zoom)
            text = f"{round(count * step, 8):g}"
            width = painter.fontMetrics().horizontalAdvance(text) + 4
            painter.fillRect(LABELS, y, area.width() - LABELS - width - 3, 1, theme.color("border"))
            if RULER + 6 <= y <= area.height() - 6:
                paint_text(painter, QRect(area.width() - width, y - 8, width, 16), text, "muted")


def ease_with(handle: EaseHandle, to: QPointF, level: bool) -> Any:
    """The key's ease with this handle at `to`. With `level`, the motion rests at that end."""
    start, end = handle.way
    x = min(max((to.x() - start.x()) / max(end.x() - start.x(), 1e-9), 0), 1)
    y = float(handle.arrives) if level else (to.y() - start.y()) / (end.y() - start.y())
    old, x, y = bezier_of(handle.key) or (), round(x, 3), round(y, 3)
    return tidy((*old[:2], x, y) if handle.arrives else (x, y, *old[2:]))


def _distance(first: QPointF, second: QPointF) -> float:
    return QLineF(first, second).length()
