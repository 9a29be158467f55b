"""Unpacks LZF, which Krita's tiles are in.

Its copies must be made one after another, which numpy cannot do. But they are the same kind as
DEFLATE's, so numpy spells all tokens anew in that format's fixed codes (RFC 1951), for zlib.
"""

import zlib
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from render.scene import MultiplaneError

Ints = NDArray[Any]
_FIRST_COPY, _FIRST_LONG_COPY = 32, 224
"""A token's first byte tells its kind. Below these it counts literal bytes, less one."""
_TOKEN_BYTES = bytes([*range(2, 34), *[2] * 192, *[3] * 32])
_GAP = max(_TOKEN_BYTES)
_LONGEST, _SHORTEST = 258, 3
"""Of DEFLATE's copies. LZF's may be six bytes longer."""
_FIRST_OF_NINE_BITS = 144
_LAST_FIXED_BLOCK, _HEADER_BITS, _END_BITS = 0b011, 3, 7


def unpack_all(streams: Sequence[bytes], size: int) -> NDArray[np.uint8]:
    """Indexed [stream, byte]. Each must give exactly `size` bytes."""
    lengths = np.array([len(stream) for stream in streams])
    _require((lengths > 0) & (lengths <= 2 * size))
    joined, ends = bytes(_GAP).join([*streams, b""]), np.cumsum(lengths + _GAP) - _GAP
    packed, gaps = np.frombuffer(joined, np.uint8), ends[:, None] + np.arange(_GAP)
    tokens = _tokens(joined, ends - lengths, gaps)
    first = packed.take(tokens)
    counts = np.where(first < _FIRST_COPY, first + 1, (first >> 5) + 2).astype(np.intp)
    copying, long = np.flatnonzero(first >= _FIRST_COPY), np.flatnonzero(first >= _FIRST_LONG_COPY)
    counts[long] += packed.take(tokens.take(long) + 1)
    copies, first = tokens.take(copying), first.take(copying)
    last_bytes = copies + 1 + (first >= _FIRST_LONG_COPY)
    back = (first & 31).astype(np.intp) << 8 | packed.take(last_bytes)
    written = counts.cumsum()
    _require(written[tokens.searchsorted(ends) - 1] == size * np.arange(1, len(streams) + 1))
    counts = counts.take(copying)
    _require(back < (written.take(copying) - counts) % size)

    # Each packed byte gets a code. Those that are no literal and begin no copy get an empty one.
    codes, bits = _symbols()[0].take(packed), np.uint8(8) + (packed >= _FIRST_OF_NINE_BITS)
    bits[tokens] = bits[last_bytes] = bits[copies + 1] = bits[gaps] = 0
    split = np.flatnonzero(counts > _LONGEST)
    counts[split] -= 2 * _SHORTEST
    codes[copies], bits[copies] = _copies(counts, back)
    rests = copies[split] + 1
    codes[rests], bits[rests] = _copies(np.full_like(split, 2 * _SHORTEST), back[split])
    used = np.flatnonzero(bits != 0)
    plain = zlib.decompress(_block(codes.take(used), bits.take(used)), -15, len(streams) * size)
    return np.frombuffer(plain, np.uint8).reshape(-1, size)


def _require(holds: NDArray[np.bool_]) -> None:
    if not holds.all():
        raise MultiplaneError("a tile is damaged")


def _tokens(joined: bytes, starts: Ints, gaps: Ints) -> Ints:
    """Where each token begins. All streams are walked in step, and stop in the gap after each."""
    following = np.arange(len(joined)) + np.frombuffer(joined.translate(_TOKEN_BYTES), np.uint8)
    following[gaps] = gaps
    is_token, at = np.zeros(len(joined), bool), starts
    while (at < gaps[:, 0]).any():
        is_token[at] = True
        is_token[np.concatenate([at := following[at] for _ in range(64)])] = True
    _require(at == gaps[:, 0])
    is_token[at] = False
    return np.flatnonzero(is_token)


def _copies(counts: Ints, back: Ints) -> tuple[Ints, Ints]:
    """The codes, and their bits, that copy so many bytes from `back` + 1 bytes before."""
    length, length_bits = _lengths().take(counts - _SHORTEST, axis=1)
    distance, distance_bits = _distances().take(back, axis=1)
    return length | distance << length_bits, length_bits + distance_bits


def _block(codes: Ints, bits: Ints) -> bytes:
    """A whole DEFLATE stream. The code that ends it is all zeros."""
    ends = bits.cumsum(dtype=np.intp) + _HEADER_BITS
    starts = ends - bits
    words = np.zeros((ends[-1] + _END_BITS) // 32 + 1, np.intp)
    np.add.at(words, starts >> 5, codes << (starts & 31))
    words[0] |= _LAST_FIXED_BLOCK
    words[1:] |= words[:-1] >> 32
    return words.astype("<u4").tobytes()


@cache
def _symbols() -> Ints:
    """[code or bits, symbol]: the bytes, the end, and then the classes of length."""
    runs = (0x30, 144, 8), (0x190, 112, 9), (0, 24, 7), (0xC0, 8, 8)
    pairs = [(_mirrored(code + n, bits), bits) for code, count, bits in runs for n in range(count)]
    return np.array(pairs, np.uint32).T.copy()


@cache
def _lengths() -> Ints:
    """[code or bits, length - 3]"""
    classes = _symbols()[:, 257:].T.tolist()
    spans = [(*classes[n], max(n // 4 - 1, 0)) for n in range(28)]
    table = _with_extra_bits(spans)
    table[:, _LONGEST - _SHORTEST] = classes[28]
    return table


@cache
def _distances() -> Ints:
    """[code or bits, distance - 1], as far as LZF reaches."""
    return _with_extra_bits([(_mirrored(n, 5), 5, max(n // 2 - 1, 0)) for n in range(26)])


def _with_extra_bits(classes: list[tuple[int, ...]]) -> Ints:
    """A class is a code, its bits, and the number of bits after it that tell its members apart."""
    pairs = [(code | n << bits, bits + x) for code, bits, x in classes for n in range(1 << x)]
    return np.array(pairs, np.uint32).T.copy()


def _mirrored(code: int, bits: int) -> int:
    """DEFLATE stores a code from its highest bit, and all else from the lowest."""
    return int(f"{code:0{bits}b}"[::-1], 2)
