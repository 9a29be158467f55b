"""Unpacks LZF. A Krita layer is thousands of small streams, so numpy steps through all at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from render.scene import MultiplaneError

_STRIDE = 32
"""The longest literal run. Each step copies this much, and the next overwrites the excess."""


def unpack_all(streams: Sequence[bytes], size: int) -> NDArray[np.uint8]:
    """Indexed [stream, byte]. Each must give exactly `size` bytes."""
    packed = np.frombuffer(b"".join(streams), np.uint8)
    first, pitch = len(packed) + _STRIDE, size + 3 * _STRIDE
    memory = np.zeros(first + len(streams) * pitch, np.uint8)
    memory[: len(packed)] = packed
    runs = np.ndarray(len(memory) - _STRIDE + 1, f"V{_STRIDE}", memory, strides=(1,))
    lengths = np.array([len(stream) for stream in streams], np.intp)
    end = np.cumsum(lengths)
    start = first + np.arange(len(streams)) * pitch
    read, write, source, left = end - lengths, start.copy(), start.copy(), np.zeros_like(start)
    while len(read):
        control, second, third = (memory[read + ahead].astype(np.intp) for ahead in range(3))
        is_new, is_literal, is_long = left == 0, control < 32, control >= 224
        distance = ((control & 31) << 8 | np.where(is_long, third, second)) + 1
        count = np.where(is_literal, control + 1, (control >> 5) + 2 + is_long * second)
        source = np.where(is_new, np.where(is_literal, read + 1, write - distance), source)
        left = np.where(is_new, count, left)
        read = read + is_new * np.where(is_literal, count + 1, 2 + is_long)
        too_early = is_new & ~is_literal & (source < start)
        if (too_early | (read > end) | (write + left > start + size)).any():
            raise MultiplaneError("a tile is damaged")
        # A copy that overlaps itself repeats a pattern: its source stays, and the pattern doubles.
        known = write - source
        step = np.minimum(np.minimum(left, known), _STRIDE)
        runs[write] = runs[source]
        source, write, left = source + step * (step < known), write + step, left - step
        if not (going := write < start + size).all():
            state = read, write, source, left, start, end
            read, write, source, left, start, end = (column[going] for column in state)
    return memory[first:].reshape(len(streams), pitch)[:, :size]
