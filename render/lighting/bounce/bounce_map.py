"""The bounced light of one plane, as a picture on that plane's grid in a view."""

from collections.abc import Set
from typing import Any

import numpy as np

from render.canvas import WHITE, Canvas, Encoder, Image, Surface, shader
from render.canvas.regions import covering
from render.draw.culling import meeting
from render.geometry import ENDLESS, IDENTITY, NO_RECT, Affine, Rect
from render.gpu.data import Factors
from render.lighting.bounce.lattice import Lattice, snapped
from render.lighting.bounce.probes import Probes, at_cells
from render.lighting.bounce.walls import boxes_of
from render.lighting.lights import Audience
from render.lighting.world_lights import WorldLights
from render.projection import Plane, Projection
from render.scene.lighting import LightMap

HEADROOM = 4.0
"""The picture holds the light over this, since its texels end at 1."""
_EDGE = np.dtype([("aEdge", "4f4")])
_MULTIPLYING: Factors = ("0", "src", "0", "srcAlpha")
_PROBE_SPREAD = 3
"""In cells: a probe or a wall changes no pixel further away."""


class BounceMap:
    """Spreads the light of the probes over a view's pixels, and never across a wall."""

    def __init__(self, lights: WorldLights, plane: int, audiences: Set[Audience]) -> None:
        self._lights, self._number, self._audiences = lights, plane, audiences
        self.probes: Probes | None = None
        """None while the view is zoomed too far out to show any."""
        self._plane = Plane(IDENTITY, 0, 0)
        self._from_cells, self._output = IDENTITY, NO_RECT
        self._bounce = 0.0
        self._open, self._light = Surface(format="rgba8"), Surface()
        """Which of its probes each pixel sees, and the light that it gets from them."""

    def update(self, projection: Projection, settings: LightMap, time: float) -> list[Rect]:
        """Once a frame, before it is read. Returns where it changed, on the view's grid."""
        old, self._plane = self._plane, projection.plane(self._lights.planes.layers[self._number])
        matrix, x, y, _ = self._plane
        self._output = projection.output.shifted(-x, -y)
        lattice = Lattice.of(settings.bounce_reach, min(matrix.stretch))
        before, self._bounce = self._bounce, settings.bounce
        if not lattice.reach:
            lost, self.probes = self.probes, None
            return [ENDLESS] if lost else []
        if fresh := self.probes is None or self.probes.lattice != lattice:
            self.probes = Probes(self._lights, self._number, self._audiences, lattice)
        assert self.probes is not None
        changed, moved_walls = self.probes.update(settings.intensity, time)
        if fresh or matrix != old.matrix:
            self._from_cells = matrix @ lattice.from_plane().inverted()
            self.probes.cover(self._cells(self._output))
            self._open.invalidate()
            self._light.invalidate()
            return [ENDLESS]
        margin = _PROBE_SPREAD * max(self._from_cells.stretch)
        rewalled = covering(moved_walls, self._from_cells, margin, self._output)
        relit = covering(changed, self._from_cells, margin, self._output)
        self._open.damage(rewalled)
        self._light.damage(rewalled + relit)
        if settings.bounce != before:
            return [ENDLESS]
        return [rect.grown(1).shifted(x, y) for rect in rewalled + relit]

    def reading(self, canvas: Canvas) -> dict[str, Any]:
        """The uniforms of bounce/bounced.glsl on the view's grid. Empty if there is no light."""
        _, x, y, fraction = self._plane
        own = canvas.shifted(-x, -y)
        image = self.image(canvas.encoder, own.window.grown(1), own.clip.grown(1))
        if image is None:
            return {}
        sampled, lookup = own.reading(image, fraction).values()
        return {"uBounce": sampled, "uBounceLookup": lookup, "uBounceGain": self._bounce * HEADROOM}

    def image(self, encoder: Encoder, window: Rect, needed: Rect) -> Image | None:
        """For parts of the plane's own grid, as at a `bounce` of 1. None if it is all dark."""
        if (probes := self.probes) is None:
            return None
        if not probes.window.contains(self._cells(window)):
            probes.cover(self._cells(window.union(self._output)))
        if probes.dark:
            self._open.release()
            self._light.release()
            return None
        return self._light.image(encoder, window, self._paint_light, needed)

    def _cells(self, pixels: Rect) -> Rect:
        return snapped(self._from_cells.inverted().box(pixels.grown(1)).grown(1).rounded_out())

    def _paint_light(self, canvas: Canvas) -> None:
        assert self.probes is not None
        encoder = canvas.encoder
        probes = self.probes.image(encoder)
        seen = self._open.image(encoder, canvas.window, self._paint_open, canvas.clip)
        uniforms = canvas.reading(seen) | at_cells("uProbes", probes, 1) | {"uGain": 1 / HEADROOM}
        canvas.draw(shader("bounce/spread.frag"), uniforms | _placing(self._from_cells))
        encoder.give_back(seen.texture)
        encoder.give_back(probes.texture)

    def _paint_open(self, canvas: Canvas) -> None:
        assert self.probes is not None
        canvas.clear(WHITE)
        edges = self.probes.walls.blockers()
        area = self._from_cells.inverted().box(canvas.clip)
        edges = edges[meeting(boxes_of(edges, _PROBE_SPREAD), area)]
        records = edges.astype(np.complex64).view(_EDGE)[:, 0]
        program = shader("bounce/hide.frag", "bounce/hide.vert")
        canvas.draw(program, _placing(self._from_cells), _MULTIPLYING, records, quads=True)


def _placing(from_cells: Affine) -> dict[str, Any]:
    to_cells = from_cells.inverted()
    return {
        "uFromCells": from_cells[:4],
        "uGridShift": from_cells[4:],
        "uToCells": to_cells[:4],
        "uCellShift": to_cells[4:],
    }
