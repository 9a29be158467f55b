"""Where an emitter's particles are, in its own space.

Particle i is born at i / rate, and all that is random about it is a hash of the seed and i. So any
time is reached without the ones before it. Points are complex numbers, x + yi.

live/particles.glsl gives the same particles to exports. Change the two together.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.scene import LARGEST, Particles
from render.scene.particles import MAX_PARTICLES

STEP = 1 / 60
LONGEST_STEERED = 60.0
"""Radial and tangential pushes are followed step by step, for lives up to this many seconds."""
_LOOKAHEAD = 256
Numbers = NDArray[Any]
RANDOM_CHOICES = (
    *("x", "y", "lifespan", "angle", "speed", "radial", "tangential", "start_size", "end_size"),
    *("start_rotation", "end_rotation", "start_alpha", "end_alpha"),
)
"""Each has a stream of random numbers of its own, by its place here."""


class ParticleStates(NamedTuple):
    """The living particles, oldest first."""

    number: Numbers
    birth: Numbers
    progress: Numbers
    """From 0 at birth to 1 at death."""
    position: Numbers
    velocity: Numbers


def step_at(time: float) -> int:
    return math.floor(min(max(time, 0), LARGEST) / STEP + 1e-6)


class Emitter:
    """Works out the state of an emitter's particles at any time, from its seed alone.

    One is born every `interval` seconds, and at most `slots` live at once. With a period, the same
    `per_period` particles come in every lap. `steered` ones are pushed step by step.
    """

    def __init__(self, settings: Particles) -> None:
        self._settings = settings
        self._longest = settings.lifespan + settings.lifespan_variance
        self.interval = self._longest / max(settings.max_particles, 1)
        self.slots, self.per_period = settings.max_particles, 0
        if settings.period and self.slots:
            self.per_period = max(math.floor(settings.period / self.interval + 1e-6), 1)
            self.interval = settings.period / self.per_period
            self.slots = min(math.ceil(self._longest / self.interval), MAX_PARTICLES)
        self._gravity = complex(*settings.gravity)
        pushed = settings.radial or settings.radial_variance
        pushed = pushed or settings.tangential or settings.tangential_variance
        self.too_long = bool(pushed) and self._longest > LONGEST_STEERED
        self.steered = bool(pushed) and not self.too_long
        self._ahead: dict[str, tuple[int, Numbers]] = {}
        self._kept: tuple[int, int, Numbers, Numbers] | None = None
        """A step, the first index, and the ways and velocities then."""

    def varied(self, name: str, index: Numbers) -> Any:
        """A setting with its variance: one number for all, or one for each particle."""
        base, variance = getattr(self._settings, name), getattr(self._settings, name + "_variance")
        return base + variance * self._random(name, index) if variance else base

    def at(self, step: int) -> ParticleStates:
        index = self._born(step)
        birth = index * self.interval
        age = np.maximum(step * STEP - birth, 0)
        velocity = self.varied("speed", index) * np.exp(
            1j * np.radians(self.varied("angle", index))
        )
        velocity = np.full(index.shape, velocity)
        if self.steered and len(index):
            way, velocity = self._steer(step, index, birth, velocity)
        else:
            way, velocity = _moved(0, velocity, self._gravity, age)
        progress = age / np.maximum(self.varied("lifespan", index), 1e-9)
        flock = ParticleStates(index, birth, progress, self._birthplaces(index) + way, velocity)
        living = progress < 1
        if self.per_period and self._settings.duration is not None:
            living &= index % self.per_period * self.interval < self._settings.duration
        return flock if living.all() else ParticleStates(*(column[living] for column in flock))

    def _born(self, step: int) -> Numbers:
        """The particles that may still live."""
        settings = self._settings
        end = math.floor(step * STEP / self.interval + 1e-6) + 1
        start = end - self.slots
        if self.per_period:
            return np.arange(start, end)
        if settings.duration is not None:
            end = min(end, math.ceil(settings.duration / self.interval - 1e-6))
        start = start if settings.prewarm else max(start, 0)
        return np.arange(start, max(end, start))

    def _birthplaces(self, index: Numbers) -> Any:
        width, height = self._settings.area
        if not (width or height):
            return 0
        x, y = self._random("x", index), self._random("y", index)
        if self._settings.area_shape == "ellipse":
            radius = np.sqrt(np.abs(x))
            x, y = radius * np.cos(np.pi * y), radius * np.sin(np.pi * y)
        return (x * width + 1j * y * height) / 2

    def _steer(
        self, step: int, index: Numbers, birth: Numbers, velocity: Numbers
    ) -> tuple[Numbers, Numbers]:
        """Goes on from the last answer where it can, by the very steps that a fresh start takes."""
        first_step = np.ceil(birth / STEP - 1e-6).clip(max=step)
        way, velocity = _moved(0, velocity, self._gravity, np.maximum(first_step * STEP - birth, 0))
        now = int(first_step[0])
        if self._kept and now <= self._kept[0] <= step:
            now, first, *kept = self._kept
            ways, velocities = (column[int(index[0]) - first :] for column in kept)
            way[: len(ways)], velocity[: len(ways)] = ways, velocities
        push = self.varied("radial", index) + 1j * self.varied("tangential", index)
        push = np.broadcast_to(push, index.shape)
        for count in np.searchsorted(first_step, np.arange(now, step), "right").tolist():
            outward = way[:count] / np.maximum(np.abs(way[:count]), 1e-9)
            pull = self._gravity + push[:count] * outward
            way[:count], velocity[:count] = _moved(way[:count], velocity[:count], pull, STEP)
        self._kept = step, int(index[0]), way, velocity
        return way, velocity

    def _random(self, name: str, index: Numbers) -> Numbers:
        """Consecutive particles are hashed ahead, since the next frames ask for nearly the same."""
        if not len(index) or index.item(-1) - (first := index.item(0)) + 1 != len(index):
            return self._hashed(name, index)
        start, kept = self._ahead.get(name, (0, index[:0]))
        if not start <= first <= start + len(kept) - len(index):
            kept = self._hashed(name, np.arange(first, first + len(index) + _LOOKAHEAD))
            self._ahead[name] = (start := first), kept
        return kept[first - start : first - start + len(index)]

    def _hashed(self, name: str, index: Numbers) -> Numbers:
        """Uniform in −1..1, by the mixing function of SplitMix64."""
        stream = (
            self._settings.seed * len(RANDOM_CHOICES) + RANDOM_CHOICES.index(name) + 1
        ) * 0xD1B54A32D192ED03
        index = index % self.per_period if self.per_period else index
        bits = index.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(stream % 2**64)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            bits ^= bits >> np.uint64(shift)
            bits *= np.uint64(factor)
        return bits.view(np.int64) * 2.0**-63


def _moved(way: Any, velocity: Numbers, pull: Any, seconds: Any) -> tuple[Numbers, Numbers]:
    """Exact under a steady pull."""
    return way + (velocity + pull * (seconds / 2)) * seconds, velocity + pull * seconds
