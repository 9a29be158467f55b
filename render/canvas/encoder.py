"""Collects the commands of a frame, and lends it textures."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from time import perf_counter

from render.gpu import Device, GpuError, Stopwatch, Submission, Texture
from render.gpu.data import Area, Command, Draw, Format, Lap, Pass

DEEP: Format = "rgba16"
"""What colour is gathered in. It saturates as bytes do, but faint layers are not rounded away."""
IDLE_TARGETS, IDLE_BYTES = 32, 160 << 20
CACHE_BYTES = 512 << 20
_SIZE_STEP = 64
_ROOMIEST = 1.5
"""A borrowed texture may have this many times the area that was asked for."""


class TexturePool:
    """Render targets that nobody is using."""

    def __init__(self) -> None:
        self.idle: list[Texture] = []
        self._trimmed: set[Texture] = set()

    def take(self, width: int, height: int, format: Format, room: float = 1.0) -> Texture:
        """Of this size; or else, with `room`, of up to that many times its area."""
        roomy, most = None, width * height * room
        for texture in reversed(self.idle):
            fits = texture.width >= width and texture.format == format and texture.height >= height
            if fits and (area := texture.width * texture.height) <= most:
                roomy, most = texture, area
                if area == width * height:
                    break
        if roomy is None:
            return Texture(width, height, format)
        self.idle.remove(roomy)
        return roomy

    def trim(self) -> None:
        if not self._trimmed.issuperset(self.idle):
            del self.idle[:-IDLE_TARGETS]
            while sum([texture.bytes for texture in self.idle]) > IDLE_BYTES:
                del self.idle[0]
        self._trimmed = set(self.idle)


class Encoder:
    """Records the commands of one frame, and owns the texture pool and the caches' budget.

    Nothing reaches OpenGL before `submit`.
    """

    def __init__(self, device: Device) -> None:
        self.device = device
        self.pool = TexturePool()
        self.caching = True
        """Whether surfaces keep their picture after the frame."""
        self.saves_pixels = device.software
        """Whether it pays to work out which pixels can be skipped. A GPU fills them sooner."""
        self.hurried = False
        """An exact frame will follow, so a zoom may stretch vector art that is rasterised."""
        self.profiling = False
        self.cache_budget = CACHE_BYTES
        self.cache_bytes = 0
        self.draw_calls = 0
        self.submit_seconds = 0.0
        """Both so far; take differences."""
        self._commands: list[Command] = []
        self._lent: list[Texture] = []

    def add(self, command: Command) -> None:
        self._commands.append(command)

    def draw(self, target: Texture, scissor: Area, draw: Draw, packed: bool = False) -> None:
        self.draw_calls += 1
        last = self._commands[-1] if self._commands else None
        if (
            type(last) is Pass
            and last.target is target
            and last.scissor == scissor
            and last.packed == packed
            and isinstance(last.draws, list)
        ):
            last.draws.append(draw)
        else:
            self._commands.append(tuple.__new__(Pass, (target, scissor, [draw], None, packed)))

    def take(self, size: tuple[int, int], format: Format = DEEP, exact: bool = False) -> Texture:
        """A target to keep, with any content. Unless `exact` it may be larger than asked."""
        return self.pool.take(*self._rounded(size, exact), format)

    def borrow(self, size: tuple[int, int], format: Format = DEEP, exact: bool = False) -> Texture:
        """As `take`, but it goes back by itself when the frame ends, even in an error."""
        texture = self.pool.take(*self._rounded(size, exact), format, 1 if exact else _ROOMIEST)
        self._lent.append(texture)
        return texture

    def give_back(self, texture: Texture) -> None:
        """Once its last reader is recorded. Anything but a borrowed texture is ignored."""
        if texture in self._lent:
            self._lent.remove(texture)
            self.pool.idle.append(texture)

    @contextmanager
    def timing(self, watch: Stopwatch) -> Iterator[None]:
        """While profiling, adds the GPU's time for what the block records to the watch."""
        if self.profiling:
            self.add(Lap(watch, start=True))
        yield
        if self.profiling:
            self.add(Lap(watch, start=False))

    def submit(self) -> bool:
        """End the frame. Returns whether there was anything to send."""
        if not self._commands:
            return False
        started = perf_counter()
        try:
            return self.device.submit(Submission(self._commands), once=True)
        finally:
            self.submit_seconds += perf_counter() - started
            self.discard()

    def discard(self) -> None:
        self._commands = []
        self.pool.idle += self._lent
        self._lent.clear()
        self.pool.trim()

    def _rounded(self, size: tuple[int, int], exact: bool) -> tuple[int, int]:
        (width, height), limit = size, self.device.max_texture_size
        if width > limit or height > limit:
            raise GpuError(f"{width}×{height} pixels is past this GPU's limit of {limit}")
        return _in_steps(width, height, 1 if exact else _SIZE_STEP, limit)


@lru_cache(maxsize=256)
def _in_steps(width: int, height: int, step: int, limit: int) -> tuple[int, int]:
    width, height = max(width + -width % step, step), max(height + -height % step, step)
    return min(width, limit), min(height, limit)
