"""Art on its way from a panel or a file manager to the viewport."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from PySide6.QtCore import QMimeData

from render.scene import Grid

ASSET_MIME = "application/x-multiplane-assets"


class DraggedAsset(msgspec.Struct, frozen=True):
    """A file, or one frame of a sheet or grid, carried by drag and drop."""

    path: str
    """Absolute: an image, a sheet, a font, or a scene or map to open."""
    frame: str | None = None
    grid: Grid | None = None


def asset_mime(assets: Iterable[DraggedAsset]) -> QMimeData:
    mime = QMimeData()
    mime.setData(ASSET_MIME, msgspec.json.encode(list(assets)))
    return mime


def dragged_assets(mime: QMimeData) -> list[DraggedAsset]:
    """The assets in data made by `asset_mime`, or else the local files in it."""
    if mime.hasFormat(ASSET_MIME):
        return msgspec.json.decode(mime.data(ASSET_MIME).data(), type=list[DraggedAsset])
    return [DraggedAsset(str(Path(url.toLocalFile()))) for url in mime.urls() if url.isLocalFile()]
