"""A stretch of a segment that one texture can hold exactly, or that is drawn live."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from functools import reduce
from typing import NamedTuple

import numpy as np

from render.canvas import CLEAR, DEEP, WHITE, Canvas, Encoder, Image, Surface
from render.canvas.blending import COVERAGE
from render.canvas.regions import tile_mask, tile_rects, transformed
from render.draw.batching import DrawStyle
from render.draw.instructions import EDGE, LayerContent
from render.draw.kinds import ADD, ALPHA
from render.draw.opaque import OpaquePart
from render.draw.painter import Painter
from render.draw.reasons import RedrawReason
from render.geometry import ENDLESS, EVERYWHERE, IDENTITY, NO_RECT, Box, Rect
from render.gpu import Buffer
from render.gpu.data import Factors
from render.projection import Plane, Projection
from render.scene.color import Rgba, premultiplied
from render.scene.fields import BLENDS, Blend
from render.segments.compositing import composite, kept_part
from render.segments.defocus import Defocus
from render.segments.occlusion import opaque_parts
from render.segments.occupancy import Occupancy, Tiles
from render.segments.segment import Segment

LOOKAHEAD = 128
OVER_BUDGET = "the caches' memory budget is used up"
_MAX_REMEASURED = 2048
"""The bounds of more entities than this only grow as they move, since measuring takes long."""
_MAX_LIVE_PARTS = 16

# Draws of one of these modes regroup exactly: paint them on the ground colour, then composite.
REGROUPING: dict[int, tuple[Rgba, Blend | Factors]] = {
    ALPHA: (CLEAR, "alpha"),
    ADD: (CLEAR, "add"),
    BLENDS.index("screen"): (CLEAR, "screen"),
    BLENDS.index("multiply"): (WHITE, "multiply"),
    BLENDS.index("erase"): (WHITE, ("0", "srcAlpha", "0", "srcAlpha")),
}


class Ground(Enum):
    """What lies under a span, where that is known."""

    UNKNOWN = auto()
    BACKGROUND = auto()
    """It is painted on the stage's colour, so it can hold any blend, and it replaces pixels."""
    CLEAR = auto()
    """It begins a lit run, so it can hold `alpha` and `add` together."""


class LayerRun(NamedTuple):
    """One of a layer's runs of a blend mode."""

    layer: LayerContent
    run: int


class Span:
    """Layer runs of one segment and one plane. Its own grid is that of the plane's matrix."""

    def __init__(
        self,
        painter: Painter,
        segment: Segment,
        pieces: Sequence[LayerRun],
        mode: int,
        ground: Ground,
        cached: bool,
    ) -> None:
        self.segment, self.pieces, self.mode, self.ground = segment, pieces, mode, ground
        self.base = ground is Ground.BACKGROUND
        self.surface = Surface(lookahead=LOOKAHEAD, sparse=True) if cached else None
        self.plane = Plane(IDENTITY, 0, 0)
        self.background = CLEAR
        self.over_budget = False
        self.frame_number = 0
        self.version = 0
        """Grows when all of its picture changes, on its own grid."""
        self.defocus = Defocus(painter, (piece.layer for piece in pieces), cached)
        self._painter, self._opacity = painter, 1.0
        self._sampling = True, True
        self._frame = Box(0, 0, 0, 0)
        self._bounds: Rect | None = None
        self._opaque: dict[LayerRun, list[OpaquePart]] = {}
        self._covers: list[tuple[LayerContent, Rect]] | None = None
        self._occupancy = Occupancy(patience=0.25)
        self._seen: object = None
        """All but its shift that it was last placed with."""

    def place(self, projection: Projection, plane: Plane, background: Rgba) -> None:
        """Follow the camera and the stage."""
        old, self.plane, stage = self.plane, plane, projection.stage
        self._projection, lens = projection, projection.lens(self.pieces[0].layer.layer)
        framed = False
        for layer, _ in self.pieces:
            framed = framed or layer.facts.framed
        seen, self._seen = self._seen, (plane.matrix, stage, background, lens)
        if seen == self._seen and not (framed or self.defocus.radius):
            return
        look, old_frame = ((stage.sampling == "linear", stage.mipmaps), background), self._frame
        if framed:
            self._frame = self._frame_of(projection)
        faded, self._opacity = lens.opacity != self._opacity, lens.opacity
        if self.defocus.place(lens.blur, plane.matrix) or faded:
            self._opaque = {}
            self.invalidate(RedrawReason.CAMERA)
        if look != (self._sampling, self.background):
            self._sampling, self.background = look
            self.invalidate(RedrawReason.STAGE)
        elif plane.matrix != old.matrix:
            same_scale = plane.matrix[:4] == old.matrix[:4]
            self.invalidate(RedrawReason.PAN if same_scale else RedrawReason.CAMERA)
        elif framed and self._frame != old_frame:
            self.invalidate(RedrawReason.PAN)

    def invalidate(self, reason: RedrawReason) -> None:
        self.version += 1
        if reason not in (RedrawReason.PAN, RedrawReason.CAMERA):
            self._opaque = {}
        if reason is RedrawReason.RESET:
            self.defocus.forget()
        self._bounds = self._covers = None
        self._occupancy.forget()
        if self.surface is not None:
            self.surface.invalidate()
            self.segment.invalidate(reason)

    def damage(self, rects: list[Rect], reason: RedrawReason, layer: LayerContent) -> None:
        """On its own grid."""
        self._covers = None
        for piece in self.pieces if self._opaque else ():
            if piece.layer is layer:
                self._opaque.pop(piece, None)
        if self._bounds is not None and len(layer.content.rows) > _MAX_REMEASURED:
            grown = reduce(Rect.union, (rect.grown(1) for rect in rects), self._bounds)
            self._bounds = grown if grown.pixels <= 1 << 60 else None
        else:
            self._bounds = None
        if self.surface is None:
            return
        extent = self.surface.extent
        inside = [part for part in map(extent.intersect, rects) if not part.empty]
        if inside:
            self.surface.damage(inside)
            self.segment.invalidate(reason, layer.layer.id)
        self._occupancy.damage(rects)

    def release(self) -> None:
        if self.surface is not None and self.surface.kept:
            self.surface.release()
            self.segment.releases += 1

    @property
    def holds_picture(self) -> bool:
        return self.surface is not None and not self.surface.extent.empty

    @property
    def bounds(self) -> Rect:
        """On the view's grid."""
        _, x, y, _ = self.plane
        return (self._bounds or self.own_bounds).shifted(x, y)

    @property
    def own_bounds(self) -> Rect:
        """On its own grid: it draws nothing outside this, nor on its outermost pixels."""
        if self._bounds is None:
            self._bounds = ENDLESS if self.base else NO_RECT
            for layer, _ in () if self.base else self.pieces:
                self._bounds = self._bounds.union(self._layer_bounds(layer))
        return self._bounds

    def covers(self) -> list[Rect]:
        """What opaque pictures in it hide, on the view's grid."""
        _, x, y, _ = self.plane
        return [rect.shifted(x, y) for _, rect in self._own_covers()]

    def drawn_area(self) -> float:
        """About how many pixels drawing it live fills."""
        boxes = [layer.content.culler.boxes for layer, _ in self.pieces]
        area = sum(float(np.nansum((box[2] - box[0]) * (box[3] - box[1]))) for box in boxes)
        return area * abs(self.plane.matrix.determinant)

    def occupied_area(self) -> float:
        assert self.surface is not None
        return self._occupancy.area(self.surface.extent, self.tiles_in)

    def occupied_rects(self, encoder: Encoder) -> Buffer | None:
        """The parts of its cache that hold anything, where it pays to know."""
        if self.surface is None or not encoder.saves_pixels:
            return None
        return self._occupancy.rects(self.surface.extent, self.tiles_in, self.own_bounds)

    def live_parts(self, canvas: Canvas) -> list[Canvas]:
        """The parts of a canvas on the view's grid that it draws in, where filters run uncached."""
        filtered = self.over_budget and any(piece.layer.filters for piece in self.pieces)
        if self.base or not (filtered or (self.defocus.radius and not canvas.encoder.caching)):
            return [canvas]
        x, y = self.plane.x, self.plane.y
        area = canvas.clip.shifted(-x, -y)
        rects = tile_rects(self.tiles_in(area), area)
        if len(rects) > _MAX_LIVE_PARTS:
            return [canvas]
        return [canvas.clipped(rect.shifted(x, y)) for rect in rects]

    def image(self, encoder: Encoder, window: Rect) -> Image | None:
        """Its cache on the view's grid, up to date. None if it is drawn live or shows nothing."""
        surface, (_, x, y, _) = self.surface, self.plane
        if surface is None:
            return None
        if not encoder.caching:
            surface.release()
            self.segment.built(self.frame_number)
            return None
        window = kept_part(window.shifted(-x, -y), self._bounds or self.own_bounds)
        if window.empty:
            return None
        if not surface.shows(window):
            with self.segment.measuring(encoder):
                self._update(surface, encoder, window)
        return surface.kept and surface.kept.shifted(x, y)

    def draw(self, canvas: Canvas) -> None:
        """On the view's grid, without its plane's fraction. The base span replaces pixels."""
        encoder, (_, x, y, _) = canvas.encoder, self.plane
        image = self.image(encoder, canvas.window)
        with self.segment.measuring(encoder):
            if image is None:
                for part in self.live_parts(canvas):
                    self._draw_pieces(part.shifted(-x, -y), self.background if self.base else None)
            elif self.base:
                canvas.draw_image(image, "none")
            else:
                rects = self.occupied_rects(encoder)
                composite(canvas, image, REGROUPING[self.mode][1], self.plane, rects)

    def copy_to(self, canvas: Canvas) -> bool:
        """In place of `draw` on a canvas that is still clear. Returns whether it could."""
        if not (self.mode == ALPHA and canvas.plain and canvas.image.texture.format == DEEP):
            return False
        if image := self.image(canvas.encoder, canvas.window):
            with self.segment.measuring(canvas.encoder):
                canvas.copy(image)
        return image is not None

    def _update(self, surface: Surface, encoder: Encoder, window: Rect) -> None:
        """Make the cache show a window, or release it if the budget has no room for that."""
        if not surface.extent.contains(window):
            if not (surface.can_keep(encoder, window) or self.over_budget):
                self._painter.chains.forget()  # what filters keep matters less
            self.over_budget = not surface.can_keep(encoder, window)
            if self.over_budget:
                self.release()
                return
            if not surface.extent.empty:
                self.segment.invalidate(RedrawReason.PAN)
        made, was_kept = surface.textures_made, surface.kept is not None
        surface.image(encoder, window, self._paint)
        self.segment.textures_made += surface.textures_made - made
        self.segment.composites_made += not was_kept

    def _frame_of(self, projection: Projection) -> Box:
        (x0, y0, x1, y1), (_, x, y, _) = projection.frame, self.plane
        return Box(x0 - x, y0 - y, x1 - x, y1 - y)

    def _style(self, layer: LayerContent) -> DrawStyle:
        tint = premultiplied(layer.layer.tint, layer.layer.alpha * self._opacity)
        return DrawStyle(self.plane.matrix, tint, *self._sampling)

    def _margin(self, layer: LayerContent) -> float:
        """In pixels: how far outside its entities' bounds a layer may draw, and one more."""
        padding = (
            layer.facts.padding and layer.facts.padding * max(self.plane.matrix.stretch) * 1.42
        )
        edge = max(layer.content.margin, EDGE * bool(layer.filters))
        return edge + layer.facts.margin + padding + self.defocus.reach + 1

    def _layer_bounds(self, layer: LayerContent) -> Rect:
        settings, matrix = layer.layer, self.plane.matrix
        if not self._opacity:
            return NO_RECT
        if layer.facts.framed or (layer.filters and settings.blend == "none"):
            return ENDLESS
        x0, y0, x1, y1 = extent = layer.content.extent
        if any(settings.repeat) and x0 <= x1:
            if matrix.b or matrix.c:
                return ENDLESS
            far, (across, down) = EVERYWHERE.x1, settings.repeat
            extent = Box(
                -far if across else x0,
                -far if down else y0,
                far if across else x1,
                far if down else y1,
            )
        box = matrix.box(extent)
        return (
            ENDLESS
            if math.isnan(box.x0 * 0 + box.y0 * 0) and x0 <= x1
            else box.grown(self._margin(layer)).rounded_out()
        )

    def _paint(self, canvas: Canvas) -> None:
        self.segment.built(self.frame_number)
        if self.ground is Ground.CLEAR:
            canvas.blending = COVERAGE
        self._draw_pieces(canvas, self.background if self.base else REGROUPING[self.mode][0])

    def _draw_pieces(self, canvas: Canvas, ground: Rgba | None) -> None:
        """On a `ground` colour, or else on what is there."""
        if ground is not None:
            canvas.clear(ground)
        first = 0
        if len(self.pieces) > 1 and canvas.encoder.saves_pixels:
            for layer, rect in self._own_covers():
                if rect.contains(canvas.clip):
                    first = next(i for i, piece in enumerate(self.pieces) if piece.layer is layer)
        for layer, run in self.pieces[first:] if self._opacity else ():
            own, blurred = canvas, self.defocus.radius
            if layer.filters or blurred:
                bounds = self._layer_bounds(layer)
                own = canvas.clipped(bounds)
                own.window = kept_part(own.window, bounds)
                self._frame = self._frame_of(self._projection)
            if blurred and not own.clip.empty:
                self.defocus.draw(own, layer, run, self._style(layer), self._frame)
            elif not own.clip.empty:
                self._painter.draw_layer(own, layer, run, self._style(layer), self._frame)

    def _own_covers(self) -> list[tuple[LayerContent, Rect]]:
        """Back to front: what each opaque part hides, on its own grid."""
        if self._covers is None:
            self._covers, matrix = [], self.plane.matrix
            for piece in self.pieces if matrix.upright else ():
                layer = piece.layer
                if piece not in self._opaque:
                    parts = opaque_parts(self._painter.content, *piece)
                    self._opaque[piece] = list(parts) if self._style(layer).tint[3] == 1 else []
                for part in self._opaque[piece]:
                    margin = self._margin(layer) if layer.filters or self.defocus.radius else 0
                    self._covers.append((layer, part.on_grid(matrix, margin)))
        return self._covers

    def tiles_in(self, area: Rect) -> Tiles:
        """Those that it draws in, of a part of its own grid."""
        matrix, parts = self.plane.matrix, []
        for layer, run in self.pieces:
            content, (start, stop, _) = layer.content, layer.runs[run]
            if layer.facts.framed or any(layer.layer.repeat):
                parts.append(np.array(self._layer_bounds(layer), float)[:, None])
                continue
            margin = self._margin(layer)
            slots = content.culler.find(matrix.inverted().box(Box(*area).grown(margin)))
            boxes = content.culler.boxes[:, slots[(slots >= start) & (slots < stop)]]
            parts.append(transformed(boxes, matrix, margin))
        return tile_mask(np.hstack(parts), area)
