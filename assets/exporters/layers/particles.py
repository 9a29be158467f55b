"""An emitter as one lifetime of its particles, which then loops."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from assets.exporters.baking import Baker
from assets.exporters.layers.manifest import EntityRecord, MotionRecord
from assets.exporters.live.tracks import keys_of
from render.art.drawable import Host, Quads
from render.art.pictures import Bitmap
from render.draw.pipes.emitter import STEP, Emitter
from render.draw.pipes.particles import ParticleDrawable, particles_pipe
from render.geometry import EVERYWHERE
from render.scene import Particles

MAX_PARTICLES = 1000
"""Particles exported for one lifetime. An emitter with more is thinned evenly."""
MAX_LIFETIMES = 4
"""Lifetimes exported for an emitter that has a duration."""
_SAMPLES = 24
"""Keyframe samples in one lifetime."""


class ParticleLoop:
    """Simulates an emitter, and gives each particle as an entity with keyframes."""

    def __init__(self, baker: Baker, row: int, settings: Particles) -> None:
        self._settings, self._host = settings, Host(baker.world, row)
        self._period = settings.lifespan + settings.lifespan_variance
        cloud = particles_pipe(replace(settings, carry=True), baker.renderer.resources)
        assert isinstance(cloud, ParticleDrawable)
        self._cloud, picture = cloud, cloud.picture
        self.pixels = (
            picture.straight if isinstance(picture, Bitmap) else np.zeros((1, 1, 4), np.uint8)
        )

    def particles(self, parent: str, light: np.ndarray) -> Iterator[EntityRecord]:
        """Each is scaled from a unit square around its middle. `light` multiplies its tint."""
        samples = self._samples()
        cuts = np.flatnonzero(np.diff(samples[:, 0])) + 1
        for one in np.split(samples, cuts) if len(samples) else ():
            number, times, a, b, c, d, x, y, *color, alpha = one.T
            tint = np.transpose(color / np.maximum(alpha, 1e-9)) * light
            fields = {
                "position": np.column_stack([x + (a + c) / 2, y + (b + d) / 2]),
                "rotation": np.degrees(np.unwrap(np.arctan2(b, a)))[:, None],
                "scale": np.column_stack([np.hypot(a, b), np.hypot(c, d)]),
                "alpha": alpha[:, None],
                "tint": np.column_stack([tint.clip(0, 1), np.ones(len(tint))]),
            }
            start, ages = float(times[0]), times - times[0]
            tracks = {name: keys_of(name, ages, values) for name, values in fields.items()}
            tracks["alpha"].append([round(min(float(ages[-1]) + STEP, self._period), 5), 0])
            # Those that are already in flight at time 0 only finish their way.
            loop = "repeat" if self._settings.duration is None and number[0] >= 0 else "once"
            motion = MotionRecord(
                duration=self._period, loop=loop, start=round(start, 5), tracks=tracks
            )
            yield EntityRecord(parent=parent, alpha=0, animation=motion)

    def _samples(self) -> np.ndarray:
        """[sample, (particle, time, six of its matrix, four of its colour)], in that order."""
        settings, emitter = self._settings, Emitter(self._settings)
        lifetimes = 1.0
        if settings.duration is not None:
            lifetimes = min(settings.duration / self._period, MAX_LIFETIMES)
        share = -(-settings.max_particles // MAX_PARTICLES) or 1
        stride = max(round(self._period / STEP / _SAMPLES), 1)
        found = [np.empty((0, 12))]
        for step in range(0, int(self._period / STEP * (lifetimes + 1)) + stride, stride):
            numbers = emitter.at(step).number
            self._cloud.advance(step * STEP, self._host)
            (quads,) = self._cloud.parts(EVERYWHERE)
            assert isinstance(quads, Quads) and quads.colors is not None
            times = np.full(len(numbers), step * STEP)
            table = np.column_stack([numbers, times, quads.placement.T, quads.colors])
            wanted = (numbers % share == 0) & (numbers < settings.max_particles * lifetimes)
            found.append(table[wanted])
        samples = np.concatenate(found)
        return samples[np.argsort(samples[:, 0], kind="stable")]
