"""A world's lights as one array, a record for each."""

import math
import zlib
from enum import IntEnum
from functools import lru_cache

import numpy as np

from render.ecs import World
from render.ecs.rows import Column, Rows
from render.lighting.parallax_groups import NO_PLANE, ParallaxGroups
from render.scene.color import premultiplied
from render.scene.fields import NEGLIGIBLE
from render.scene.lighting import Light

_STEEPEST = 1e6
"""Stands for an edge that does not fade at all."""


class Mode(IntEnum):
    ILLUMINATE = 0
    GLOW = 1
    PUNCH = 2


_DECLARED = [
    ("color", "3f8"),
    ("flicker", "3f8"),  # amount, speed and phase
    ("strip", "2f8"),  # from the first end of an area light to the last, in its own space
    ("mode", "f8"),
    ("profile", "4f8"),  # as light/lamp.frag takes it
    ("radius", "f8"),
    ("shadows", "f8"),
    ("softness", "f8"),
    ("samples", "f8"),
]
_PLACED = [
    ("plane", "f8"),
    ("place", "c16"),
    ("span", "c16"),  # the strip, in the plane
    ("reach", "f8"),  # from `place`; 0 if it gives no light
    ("aim", "c16"),
    ("axes", "4f8"),  # of the entity, in whose space a glow's bounds are given
    ("power", "3f8"),
    ("shine", "3f8"),  # the power under the inherited tint and alpha
]
LAMP = np.dtype(_DECLARED + _PLACED)
_DECLARED_WIDTH = np.dtype(_DECLARED).itemsize // 8
assert LAMP.fields is not None
_GEOMETRY = slice(LAMP.fields["radius"][1] // 8, LAMP.fields["reach"][1] // 8)
"""The numbers on which shadows depend."""


def _numbers(lamps: Column) -> Column:
    """The same memory as [lamp, number]."""
    return lamps.view(np.float64).reshape(len(lamps), LAMP.itemsize // 8)


def copied(lamps: Column) -> Column:
    """Many times faster than numpy's own copy, which goes field by field."""
    return _numbers(lamps).copy().view(LAMP)[:, 0]


def differences(first: Column, second: Column) -> tuple[Column, Column]:
    """For each pair of lamps: whether they differ, and whether their shadows may."""
    differs = _numbers(first) != _numbers(second)
    return differs.any(axis=1), differs[:, _GEOMETRY].any(axis=1)


def declare(lamps: Column, at: Rows, world: World, rows: Rows) -> None:
    """Fill in what the components of these entities say."""
    if len(rows):
        lights = world.store("light").evaluated[rows]
        _numbers(lamps)[at, :_DECLARED_WIDTH] = list(map(_declared, lights))
        lamps["flicker"][at, 2] = list(map(flicker_phase, world.ids[rows]))


def place(lamps: Column, rows: Rows, planes: ParallaxGroups, time: float) -> None:
    """Fill in the rest. A light's radius does not scale with its entity, but its strip does."""
    plane, matrices = planes.place(rows)
    across, down, origin = np.ascontiguousarray(matrices.T).view(complex).T
    strip = lamps["strip"]
    lamps["plane"], lamps["place"] = plane, origin
    lamps["span"] = across * strip[:, 0] + down * strip[:, 1]
    lamps["axes"] = matrices[:4].T
    lamps["aim"] = np.exp(1j * np.angle(across))
    amount, speed, phase = lamps["flicker"].T
    lamps["power"] = lamps["color"]
    if amount.any():
        waver = np.sin(speed * time + phase) * np.sin(0.37 * speed * time + 1.7 + phase)
        lamps["power"] *= (1 - amount * (0.5 + 0.5 * waver))[:, None]
    lamps["shine"] = lamps["power"] * planes.tints(rows)
    shining = (plane != NO_PLANE) & (lamps["radius"] > 0) & lamps["shine"].any(axis=1)
    lamps["reach"] = extent(lamps) * shining


def extent(lamps: Column) -> Column:
    """How far from its place each reaches, when it shines."""
    return np.asarray(lamps["radius"] + np.abs(lamps["span"]) / 2)


def flicker_phase(entity_id: str) -> float:
    return zlib.crc32(entity_id.encode(errors="replace")) / 2**32 * math.tau


def mode_of(light: Light) -> Mode:
    if light.mode == "illuminate":
        return Mode.ILLUMINATE
    return Mode.PUNCH if light.punch else Mode.GLOW


@lru_cache(maxsize=1024)
def _declared(light: Light) -> tuple[float, ...]:
    flicker = (light.flicker.amount, light.flicker.speed) if light.flicker else (0.0, 0.0)
    width, height = light.area or (0.0, 0.0)
    half_cone = math.radians(light.cone / 2)
    return (
        *premultiplied(light.color, light.intensity)[:3],
        *flicker, 0.0,
        *((width, 0.0) if width >= height else (0.0, height)),
        mode_of(light),
        1 / max(1 - light.inner, 1 / _STEEPEST), light.falloff,
        half_cone, 1 / max(half_cone * light.cone_softness, 1 / _STEEPEST),
        light.radius * (light.radius > NEGLIGIBLE),
        light.shadows, light.shadow_softness * light.shadows,
        light.samples if width or height else 1,
    )  # fmt: skip
