"""Icons for the things in a scene, and a quick way to paint many."""

from functools import lru_cache

from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QPainter, QPixmap

from editor import theme
from editor.glyphs import paint_glyph
from render.ecs import World

ICON = 16
SCENE_ICON, LAYER_ICON, FILTER_ICON = "mdi6.movie-open-outline", "mdi6.layers-outline", "mdi6.blur"
_PICTURED = {
    "instance": "cube-outline", "model": "cube-scan",
    "sprite": "image-outline", "shape": "shape-outline", "text": "format-text",
    "bitmapText": "format-font", "mesh": "vector-triangle", "tileMap": "grid",
    "particles": "shimmer", "fog": "weather-fog", "light": "lightbulb-on-outline",
    "marker": "map-marker-outline",
    "video": "filmstrip", "sound": "volume-high",
    "button": "gesture-tap-button", "bar": "battery-70", "textInput": "form-textbox",
    "scrollArea": "arrow-up-down",
}  # fmt: skip
_OTHERS = {
    "occluder": "box-shadow", "shader": "auto-fix", "order": "order-numeric-ascending",
    "clip": "crop", "mask": "drama-masks", "renderGroup": "folder-multiple-image",
    "emission": "flare", "pin": "pin-outline",
    "properties": "tag-outline", "animation": "animation-play-outline", "script": "language-python",
}  # fmt: skip


def component_icon(name: str) -> str:
    return f"mdi6.{_PICTURED.get(name) or _OTHERS.get(name, 'puzzle-outline')}"


def entity_icon(world: World, row: int) -> str:
    for name in _PICTURED:
        if world.authored_component(row, name) is not None:
            return component_icon(name)
    if world.tree.size[row] > 1:
        return "mdi6.folder-outline"
    is_occluder = world.authored_component(row, "occluder") is not None
    return component_icon("occluder") if is_occluder else "mdi6.vector-point"


def paint_icon(painter: QPainter, x: int, row: QRect, name: str, role: str = "text") -> None:
    """From `x`, in the middle of the row's height."""
    pixmap = _pixmap(name, theme.color(role).rgba(), painter.device().devicePixelRatioF())
    painter.drawPixmap(x, row.top() + (row.height() - ICON) // 2, pixmap)


@lru_cache(maxsize=256)
def _pixmap(name: str, rgba: int, ratio: float) -> QPixmap:
    pixmap = QPixmap(round(ICON * ratio), round(ICON * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(QColor(0, 0, 0, 0))
    with QPainter(pixmap) as painter:
        paint_glyph(painter, QRect(0, 0, ICON, ICON), name, QColor.fromRgba(rgba))
    return pixmap
