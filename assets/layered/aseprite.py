"""Aseprite documents: layers, frames, tilemaps, tags and slices."""

import struct
import zlib
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from assets.layered import limits
from assets.layered.aseprite_blending import bake_translucent_blends, merge_reordered
from assets.layered.model import EMPTY, Cel, Document, Node, Slice, SliceKey
from assets.limits import ANIMATION_FRAMES, check_limit
from assets.readers.aseprite_tags import Tag
from assets.readers.color_profiles import Conversion, conversion_for
from render.geometry import Rect
from render.scene import MultiplaneError, Rgba8
from render.scene.fields import Blend

_BLENDS: tuple[Blend, ...] = (
    "alpha", "multiply", "screen", "overlay", "darken", "lighten", "colorDodge", "colorBurn",
    "hardLight", "softLight", "difference", "exclusion", "hue", "saturation", "color",
    "luminosity", "linearDodge", "subtract", "divide",
)  # fmt: skip
_DIRECTIONS: tuple[Any, ...] = ("forward", "reverse", "pingpong", "pingpong_reverse")
_HAS_OPACITY, _COMPOSES_GROUPS, _HAS_UUIDS = 1, 2, 4
_VISIBLE, _EDITABLE, _BACKGROUND, _REFERENCE = 1, 2, 8, 64
_GROUP, _TILEMAP = 1, 2
_RAW_CEL, _LINKED_CEL, _PACKED_CEL, _TILE_CEL = range(4)
_CHUNKS = 2_000_000
_Values = NDArray[np.uint8]
"""As stored: indexed [..., byte of the pixel]."""


class _Cursor:
    """Reads little-endian fields in turn."""

    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, size: int) -> memoryview:
        if not 0 <= size <= len(self.rest):
            raise MultiplaneError("it is cut short or damaged")
        taken, self.rest = self.rest[:size], self.rest[size:]
        return taken

    def fields(self, form: str) -> tuple[Any, ...]:
        return struct.unpack("<" + form, self.take(struct.calcsize("<" + form)))

    def text(self) -> str:
        return str(self.take(*self.fields("H")), "utf-8", "replace")


class _Layer(NamedTuple):
    node: Node
    is_background: bool
    tileset: int | None
    decoders: dict[int, Callable[[], Cel] | int]
    """By frame. A number is the earlier frame whose cel this one shares."""


class _Tileset(NamedTuple):
    shape: tuple[int, int, int]
    """The number of tiles, and their height and width."""
    packed: memoryview
    zero_is_empty: bool


def read_aseprite(data: bytes) -> Document:
    return _Reader(_Cursor(memoryview(data))).document


class _Reader:
    def __init__(self, file: _Cursor) -> None:
        header = file.fields("6xHHHHIH8xB99x")
        count, width, height, depth, self._flags, speed, self._clear_index = header
        if depth not in (8, 16, 32) or not count:
            raise MultiplaneError("its header is damaged")
        check_limit(count, ANIMATION_FRAMES, "frames")
        self.document = document = Document(width, height)
        document.pixel_art, document.durations, document.finish = True, [], self._finish
        self._depth, self._frames = depth // 8, count
        self._layers: list[_Layer] = []
        self._parents: list[Node] = []
        self._tilesets: dict[int, _Tileset] = {}
        self._unpacked: dict[int, _Values] = {}
        self._areas: dict[tuple[int, int], tuple[int, int]] = {}
        self._z_indices: dict[tuple[Node, int], int] = {}
        self._palette = np.zeros((256, 4), np.uint8)
        self._has_new_palette, self._chunks = False, 0
        self._convert: Conversion | None = None
        for self._frame in range(count):
            size, magic, duration = file.fields("IH2xH6x")
            if magic != 0xF1FA:
                raise MultiplaneError(f"frame {self._frame + 1} is damaged")
            document.durations.append((duration or speed or 100) / 1000)
            self._read_chunks(_Cursor(file.take(size - 16)))

    def _read_chunks(self, frame: _Cursor) -> None:
        readers: dict[int, Callable[[_Cursor], None]] = {
            0x0004: partial(self._old_palette, 255),
            0x0011: partial(self._old_palette, 63),
            0x2004: self._layer,
            0x2005: self._cel,
            0x2007: self._color_profile,
            0x2018: self._tags,
            0x2019: self._new_palette,
            0x2022: self._slice,
            0x2023: self._tileset,
        }
        # A frame's palette may follow its cels, which therefore keep this array and not a copy.
        self._palette = self._palette.copy()
        while frame.rest:
            self._count_chunks(1)
            size, kind = frame.fields("IH")
            body = frame.take(size - 6)
            if kind in readers:
                readers[kind](_Cursor(body))

    def _count_chunks(self, count: int) -> None:
        self._chunks += count
        check_limit(self._chunks, _CHUNKS, "chunks, tags and slice keys")

    def _old_palette(self, brightest: int, chunk: _Cursor) -> None:
        index = 0
        for _ in range(0 if self._has_new_palette else chunk.fields("H")[0]):
            skip, count = chunk.fields("BB")
            colors = np.frombuffer(chunk.take(3 * (count or 256)), np.uint8).reshape(-1, 3)
            entries = self._palette[index + skip :][: len(colors)]
            entries[:, :3] = np.rint(colors[: len(entries)] * (255 / brightest)).clip(0, 255)
            entries[:, 3], index = 255, index + skip + len(colors)

    def _new_palette(self, chunk: _Cursor) -> None:
        first, last = chunk.fields("4xII8x")
        self._has_new_palette = True
        for index in range(first, min(last, 255) + 1):
            has_name, *self._palette[index] = chunk.fields("H4B")
            if has_name & 1:
                chunk.text()

    def _color_profile(self, chunk: _Cursor) -> None:
        if chunk.fields("H14x") == (2,):
            self._convert = conversion_for({"icc_profile": bytes(chunk.take(*chunk.fields("I")))})

    def _layer(self, chunk: _Cursor) -> None:
        bits, kind, level, blend, opacity = chunk.fields("HHH4xHB3x")
        name = chunk.text()
        tileset = chunk.fields("I")[0] if kind == _TILEMAP else None
        uuid = bytes(chunk.take(16)).strip(b"\0").hex() if self._flags & _HAS_UUIDS else ""
        check_limit((len(self._layers) + 1) * self._frames, limits.CELS, "layers times frames")
        node = self.document.new_node(name, uuid, level)
        node.visible, node.locked = bits & (_VISIBLE | _REFERENCE) == _VISIBLE, not bits & _EDITABLE
        node.cels, node.is_group = [EMPTY] * self._frames, kind == _GROUP
        node.pass_through = node.is_group and not self._flags & _COMPOSES_GROUPS
        if not node.pass_through:
            node.opacity = opacity / 255 if self._flags & _HAS_OPACITY else 1
            node.blend = _BLENDS[blend] if blend < len(_BLENDS) else "alpha"
        del self._parents[level:]
        if level > len(self._parents) or (level and not self._parents[-1].is_group):
            raise MultiplaneError(f'the layer "{name}" is in a group that does not exist')
        (self._parents[-1].children if level else self.document.layers).append(node)
        self._parents.append(node)
        self._layers.append(layer := _Layer(node, bool(bits & _BACKGROUND), tileset, {}))
        self.document.decoders.append(partial(_decode, layer))

    def _cel(self, chunk: _Cursor) -> None:
        index, x, y, opacity, kind, z_index = chunk.fields("HhhBHh5x")
        if index >= len(self._layers) or self._layers[index].node.is_group or kind > _TILE_CEL:
            raise MultiplaneError(f"frame {self._frame + 1} has a cel that is damaged")
        layer, frame = self._layers[index], self._frame
        if z_index:
            self._z_indices[layer.node, frame] = z_index
        if kind == _LINKED_CEL:
            layer.decoders[frame] = source = chunk.fields("H")[0]
            width, height = self._areas.get((index, source), (0, 0))
        else:
            columns, rows = width, height = chunk.fields("HH")
            colored = partial(self._colored, palette=self._palette, opaque=layer.is_background)
            if kind == _TILE_CEL:
                _, tile_height, tile_width = self._tileset_of(layer).shape
                width, height = columns * tile_width, rows * tile_height

            def decode() -> Cel:
                if kind == _TILE_CEL:
                    pixels = self._tiled(chunk, layer, (rows, columns), colored)
                else:
                    shape = rows, columns, self._depth
                    pixels = colored(_values(chunk.rest, shape, kind == _PACKED_CEL))
                cel = Cel(x, y, pixels)
                return (cel if opacity == 255 else cel.faded(opacity)).cropped()

            layer.decoders[frame] = decode
        self._areas[index, frame] = width, height
        self.document.spend(width, height)

    def _colored(self, values: _Values, palette: Rgba8, opaque: bool) -> Rgba8:
        if self._depth == 1:
            palette = palette.copy()
            palette[self._clear_index] *= opaque
            pixels = palette[values[..., 0]]
        else:
            pixels = values if self._depth == 4 else values.take([0, 0, 0, 1], axis=-1)
        return self._convert(pixels) if self._convert and pixels.size else pixels

    def _tileset(self, chunk: _Cursor) -> None:
        number, flags, count, width, height = chunk.fields("IIIHH16x")
        chunk.text()
        chunk.take(8 * (flags & 1))
        if flags & 2 and width and height:
            self.document.spend(width, height * count)
            packed = chunk.take(*chunk.fields("I"))
            self._tilesets[number] = _Tileset((count, height, width), packed, bool(flags & 4))

    def _tileset_of(self, layer: _Layer) -> _Tileset:
        if layer.tileset not in self._tilesets:
            raise MultiplaneError(f'the tiles of the layer "{layer.node.name}" are not in the file')
        return self._tilesets[layer.tileset]

    def _tiled(
        self,
        chunk: _Cursor,
        layer: _Layer,
        grid: tuple[int, int],
        colored: Callable[[_Values], Rgba8],
    ) -> Rgba8:
        bits, id_bits, x_flip, y_flip, diagonal_flip = chunk.fields("H4I10x")
        if bits not in (8, 16, 32):
            raise MultiplaneError(f"it has tiles of {bits} bits")
        cells = _values(chunk.rest, (*grid, bits // 8), True).view(f"<u{bits // 8}")[..., 0]
        cells, tileset = cells.astype(np.uint32), self._tileset_of(layer)
        count, height, width = tileset.shape
        ids = cells & id_bits
        shown = (ids < count) & ((ids > 0) | (not tileset.zero_is_empty))
        if id(tileset) not in self._unpacked:
            shape = *tileset.shape, self._depth
            self._unpacked[id(tileset)] = _values(tileset.packed, shape, True)
        chosen = self._unpacked[id(tileset)][ids[shown]].reshape(-1, width, self._depth)
        tiles = np.zeros((*grid, height, width, 4), np.uint8)
        tiles[shown] = colored(chosen).reshape(-1, height, width, 4)
        side, turned = min(width, height), cells & diagonal_flip > 0
        squares = tiles[turned][:, :side, :side]
        tiles[turned] = 0
        tiles[turned, :side, :side] = squares.swapaxes(1, 2)
        for flag, axis in ((x_flip, 2), (y_flip, 1)):
            tiles[cells & flag > 0] = np.flip(tiles[cells & flag > 0], axis)
        return tiles.swapaxes(1, 2).reshape(grid[0] * height, grid[1] * width, 4)

    def _tags(self, chunk: _Cursor) -> None:
        self._count_chunks(count := chunk.fields("H8x")[0])
        for _ in range(count):
            first, last, direction, repeat = chunk.fields("HHBH10x")
            last, way = min(last, self._frames - 1), _DIRECTIONS[direction % len(_DIRECTIONS)]
            self.document.tags.append(Tag(chunk.text(), last, first, way, repeat))

    def _slice(self, chunk: _Cursor) -> None:
        count, flags = chunk.fields("II4x")
        self._count_chunks(count)
        name, keys = chunk.text(), []
        for _ in range(count):
            frame, x, y, width, height = chunk.fields("IiiII")
            chunk.take(16 * (flags & 1))
            pivot = chunk.fields("ii") if flags & 2 else None
            keys.append(SliceKey(frame, Rect(x, y, x + width, y + height), pivot))
        if keys:
            self.document.slices[self.document.new_key(f"slice {name}")] = Slice(name, keys)

    def _finish(self) -> None:
        merge_reordered(self.document, self._z_indices)
        bake_translucent_blends(self.document)


def _decode(layer: _Layer) -> None:
    cels = layer.node.cels
    for frame, source in layer.decoders.items():
        if not isinstance(source, int):
            cels[frame] = source()
        elif source < frame:
            cels[frame] = cels[source]


def _values(data: memoryview, shape: tuple[int, ...], is_packed: bool) -> _Values:
    size = int(np.prod(shape))
    raw = zlib.decompressobj().decompress(data, size + 1) if is_packed else bytes(data[:size])
    if len(raw) < size:
        raise MultiplaneError("a cel or a tileset is cut short")
    return np.frombuffer(raw, np.uint8, size).reshape(shape)
