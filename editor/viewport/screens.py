"""What a frame is shown on: an OpenGL framebuffer, or pixels in memory."""

from abc import ABC, abstractmethod

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPaintDevice, QPainter

from render.canvas import Image
from render.geometry import Rect
from render.gpu import Device


class Screen(ABC):
    """It takes the renderer's pictures, and Qt's painting over them."""

    def __init__(self, paint_device: QPaintDevice, size: tuple[int, int]) -> None:
        self.paint_device = paint_device
        self.size = size
        """In device pixels."""

    @abstractmethod
    def show(self, device: Device, image: Image, area: Rect, smooth: bool = True) -> None:
        """Stretch a picture over device pixels, which count from the top left corner."""


class FramebufferScreen(Screen):
    """That of a widget or window whose OpenGL context is current."""

    def __init__(self, paint_device: QPaintDevice, size: tuple[int, int], framebuffer: int) -> None:
        super().__init__(paint_device, size)
        self._framebuffer = framebuffer

    def show(self, device: Device, image: Image, area: Rect, smooth: bool = True) -> None:
        target = area.x0, self.size[1] - area.y1, *area.size
        device.present(image.texture, image.area(image.rect), self._framebuffer, target, smooth)


class RasterScreen(Screen):
    """Qt's raster engine stretches and paints several times as quickly as software OpenGL."""

    def show(self, device: Device, image: Image, area: Rect, smooth: bool = True) -> None:
        pixels = device.read_words(image.texture, image.area(image.rect))
        picture = QImage(pixels.data, *image.rect.size, QImage.Format.Format_RGB32)
        ratio = self.paint_device.devicePixelRatioF()
        with QPainter(self.paint_device) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
            painter.scale(1 / ratio, 1 / ratio)
            painter.drawImage(QRectF(area.x0, area.y0, *area.size), picture)
