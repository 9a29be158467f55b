"""Pixel arrays as Qt images."""

from PySide6.QtGui import QImage

from render.scene.sources import Rgba8


def to_qimage(pixels: Rgba8, premultiplied: bool = False) -> QImage:
    """A copy that owns its pixels."""
    height, width, _ = pixels.shape
    formats = QImage.Format
    form = formats.Format_RGBA8888_Premultiplied if premultiplied else formats.Format_RGBA8888
    return QImage(pixels.tobytes(), width, height, form).copy()
