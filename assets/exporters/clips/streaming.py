"""Hands frames to an encoder on another thread, while the next ones are drawn."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Full, Queue
from typing import NamedTuple

from render.scene import Rgba8

_WAITING_FRAMES = 3
Frames = Iterable[Rgba8]


class Encoding(NamedTuple):
    """What an encoder knows of a clip before its first frame."""

    size: tuple[int, int]
    fps: float
    transparent: bool
    lossless: bool


def stream(frames: Frames, encode: Callable[[Frames], None]) -> None:
    """`frames` is read on this thread, which has the OpenGL context. An error stops both sides."""
    waiting: Queue[Rgba8 | None] = Queue(_WAITING_FRAMES)

    def taken() -> Iterator[Rgba8]:
        while (frame := waiting.get()) is not None:
            yield frame

    def hand_over(frame: Rgba8 | None) -> bool:
        while not encoding.done():
            with suppress(Full):
                waiting.put(frame, timeout=0.1)
                return True
        return False

    with ThreadPoolExecutor(1) as pool:
        encoding = pool.submit(encode, taken())
        try:
            for frame in frames:
                if not hand_over(frame):
                    break
        finally:
            hand_over(None)
        encoding.result()
