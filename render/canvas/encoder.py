"""Collects the commands of a frame, and lends it textures."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from render.gpu import Device, GpuError, Stopwatch, Submission, Texture
from render.gpu.data import Area, Command, Draw, Format, Lap, Pass

DEEP: Format = "rgba16"
"""What colour is gathered in. It saturates as bytes do, but faint layers are not rounded away."""
IDLE_TARGETS, IDLE_BYTES = 32, 160 << 20
CACHE_BYTES = 512 << 20
_SIZE_STEP = 64


class TexturePool:
    """Render targets that nobody is using."""

    def __init__(self) -> None:
        self.idle: list[Texture] = []

    def take(self, width: int, height: int, format: Format) -> Texture:
        for index in reversed(range(len(self.idle))):
            texture = self.idle[index]
            if (texture.width, texture.height, texture.format) == (width, height, format):
                return self.idle.pop(index)
        return Texture(width, height, format)

    def trim(self) -> None:
        del self.idle[:-IDLE_TARGETS]
        while sum(texture.bytes for texture in self.idle) > IDLE_BYTES:
            del self.idle[0]


class Encoder:
    """Records the commands of one frame, and owns the texture pool and the caches' budget.

    Nothing reaches OpenGL before `submit`.
    """

    def __init__(self, device: Device) -> None:
        self.device = device
        self.pool = TexturePool()
        self.caching = True
        """Whether surfaces keep their picture after the frame."""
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
            isinstance(last, Pass)
            and (last.target, last.scissor, last.packed) == (target, scissor, packed)
            and isinstance(last.draws, list)
        ):
            last.draws.append(draw)
        else:
            self._commands.append(Pass(target, scissor, [draw], None, packed))

    def take(self, size: tuple[int, int], format: Format = DEEP, exact: bool = False) -> Texture:
        """A target to keep, with any content. Unless `exact` it may be larger than asked."""
        limit = self.device.max_texture_size
        if max(size) > limit:
            raise GpuError(f"{size[0]}×{size[1]} pixels is past this GPU's limit of {limit}")
        step = 1 if exact else _SIZE_STEP
        width, height = (min(max(1, -(-side // step)) * step, limit) for side in size)
        return self.pool.take(width, height, format)

    def borrow(self, size: tuple[int, int], format: Format = DEEP, exact: bool = False) -> Texture:
        """As `take`, but it goes back by itself when the frame ends, even in an error."""
        self._lent.append(self.take(size, format, exact))
        return self._lent[-1]

    def give_back(self, texture: Texture) -> None:
        """Once its last reader is recorded. Anything but a borrowed texture is ignored."""
        for index in reversed(range(len(self._lent))):
            if self._lent[index] is texture:
                self.pool.idle.append(self._lent.pop(index))
                return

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
            return self.device.submit(Submission(self._commands))
        finally:
            self.submit_seconds += perf_counter() - started
            self.discard()

    def discard(self) -> None:
        self._commands = []
        self.pool.idle += self._lent
        self._lent.clear()
        self.pool.trim()
