"""A submission is plain data. The device keeps one OpenGL object for each, by its identity.

Positions here are OpenGL's: row 0 is the bottom of a target, and the first row of an upload.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from numpy.typing import NDArray

Format = Literal["rgba8", "rgba16", "rgba16f", "rgba32f", "r32f"]
"""`rgba16` holds 0..1, as bytes do."""
BYTES_PER_TEXEL: dict[Format, int] = {
    "rgba8": 4,
    "rgba16": 8,
    "rgba16f": 8,
    "rgba32f": 16,
    "r32f": 4,
}
Primitive = Literal["triangles", "strip", "points"]
Area = tuple[int, int, int, int]
"""x, y, width, height."""
Factor = Literal[
    "0", "1", "srcAlpha", "1-srcAlpha", "src", "1-src", "dst", "dstAlpha", "1-dstAlpha"
]
Factors = tuple[Factor, Factor, Factor, Factor]
"""For source and destination colour, then for source and destination alpha."""


class TextureWrite(NamedTuple):
    """Pixels to upload, and the texel at which they begin."""

    pixels: NDArray[Any]
    """[row, column, 4], or [layer, row, column, 4]; uint8, or float32 for the float formats."""
    x: int
    y: int
    layer: int


@dataclass(eq=False)
class Texture:
    """Something to sample and, if it is flat, to draw on."""

    width: int
    height: int
    format: Format = "rgba8"
    kind: Literal["flat", "array", "volume"] = "flat"
    layers: int = 1
    writes: list[TextureWrite] = field(default_factory=list)
    """Kept, so that a larger array or a new context can be filled again."""
    version: int = 0

    @classmethod
    def of(cls, pixels: NDArray[Any]) -> "Texture":
        """Flat or a volume, and bytes or floats, as the array is."""
        height, width = pixels.shape[-3:-1]
        texture = cls(width, height, "rgba8" if pixels.itemsize == 1 else "rgba32f")
        if pixels.ndim == 4:
            texture.kind, texture.layers = "volume", len(pixels)
        texture.write(pixels)
        return texture

    def write(self, pixels: NDArray[Any], x: int = 0, y: int = 0, layer: int = 0) -> None:
        if self.kind == "flat" and pixels.shape[:2] == (self.height, self.width):
            self.writes.clear()
        self.writes.append(TextureWrite(pixels, x, y, layer))
        self.version += 1

    @property
    def bytes(self) -> int:
        return self.width * self.height * self.layers * BYTES_PER_TEXEL[self.format]


@dataclass(eq=False)
class Buffer:
    """Vertex data that stays on the GPU. Call `changed` after writing to it."""

    data: NDArray[Any]
    version: int = 0
    changes: list[tuple[int, int]] = field(default_factory=list)

    def changed(self, start: int = 0, stop: int | None = None) -> None:
        self.changes.append((start, len(self.data) if stop is None else stop))
        del self.changes[:-32]
        self.version += 1


@dataclass(eq=False, frozen=True)
class Program:
    """The complete GLSL sources of a vertex and a fragment shader."""

    vertex: str
    fragment: str


@lru_cache(maxsize=128)
def program(vertex: str, fragment: str) -> Program:
    """The same sources give the same object, and so one compilation."""
    return Program(vertex, fragment)


class Sampled(NamedTuple):
    """A texture as a uniform's value, with how it is filtered and wrapped."""

    texture: Texture
    smooth: bool = False
    wrap: Literal["clamp", "repeat", "mirror", "clear"] = "clamp"
    words: bool = False
    """An rgba16 texel is read as two unsigned integers. Only for a software device."""


class Stencil(NamedTuple):
    """Draw only where the stencil is `level`; with a `step`, change it there and draw nothing."""

    level: int
    step: Literal[-1, 0, 1] = 0


class Solid(NamedTuple):
    """Draw by indices, behind what is nearer. The pass must clear its target."""

    indices: Buffer
    """Of uint32."""
    hides: bool = True
    """It writes its depth."""
    culled: bool = True
    """Clockwise triangles are left out."""


class Draw(NamedTuple):
    """One draw call, with all the state that it needs."""

    program: Program
    vertex_count: int
    """Of one instance, when `instanced`."""
    vertices: NDArray[Any] | Buffer | None = None
    """Records of float32 fields, named as the shader's inputs. A bare array is streamed."""
    instanced: bool = False
    """Each record is one instance."""
    primitive: Primitive = "triangles"
    uniforms: Mapping[str, Any] = {}
    """Numbers, tuples, arrays and `Sampled` textures. Those the program lacks are ignored."""
    blend: Factors | None = None
    stencil: Stencil | None = None
    viewport: Area | None = None
    """What clip space spans; by default the target."""
    clip_planes: int = 0
    """How many of `gl_ClipDistance` the vertex shader writes."""
    solid: Solid | None = None


class Pass(NamedTuple):
    """Draws on one target within one scissor, after an optional clear."""

    target: Texture
    scissor: Area
    draws: Sequence[Draw] = ()
    clear: tuple[float, float, float, float] | None = None
    packed: bool = False
    """Its shaders write an rgba8 pixel as one unsigned integer. Only for a software device."""


class Copy(NamedTuple):
    """Between two textures, without scaling or blending."""

    source: Texture
    area: Area
    target: Texture
    x: int
    y: int


@dataclass(eq=False)
class Stopwatch:
    """The GPU time between `Lap` commands, added up."""

    seconds: float = 0.0


class Lap(NamedTuple):
    """Waits for the GPU, then starts or stops a watch. For profiling only."""

    watch: Stopwatch
    start: bool


Command = Pass | Copy | Lap


class Submission(NamedTuple):
    """The commands of one frame, in order."""

    commands: Sequence[Command]
    version: object = None
    """One that equals the last submission's is not submitted. None always is."""
