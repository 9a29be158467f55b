"""Fog, as the renderer's shader with its uniforms over one cycle of the drift."""

import math
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from assets.exporters.live.materials import MaterialStore, Program, on_canvas
from assets.exporters.live.model import Material, Patch
from assets.exporters.live.tracks import Clock
from render.canvas import source
from render.geometry import IDENTITY, Box
from render.lighting.fog import FogBank, drifts, screen_fog
from render.lighting.wisps import wisp_uniforms
from render.scene import NEGLIGIBLE, Fog, ScreenFog


def screen_material(
    store: MaterialStore,
    fog_at: Callable[[float], ScreenFog],
    clock: Clock,
    size: tuple[int, int],
    others: Iterable[ScreenFog],
) -> Material:
    """Its shader also serves the `others`, so that a player can glide to them."""
    every = [*others, *map(fog_at, clock.times)]
    text = _source(every, "ON_SCREEN")

    def program(time: float) -> Program:
        uniforms = _uniforms(fog_at(time), every, size[1], time)
        return Program("fog", "patch", text, uniforms | {"uCanvas": (0, 0, *size)})

    return store.timed(program, _with_drift(fog_at, clock))


def bank(store: MaterialStore, fog_at: Callable[[float], Fog], clock: Clock) -> Patch:
    """Its box is as at time 0."""
    every, (width, height) = list(map(fog_at, clock.times)), fog_at(0).size
    reach = max(FogBank(replace(fog, size=(width, height))).bounds.y1 for fog in every)
    text, box = _source(every), Box(-width / 2, -reach, width / 2, reach)

    def program(time: float) -> Program:
        fog = fog_at(time)
        fading = max(width / 2 / max(fog.wisps * fog.wisp_size, NEGLIGIBLE), 1)
        uniforms = _uniforms(fog, every, height, time) | {
            "uCanvas": (box.x0, box.y0 + height / 2, *box.size),
            "uAcross": (2 / width, 0, 0, min(fading, 1e4)),
        }
        return Program("fog-bank", "patch", text, uniforms)

    material = store.timed(program, _with_drift(fog_at, clock))
    return Patch(box=tuple(box), material=material)


def _source(every: Iterable[ScreenFog], *defines: str) -> str:
    bands, wisps = map(max, zip(*((fog.layers, fog.wisps) for fog in every), strict=True))
    return on_canvas(source("light/fog.frag"), f"BANDS {bands}", *["WISPS"] * bool(wisps), *defines)


def _uniforms(
    fog: ScreenFog, every: Iterable[ScreenFog], height: float, time: float
) -> dict[str, object]:
    """In pixels in which the fog's top is y = 0. Bands that this fog lacks are clear."""
    uniforms = screen_fog(fog, IDENTITY, height, time)[1]
    uniforms["uAmbient"] = 1, 1, 1
    uniforms["uBands"] += (0, 0) * max(max(each.layers for each in every) - fog.layers, 0)
    if not fog.wisps and any(each.wisps for each in every):
        uniforms |= wisp_uniforms(fog, IDENTITY, 0) | {"uBillow": 0}
    if noise := uniforms.get("uNoise"):
        uniforms["uNoise"] = noise._replace(smooth=True)
    return uniforms


def _with_drift(fog_at: Callable[[float], ScreenFog], clock: Clock) -> Clock:
    fogs = list(map(fog_at, clock.times))
    drifting = next(filter(drifts, reversed(fogs)), None)
    clock = clock if len(set(fogs)) > 1 else Clock()
    return clock.with_period(math.tau / max(abs(drifting.speed), 1e-3)) if drifting else clock
