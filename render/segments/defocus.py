"""Draws the layers of a span that the camera does not focus on."""

from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from render.canvas import FULL_SCALE, Canvas, Surface
from render.canvas.blending import COVERAGE, FACTORS
from render.draw.batching import DrawStyle
from render.draw.instructions import EDGE, LayerContent
from render.draw.kinds import ALPHA_OR_ADD
from render.draw.painter import Painter
from render.draw.stage_edges import layer_edges
from render.filters import Edges, FilterChain, FilterContext, describe
from render.geometry import ENDLESS, Affine, Box, Rect
from render.scene import BLENDS, Blend, Blur

_DIAGONAL = 1.42
"""How much further a turned square of padding reaches."""
_LOOKAHEAD = 64


class Defocus:
    """The camera's blur of one span, on the span's own grid.

    It belongs to a view, since each may have a camera of its own. Every run of a blend mode is
    blurred apart and then blended by that mode, so that glows go on adding.
    """

    def __init__(self, painter: Painter, layers: Iterable[LayerContent], cached: bool) -> None:
        """A span that is not `cached` has its blurred layers kept here."""
        self.radius = 0.0
        self.reach = 0.0
        """In pixels of the grid: how far the blur spreads."""
        self._painter, self._layers, self._cached = painter, list(dict.fromkeys(layers)), cached
        self._edges: dict[LayerContent, Edges] = {}
        self._kept: dict[tuple[LayerContent, int], tuple[Surface, object]] = {}
        """By layer and run, each with all that it was painted with."""

    def place(self, radius: float, matrix: Affine) -> bool:
        """Follow the camera and the stage. Returns whether the blur differs."""
        if not (radius or self.radius):
            return False
        before, self.radius, self.reach = (self.radius, self._edges), radius, 0.0
        if not radius:
            self.forget()
            return True
        facts = describe(_blur(radius), self._painter.content.resources)
        self.reach = facts.padding * max(matrix.stretch) * _DIAGONAL + facts.margin + EDGE
        self._edges = {layer: self._edges_of(layer) for layer in self._layers}
        return before != (radius, self._edges)

    def forget(self) -> None:
        self._kept.clear()

    def spread(self, rects: list[Rect], layer: LayerContent) -> list[Rect]:
        """A layer changed in these places. Returns where its blurred picture did."""
        if not self.radius:
            return rects
        rects = [Box(*rect).grown(self.reach).rounded_out() for rect in rects if not rect.empty]
        before, self._edges[layer] = self._edges[layer], self._edges_of(layer)
        if before != self._edges[layer]:
            rects = [ENDLESS]
        for (owner, _), (surface, _) in self._kept.items():
            if owner is layer:
                surface.damage(rects)
        return rects

    def draw(
        self, canvas: Canvas, layer: LayerContent, run: int, style: DrawStyle, frame: Box
    ) -> None:
        """As `Painter.draw_layer`."""
        mode, encoder = layer.runs[run].mode, canvas.encoder
        blend: Blend = BLENDS[mode] if mode < ALPHA_OR_ADD and BLENDS[mode] != "none" else "alpha"
        blur = partial(self._draw_blurred, layer, run, style, frame)
        if self._cached or not encoder.caching:
            self.forget()
            blur(canvas, blend)
            return
        painted_with = self.radius, style, layer.facts.framed and frame, self._edges[layer]
        surface, before = self._kept.get((layer, run), (None, None))
        if surface is None or before != painted_with:
            surface = Surface(lookahead=_LOOKAHEAD, expendable=True)
            self._kept[layer, run] = surface, painted_with
        image = surface.image(encoder, canvas.window, partial(blur, blend="none"), canvas.clip)
        canvas.draw_image(image, blend)
        encoder.give_back(image.texture)

    def _draw_blurred(
        self,
        layer: LayerContent,
        run: int,
        style: DrawStyle,
        frame: Box,
        canvas: Canvas,
        blend: Blend,
    ) -> None:
        painter, mode, edges = self._painter, layer.runs[run].mode, self._edges[layer]
        blending = COVERAGE if mode >= ALPHA_OR_ADD else FACTORS
        if mode < ALPHA_OR_ADD and BLENDS[mode] not in ("add", "screen"):
            blending = FACTORS | {BLENDS[mode]: FACTORS["alpha"]}  # or a clear picture stays clear

        def paint(inner: Canvas) -> None:
            inner.clear()
            own, shrink = style, Affine.of(scale=inner.image.scale)
            if inner.image.scale != FULL_SCALE:
                own = style._replace(matrix=shrink @ style.matrix, smooth=True, mipmaps=True)
            inner = replace(inner.at_full_scale(), blending=blending)
            painter.draw_layer(inner, layer, run, own, shrink.box(frame))

        if layer.facts.framed and style.matrix.upright:  # a shader's picture ends with the frame
            edges = Edges(edges.box.intersect(style.matrix.inverted().box(frame)), overhung=True)
        chain, resources, encoder = FilterChain(), painter.content.resources, canvas.encoder
        context = FilterContext(resources, style.matrix, None, frame, painter.time, edges=edges)
        chain.configure(_blur(self.radius), context)
        # With the steps of every layer's blur kept too, a deep scene would fill the budget.
        caching, encoder.caching = encoder.caching, False
        try:
            chain.draw(canvas, paint, blend)
        finally:
            encoder.caching = caching

    def _edges_of(self, layer: LayerContent) -> Edges:
        size = self._painter.content.world.settings.stage.size
        box, overhung = layer_edges(layer.content, layer.layer, size)
        return Edges(box, overhung or bool(layer.filters))


def _blur(radius: float) -> tuple[Blur]:
    return (Blur((radius, radius)),)
