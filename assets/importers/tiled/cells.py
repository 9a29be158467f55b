"""The cells of a tile layer, in each of Tiled's encodings."""

import base64
import zlib

import msgspec
import numpy as np
import zstandard

from assets.importers.tiled import model
from render.scene import MultiplaneError
from render.scene.tiles import Cells


def encoded_blocks(layer: model.TiledLayer, tiled: model.TiledMap) -> list[model.TiledChunk]:
    # An empty layer of an infinite map has a blank <data>.
    if layer.chunks or not layer.data or (isinstance(layer.data, str) and layer.data.isspace()):
        return layer.chunks
    width = int(tiled.width if layer.width is None else layer.width)
    height = int(tiled.height if layer.height is None else layer.height)
    return [model.TiledChunk(width, height, layer.data)]


def cell_blocks(layer: model.TiledLayer, tiled: model.TiledMap) -> list[tuple[int, int, Cells]]:
    """Rectangles of global tile ids with their flags, each with its first column and row."""
    blocks = []
    for chunk in encoded_blocks(layer, tiled):
        count = chunk.width * chunk.height
        cells = _decoded(chunk.data, layer, count)
        if len(cells) != count:
            found = "more" if len(cells) > count else f"{len(cells):,}"
            raise MultiplaneError(f"it needs {chunk.width}×{chunk.height} cells, but has {found}")
        x, y = chunk.x + int(layer.x), chunk.y + int(layer.y)
        blocks.append((x, y, cells.reshape(chunk.height, chunk.width)))
    return blocks


def _decoded(data: str | list[int], layer: model.TiledLayer, count: int) -> Cells:
    try:
        if isinstance(data, str) and layer.encoding == "base64":
            raw = _inflated(base64.b64decode(data), layer.compression, 4 * count + 4)
            return np.frombuffer(raw, "<u4", len(raw) // 4).astype(np.uint32)
        if isinstance(data, str) and layer.encoding != "csv":
            raise MultiplaneError(f'the encoding "{layer.encoding}" is unknown')
        if isinstance(data, str):
            data = msgspec.json.decode(f"[{data.strip().rstrip(',')}]", type=list[int])
        return np.array(data, np.int64).astype(np.uint32)
    except (ValueError, OverflowError, zlib.error, zstandard.ZstdError) as error:
        form = layer.compression or layer.encoding or "tile"
        cause = "it is not a list of numbers" if isinstance(error, msgspec.DecodeError) else error
        raise MultiplaneError(f"its {form} data is damaged: {cause}") from None


def _inflated(data: bytes, compression: str, most: int) -> bytes:
    """Never more than `most` bytes, whatever the data claims."""
    if compression in ("zlib", "gzip"):
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, most)
    if compression == "zstd":
        return zstandard.ZstdDecompressor().stream_reader(data).read(most)
    if compression:
        raise MultiplaneError(f'the compression "{compression}" is unknown')
    return data
