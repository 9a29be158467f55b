"""Art on its way from a panel, a file manager or the clipboard to the viewport."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from PySide6.QtCore import QBuffer, QMimeData, Qt
from PySide6.QtGui import QDropEvent, QImage

from render.scene import Grid

ASSET_MIME = "application/x-multiplane-assets"
_IMAGE_TYPES = {"image/svg+xml": ".svg", "image/png": ".png", "image/gif": ".gif"}
"""Taken as they are, which keeps curves, frames and colour profiles."""


class DraggedAsset(msgspec.Struct, frozen=True):
    """A file, or one frame of a sheet or grid, carried by drag and drop."""

    path: str
    """Absolute: an image, a sheet, a font, or a scene or map to open."""
    frame: str | None = None
    grid: Grid | None = None
    prefab: bool = False
    """A scene is to be placed as an instance, and not opened."""


def asset_mime(assets: Iterable[DraggedAsset]) -> QMimeData:
    mime = QMimeData()
    mime.setData(ASSET_MIME, msgspec.json.encode(list(assets)))
    return mime


def dragged_assets(mime: QMimeData) -> list[DraggedAsset]:
    """The assets in data made by `asset_mime`, or else the local files in it."""
    if mime.hasFormat(ASSET_MIME):
        return msgspec.json.decode(mime.data(ASSET_MIME).data(), type=list[DraggedAsset])
    return [DraggedAsset(str(Path(url.toLocalFile()))) for url in mime.urls() if url.isLocalFile()]


def accept_as_copy(event: QDropEvent) -> None:
    """Never as a move: a file manager would then delete the user's file."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()


def image_file(mime: QMimeData) -> tuple[str, bytes] | None:
    """The suffix and content of a file for the image in the data, if it has one."""
    for kind, suffix in _IMAGE_TYPES.items():
        if data := bytes(mime.data(kind).data()):
            return suffix, data
    if (text := mime.text().strip()).startswith(("<svg", "<?xml")) and text.endswith("</svg>"):
        return ".svg", text.encode(errors="replace")
    if not mime.hasImage() or (image := QImage(mime.imageData())).isNull():
        return None
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return ".png", bytes(buffer.data().data())
