"""Small pictures of items, made on another thread."""

from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from assets import readers
from editor.images import to_qimage
from editor.panels.asset_browser.listing import AssetItem
from editor.viewport import Viewport
from editor.viewport.model_thumbnail import ModelThumbnail
from editor.viewport.prefab_picture import PrefabPicture
from render.art.cutting import upright_frame
from render.art.svg import SvgPicture
from render.scene import AssetError
from render.scene.sources import Rgba8
from render.scene.sprites import SVG_SUFFIXES

SIDE = 112
"""Twice what is shown, so that they stay sharp at 200%."""
MAX_KEPT = 600
MAX_WAITING = 96
_WORKER = ThreadPoolExecutor(1, "thumbnails")


class Thumbnail(NamedTuple):
    """An item's small picture, if it has one, and a line for its tooltip."""

    image: QImage | None = None
    detail: str = ""
    """Its size or its count of frames, or else why there is no picture."""


class BackgroundJobs(QObject):
    """Runs jobs on a worker thread, and calls back on the GUI thread. Jobs touch no widgets."""

    def __init__(self, parent: QObject, worker: ThreadPoolExecutor) -> None:
        super().__init__(parent)
        self._worker = worker
        self.waiting: dict[Any, tuple[Future[Any], Callable[[Future[Any]], object]]] = {}
        self._timer = QTimer(self)
        self._timer.setInterval(40)
        self._timer.timeout.connect(self._collect)

    def start(
        self, key: Any, work: Callable[[], Any], done: Callable[[Future[Any]], object]
    ) -> None:
        """It replaces any work under the same key."""
        self.drop(key)
        self.waiting[key] = self._worker.submit(work), done
        if not self._timer.isActive():
            self._timer.start()

    def drop(self, key: Any) -> None:
        if key in self.waiting:
            self.waiting.pop(key)[0].cancel()

    def _collect(self) -> None:
        for key, (future, done) in list(self.waiting.items()):
            if future.done():
                del self.waiting[key]
                done(future)
        if not self.waiting:
            self._timer.stop()


class AssetThumbnails(QObject):
    """A cache of recently shown thumbnails, which loads missing ones on a worker thread."""

    arrived = Signal()

    def __init__(self, parent: QObject, viewport: Viewport) -> None:
        super().__init__(parent)
        self._viewport = viewport
        self.work = BackgroundJobs(self, _WORKER)
        self._kept: OrderedDict[AssetItem, Thumbnail] = OrderedDict()

    def of(self, item: AssetItem) -> Thumbnail:
        """The item's thumbnail. A new one is empty, and `arrived` is sent once it has loaded."""
        if item in self._kept:
            self._kept.move_to_end(item)
            return self._kept[item]
        is_drawn = item.is_prefab or item.kind == "model"
        if item.kind in ("image", "sheet", "frame", "video") and item not in self.work.waiting:
            if len(self.work.waiting) >= MAX_WAITING:  # scrolled out of sight by now
                self.work.drop(next(iter(self.work.waiting)))
            self.work.start(
                item, lambda: picture_of(item), lambda made: self._keep(item, *made.result())
            )
        elif is_drawn and item not in self.work.waiting and self._viewport.isValid():
            self.work.start(
                item,
                lambda: _drawn(item),
                lambda read: self._keep(item, *read.result().draw(self._viewport, SIDE)),
            )
        return Thumbnail()

    def _keep(self, item: AssetItem, pixels: Rgba8 | None, detail: str) -> None:
        image = None
        if pixels is not None:
            image = to_qimage(pixels).convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        self._kept[item] = Thumbnail(image, detail)
        if len(self._kept) > MAX_KEPT:
            self._kept.popitem(last=False)
        self.arrived.emit()
        if not self.work.waiting:
            _page.cache_clear()


def _drawn(item: AssetItem) -> PrefabPicture:
    return PrefabPicture(item.file, item.stamp[1]) if item.is_prefab else ModelThumbnail(item.file)


def picture_of(item: AssetItem) -> tuple[Rgba8 | None, str]:
    try:
        if item.file.suffix.lower() in SVG_SUFFIXES and item.kind == "image":
            drawing = readers.read_drawing(item.file)
            scale = SIDE / max(drawing.size)
            width, height = (max(round(side * scale), 1) for side in drawing.size)
            pixels = SvgPicture(replace(drawing, size=(width, height))).straight
            return pixels, "{} × {}, vector".format(*drawing.size)
        if item.kind == "video":
            video = readers.read_video(item.file)
            size = "{:.0f} × {:.0f}".format(*video.size)
            return _shrunk(video.first_frame), f"{size}, {video.duration:.1f} s"
        if item.kind == "image":
            pixels = readers.read_image(item.file)
            plays = ", animated" if readers.is_animated(item.file) else ""
            return _shrunk(pixels), f"{pixels.shape[1]} × {pixels.shape[0]}{plays}"
        frames = [item.frame] if item.frame else list(readers.read_sheet(item.file).frames.values())
        x, y, width, height = frames[0].region
        pixels = _page(frames[0].image, item.stamp)[y : y + height, x : x + width]
        size = "{:g} × {:g}".format(*frames[0].size)
        small = _shrunk(upright_frame(frames[0], pixels)) if pixels.size else None
        return small, size if item.frame else f"{len(frames):,} frames. Double-click to see them."
    except AssetError as error:
        return None, str(error)


@lru_cache(maxsize=1)
def _page(file: str, _stamp: tuple[int, int]) -> Rgba8:
    """A sheet's image. One is cached, since a sheet's frames are asked for in succession."""
    return readers.read_image(Path(file))


def _shrunk(pixels: Rgba8) -> Rgba8:
    image = Image.fromarray(pixels)
    image.thumbnail((SIDE, SIDE))
    return np.asarray(image)
