"""Where a view sees the lights, and which of them have settled."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from render.canvas.regions import Boxes, covering
from render.draw.culling import meeting
from render.ecs.rows import NO_ROWS, Column, Rows
from render.geometry import IDENTITY, Box, Rect
from render.lighting.edges import Points
from render.lighting.lamps import turned
from render.lighting.table import Mode
from render.lighting.world_lights import NO_LIGHTS, WorldLights, indices_in
from render.projection import Plane, Projection
from render.scene.tree import Layer

SETTLING_FRAMES = 30
"""A light that stays as it is for this many drawn frames goes back into the static map."""
_MAX_SEPARATE_RECTS = 24
_NEARBY = 32
"""Lights that moved fewer pixels than this need one rectangle each for before and after."""
_ANCHOR = Layer("anchor")
_NOWHERE: Boxes = np.empty((4, 0))


class Rearranged(NamedTuple):
    static: Sequence[Rect] = ()
    """Where the sum of the static lights changed."""
    anywhere: Sequence[Rect] = ()
    """Where any light did."""
    everything: bool = False


UNCHANGED = Rearranged()


class Arrangement:
    """Its grid is that of a layer without parallax, so a pan of the camera only shifts it."""

    def __init__(self, source: WorldLights) -> None:
        self.source = source
        self.anchor = Plane(IDENTITY, 0, 0)
        self.lights = NO_LIGHTS
        self.places: Points = np.empty(0, complex)
        self.boxes = _NOWHERE
        """NaN for a light that does not shine on the world."""
        self.static = self.moving = self.punching = NO_ROWS
        """Indices of `lights`."""
        self.focus = Rect(0, 0, 0, 0)
        self._unsettled: Column = np.empty(0, np.intp)
        self._seen: Any = None
        self._shifts: dict[int, complex] = {}

    def update(self, projection: Projection) -> Rearranged:
        source, regridded = self.source, False
        if self._seen != (projection, source.planes.layers):
            self._seen = projection, source.planes.layers
            old, self.anchor = self.anchor, projection.plane(_ANCHOR)
            regridded = old.matrix != self.anchor.matrix
            self.focus = projection.output.shifted(-self.anchor.x, -self.anchor.y)
            shifts = {
                number: complex(*projection.plane(layer).to_view[4:]) - complex(*self.anchor[1:])
                for number, layer in source.planes.layers.items()
                if layer.space == "world"
            }
            shifted, self._shifts = shifts != self._shifts, shifts
            if regridded or shifted:
                return self._arrange(regridded)
        if source.lights is self.lights and not len(self.moving):
            return UNCHANGED
        return self._arrange(regridded)

    def within(self, chosen: Rows, area: Box | Rect) -> Rows:
        return chosen[meeting(self.boxes[:, chosen], Box(*area))]

    def _arrange(self, regridded: bool) -> Rearranged:
        old, old_places, old_boxes = self.lights, self.places, self.boxes
        old_static, unsettled = self.static, self._unsettled
        rows, lamps, changed_at = self.lights = self.source.lights
        self._place(lamps)
        # An index past the end stands for a light that is new.
        at = np.arange(len(rows)) if rows is old.rows else indices_in(old.rows, rows)
        changed = np.append(old.changed_at, -1)[at] != changed_at
        changed |= np.append(old_places, 0)[at] != self.places
        was_static = np.zeros(len(old.rows) + 1, bool)
        was_static[old_static] = True
        self._unsettled = np.maximum(np.append(unsettled, 0)[at] - 1, 0)
        if not regridded and len(old.rows):
            self._unsettled[changed] = SETTLING_FRAMES
        shining = ~np.isnan(self.boxes[0])
        lighting = shining & (lamps["mode"] == Mode.ILLUMINATE)
        static = lighting & (self._unsettled == 0)
        self.static, self.moving = np.flatnonzero(static), np.flatnonzero(lighting & ~static)
        self.punching = np.flatnonzero(shining & (lamps["mode"] == Mode.PUNCH))
        if regridded:
            return Rearranged(everything=True)
        gone = np.ones(len(old.rows) + 1, bool)
        gone[at[~changed]] = False
        gone, joined = gone[:-1], static & (changed | ~was_static[at])
        before = old_boxes[:, gone & (old.lamps["mode"] != Mode.GLOW)]
        return Rearranged(
            self._rects(old_boxes[:, gone & was_static[:-1]], self.boxes[:, joined]),
            self._rects(before, self.boxes[:, changed & (lamps["mode"] != Mode.GLOW)]),
        )

    def _place(self, lamps: Column) -> None:
        matrix, shifts = self.anchor.matrix, np.zeros(len(lamps), complex)
        reach = np.full(len(lamps), np.nan)
        for number, shift in self._shifts.items():
            inside = (lamps["plane"] == number) & (lamps["reach"] > 0)
            shifts[inside], reach[inside] = shift, lamps["reach"][inside]
        self.places = turned(lamps["place"], matrix) + shifts
        across, down = reach * np.hypot(matrix[:2], matrix[2:4])[:, None]
        x, y = self.places.real, self.places.imag
        self.boxes = np.array([x - across, y - down, x + across, y + down])

    def _rects(self, before: Boxes, after: Boxes) -> list[Rect]:
        if not (before.size or after.size):
            return []
        boxes = np.hstack([before, after])
        if before.shape == after.shape and (np.abs(after - before) < _NEARBY).all():
            boxes = np.vstack([np.minimum(before, after)[:2], np.maximum(before, after)[2:]])
        if boxes.shape[1] > _MAX_SEPARATE_RECTS:
            return covering(boxes, IDENTITY, 0, self.focus)
        return [Box(*box).rounded_out() for box in boxes.T.tolist() if box[0] < box[2]]
