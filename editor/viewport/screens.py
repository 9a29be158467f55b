"""What a frame is shown on: an OpenGL framebuffer, or pixels in memory."""

import weakref
from abc import ABC, abstractmethod

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPaintDevice, QPainter

from render.canvas import Image
from render.geometry import Affine, Rect
from render.gpu import Device, Texture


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
        if smooth and area.size != image.rect.size:
            # A linear copy may take in the texels around the picture, which hold anything.
            onto = Affine.onto(area) @ Affine.onto(image.rect).inverted()
            for rim in image.rect.without(image.rect.grown(-1)):
                covered = Rect(*map(round, onto.box(rim)))
                self.show(device, image.cropped(rim), covered, smooth=False)


class Reader:
    """Keeps the last texture that it read, since a pan or an overlay often changes no texel."""

    def __init__(self) -> None:
        self._texture: weakref.ref[Texture] | None = None
        self._submissions = 0
        self._rows = np.empty((0, 0), np.uint32)

    def picture(self, device: Device, texture: Texture) -> QImage:
        """It holds until the next call."""
        last = self._texture and self._texture()
        if last is not texture or self._submissions != device.submissions:
            self._rows = device.read_words(texture)
            self._texture, self._submissions = weakref.ref(texture), device.submissions
        return QImage(self._rows.data, texture.width, texture.height, QImage.Format.Format_RGB32)


class RasterScreen(Screen):
    """Qt's raster engine stretches and paints several times as quickly as software OpenGL."""

    def __init__(self, paint_device: QPaintDevice, size: tuple[int, int], reader: Reader) -> None:
        super().__init__(paint_device, size)
        self._reader = reader

    def show(self, device: Device, image: Image, area: Rect, smooth: bool = True) -> None:
        picture = self._reader.picture(device, image.texture)
        shown = QRectF(image.rect.x0 - image.x, image.rect.y0 - image.y, *image.rect.size)
        ratio = self.paint_device.devicePixelRatioF()
        with QPainter(self.paint_device) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
            painter.scale(1 / ratio, 1 / ratio)
            painter.drawImage(QRectF(area.x0, area.y0, *area.size), picture, shown)
