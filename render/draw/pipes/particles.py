"""Particles, as quads."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from render.animation import matrices_at
from render.art.drawable import Drawable, Floats, Host, Part, Quads
from render.art.pictures import Bitmap, Picture
from render.art.resources import Resources
from render.canvas.regions import bounding, quad_bounds
from render.draw.pipes.emitter import LONGEST_STEERED, Emitter, ParticleStates, step_at
from render.draw.pipes.fixed import meeting
from render.ecs.placement import multiplied
from render.geometry import Box
from render.scene import NEGLIGIBLE, Particles, Stop, parse_color
from render.scene.particles import UNTINTED
from render.scene.splines import LEVEL, Spline, ramp_at, spline_at

_DOT = 64
_MIN_HANDLE = 32.0
_MAX_BATCHED = 256
_AGES = 2048
"""Curves over a life are looked up in tables of this length."""


def particles_pipe(settings: Particles, resources: Resources) -> Drawable:
    image = settings.image
    return ParticleDrawable(
        settings, resources.picture(image) if image else resources.kept("dot", _soft_dot)
    )


def _soft_dot() -> Bitmap:
    """White, with alpha (1 − r²)² at r from its middle to its edge."""
    x, y = (np.indices((_DOT, _DOT)) + 0.5) * 2 / _DOT - 1
    pixels = np.full((_DOT, _DOT, 4), 255, np.uint8)
    pixels[..., 3] = np.rint(255 * np.maximum(1 - x * x - y * y, 0) ** 2)
    return Bitmap(pixels, "linear")


@lru_cache(maxsize=64)
def _curve_table(curve: Spline) -> Floats:
    return spline_at(curve, (np.arange(_AGES) + 0.5) / _AGES)


@lru_cache(maxsize=64)
def _color_table(stops: tuple[Stop, ...]) -> Floats:
    return ramp_at(stops, (np.arange(_AGES) + 0.5) / _AGES)


def _clipped(values: Any, low: float, high: float) -> Any:
    return values.clip(low, high) if isinstance(values, np.ndarray) else min(max(values, low), high)


def _at_age(table: Floats, flock: ParticleStates) -> Floats:
    return table.take((flock.progress * _AGES).astype(np.intp), axis=-1)


class ParticleDrawable(Drawable):
    """An emitter's living particles, as quads."""

    timed = True

    def __init__(self, settings: Particles, picture: Picture) -> None:
        self._settings, self.picture, self._emitter = settings, picture, Emitter(settings)
        self.blend, self.shared = settings.blend, settings.carry
        width, height = (max(side, _MIN_HANDLE) for side in settings.area)
        self.layout = Box(-width / 2, -height / 2, width / 2, height / 2)
        if self._emitter.too_long:
            self.warning = (
                f"particles that live over {LONGEST_STEERED:g} s take no radial or tangential push"
            )
        self._step: int | None = None
        self._births = np.empty(0)
        self._carried: Floats = np.empty((6, 0))
        self._placement: Floats = self._carried
        self._colors: Floats = np.empty((0, 4))
        self._boxes: Floats = np.empty((4, 0))

    def parts(self, area: Box) -> Iterable[Part]:
        seen: Any = slice(None)
        if area.intersect(self.bounds) != self.bounds:
            seen = meeting(self._boxes, area)
        colors = self._colors[seen]
        pictures = np.full(len(colors), self.picture.id)
        yield Quads(
            self._placement[:, seen], pictures, colors, alone=len(self._colors) > _MAX_BATCHED
        )

    def advance(self, time: float, host: Host) -> bool:
        period = self._settings.period
        step = step_at(time % period if period else time)
        stepped = step != self._step
        if stepped:
            flock = self._emitter.at(step)
            self._step, self._births = step, flock.birth
            self._carried, self._colors = self._placed(flock), self._colored(flock)
            if period:  # those from before time 0 were born where the last lap had the emitter
                births = flock.birth + time // period * period
                self._births = np.where(births < 0, births % period, births)
        before, self._placement = self._placement, self._left_behind(host)
        if before is self._placement or (
            np.array_equal(before, self._placement) and not (stepped and before.size)
        ):
            return False
        self._boxes = quad_bounds(self._placement)
        self.bounds = bounding(self._boxes)
        return True

    def _left_behind(self, host: Host) -> Floats:
        """Each particle in the space that its emitter had at its birth."""
        if self._settings.carry or not len(self._births):
            return self._carried
        then, now = matrices_at(*host, self._births), host.world.matrix(host.row)
        if then is None or abs(now.determinant) <= NEGLIGIBLE:
            return self._carried
        return multiplied(np.array(now.inverted())[:, None], multiplied(then, self._carried))

    def _over_life(self, name: str, flock: ParticleStates, low: float, high: float) -> Floats:
        start, end = (
            _clipped(self._emitter.varied(f"{edge}_{name}", flock.number), low, high)
            for edge in ("start", "end")
        )
        return start + (end - start) * flock.progress  # type: ignore[no-any-return]

    def _placed(self, flock: ParticleStates) -> Floats:
        settings, (width, height) = self._settings, self.picture.box.size
        across: Any = self._over_life("size", flock, 0, np.inf)
        if settings.size_over_life != LEVEL:
            across *= _at_age(_curve_table(settings.size_over_life), flock)
        turn = np.radians(self._over_life("rotation", flock, -np.inf, np.inf))
        if settings.stretch != 1:
            turn += np.angle(flock.velocity)
        if turn.any():
            across = across * np.exp(1j * turn)
        across, down = across * settings.stretch, across * (1j * height / width)
        corner = flock.position - (across + down) / 2
        return np.array([across.real, across.imag, down.real, down.imag, corner.real, corner.imag])

    def _colored(self, flock: ParticleStates) -> Floats:
        settings = self._settings
        start, end = np.array([parse_color(settings.start_color), parse_color(settings.end_color)])
        colors = start[:, None] + (end - start)[:, None] * flock.progress
        colors[3] *= self._over_life("alpha", flock, 0, 1)
        if settings.color_over_life != UNTINTED:
            colors *= _at_age(_color_table(settings.color_over_life), flock)
        if settings.alpha_over_life != LEVEL:
            colors[3] *= _at_age(_curve_table(settings.alpha_over_life), flock)
        colors[:3] *= colors[3]
        return colors.T  # type: ignore[no-any-return]
