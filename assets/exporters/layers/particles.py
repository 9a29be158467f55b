"""An emitter as one lifetime of its particles, which then loops."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from assets.exporters.baking import Baker
from assets.exporters.layers.manifest import Entity, Motion
from assets.exporters.layers.motion import keys_of
from render.draw.drawable import Host, Quads
from render.draw.pictures import Bitmap
from render.draw.pipes.emitter import STEP, Emitter
from render.draw.pipes.particles import Cloud, particles_pipe
from render.geometry import EVERYWHERE
from render.scene import Particles

MOST_PARTICLES = 1000
_SAMPLES = 24
"""In one lifetime."""


class Flight:
    def __init__(self, baker: Baker, row: int, settings: Particles) -> None:
        self._settings, self._host = settings, Host(baker.world, row)
        cloud = particles_pipe(replace(settings, carry=True), baker.renderer.resources)
        assert isinstance(cloud, Cloud) and isinstance(cloud.picture, Bitmap)
        self._cloud, self.pixels = cloud, cloud.picture.straight

    def particles(self, parent: str, light: np.ndarray) -> Iterator[Entity]:
        """Each is scaled from a unit square around its middle. `light` multiplies its tint."""
        settings, samples = self._settings, self._samples()
        period = settings.lifespan + settings.lifespan_variance
        for one in (
            np.split(samples, np.flatnonzero(np.diff(samples[:, 0])) + 1) if len(samples) else ()
        ):
            _, times, a, b, c, d, x, y, *_, alpha = one.T
            start, tint = (
                float(times[0]),
                (one[:, 8:11] / np.maximum(alpha, 1e-9)[:, None] * light).clip(0, 1),
            )
            fields = {
                "position": np.column_stack([x + (a + c) / 2, y + (b + d) / 2]),
                "rotation": np.degrees(np.unwrap(np.arctan2(b, a)))[:, None],
                "scale": np.column_stack([np.hypot(a, b), np.hypot(c, d)]),
                "alpha": alpha[:, None],
                "tint": np.column_stack([tint, np.ones(len(tint))]),
            }  # fmt: skip
            tracks = {name: keys_of(name, times - start, values) for name, values in fields.items()}
            tracks["alpha"].append([round(min(float(times[-1]) - start + STEP, period), 5), 0])
            loop = "repeat" if settings.duration is None else "once"
            motion = Motion(duration=period, loop=loop, start=round(start, 5), tracks=tracks)
            yield Entity(parent=parent, alpha=0, animation=motion)

    def _samples(self) -> np.ndarray:
        """[sample, (particle, time, six of its matrix, four of its colour)], in that order."""
        settings, emitter = self._settings, Emitter(self._settings)
        period, count = settings.lifespan + settings.lifespan_variance, settings.max_particles
        first, rounds = (1 - count if settings.prewarm else 0), 1.0
        if settings.duration is not None:
            rounds = min(settings.duration / period + settings.prewarm, 8)
        wanted = (
            np.unique(np.linspace(0, count * rounds, MOST_PARTICLES, False).astype(int)) + first
        )
        stride = max(round(period / STEP / _SAMPLES), 1)
        per_period = int(period / STEP / stride) + 1
        found = [np.empty((0, 12))]
        for number in range(-per_period * settings.prewarm, int(per_period * (rounds + 1)) + 1):
            time, index = number * stride * STEP, emitter.at(number * stride).index
            self._cloud.advance(time, self._host)
            (quads,) = self._cloud.parts(EVERYWHERE)
            assert isinstance(quads, Quads) and quads.colors is not None
            table = np.column_stack(
                [index, np.full(len(index), time), quads.placement.T, quads.colors]
            )
            found.append(table[np.isin(index, wanted)])
        samples = np.concatenate(found)
        return samples[np.argsort(samples[:, 0], kind="stable")]
