"""Draws the layers of a span that the camera does not focus on."""

from collections.abc import Iterable
from dataclasses import replace

from render.canvas import FULL_SCALE, Canvas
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


class Defocus:
    """The camera's blur of one span, on the span's own grid.

    It belongs to a view, since each may have a camera of its own. Every run of a blend mode is
    blurred apart and then blended by that mode, so that glows go on adding. The sharp pictures are
    kept, and a focus pull only blurs them again.
    """

    def __init__(self, painter: Painter, layers: Iterable[LayerContent]) -> None:
        self.radius = 0.0
        self.reach = 0.0
        """In pixels of the grid: how far the blur spreads."""
        self._painter, self._layers = painter, list(dict.fromkeys(layers))
        self._edges: dict[LayerContent, Edges] = {}
        self._chains: dict[tuple[LayerContent, int], tuple[FilterChain, object]] = {}
        """By layer and run, each with how its input was painted."""

    def place(self, radius: float, matrix: Affine) -> bool:
        """Follow the camera and the stage. Returns whether the blur differs."""
        if not (radius or self.radius):
            return False
        before, self.radius, self.reach = (self.radius, self._edges), radius, 0.0
        if not radius:
            self.forget()
            return True
        facts = describe(self._filters, self._painter.content.resources)
        self.reach = facts.padding * max(matrix.stretch) * _DIAGONAL + facts.margin + EDGE
        self._edges = {layer: self._edges_of(layer) for layer in self._layers}
        return before != (radius, self._edges)

    def forget(self) -> None:
        self._chains.clear()

    def spread(self, rects: list[Rect], layer: LayerContent) -> list[Rect]:
        """A layer changed in these places. Returns where its blurred picture did."""
        if not self.radius:
            return rects
        for (owner, _), (chain, _) in self._chains.items():
            if owner is layer:
                chain.damage(rects)
        before, self._edges[layer] = self._edges[layer], self._edges_of(layer)
        if before != self._edges[layer]:
            return [ENDLESS]
        return [Box(*rect).grown(self.reach).rounded_out() for rect in rects if not rect.empty]

    def draw(
        self,
        canvas: Canvas,
        layer: LayerContent,
        run: int,
        style: DrawStyle,
        frame: Box,
        bounds: Rect,
    ) -> None:
        """As `Painter.draw_layer`. The layer draws nothing outside `bounds`."""
        painter, framed, mode = self._painter, layer.facts.framed, layer.runs[run].mode
        painted_with = style, framed and frame
        chain, before = self._chains.get((layer, run)) or (FilterChain(), None)
        self._chains[layer, run] = chain, painted_with
        if before != painted_with:
            chain.invalidate()
        blend: Blend = BLENDS[mode] if mode < ALPHA_OR_ADD else "alpha"
        blending = COVERAGE if mode >= ALPHA_OR_ADD else FACTORS
        if blend not in ("alpha", "add", "screen"):  # the others leave nothing on a clear picture
            blending = FACTORS | {blend: FACTORS["alpha"]}

        def paint(inner: Canvas) -> None:
            inner.clear()
            own, shrink = style, Affine.of(scale=inner.image.scale)
            if inner.image.scale != FULL_SCALE:
                own = style._replace(matrix=shrink @ style.matrix, smooth=True, mipmaps=True)
            inner = replace(inner.at_full_scale(), blending=blending)
            painter.draw_layer(inner, layer, run, own, shrink.box(frame))

        edges = self._edges[layer]
        if framed and style.matrix.upright:  # a shader's picture ends with the camera's frame
            edges = Edges(edges.box.intersect(style.matrix.inverted().box(frame)), overhung=True)
        known = None if bounds == ENDLESS or any(layer.layer.repeat) else bounds
        resources = painter.content.resources
        chain.configure(
            self._filters,
            FilterContext(resources, style.matrix, known, frame, painter.time, edges=edges),
        )
        chain.draw(canvas, paint, "alpha" if blend == "none" else blend)

    @property
    def _filters(self) -> tuple[Blur]:
        return (Blur((self.radius, self.radius)),)

    def _edges_of(self, layer: LayerContent) -> Edges:
        size = self._painter.content.world.settings.stage.size
        box, overhung = layer_edges(layer.content, layer.layer, size)
        return Edges(box, overhung or bool(layer.filters))
