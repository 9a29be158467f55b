"""Draws lights, however many, in a few calls."""

import math
from array import array
from collections.abc import Iterable, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import Any

import numpy as np

from render.canvas import Canvas, shader
from render.geometry import Affine, Rect
from render.gpu import Sampled, Texture
from render.gpu.data import Factors
from render.lighting.casters import EDGE, WINDING, magnified
from render.lighting.lights import PlacedLight, Rgb, unit_box
from render.lighting.shadow_masks import PlacedEye, ShadowMasks

_INSTANCE = np.dtype(
    [
        ("aAxes", "4f4"),
        ("aPlace", "2f4"),
        ("aColor", "4f4"),
        ("aProfile", "4f4"),
        ("aSlant", "2f4"),
        ("aMaskShift", "2f4"),
    ]
)
_WALL = np.dtype([("aEdge", "4f4")])
_STEEPEST = 1e6
"""Stands for an edge that does not fade at all."""
_LOWEST = 1e-3
_ONLY_ALPHA: Factors = ("0", "1", "1", "1")


class LightBatch:
    """Lights on one grid. Their shapes must have their eyes, unless `shadows` is off."""

    def __init__(self, matrix: Affine, shadows: bool = True) -> None:
        """`matrix` turns and scales their planes onto the grid."""
        self._matrix, self._shadows = matrix, shadows
        self.eyes: list[PlacedEye] = []
        self._records: list[tuple[float, ...]] = []
        self._images: list[Texture | None] = []
        self._switches: set[str] = set()
        self._falloffs: set[float] = set()

    def add(
        self, light: PlacedLight, x: float, y: float, tint: Rgb | None = None, scale: float = 1.0
    ) -> None:
        """At a point of the grid, by default under the tint that it inherits.

        Its plane is `scale` times as large as the batch's matrix says.
        """
        settings, shape, (a, b, c, d, _, _) = light.settings, light.shape, self._matrix
        eyes = (self._shadows and shape.eyes) or shape.open_eyes()
        eyes = eyes if scale == 1 else tuple(magnified(eye, scale) for eye in eyes)
        share, radius = light.waver / len(eyes), shape.radius * scale
        (red, green, blue), (r, g, bl) = light.color, tint or light.tint
        cos, sin = light.aim.real * radius, light.aim.imag * radius
        axes = a * cos + c * sin, b * cos + d * sin, c * cos - a * sin, d * cos - b * sin
        profile = _profile(settings.inner, settings.falloff, settings.cone, settings.cone_softness)
        color = red * r * share, green * g * share, blue * bl * share, settings.shadow_strength
        slant = abs(shape.slant), 0 if shape.slant else shape.radius / max(shape.height, _LOWEST)
        rest, box = color + profile + slant, unit_box(self._matrix, light.cone)
        for eye in eyes:
            across, down = eye.offset.real, eye.offset.imag
            place = x + a * across + c * down, y + b * across + d * down
            self.eyes.append(PlacedEye(eye, *place, radius, box))
            self._records.append(axes + place + rest)
            self._images.append(light.image)
        self._falloffs.add(settings.falloff)
        if settings.inner:
            self._switches.add("INNER")
        if settings.cone:
            self._switches.add("CONE")

    def masks(self, area: Rect) -> ShadowMasks:
        return ShadowMasks(self.eyes, self._matrix, area)

    def draw(
        self,
        canvas: Canvas,
        masks: ShadowMasks | None = None,
        uniforms: Mapping[str, Any] = MappingProxyType({}),
        switches: tuple[str, ...] = (),
    ) -> None:
        """Add the lights to what is there.

        `masks` are those of the same eyes, over at least the clip. By default it makes some.
        `uniforms` and `switches` are further ones of light/light.frag.
        """
        own = masks or self.masks(canvas.clip)
        self._draw(canvas, ((index, (0, 0)) for index in own.unshaded), uniforms, switches)
        for page in own.pages:
            texture = own.texture(canvas.encoder, page, reread=masks is not None)
            mask = {"uMask": Sampled(texture), "uMaskSize": (texture.width, texture.height)}
            members = zip(page.members, page.shifts, strict=True)
            self._draw(canvas, members, {**uniforms, **mask}, (*switches, "MASKED"))
            canvas.encoder.give_back(texture)
        if masks is None:
            own.release(canvas.encoder)

    def mark_walls(self, canvas: Canvas) -> None:
        """Give alpha to the pixels along every edge that casts a shadow."""
        walls = [
            self._matrix._replace(tx=x, ty=y).points(
                casters[casters[:, WINDING] == 0, EDGE].reshape(-1, 2)
            )
            for (_, casters), x, y, *_ in self.eyes
            if casters is not None
        ]
        if walls:
            edges = np.concatenate(walls, dtype=np.float32).reshape(-1).view(_WALL)
            program = shader("solid.frag", "light/wall.vert")
            canvas.draw(program, {"uColor": (0.0, 0.0, 0.0, 1.0)}, _ONLY_ALPHA, edges, quads=True)

    def _draw(
        self,
        canvas: Canvas,
        members: Iterable[tuple[int, tuple[int, int]]],
        uniforms: Mapping[str, Any],
        switches: tuple[str, ...],
    ) -> None:
        by_image: dict[Texture | None, list[float]] = {}
        for index, shift in members:
            by_image.setdefault(self._images[index], []).extend(self._records[index] + shift)
        falloff = 1 if self._falloffs == {1} else 2 if self._falloffs == {2} else 0
        switches = f"FALLOFF {falloff}", *sorted(self._switches), *switches
        for image, records in by_image.items():
            program, own = shader("light/light.frag", "light/light.vert").defining(*switches), {}
            if image is not None:
                program, own = program.defining("IMAGE"), {"uLightImage": Sampled(image, True)}
            instances = np.frombuffer(array("f", records), _INSTANCE)
            canvas.draw(program, {**uniforms, **own}, "add", instances, quads=True, corners=8)


@lru_cache(maxsize=256)
def _profile(inner: float, falloff: float, cone: float, softness: float) -> tuple[float, ...]:
    """As light/light.frag takes it."""
    half_cone, least = math.radians(cone / 2), 1 / _STEEPEST
    return 1 / max(1 - inner, least), falloff, half_cone, 1 / max(half_cone * softness, least)
