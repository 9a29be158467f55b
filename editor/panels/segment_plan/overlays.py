"""Seeing the plan at work. These draw over the finished picture, and touch none of its caches."""

from collections.abc import Hashable
from dataclasses import replace
from time import monotonic

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from editor import theme
from editor.commands.layers import PlannedSegment
from editor.images import to_qimage
from editor.panels.segment_plan import edits
from editor.throttle import Throttle
from editor.viewport import Overlay
from editor.viewport.painting import draw_label, pen, qt_transform
from editor.viewport.widget import Viewport
from render.geometry import Affine
from render.pipeline import View
from render.runtime import Engine
from render.scene.sources import Rgba8

FLASH_S = 0.5
TOLERANCE = 8
"""Of 255: cached and live pictures round differently."""
TINT_SHRINK = 2


class RepaintFlash(Overlay):
    """Flashes each rectangle that the renderer repaints, fading over `FLASH_S` seconds."""

    id = "repaint_flash"
    title = "Flash What Is Repainted"
    shown_at_start = False

    def __init__(self, viewport: Viewport) -> None:
        super().__init__(viewport)
        self.flashes: dict[tuple[int, int, int, int], float] = {}
        """When each rectangle was last repainted."""
        self.throttle = Throttle(self.editor, 60, lambda: self.viewport.update())

    def paint(self, painter: QPainter) -> None:
        now = monotonic()
        with self.viewport.drawing() as engine:
            damage = engine.renderer.report(engine.view).damage if engine else ()
        self.flashes = {rect: at for rect, at in self.flashes.items() if now - at < FLASH_S}
        self.flashes |= dict.fromkeys(damage, now)
        painter.scale(*[1 / self.viewport.devicePixelRatioF()] * 2)
        for rect, at in self.flashes.items():
            strength = 1 - (now - at) / FLASH_S
            painter.setPen(pen(theme.color("error", strength)))
            painter.setBrush(theme.color("error", 0.2 * strength**4))
            painter.drawRect(QRectF(*rect))
        if self.flashes:
            self.throttle.request()


class _ReadBack(Overlay):
    """An overlay that renders extra views between frames, and shows an image computed from them."""

    shown_at_start = False

    def __init__(self, viewport: Viewport) -> None:
        super().__init__(viewport)
        self.image = QImage()
        self.legend = ""
        self._to_stage = Affine()
        self._views: dict[Hashable, View] = {}
        self._wanted: set[Hashable] = set()
        self.throttle = Throttle(self.editor, 150, self._renew)
        self.editor.frame_drawn.connect(self._frame_drawn)
        self.editor.document_changed.connect(self._forget)

    def measure(self, engine: Engine) -> Rgba8 | None:
        """The image to show, with straight alpha, or None if the last one is still right."""
        raise NotImplementedError

    def follow(self, key: Hashable, engine: Engine, wanted: View) -> tuple[View, bool]:
        """Draw the kept view for `key` as `wanted` says. Also returns whether it changed."""
        view = self._views.setdefault(key, wanted)
        self._wanted.add(key)
        view.become(wanted)
        engine.renderer.render(view, self.document.time)
        return view, engine.renderer.report(view).submitted

    def paint(self, painter: QPainter) -> None:
        if not self.image.isNull():
            painter.save()
            painter.setTransform(qt_transform(self.viewport.stage_matrix() @ self._to_stage), True)
            painter.drawImage(0, 0, self.image)
            painter.restore()
            line = 1 + (self.id == CacheDifference.id and self.viewport.shows(SegmentTint.id))
            at = self.viewport.width() / 2, self.viewport.height() - 6 - 24 * line
            draw_label(painter, at, self.legend, 0.5)

    def _frame_drawn(self) -> None:
        if self.viewport.shows(self.id):
            self.throttle.request()
        elif self._views:
            self._forget()

    def _forget(self) -> None:
        self.image, self._views = QImage(), {}

    def _renew(self) -> None:
        if not self.viewport.isVisible() or self.viewport.takeover:
            return
        self._wanted = set()
        with self.viewport.drawing() as engine:
            pixels = self.measure(engine) if engine else None
        self._views = {key: view for key, view in self._views.items() if key in self._wanted}
        if pixels is not None:
            height, width, _ = pixels.shape
            self.image = to_qimage(pixels).convertToFormat(
                QImage.Format.Format_ARGB32_Premultiplied
            )
            across, down = self.viewport.width() / width, self.viewport.height() / height
            self._to_stage = self.viewport.stage_matrix().inverted() @ Affine(across, 0, 0, down)
            self.viewport.update()


class SegmentTint(_ReadBack):
    """Tints each pixel by the segment that draws it: cool if cached, warm if live."""

    id = "segment_tint"
    title = "Tint by Segment"

    def measure(self, engine: Engine) -> Rgba8 | None:
        """Each pixel takes the colour of the segments that show in it."""
        assert engine.view.size and engine.view.window
        width, height = (-(-side // TINT_SHRINK) for side in engine.view.size)
        bare = replace(
            engine.view,
            size=(width, height),
            transparent=True,
            cache=False,
            profile=False,
            window=engine.view.window._replace(scale=engine.view.window.scale / TINT_SHRINK),
            light=False,
            post=False,
            scene_filters=False,
        )
        segments = edits.segments_drawn(engine.world)
        drawn = [
            self.follow((at, segment), engine, replace(bare, only_layers=frozenset(segment.layers)))
            for at, segment in enumerate(segments)
        ]
        if not any(changed for _, changed in drawn):
            return None
        pixels = np.zeros((height, width, 4), np.uint8)
        for at, (view, _) in enumerate(drawn):
            cover = engine.renderer.capture(view, self.document.time)[..., 3]
            color = segment_color(at, segments)
            shows = cover > np.minimum(pixels[..., 3], 48)
            pixels[shows] = color.red(), color.green(), color.blue(), 130
        self.legend = "Greens and blues are cached; oranges and yellows are live"
        return pixels


def segment_color(index: int, segments: list[PlannedSegment]) -> QColor:
    """Segments of one strategy differ in hue."""
    strategy = segments[index].strategy
    turn = sum(segment.strategy == strategy for segment in segments[:index]) % 3
    hue = theme.color(edits.ROLES[strategy]).hue()
    return QColor.fromHsv((hue + (0, 30, -25)[turn]) % 360, 210, 240)


class CacheDifference(_ReadBack):
    """Draws the scene again without caches, and highlights the pixels that differ."""

    id = "cache_difference"
    title = "Difference Between Cached and Live"

    def measure(self, engine: Engine) -> Rgba8 | None:
        live, changed = self.follow(
            "live", engine, replace(engine.view, cache=False, profile=False)
        )
        if not changed:
            return None
        time = self.document.time
        cached, fresh = (
            engine.renderer.capture(view, time)[..., :3] for view in (engine.view, live)
        )
        errors = (np.maximum(cached, fresh) - np.minimum(cached, fresh)).max(axis=2)
        shades = np.array(
            [(0, 0, 0, 190)]
            + [(0, 80 + 20 * error, 80 + 20 * error, 220) for error in range(1, TOLERANCE + 1)]
            + [(255, 0, 200, 255)] * (255 - TOLERANCE),
            np.uint8,
        )
        wrong = int(np.count_nonzero(errors > TOLERANCE))
        verdict = f"{wrong:,} pixels differ by more than rounding" if wrong else "only rounding"
        largest = int(errors.max())
        self.legend = "Cached and live are identical"
        if largest:
            self.legend = f"Cached and live differ by up to {largest} of 255: {verdict}"
        pixels: Rgba8 = shades[errors]
        return pixels


OVERLAYS: list[type[Overlay]] = [SegmentTint, CacheDifference, RepaintFlash]
