"""A stretch of a segment that one texture can hold exactly, or that is drawn live."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from render.canvas import CLEAR, WHITE, Canvas, Image, Surface, shader
from render.canvas.regions import TILE, tile_mask, tile_runs, transformed
from render.draw.batching import DrawStyle, plane_uniforms, rect_instances
from render.draw.instructions import LayerContent
from render.draw.kinds import ALPHA
from render.draw.painter import Painter
from render.draw.reasons import RedrawReason
from render.geometry import IDENTITY, NO_RECT, Box, Rect
from render.gpu.data import Factors
from render.projection import Plane, Projection
from render.scene.color import Rgba, premultiplied
from render.scene.fields import BLENDS, Blend
from render.segments.segment import Segment

LOOKAHEAD = 128
OVER_BUDGET = "the caches' memory budget is used up"

# Draws of one of these modes regroup exactly: paint them on the ground colour, then composite.
REGROUPING: dict[int, tuple[Rgba, Blend | Factors]] = {
    ALPHA: (CLEAR, "alpha"),
    BLENDS.index("add"): (CLEAR, "add"),
    BLENDS.index("screen"): (CLEAR, "screen"),
    BLENDS.index("multiply"): (WHITE, "multiply"),
    BLENDS.index("erase"): (WHITE, ("0", "srcAlpha", "0", "srcAlpha")),
}


class LayerRun(NamedTuple):
    layer: LayerContent
    run: int


class Span:
    def __init__(
        self,
        painter: Painter,
        segment: Segment,
        pieces: Sequence[LayerRun],
        mode: int,
        base: bool,
        cached: bool,
    ) -> None:
        """The `base` span is painted on the background, so it can hold any blend."""
        self.segment, self.pieces, self.mode, self.base = segment, pieces, mode, base
        self.surface = Surface(lookahead=LOOKAHEAD) if cached else None
        self.plane = Plane(IDENTITY, 0, 0)
        self.background = CLEAR
        self.over_budget = False
        self.frame_number = 0
        self._painter = painter
        self._sampling = True, True
        self._frame = Box(0, 0, 0, 0)
        self._occupied: tuple[Rect, Any] = NO_RECT, None
        self._occupied_rects: Any = None

    def place(self, projection: Projection, background: Rgba) -> bool:
        """Follow the camera and the stage. Returns whether the view sees another picture."""
        old, self.plane = self.plane, projection.plane(self.pieces[0].layer.layer)
        stage = projection.stage
        look = (stage.sampling == "linear", stage.mipmaps), background if self.base else CLEAR
        old_frame, (x0, y0, x1, y1), (_, x, y) = self._frame, projection.frame, self.plane
        self._frame = Box(x0 - x, y0 - y, x1 - x, y1 - y)
        if look != (self._sampling, self.background):
            self._sampling, self.background = look
            self.invalidate(RedrawReason.STAGE)
        elif self.plane.matrix != old.matrix:
            self.invalidate(
                RedrawReason.PAN if self.plane.matrix[:4] == old.matrix[:4] else RedrawReason.CAMERA
            )
        elif self._frame != old_frame and any(piece.layer.facts.framed for piece in self.pieces):
            self.invalidate(RedrawReason.PAN)
        else:
            return self.plane != old
        return True

    def invalidate(self, reason: RedrawReason) -> None:
        if self.surface is not None:
            self.surface.invalidate()
            self.segment.invalidate(reason)
        self._occupied = NO_RECT, None

    def damage(self, rects: list[Rect], reason: RedrawReason, layer_id: str) -> None:
        """On its own grid."""
        if self.surface is None:
            return
        extent = self.surface.extent
        inside = [part for part in map(extent.intersect, rects) if not part.empty]
        if inside:
            self.surface.damage(inside)
            self.segment.invalidate(reason, layer_id)
            known, mask = self._occupied
            if known != extent or sum(part.pixels for part in inside) * 4 > extent.pixels:
                self._occupied = NO_RECT, None
            elif not self.base:
                mask |= tile_mask(np.array(inside, float).T, extent)
                self._occupied_rects = None

    def release(self) -> None:
        if self.surface is not None and self.surface.kept:
            self.surface.release()
            self.segment.releases += 1

    def hides(self, rect: Rect) -> bool:
        """Whether an opaque picture in it covers a part of the view's grid."""
        own = rect.shifted(-self.plane.x, -self.plane.y)
        return any(hidden.contains(own) for _, hidden in self._opaque_quads())

    def bare(self, canvas: Canvas) -> list[Canvas]:
        """The parts of a canvas on the view's grid that need a ground colour under this span."""
        for _, hidden in self._opaque_quads():
            hidden = hidden.shifted(self.plane.x, self.plane.y).intersect(canvas.clip)
            if 2 * hidden.pixels > canvas.clip.pixels:
                return [canvas.clipped(part) for part in canvas.clip.without(hidden)]
        return [canvas]

    def drawn_area(self) -> float:
        """About how many pixels drawing it live fills."""
        boxes = [layer.content.culler.boxes for layer, _ in self.pieces]
        area = sum(float(np.nansum((box[2] - box[0]) * (box[3] - box[1]))) for box in boxes)
        return area * abs(self.plane.matrix.determinant)

    def occupied_area(self) -> float:
        return TILE * TILE * float(np.count_nonzero(self._occupancy()))

    def image(self, canvas: Canvas) -> Image | None:
        """Its cache on the view's grid, up to date; None if it is drawn live."""
        surface, (_, x, y) = self.surface, self.plane
        if surface is None:
            return None
        window = canvas.window.shifted(-x, -y)
        self.over_budget = not surface.can_keep(canvas.encoder, window)
        if self.over_budget:
            self.release()
            return None
        if not surface.extent.contains(window) and not surface.extent.empty:
            self.segment.invalidate(RedrawReason.PAN)
        made, was_kept = surface.textures_made, surface.kept is not None
        image = surface.image(canvas.encoder, window, self._paint)
        self.segment.textures_made += surface.textures_made - made
        self.segment.composites_made += not was_kept
        return image.shifted(x, y)

    def draw(self, canvas: Canvas) -> None:
        """On the view's grid. The base span replaces what is there."""
        encoder, segment = canvas.encoder, self.segment
        before = encoder.draw_calls
        with encoder.timing(segment.watch):
            image = self.image(canvas)
            if image is None:
                own = canvas.shifted(-self.plane.x, -self.plane.y)
                self._draw_pieces(own, self.background if self.base else None)
            elif self.base:
                canvas.copy(image)
            else:
                self._composite(canvas, image)
        segment.draw_calls += encoder.draw_calls - before

    def _style(self, layer: LayerContent) -> DrawStyle:
        return DrawStyle(
            self.plane.matrix, premultiplied(layer.layer.tint, layer.layer.alpha), *self._sampling
        )

    def _paint(self, canvas: Canvas) -> None:
        self.segment.built(self.frame_number)
        self._draw_pieces(canvas, self.background if self.base else REGROUPING[self.mode][0])

    def _draw_pieces(self, canvas: Canvas, ground: Rgba | None) -> None:
        """On a `ground` colour, or else on what is there."""
        if ground is not None:
            canvas.clear(ground)
        first = next(
            (index for index, rect in self._opaque_quads() if rect.contains(canvas.clip)), 0
        )
        for layer, run in self.pieces[first:]:
            self._painter.draw_layer(canvas, layer, run, self._style(layer), self._frame)

    def _opaque_quads(self) -> Iterator[tuple[int, Rect]]:
        """Pieces with an opaque picture, and the pixels that it hides, frontmost first."""
        for index in reversed(range(len(self.pieces))):
            layer, run = self.pieces[index]
            if layer.content.opaque_quads and not (layer.filters or any(layer.layer.repeat)):
                start, stop, _ = layer.runs[run]
                for _, rect in self._painter.opaque_quads(
                    layer.content, self._style(layer), start, stop
                ):
                    yield index, rect

    def _composite(self, canvas: Canvas, image: Image) -> None:
        """Only where there is something."""
        mask, blend = self._occupancy(), REGROUPING[self.mode][1]
        left, top = image.rect[:2]
        tiles = canvas.clip.shifted(-left, -top).scaled(1 / TILE, 1 / TILE)
        if not mask[max(tiles.y0, 0) : tiles.y1, max(tiles.x0, 0) : tiles.x1].any():
            return
        if self._occupied_rects is None:
            self._occupied_rects = rect_instances(tile_runs(mask, self._occupied[0]))
        if mask.all():
            canvas.draw_image(image, blend)
        else:
            uniforms = canvas.reading(image) | plane_uniforms(IDENTITY.shifted(*self.plane[1:]))
            canvas.draw(
                shader("image.frag", "rects.vert"),
                uniforms,
                blend,
                self._occupied_rects,
                quads=True,
            )

    def _occupancy(self) -> Any:
        """The tiles of its cache that hold anything."""
        assert self.surface is not None
        extent, matrix = self.surface.extent, self.plane.matrix
        if self._occupied[0] != extent or self._occupied[1] is None:
            mask = tile_mask(np.empty((4, 0)), extent)
            for layer, run in self.pieces:
                content, (start, stop, _) = layer.content, layer.runs[run]
                if layer.facts.framed or any(layer.layer.repeat):
                    mask[:] = True
                    break
                margin = (
                    content.margin
                    + layer.facts.margin
                    + layer.facts.padding * max(matrix.stretch) * 1.42
                )
                slots = content.culler.find(matrix.inverted().box(Box(*extent).grown(margin)))
                boxes = content.culler.boxes[:, slots[(slots >= start) & (slots < stop)]]
                mask |= tile_mask(transformed(boxes, matrix, margin), extent)
            self._occupied, self._occupied_rects = (extent, mask), None
        return self._occupied[1]
