"""The bounced light at the probes of a part of one plane."""

from collections.abc import Set
from typing import Any

import numpy as np

from render.canvas import Canvas, Encoder, Image, Surface, shader
from render.canvas.regions import Boxes, bounding
from render.geometry import NO_RECT, Rect
from render.gpu import Sampled
from render.lighting.arrangement import Arrangement
from render.lighting.bounce.art import PlaneArt
from render.lighting.bounce.emitters import EmissiveSquares
from render.lighting.bounce.lattice import ART_TEXELS, LIGHT_TEXELS, PATCH, Lattice
from render.lighting.bounce.patches import WallPatches
from render.lighting.bounce.walls import NO_WALLS, Walls
from render.lighting.light_map import LightMap, MapResolution
from render.lighting.lights import Audience
from render.lighting.world_lights import WorldLights
from render.projection import Projection
from render.scene.lighting import BRIGHTEST
from render.scene.stage import Camera
from render.view import View, Window

WALL_GAIN = 2.0
"""One bounce stands for all: between grey walls they add up to twice the first."""
EMISSION_DEPTH = 4.0
"""In the plane's pixels: a strip of art this wide shines as a wall of its colour would."""
_NOWHERE: Boxes = np.empty((4, 0))


class Probes:
    """Follows the walls, art and lights around some probes, and keeps the light that they get."""

    def __init__(
        self, lights: WorldLights, plane: int, audiences: Set[Audience], lattice: Lattice
    ) -> None:
        """Only the plane's own lights bounce, and of them those with these audiences."""
        self._lights, self._plane, self._audiences = lights, plane, audiences
        self.lattice, self.walls = lattice, NO_WALLS
        self.window = self._area = NO_RECT
        """The probes, and all that can shine on them."""
        self.patches, self.emitters = WallPatches(lattice), EmissiveSquares(lattice)
        content, _ = lights.for_bounce()
        self._art = PlaneArt(content, lights.planes, plane, lattice)
        self._arrangement = Arrangement(lights, plane)
        self._direct = LightMap(self._arrangement, audiences, True, MapResolution())
        scale = LIGHT_TEXELS / lattice.cell
        view = View(content.world, (1, 1), Window(scale=scale), Camera(), parallax=False)
        self._on_lattice = Projection(view)
        self._emitted, self._total = Surface(format="rgba32f"), Surface(format="rgba32f")
        self._gain = self._time = 0.0
        self._walls_from: object = None
        self._places: list[complex] = []
        self._two_sided: Any = None

    @property
    def dark(self) -> bool:
        return not (len(self.patches) or len(self.emitters))

    def update(self, gain: float, time: float) -> tuple[Boxes, Boxes]:
        """`gain` multiplies the lights. Returns where probes changed, and where walls did."""
        changes = self._arrangement.update(self._on_lattice)
        self._direct.damage(changes)
        repainted = self._art.update(self._area, time)
        relit = np.array([seen.rect for seen in changes.anywhere]).reshape(-1, 4).T / LIGHT_TEXELS
        if changes.everything or gain != self._gain:
            self._gain, relit = gain, np.array(self._area, float)[:, None]
        if self.window.empty:
            return _NOWHERE, _NOWHERE
        moved_walls, thrown, emitted = self._follow_sources()
        emitted = np.hstack([emitted, self.emitters.lit_from(repainted)])
        changed = np.hstack([emitted, thrown, self.patches.lit_from(np.hstack([repainted, relit]))])
        self._emitted.damage([bounding(emitted).rounded_out()])
        self._total.damage([bounding(changed).rounded_out()])
        return changed, moved_walls

    def cover(self, window: Rect) -> None:
        """After `update`, move on to other probes. Their corners must be on whole patches."""
        self.window, self._area = window, window.grown(self.lattice.reach + 3 * PATCH)
        self._follow_sources()

    def image(self, encoder: Encoder) -> Image:
        return self._total.image(encoder, self.window, self._paint_total)

    def _follow_sources(self) -> tuple[Boxes, Boxes, Boxes]:
        """Returns where walls changed, and where the patches' and the emitters' light did."""
        lights, area, cell = self._lights, self._area, self.lattice.cell
        moved_walls = thrown = _NOWHERE
        emissive = self._art.emissive_rows()
        walls_from = area, lights.occluder_revision, emissive.tobytes()
        if rewalled := walls_from != self._walls_from:
            around = self.lattice.in_plane(area.grown(self.lattice.reach + 2 * PATCH))
            _, occluders = lights.for_bounce()
            edges, rule, outline, closed, rows = occluders.outlines_in(around, self._plane)
            walls = Walls(
                edges / cell, rule, outline, closed, np.isin(rows, emissive)
            ).with_length()
            self.walls, moved_walls = walls, walls.differences(self.walls)
            self._walls_from = walls_from
        places = [
            complex(seen.x, seen.y) / LIGHT_TEXELS
            for seen in (self._arrangement.static | self._arrangement.moving).values()
            if seen.light.audience in self._audiences
        ]
        if rewalled or set(places) != set(self._places):
            two_sided = self.walls.two_sided(np.array(places, complex))
            if (
                rewalled
                or bool(places) != bool(self._places)
                or (two_sided != self._two_sided).any()
            ):
                thrown = self.patches.update(
                    self.walls, two_sided, area if places else NO_RECT, moved_walls
                )
            self._places, self._two_sided = places, two_sided
        boxes = self._art.boxes_of(emissive)
        return moved_walls, thrown, self.emitters.update(self.walls, boxes, area, moved_walls)

    def _paint_total(self, canvas: Canvas) -> None:
        encoder, area = canvas.encoder, self._area
        if len(self.emitters):
            emitted = self._emitted.image(encoder, self.window, self._paint_emitted, canvas.clip)
            canvas.draw(shader("bounce/saturate.frag"), canvas.reading(emitted))
            encoder.give_back(emitted.texture)
        else:
            canvas.clear()
        texels = area.scaled(LIGHT_TEXELS, LIGHT_TEXELS)
        if len(self.patches) and (light := self._direct.image(encoder, texels, texels)):
            art = self._art.color(encoder, area)
            uniforms = at_cells("uArt", art, ART_TEXELS) | at_cells("uLight", light, LIGHT_TEXELS)
            self.patches.add_to(canvas, uniforms | {"uGain": WALL_GAIN * self._gain})
            encoder.give_back(art.texture)
            encoder.give_back(light.texture)

    def _paint_emitted(self, canvas: Canvas) -> None:
        art = self._art.emission(canvas.encoder, self._area)
        canvas.clear()
        gain = BRIGHTEST * self.lattice.cell / EMISSION_DEPTH
        self.emitters.add_to(canvas, at_cells("uArt", art, ART_TEXELS) | {"uGain": gain})
        canvas.encoder.give_back(art.texture)


def at_cells(name: str, image: Image, texels: int) -> dict[str, Any]:
    """A sampler for a picture with so many texels along a cell, and its lookup from cells."""
    width, height = image.texture.width, image.texture.height
    lookup = texels / width, -texels / height, -image.x / width, 1 + image.y / height
    return {name: Sampled(image.texture, smooth=texels == ART_TEXELS), f"{name}Lookup": lookup}
