"""A light as it stands in its plane at one time."""

import cmath
import math
import zlib
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from render.ecs.rows import Column
from render.geometry import Affine, Box
from render.gpu import Texture
from render.scene.cycles import whole_cycles
from render.scene.lighting import Light

Rgb = tuple[float, float, float]
Audience = Literal["all"] | int | frozenset[str]
"""The layers that a light reaches: all, those of one plane, or those with these ids."""
Cone = tuple[complex, float]
"""Its aim, and half its angle in radians."""
WITHOUT_END = 1e12
"""The reach of a sun, and of a light's copies."""


class Eye(NamedTuple):
    """A point that a light shines from. An area light has several."""

    offset: complex
    """From the light's place."""
    casters: Column | None = None
    """What it draws into its shadow mask; None if nothing is in its way."""


_ONE_EYE = (Eye(0j),)


class ShadowChange(NamedTuple):
    """How a light's shape differs from the one that it replaced, after an occluder moved."""

    before: "LightShape"
    box: Box
    """From the light's place. It shines as before outside this."""


@dataclass(slots=True, eq=False)
class LightShape:
    """All that a light's shadows depend on. Another takes its place when they go out of date."""

    row: int
    plane: int
    place: complex
    """x + iy in its plane."""
    radius: float
    span: complex
    """From one end of an area light's strip to the other."""
    samples: int
    softness: float | None
    """None if it casts no shadows."""
    height: float
    slant: complex
    """A sun's shadow for each pixel of height; 0 for other lights."""
    steps: tuple[float, float]
    """At which it repeats; 0: not."""
    eyes: tuple[Eye, ...] | None = None
    """With their casters. None until a view needs them, so a light out of sight costs nothing."""
    copies: dict[tuple[float, ...], "LightShape"] = field(default_factory=dict, init=False)
    """By their shift: those that a view has needed."""
    change: ShadowChange | None = field(default=None, init=False)

    @property
    def geometry(self) -> tuple[object, ...]:
        source = self.span, self.samples, self.softness, self.height, self.slant
        return self.plane, self.place, self.radius, self.steps, source

    @property
    def endless(self) -> bool:
        return bool(self.slant or any(self.steps))

    @property
    def reach(self) -> float:
        """How far from its place it shines."""
        return self.radius + abs(self.span) / 2

    @property
    def copies_reach(self) -> tuple[float, float]:
        """How far from its place its copies stand, across and down."""
        return WITHOUT_END * bool(self.steps[0]), WITHOUT_END * bool(self.steps[1])

    def box(self, matrix: Affine, cone: Cone | None) -> Box:
        """From its place, under a matrix: what it and its copies shine on."""
        (x0, y0, x1, y1), radius, wide, high = unit_box(matrix, cone), self.radius, 0.0, 0.0
        if self.span or any(self.steps):
            (a, b, c, d), (across, down) = map(abs, matrix[:4]), self.copies_reach
            across, down = across + abs(self.span.real) / 2, down + abs(self.span.imag) / 2
            wide, high = a * across + c * down, b * across + d * down
        return Box(x0 * radius - wide, y0 * radius - high, x1 * radius + wide, y1 * radius + high)

    def shadow_of(self, occluder: Box) -> Box | None:
        """From its place: holds all that a box in its plane can shade. None if that is anywhere."""
        x, y, reach = self.place.real, self.place.imag, self.reach
        source = 2 * (self.softness or 0) + abs(self.span) / 2 + 1
        x0, y0, x1, y1 = occluder.grown(source)
        x0, y0, x1, y1 = x0 - x, y0 - y, x1 - x, y1 - y
        distance = math.hypot(max(x0, 0, -x1), max(y0, 0, -y1))
        if self.endless or not distance:
            return None
        far = max(reach / distance, 1)
        shadow = Box(x0, y0, x1, y1).union(Box(x0 * far, y0 * far, x1 * far, y1 * far))
        return shadow.intersect(Box(-reach, -reach, reach, reach))

    def open_eyes(self) -> tuple[Eye, ...]:
        """The middles of equal parts of the strip, with nothing in their way."""
        count = self.samples
        if count == 1:
            return _ONE_EYE
        return tuple(Eye(self.span * ((index + 0.5) / count - 0.5)) for index in range(count))


class PlacedLight(NamedTuple):
    """Replaced, never changed, so that a view can tell by its identity whether it drew it."""

    settings: Light
    shape: LightShape
    aim: complex
    """A unit vector."""
    axes: tuple[float, ...]
    """Of its entity, in whose space a glow's bounds are given."""
    audience: Audience
    color: Rgb
    """Times its intensity."""
    tint: Rgb
    """What it inherits, alpha and its layer's included. Black while it is hidden."""
    phase: float
    """Of its flicker."""
    image: Texture | None
    waver: float = 1.0
    """The share of its power that the flicker leaves just now."""

    @property
    def shining(self) -> bool:
        (r, g, b), (x, y, z) = self.color, self.tint
        return bool(self.shape.radius and (r * x or g * y or b * z))

    @property
    def flickers(self) -> bool:
        flicker = self.settings.flicker
        return bool(flicker and flicker.amount and flicker.speed)

    @property
    def cone(self) -> Cone | None:
        angle = self.settings.cone
        return (self.aim, math.radians(angle / 2)) if angle else None

    def at_time(self, time: float) -> "PlacedLight":
        if (flicker := self.settings.flicker) is None:
            return self
        turn, slow = flicker.speed * time, whole_cycles(0.37 * flicker.speed, flicker.period) * time
        wave = math.sin(turn + self.phase) * math.sin(slow + 1.7 + self.phase)
        return PlacedLight(*self[:-1], 1 - flicker.amount * (0.5 + 0.5 * wave))


@lru_cache(maxsize=256)
def unit_box(matrix: Affine, cone: Cone | None) -> Box:
    """Around the image of the unit circle, or of a cone's part of it."""
    aim, half = cone or (1, math.pi)

    def farthest(way: complex) -> float:
        return abs(way) * max(math.cos(max(abs(cmath.phase(way / aim)) - half, 0)), 0)

    right, down = complex(matrix.a, matrix.c), complex(matrix.b, matrix.d)
    return Box(-farthest(-right), -farthest(-down), farthest(right), farthest(down))


def flicker_phase(entity_id: str) -> float:
    return zlib.crc32(entity_id.encode(errors="replace")) / 2**32 * math.tau
