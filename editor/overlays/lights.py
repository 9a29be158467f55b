"""Lights and fog are picked by an icon, never by what they draw."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from editor.glyphs import paint_glyph
from editor.overlays import occluders
from editor.overlays.light_handles import ICON_RADIUS, RING, LightHandles
from editor.viewport.painting import OVERLAY_DARK, OVERLAY_LIGHT, pen
from editor.viewport.tool import Handle, Overlay, Point
from editor.widgets.icons import component_icon
from render.ecs.rows import NO_ROWS, Column, Rows, union
from render.geometry import Box

MAX_ICONS, MAX_GRIPPED = 400, 8
_SUN_ICON = "mdi6.white-balance-sunny"


class LightsOverlay(Overlay):
    """Draws a pickable icon for each light and fog, and handles for the selected lights."""

    id, title, icon = "lights", "Light Icons", "mdi6.lightbulb-on-outline"

    def paint(self, painter: QPainter) -> None:
        self._paint_selection(painter)
        rows, places = self._icons(Box(0, 0, *self.viewport.extent))
        world, ratio = self.document.world, self.viewport.devicePixelRatioF()
        if len(rows) > MAX_ICONS:
            painter.setPen(pen(RING, 5))
            painter.drawPoints([QPointF(x, y) for x, y in places[: 25 * MAX_ICONS].tolist()])
            return
        for row, (x, y) in zip(rows.tolist(), np.rint(places - ICON_RADIUS).tolist(), strict=True):
            kind = "light" if world.component(row, "light") else "fog"
            value = world.component(row, kind)
            icon = _SUN_ICON if kind == "light" and value.kind == "sun" else component_icon(kind)
            badge = _badge(icon, value.color[:7], ratio)
            painter.drawPixmap(QPointF(x, y), badge)

    def pick(self, position: Point) -> str | None:
        rows, places = self._icons(Box(*position, *position).grown(7))
        on_tag = np.hypot(*(places + ICON_RADIUS - position).T) + ICON_RADIUS - 7
        distances = np.minimum(np.hypot(*(places - position).T), on_tag)
        near = np.isin(rows, self.viewport.picker.unlocked(rows)) & (distances <= ICON_RADIUS)
        if not near.any():
            return None
        return str(self.document.world.ids[rows[near][distances[near].argmin()]])

    def handles(self) -> Iterator[Handle]:
        for row in self.viewport.picker.unlocked(self._selected("light")).tolist():
            yield from LightHandles(self.viewport, row).handles()

    def _icons(self, area: Box) -> tuple[Rows, Column]:
        stores, picker = self.document.world.stores, self.viewport.picker
        rows = union([stores[name].rows() for name in ("fog", "light") if name in stores])
        if not len(rows):
            return rows, np.empty((0, 2))
        rows, reach = picker.shown(rows), area.grown(ICON_RADIUS)
        places = picker.matrices(rows)[4:].T
        near = ((places >= reach[:2]) & (places <= reach[2:])).all(axis=1)
        return rows[near], places[near]

    def _selected(self, component: str) -> Rows:
        store, rows = self.document.world.stores.get(component), self.document.selection.rows
        if store is None or len(rows) > MAX_GRIPPED:
            return NO_ROWS
        return self.viewport.picker.shown(store.among(rows))

    def _paint_selection(self, painter: QPainter) -> None:
        world, viewport = self.document.world, self.viewport
        for row in self._selected("light").tolist():
            outline = LightHandles(self.viewport, row).outline()
            for stroke in (pen(QColor(16, 18, 22, 110), 3), pen(RING, 1)):
                painter.strokePath(outline, stroke)
        # So that ticking "casts shadow" shows what it traced, even before there is a light.
        painter.setPen(pen(occluders.COLOR))
        rows = (
            NO_ROWS if viewport.shows(occluders.OccludersOverlay.id) else self._selected("occluder")
        )
        for row in rows.tolist():
            layer = world.layer(world.tree.layer_of(row) or "")
            occluders.paint_edges(painter, self.viewport, layer, Box(0, 0, *viewport.extent), row)


@lru_cache(maxsize=512)
def _badge(icon: str, color: str, ratio: float) -> QPixmap:
    """A thin ring, with its icon at the lower right, so that the lamp shows through."""
    side, tag = 2 * ICON_RADIUS, QRect(2 * ICON_RADIUS - 7, 2 * ICON_RADIUS - 7, 14, 14)
    badge = QPixmap(round((side + 8) * ratio), round((side + 8) * ratio))
    badge.setDevicePixelRatio(ratio)
    badge.fill(Qt.GlobalColor.transparent)
    shade = QColor(OVERLAY_DARK.red(), OVERLAY_DARK.green(), OVERLAY_DARK.blue(), 150)
    with QPainter(badge) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for stroke in (pen(shade, 2), pen(QColor(color))):
            painter.setPen(stroke)
            painter.drawEllipse(QRectF(1, 1, side - 2, side - 2))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(shade)
        painter.drawEllipse(tag)
        paint_glyph(painter, tag, icon, OVERLAY_LIGHT)
    return badge
