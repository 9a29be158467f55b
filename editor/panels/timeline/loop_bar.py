"""The loop range and the scene's end, on the timeline's ruler."""

from typing import Literal

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QPainter

from editor import theme
from editor.document import Document
from editor.panels.timeline.lanes import LABELS, LOOP_BAR, RULER, Lanes
from editor.target import SCENE
from render.scene import Timeline

End = Literal["loop_start", "loop_end"]
_SHORTEST, _GRIP = 0.01, 5


def paint(painter: QPainter, area: QRect, lanes: Lanes, timeline: Timeline) -> None:
    """What lies outside the range is shaded, and what lies past the end more so."""
    if timeline.loop_range is None:
        return
    start, end, last = (
        min(max(lanes.x(time), 0), area.width() + 2 * _GRIP)
        for time in (*timeline.loop_range, timeline.length or 1e12)
    )
    painter.setClipRect(area.adjusted(LABELS, 0, 0, 0))
    for left, right in ((lanes.x(0), start), (end, area.width()), (last, area.width())):
        shaded = QRectF(left, RULER, max(right - left, 0), area.height())
        painter.fillRect(shaded, theme.color("disabled", 0.14))
    painter.fillRect(QRectF(start, 1, end - start, LOOP_BAR - 2), theme.color("selection"))
    for left in (start, end - _GRIP):
        painter.fillRect(QRectF(left, 0, _GRIP, LOOP_BAR), theme.color("accent"))


def end_at(point: QPointF, lanes: Lanes, timeline: Timeline) -> End | None:
    if timeline.loop_range is None or point.y() > LOOP_BAR or point.x() < LABELS:
        return None
    start, end = (abs(lanes.x(time) - point.x()) for time in timeline.loop_range)
    return None if min(start, end) > 2 * _GRIP else "loop_start" if start < end else "loop_end"


def set_end(document: Document, end: End, time: float) -> None:
    """An end that passes the other one sends that back to its default."""
    old: Timeline = document.get(SCENE, "timeline")
    if end == "loop_start":
        start = round(max(min(time, (old.length or 1e9) - _SHORTEST), 0), 4)
        kept = old.loop_end if old.loop_end and old.loop_end > start else None
        new = replace(old, loop_start=start, loop_end=kept)
    else:
        time = max(time, _SHORTEST)
        start = old.loop_start if old.loop_start < time else 0.0
        new = replace(
            old, loop_start=start, loop_end=None if 0 < (old.length or 0) <= time else time
        )
    document.set(SCENE, "timeline", new, "Set loop range")


def clear(document: Document) -> None:
    length = document.get(SCENE, "timeline.length")
    document.set(SCENE, "timeline", Timeline(length), "Clear loop range")
