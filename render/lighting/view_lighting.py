"""The light of one view, on the projection's grid."""

from dataclasses import astuple
from typing import Any
from weakref import WeakSet

import numpy as np

from render.canvas import WHITE, Canvas, shader
from render.canvas.regions import bounding
from render.geometry import ENDLESS, Rect
from render.lighting.arrangement import UNCHANGED, Arrangement
from render.lighting.fog import drifts, fog_uniforms
from render.lighting.illumination import Illumination
from render.lighting.lamps import add_glow
from render.lighting.lit_run import LitRun
from render.lighting.shadows import Work
from render.lighting.table import Mode
from render.lighting.world_lights import WorldLights
from render.projection import Projection
from render.scene.stage import Settings


class ViewLighting:
    def __init__(self, lights: WorldLights) -> None:
        self.active = False
        """After `update`: whether illumination is anything but 1."""
        self._lights = lights
        self._arrangement = Arrangement(lights)
        self._illumination = Illumination(self._arrangement)
        self._runs: WeakSet[LitRun] = WeakSet()
        self._enabled, self._lit = True, False
        self._seen: Any = None
        self._fog: dict[str, Any] | None = None
        self._fog_drifts = False
        self._work_before = self._work_after = astuple(lights.work)

    @property
    def timed(self) -> bool:
        return self._enabled and (self._lights.timed or self._fog_drifts)

    def update(
        self, projection: Projection, settings: Settings, time: float, enabled: bool
    ) -> list[Rect]:
        """Returns where the lit picture, screen fog or punch lights changed; may be [ENDLESS]."""
        work, arrangement, source = self._lights.work, self._arrangement, self._lights
        self._work_before = work.built, work.considered, work.culled
        switched, self._enabled = enabled != self._enabled, enabled
        if not enabled:
            self.active = False
            return [ENDLESS] * switched
        lit = len(source.lights.rows) or settings.ambient.level or settings.fog
        was_lit, self._lit = self._lit, bool(lit)
        if not (lit or was_lit):
            return []
        inputs = source.revision, projection, settings, self._fog_drifts and time
        seen, self._seen = self._seen, inputs
        if seen == inputs and not (switched or len(arrangement.moving)):
            return []
        was_showing = self.active or len(arrangement.punching) > 0
        changes = arrangement.update(projection)
        if changes is not UNCHANGED:
            # One sweep for all that are in sight, rather than one for each draw.
            everyone = np.arange(len(arrangement.places))
            self._lights.meshes(arrangement.within(everyone, arrangement.focus))
        static, anywhere = self._illumination.update(settings, changes)
        for run in self._runs if static else ():
            run.relight(static)
        lamps = arrangement.lights.lamps
        # Lights that are out for now count too, so that one that blinks rearranges no cache.
        self.active = min(self._illumination.ambient) < 1 or Mode.ILLUMINATE in lamps["mode"]
        if self._update_fog(projection, settings, time) or switched:
            return [ENDLESS]
        return anywhere if was_showing or self.active or len(arrangement.punching) else []

    def finish_frame(self) -> None:
        work = self._lights.work
        self._work_after = work.built, work.considered, work.culled

    def run(self, mode: str, base: bool, plain: bool) -> LitRun:
        """`mode` is full or noShadows. The `base` run holds the background, and replaces pixels.

        A `plain` run blends only by alpha, so its transmittance is 1 - alpha.
        """
        run = LitRun(self._illumination, mode == "full", base, plain)
        self._runs.add(run)
        return run

    def draw_overlays(self, canvas: Canvas) -> None:
        """Screen fog, then punch lights. Called whether or not `active`."""
        arrangement = self._arrangement
        if not self._enabled:
            return
        if self._fog is not None:
            program = shader("light/fog.frag").defining("ON_SCREEN")
            self._illumination.draw(canvas, program, self._fog, "alpha", shadows=False, moving=True)
        if len(arrangement.punching):
            matrix, x, y = arrangement.anchor
            own = canvas.shifted(-x, -y)
            if len(chosen := arrangement.within(arrangement.punching, own.clip)):
                lamps, meshes = arrangement.lights.lamps[chosen], self._lights.meshes(chosen)
                own = own.clipped(bounding(arrangement.boxes[:, chosen]).rounded_out())
                add_glow(own, lamps, meshes, lamps["shine"], matrix, arrangement.places[chosen])

    def counters(self, drawn: bool) -> dict[str, int]:
        """Of the last frame, which may have had nothing to draw."""
        arrangement = self._arrangement
        work = Work(*np.subtract(self._work_after, self._work_before).tolist()) if drawn else Work()
        casting = np.flatnonzero(arrangement.lights.lamps["shadows"])
        in_sight = len(arrangement.within(casting, arrangement.focus))
        return {
            "lights": len(self._lights.lights.rows),
            "moving": len(arrangement.moving),
            "occluders": self._lights.edge_count,
            "built": work.built,
            "cached": max(in_sight - work.built, 0),
            "considered": work.considered,
            "culled": work.culled,
        }

    def _update_fog(self, projection: Projection, settings: Settings, time: float) -> bool:
        before, fog, self._fog = self._fog, settings.fog, None
        self._fog_drifts = fog is not None and drifts(fog)
        if fog is not None and fog.density:
            _, top, _, bottom = projection.frame
            self._fog = fog_uniforms(fog, projection.stage_size[1], time, WHITE)
            self._fog["uDepth"] = 0.0, 1 / (bottom - top), top / (top - bottom)
        return self._fog != before
