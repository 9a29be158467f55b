"""Emitters, as the uniforms of live/particles.glsl."""

from collections.abc import Callable
from typing import Any

import numpy as np

from assets.exporters.live import model
from assets.exporters.live.compilation import Compilation
from assets.exporters.live.materials import Program
from assets.exporters.live.tracks import Clock
from assets.exporters.records import in_full
from render.animation import matrices_at
from render.canvas import source
from render.draw.pipes.emitter import RANDOM_CHOICES, Emitter
from render.ecs.placement import multiplied
from render.geometry import Box
from render.scene import NEGLIGIBLE, Particles, parse_color
from render.scene.particles import UNTINTED
from render.scene.splines import LEVEL, ramp_at, spline_at

_AGES, _STOPS = 33, 97
"""Entries in the tables over a particle's life, and along the emitter's way."""
_NEVER = 1e9


def emitter_of(
    work: Compilation,
    row: int,
    settings_at: Callable[[float], Particles],
    clocks: tuple[Clock, Clock],
    picture: int,
    aspect: float,
) -> model.Emitter:
    """`clocks` are those of its settings and of its motion. `aspect` is height over width."""
    every = [settings_at(time) for time in clocks[0].times]
    way = {} if every[0].carry else _way(work, row, clocks[1])
    curves = {(each.size_over_life, each.alpha_over_life, each.color_over_life) for each in every}
    switches = {
        f"AGES {_AGES}": curves != {(LEVEL, LEVEL, UNTINTED)},
        f"STOPS {_STOPS}": bool(way),
        "STEERED": any(Emitter(each).steered for each in every),
    }
    text = "".join(f"#define {name}\n" for name, on in switches.items() if on)
    text += source("live/particles.glsl")

    def program(time: float) -> Program:
        uniforms = _uniforms(settings_at(time)) | way | {"uAspect": aspect}
        return Program("particles", "emitter", text, uniforms)

    travel = np.abs(way["uWay"][:, :2]).max() * 2 if way else 0
    return model.Emitter(
        picture=picture,
        count=max(Emitter(each).slots for each in every),
        material=work.materials.timed(program, clocks[0]),
        bounds=tuple(Box(0, 0, 0, 0).grown(float(max(map(_reach, every)) + travel))),
        settings=in_full(every[0]),
    )


def _uniforms(settings: Particles) -> dict[str, Any]:
    emitter, ages = Emitter(settings), np.linspace(0, 1, _AGES)
    first = settings.seed * len(RANDOM_CHOICES) + 1
    streams = [(first + index) * 0xD1B54A32D192ED03 for index in range(len(RANDOM_CHOICES))]
    varied = [
        (getattr(settings, n), getattr(settings, f"{n}_variance")) for n in RANDOM_CHOICES[2:]
    ]
    tints = ramp_at(settings.color_over_life, ages).T.copy()
    tints[:, 3] *= spline_at(settings.alpha_over_life, ages)
    return {
        "uInterval": emitter.interval,
        "uSlots": emitter.slots,
        "uPerPeriod": emitter.per_period,
        "uPeriod": settings.period or 0,
        "uDuration": _NEVER if settings.duration is None else settings.duration,
        "uFirst": -_NEVER if settings.prewarm or settings.period else 0,
        "uStretch": settings.stretch,
        "uOval": settings.area_shape == "ellipse",
        "uBirthArea": settings.area,
        "uGravity": settings.gravity,
        "uStartColor": parse_color(settings.start_color),
        "uEndColor": parse_color(settings.end_color),
        "uStreams": [[stream >> shift & 0xFFFF for shift in (0, 16, 32, 48)] for stream in streams],
        "uVaried": [(0, any(settings.area))] * 2 + varied,
        "uTints": tints.round(4),
        "uSizes": spline_at(settings.size_over_life, ages).round(4),
    }


def _way(work: Compilation, row: int, clock: Clock) -> dict[str, Any]:
    """In the space that the emitter has at time 0. Empty if it stands still."""
    matrix = work.world.matrix(row)
    then = matrices_at(work.world, row, np.linspace(0, clock.end, _STOPS)) if clock.end else None
    if then is None or abs(matrix.determinant) <= NEGLIGIBLE:
        return {}
    way = multiplied(np.array(matrix.inverted())[:, None], then)[[4, 5, 0, 1]].T
    return {"uWay": way.round(4), "uWayTimes": (clock.end, _NEVER if clock.loop is None else 0)}


def largest_size(own: Particles) -> float:
    """That a particle ever has, before it is stretched."""
    size = max(own.start_size + own.start_size_variance, own.end_size + own.end_size_variance)
    return size * float(spline_at(own.size_over_life, np.linspace(0, 1, _AGES)).max())


def _reach(own: Particles) -> float:
    life = own.lifespan + own.lifespan_variance
    pushes = *own.gravity, own.radial, own.radial_variance, own.tangential, own.tangential_variance
    flight = (abs(own.speed) + own.speed_variance + sum(map(abs, pushes)) * life / 2) * life
    return max(own.area) / 2 + flight + largest_size(own) * max(own.stretch, 1)
