"""The scene's sounds and videos, as bars below the tracks."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF
from PySide6.QtGui import QPainter

from editor import theme
from editor.document import Document
from editor.panels.timeline.lanes import LABELS, ROW, RULER, Lanes
from editor.target import EditTarget, entity_title
from editor.widgets.controls import paint_text
from editor.widgets.icons import ICON, component_icon, paint_icon
from render.animation import root_of
from render.animation.binding import bind
from render.animation.curves import Curve, Curves
from render.scene import AssetError, AssetPending
from render.scene.media import PEAK_SAMPLES, SAMPLE_RATE, Recording, Sound, Video

MAX_LANES = 100
_KINDS = ("sound", "video")
_NARROWEST = 6


class MediaLane(NamedTuple):
    """One entity's sound, or else its video."""

    target: EditTarget
    title: str
    kind: str
    clip: Sound | Video
    duration: float
    """0 while the file is loading or bad."""
    recording: Recording | None
    volume: Curve | None

    @property
    def end(self) -> float:
        """Of its first run."""
        return self.clip.start + self.duration

    def span(self, lanes: Lanes, width: int) -> tuple[float, float]:
        """The bar's left and right edge, no further out than just beyond the view."""
        left = lanes.x(self.clip.start)
        right = width if self.clip.loop else max(lanes.x(self.end), left + _NARROWEST)
        return max(left, 0), min(right, width)

    def levels(self, times: np.ndarray) -> np.ndarray:
        """How loud it is between each two of the times, from 0 to 1."""
        assert self.recording and isinstance(self.clip, Sound)
        into = np.maximum(times - self.clip.start, 0)
        into = into % self.duration if self.clip.loop else into
        peaks = self.recording.peaks
        places = np.minimum(into * SAMPLE_RATE // PEAK_SAMPLES, len(peaks) - 1).astype(np.intp)
        volume = Curves([self.volume]).at(times[1:])[:, 0] if self.volume else self.clip.volume
        levels: np.ndarray = np.maximum.reduceat(peaks[: places.max() + 1], places)[:-1] * volume
        return levels.clip(0, 1)


def media_lanes(document: Document) -> list[MediaLane]:
    world = document.world
    kinds = {
        row: kind
        for kind in reversed(_KINDS)
        if kind in world.stores
        for row in world.stores[kind].rows()[:MAX_LANES].tolist()
    }
    return [_lane(document, row, kinds[row]) for row in sorted(kinds)]


def _lane(document: Document, row: int, kind: str) -> MediaLane:
    world, duration, recording = document.world, 0.0, None
    clip = world.authored_component(row, kind)
    with suppress(AssetError, AssetPending):
        recording = document.assets.sound(clip.file) if kind == "sound" else None
        duration = (recording or document.assets.video(clip.file)).duration
    animation = world.authored_component(row, "animation")
    tracks = bind(animation, root_of(world, row)).tracks if animation else ()
    volume = next((curve for field, curve in tracks if field.field == "sound.volume"), None)
    target, title = EditTarget.entities(world.ids[row]), entity_title(world, row)
    return MediaLane(target, title, kind, clip, duration, recording, volume)


def lane_at(point: QPointF, lanes: Lanes, media: list[MediaLane]) -> MediaLane | None:
    index = int((point.y() - lanes.top(len(lanes.rows))) // ROW)
    return media[index] if point.y() >= RULER and 0 <= index < len(media) else None


def mover(document: Document, lane: MediaLane) -> Callable[[float], None]:
    """Gives the clip another start. An entity's video and sound move together."""
    found = {kind: document.get(lane.target, kind) for kind in _KINDS}
    leads = {kind: clip.start - lane.clip.start for kind, clip in found.items() if clip}

    def move(start: float) -> None:
        start = max(start, -min(leads.values())) + 0.0
        with document.transaction(f"Move {lane.title} in time"):
            for kind, lead in leads.items():
                document.set(lane.target, f"{kind}.start", round(start + lead, 4))

    return move


def paint(painter: QPainter, area: QRect, lanes: Lanes, media: list[MediaLane], bars: bool) -> None:
    for index, lane in enumerate(media, len(lanes.rows)):
        if not RULER - ROW < (top := lanes.top(index)) < area.height():
            continue
        painter.setClipRect(area.adjusted(0, RULER, 0, 0))
        role, label = "text" if lane.duration else "error", QRect(0, top, LABELS, ROW)
        paint_icon(painter, 8, label, component_icon(lane.kind), "muted")
        paint_text(painter, label.adjusted(ICON + 12, 0, -4, 0), lane.title, role)
        left, right = lane.span(lanes, area.width())
        if bars and left < right:
            painter.setClipRect(area.adjusted(LABELS, RULER, 0, 0))
            _paint_bar(painter, QRectF(left, top + 1, right - left, ROW - 2), lanes, lane)


def _paint_bar(painter: QPainter, bar: QRectF, lanes: Lanes, lane: MediaLane) -> None:
    painter.fillRect(bar, theme.color("accent", 0.25))
    xs = np.arange(int(bar.left()), int(bar.right()) + 1)
    times, y = lanes.start + (xs - lanes.x(lanes.start)) / lanes.zoom, bar.center().y()
    if lane.recording and len(xs) > 1:
        heights = np.maximum(lane.levels(times) * bar.height() / 2, 0.3).tolist()
        painter.setPen(theme.color("accent"))
        columns = zip((xs + 0.5).tolist(), heights, strict=False)
        painter.drawLines([QLineF(x, y - height, x, y + height) for x, height in columns])
    if lane.clip.loop and lane.duration * lanes.zoom > _NARROWEST:
        runs = np.maximum(times - lane.clip.start, 0) // lane.duration
        for x in xs[1:][np.diff(runs) > 0].tolist():
            painter.fillRect(QRectF(x - 1, bar.top(), 1, bar.height()), theme.color("base"))
