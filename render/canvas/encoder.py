"""Collects the commands of a frame, and lends it textures."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from time import perf_counter

from render.geometry import Rect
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
        self._served: dict[object, Texture] = {}
        """By request, since most frames repeat those of the last."""

    def take(self, width: int, height: int, format: Format, room: float = 1.0) -> Texture:
        """Of this size; or else, with `room`, of up to that many times its area."""
        request = width, height, format, room
        texture = self._served.get(request)
        if texture is None or texture not in self.idle:
            texture = self._tightest(*request)
            if texture is None:
                return Texture(width, height, format)
            self._served[request] = texture
        self.idle.remove(texture)
        return texture

    def _tightest(self, width: int, height: int, format: Format, room: float) -> Texture | None:
        roomy, most = None, width * height * room
        for texture in reversed(self.idle):
            fits = texture.width >= width and texture.format == format and texture.height >= height
            if fits and (area := texture.width * texture.height) <= most:
                roomy, most = texture, area
                if area == width * height:
                    break
        return roomy

    def trim(self) -> None:
        if self._trimmed != set(self.idle):
            del self.idle[:-IDLE_TARGETS]
            while sum([texture.bytes for texture in self.idle]) > IDLE_BYTES:
                del self.idle[0]
            idle = self._trimmed = set(self.idle)
            self._served = {key: each for key, each in self._served.items() if each in idle}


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
        commands = self._commands
        if commands and type(last := commands[-1]) is Pass and last.target is target:
            _, area, draws, _, packing = last
            if area == scissor and packing == packed and type(draws) is list:
                draws.append(draw)
                return
        commands.append(tuple.__new__(Pass, (target, scissor, [draw], None, packed)))

    def mark(self) -> int:
        """Where the next command goes."""
        return len(self._commands)

    def filled_once(self, target: Texture, mark: int) -> bool:
        """Whether only the last command since a mark touches a target, with one covering draw."""
        own = [c for c in self._commands[mark:] if not isinstance(c, Lap) and c.target is target]
        if len(own) != 1 or (last := own[0]) is not self._commands[-1] or type(last) is not Pass:
            return False
        return last.clear is None and len(last.draws) == 1 and last.draws[0].vertices is None

    def cut_last(self, areas: list[Area]) -> None:
        """Confine the last pass to these parts."""
        last = self._commands.pop()
        assert isinstance(last, Pass)
        whole, draws = _as_rect(*last.scissor), tuple(last.draws)
        for area in areas:
            if not (part := whole.intersect(_as_rect(*area))).empty:
                self._commands.append(last._replace(scissor=(*part[:2], *part.size), draws=draws))

    def recorded(self, record: Callable[[], None]) -> list[Command]:
        """Takes out what `record` adds, in a form that later draws leave as it is."""
        earlier, self._commands, draw_calls = self._commands, [], self.draw_calls
        try:
            record()
            own = self._commands
        finally:
            self._commands, self.draw_calls = earlier, draw_calls
        return [c._replace(draws=tuple(c.draws)) if isinstance(c, Pass) else c for c in own]

    def extend(self, commands: list[Command], draw_calls: int) -> None:
        self._commands += commands
        self.draw_calls += draw_calls

    def take(self, size: tuple[int, int], format: Format = DEEP, exact: bool = False) -> Texture:
        """A target to keep, with any content. Unless `exact` it may be larger than asked."""
        return self.pool.take(*_rounded(size, exact, self.device.max_texture_size), format)

    def borrow(self, size: tuple[int, int], format: Format = DEEP, exact: bool = False) -> Texture:
        """As `take`, but it goes back by itself when the frame ends, even in an error."""
        width, height = _rounded(size, exact, self.device.max_texture_size)
        texture = self.pool.take(width, height, format, 1 if exact else _ROOMIEST)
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


def _as_rect(x: int, y: int, width: int, height: int) -> Rect:
    return Rect(x, y, x + width, y + height)


@lru_cache(maxsize=256)
def _rounded(size: tuple[int, int], exact: bool, limit: int) -> tuple[int, int]:
    (width, height), step = size, 1 if exact else _SIZE_STEP
    if width > limit or height > limit:
        raise GpuError(f"{width}×{height} pixels is past this GPU's limit of {limit}")
    width, height = max(width + -width % step, step), max(height + -height % step, step)
    return min(width, limit), min(height, limit)
