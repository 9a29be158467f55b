"""The lights of one run, each multiplied by the relief of what it falls on."""

from collections.abc import Set
from typing import Any, Protocol

from render.canvas import Canvas, Image
from render.geometry import Rect
from render.lighting.arrangement import Arrangement
from render.lighting.light_batch import LightBatch
from render.lighting.light_map import LightMap, MapResolution
from render.lighting.lights import Audience
from render.lighting.shadow_masks import ShadowMasks
from render.projection import Plane


class Normals(Protocol):
    """A picture of normals, as light/normals.glsl reads them."""

    def image(self, canvas: Canvas) -> tuple[Image, Plane] | None:
        """On the view's grid, with the plane whose fraction moves it. None where all is flat."""

    def placing(self, anchor: Plane) -> object:
        """Equal for as long as it stands still against that plane."""


class ReliefMap(LightMap):
    """Always at full size. It stands in for the run's light map.

    Where that is softened, this holds only what relief changes, so that relief stays sharp.
    """

    def __init__(
        self,
        arrangement: Arrangement,
        audiences: Set[Audience],
        shadows: bool,
        resolution: MapResolution,
        normals: Normals,
    ) -> None:
        super().__init__(arrangement, audiences, shadows, MapResolution())
        self.change_only = resolution.scale != 1
        self._normals = normals
        self._placing: object = None

    def follow(self) -> None:
        """Before `image` in each frame."""
        if (placing := self._normals.placing(self._arrangement.anchor)) != self._placing:
            self._placing = placing
            self._static.invalidate()
            self._total.invalidate()

    def damage_normals(self, rects: list[Rect]) -> None:
        """On the view's grid."""
        _, x, y, _ = self._arrangement.anchor
        own = [rect.shifted(-x, -y).grown(1) for rect in rects]
        self._static.damage(own)
        self._total.damage(own)

    def _add(self, canvas: Canvas, batch: LightBatch, masks: ShadowMasks | None) -> None:
        _, x, y, (across, down) = self._arrangement.anchor
        in_view = canvas.shifted(x, y)
        if (found := self._normals.image(in_view)) is None:
            if not self.change_only:
                super()._add(canvas, batch, masks)
            return
        image, (_, _, _, fraction) = found
        reading = in_view.reading(image, (fraction[0] - across, fraction[1] - down))
        normals: dict[str, Any] = {
            "uNormals": reading["uImage"],
            "uNormalsLookup": reading["uLookup"],
            "uNormalsLimits": image.uv_limits,
        }
        switches = "RELIEF", *["CHANGE_ONLY"] * self.change_only
        batch.draw(canvas, masks, normals, switches)
        canvas.encoder.give_back(image.texture)
