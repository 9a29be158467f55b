"""The sum of a view's lights, as a picture that may pass 1."""

import math
from collections.abc import Iterable, Set
from typing import NamedTuple

from render.canvas import Canvas, Encoder, Image, Surface, shader
from render.geometry import ENDLESS, NO_RECT, Affine, Rect
from render.gpu.data import Format
from render.lighting.arrangement import Arrangement, LightChanges, SeenLight, within
from render.lighting.endless import within_area
from render.lighting.light_batch import LightBatch
from render.lighting.lights import Audience
from render.lighting.shadow_masks import ShadowMasks

_LOOKAHEAD = 64
_WIDEST_BLUR = 12
"""In texels. For a wider one the map is made coarser."""
_WALL_REACH = 2
"""In texels: how far light/soften.frag looks for a wall's darker side."""
_FORMAT: Format = "rgba32f"
"""Half floats stray by over a level from the formula."""


class MapResolution(NamedTuple):
    """How finely light is gathered."""

    scale: float = 1.0
    blur: float = 0.0
    """A radius in texels."""

    @classmethod
    def of(cls, reduced: bool, softness: float) -> "MapResolution":
        """`softness` is in output pixels."""
        if not reduced:
            return cls()
        scale = 2.0 ** -min(math.ceil(math.log2(max(softness / _WIDEST_BLUR, 2))), 10)
        variance = softness * (softness + 2) / 6 * scale**2
        return cls(scale, min(math.sqrt(1 + 6 * variance) - 1, 2 * _WIDEST_BLUR))

    @property
    def texel_reach(self) -> int:
        """How many texels softening spreads a change by."""
        return 0 if self.scale == 1 else max(math.ceil(self.blur), _WALL_REACH)

    @property
    def reach(self) -> int:
        """How many output pixels a change spreads by."""
        return 0 if self.scale == 1 else math.ceil((self.texel_reach + 3) / self.scale)


class LightMap:
    """The lights of some audiences, with or without shadows, on the arrangement's grid.

    Static lights are summed only once. Those that flicker keep their shadow masks.
    """

    def __init__(
        self,
        arrangement: Arrangement,
        audiences: Set[Audience],
        shadows: bool,
        resolution: MapResolution,
    ) -> None:
        self._arrangement, self._audiences = arrangement, audiences
        self._shadows, self._resolution = shadows, resolution
        self._scale = resolution.scale, resolution.scale
        self._static = Surface(self._scale, _FORMAT, _LOOKAHEAD)
        self._total = Surface(self._scale, _FORMAT)
        self._batches: list[tuple[LightBatch, ShadowMasks]] = []
        """The moving lights, as of `_batched_for`: a frame and an area."""
        self._batched_for = -1, NO_RECT
        self._kept_masks: tuple[object, ShadowMasks] | None = None

    def damage(self, changes: LightChanges) -> None:
        if changes.everything:
            self._static.invalidate()
            self._total.invalidate()
            self._kept_masks = None
            return
        reach = self._resolution.texel_reach + (self._resolution.scale != 1) * _WALL_REACH
        if changes.static:
            self._static.damage(self._rects(changes.static, reach))
        if changes.anywhere:
            self._total.damage(self._rects(changes.anywhere, 2 * reach))

    def image(
        self, encoder: Encoder, window: Rect, needed: Rect, read: Rect = ENDLESS
    ) -> Image | None:
        """For parts of its grid, with a texel to spare around them. None if it is all dark.

        `read` holds what is `needed`, and all else that this frame may need for the same picture.
        """
        arrangement = self._arrangement
        moving = any(seen.light.audience in self._audiences for seen in arrangement.moving.values())
        if not (
            moving or any(s.light.audience in self._audiences for s in arrangement.static.values())
        ):
            return None
        window, needed = window.scaled(*self._scale).grown(1), needed.scaled(*self._scale).grown(1)
        if moving or self._resolution.scale != 1:
            read = read.scaled(*self._scale).grown(1)
            return self._total.image(encoder, window, self._paint_total, needed, read=read)
        self._total.release()
        return self._static.image(encoder, window, self._paint_static, needed)

    def _rects(self, lights: Iterable[SeenLight], reach: int) -> list[Rect]:
        own = (seen.rect for seen in lights if seen.light.audience in self._audiences)
        return [rect.scaled(*self._scale).grown(reach) for rect in own] if reach else list(own)

    def _at_full_size(self, area: Rect) -> Rect:
        """Where the lights are that count in an area of the map."""
        scale = self._resolution.scale
        return area if scale == 1 else area.grown(2 * _WALL_REACH).scaled(1 / scale, 1 / scale)

    def _chosen(self, lights: dict[int, SeenLight], area: Rect) -> list[SeenLight]:
        near = within(lights.values(), self._at_full_size(area))
        return [seen for seen in near if seen.light.audience in self._audiences]

    def _batch(self, lights: list[SeenLight], area: Rect) -> LightBatch:
        arrangement, scale = self._arrangement, self._resolution.scale
        matrix = arrangement.anchor.matrix
        lights = list(within_area(lights, matrix, self._at_full_size(area)))
        if self._shadows:
            arrangement.source.find_casters([seen.light for seen in lights])
        batch = LightBatch(
            matrix if scale == 1 else Affine.of(scale=self._scale) @ matrix, self._shadows
        )
        for seen in lights:
            batch.add(seen.light, seen.x * scale, seen.y * scale, scale=seen.scale)
        return batch

    def _paint_static(self, canvas: Canvas) -> None:
        canvas.clear()
        if chosen := self._chosen(self._arrangement.static, canvas.clip):
            self._add(canvas, self._batch(chosen, canvas.clip), None)

    def _add(self, canvas: Canvas, batch: LightBatch, masks: ShadowMasks | None) -> None:
        batch.draw(canvas, masks, switches=("COLOR_ONLY",))  # a map's alpha marks its walls
        if self._resolution.scale != 1:
            batch.mark_walls(canvas)

    def _batch_moving(self, encoder: Encoder, area: Rect) -> None:
        """`area` holds all that this frame may repaint."""
        frame = self._arrangement.frame
        if self._batched_for[0] != frame or not self._batched_for[1].contains(area):
            self._batched_for = frame, area
            lights = self._chosen(self._arrangement.moving, area)
            moved = [seen for seen in lights if seen.moved_at == frame or not self._shadows]
            steady = [seen for seen in lights if seen.moved_at != frame and self._shadows]
            key = area, {(seen.light.shape, seen.light.cone, seen.x, seen.y) for seen in steady}
            kept = self._kept_masks[1] if self._kept_masks and self._kept_masks[0] == key else None
            for _, masks in self._batches:
                if masks is not kept:
                    masks.release(encoder)
            self._batches, self._kept_masks = [], None
            if moved:
                batch = self._batch(moved, area)
                self._batches.append((batch, batch.masks(area)))
            if steady:
                batch = self._batch(sorted(steady, key=lambda seen: seen.light.shape.row), area)
                self._kept_masks = key, kept or batch.masks(area)
                self._batches.append((batch, self._kept_masks[1]))
            for _, masks in self._batches:
                masks.draw_ahead(encoder)

    def _paint_total(self, canvas: Canvas) -> None:
        encoder, blur, reach = canvas.encoder, self._resolution.blur, self._resolution.texel_reach
        area, window = canvas.clip.grown(reach), canvas.window.grown(reach)
        sharp = Canvas.scratch(encoder, area, self._scale, _FORMAT) if reach else canvas
        self._batch_moving(encoder, window)  # first, so that masks are drawn during the copy
        if self._static.can_keep(encoder, window):
            sharp.copy(self._static.image(encoder, window, self._paint_static))
        else:
            self._static.release()
            self._paint_static(sharp)
        for batch, masks in self._batches:
            self._add(sharp, batch, masks)
        if not reach:
            return
        across = Canvas.scratch(
            encoder, area._replace(x0=canvas.clip.x0, x1=canvas.clip.x1), self._scale, _FORMAT
        )
        # llvmpipe gains by unrolling the loop. On a GPU a zoom would wait for new shaders.
        program = shader("light/soften.frag").defining(
            *[f"STEPS {reach}.0"] * encoder.device.software
        )
        for target, image, step in ((across, sharp.image, (1, 0)), (canvas, across.image, (0, 1))):
            uniforms = target.reading(image) | {"uStep": step, "uRadius": blur}
            target.draw(program, uniforms)
            encoder.give_back(image.texture)
