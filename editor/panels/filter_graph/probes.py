"""Draws a chain aside from the viewport: a thumbnail of each node, and the time that it takes."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from editor.target import EditTarget
from render.canvas import Canvas, Encoder, Image
from render.ecs import World
from render.filters import FilterAddress, FilterChain, FilterContext, padding
from render.geometry import Affine, Box, Rect
from render.gpu import Texture
from render.pipeline import View, Window
from render.runtime import Engine
from render.scene import Filter
from render.scene.sources import Rgba8

Chain = tuple[Filter, ...]
Size = tuple[int, int]
_LARGEST_ZOOM = 4
_LARGEST_TIMED = 4096
_RUN, _MARGIN = 4, 8
"""A long chain's thumbnails go on from a picture after every so many filters, with this margin."""


class _ProbeInput(NamedTuple):
    image: Image
    context: FilterContext

    def draw(self, chain: FilterChain, filters: Chain, canvas: Canvas) -> None:
        canvas.clear()
        chain.configure(filters, self.context)
        chain.draw(canvas, self._paint, "alpha")

    def after(self, chain: FilterChain, filters: Chain, encoder: Encoder, area: Rect) -> Self:
        """The input of the filters that follow, which read a little way past the `area`."""
        canvas, context = Canvas.scratch(encoder, area.grown(_MARGIN)), self.context
        self.draw(chain, filters, canvas)
        padded = context.frame.grown(sum(map(padding, filters)) * max(context.matrix.stretch))
        context = context._replace(bounds=context.bounds and canvas.image.rect, frame=padded)
        return self._replace(image=canvas.image, context=context)

    def _paint(self, canvas: Canvas) -> None:
        canvas.clear()
        canvas.draw_image(self.image, "none")


def evaluated_filters(world: World, target: EditTarget) -> Chain:
    """Those of the first member, with its keyframes applied."""
    if target.kind == "scene":
        return world.settings.filters
    if target.kind == "layers":
        return world.layer(target.ids[0]).filters
    return world.component(world.row(target.ids[0]), "filters") or ()


class Probes:
    """Renders and times a target's filters off screen. The OpenGL context must be current."""

    def __init__(self, engine: Engine, target: EditTarget) -> None:
        self.engine, self.target = engine, target
        self._view = View(engine.world, post=False, scene_filters=False)

    def thumbnails(self, chains: Mapping[int, Chain], reach: float, size: Size) -> dict[int, Rgba8]:
        """Premultiplied. `reach` is the padding to leave around an entity.

        The chains are beginnings of one chain, so all but their last filters agree.
        """
        (width, height), renderer = size, self.engine.renderer
        inputs = [self._input(reach, size)]
        encoder, area, chain = renderer.encoder, inputs[0].image.rect, FilterChain()
        encoder.caching, encoder.profiling = True, False
        pictures = {key: Texture(width, height) for key in chains}
        try:
            for key, filters in sorted(chains.items(), key=lambda each: len(each[1])):
                while len(filters) > (done := _RUN * (len(inputs) - 1)) + _RUN:
                    inputs.append(
                        inputs[-1].after(chain, filters[done : done + _RUN], encoder, area)
                    )
                    chain = FilterChain()
                canvas = Canvas(encoder, Image(pictures[key], area.x0, area.y0, area), area, area)
                inputs[-1].draw(chain, filters[done:], canvas)
            encoder.submit()
        finally:
            encoder.discard()
        return {key: renderer.device.read_pixels(texture) for key, texture in pictures.items()}

    def seconds(self, filters: Chain) -> dict[FilterAddress, float]:
        """At 100%, on a clear input: time does not depend on the picture."""
        renderer, stage = self.engine.renderer, self.engine.world.settings.stage.size
        entity = self.target.kind == "entities"
        size = self._entity_box().size if entity else stage
        width, height = (max(min(side, _LARGEST_TIMED), 1) for side in size)
        frame = Box(0, 0, width, height)
        area = frame.grown(min(sum(map(padding, filters)), 256) * entity).rounded_out()
        bounds = frame.rounded_out() if entity else None
        chain, encoder = FilterChain(), renderer.encoder
        chain.configure(
            filters, FilterContext(renderer.resources, Affine(), bounds, frame, 0, entity)
        )
        encoder.caching, encoder.profiling = False, True
        try:
            # Drivers finish compiling a shader when it is first used.
            for part in (Rect(0, 0, 8, 8), area):
                chain.watches = {}
                chain.draw(Canvas.scratch(encoder, part), Canvas.clear, "alpha")
                encoder.submit()
        finally:
            encoder.profiling = False
            encoder.discard()
        return chain.seconds()

    def _input(self, reach: float, size: Size) -> _ProbeInput:
        world, renderer, view = self.engine.world, self.engine.renderer, self._view
        kind, time = self.target.kind, self.engine.time
        stage = Box(0, 0, *world.settings.stage.size)
        box = self._entity_box() if kind == "entities" else stage
        shown = stage if box.empty else box.grown(reach + 2 if kind == "entities" else 0)
        zoom = min(size[0] / shown.size[0], size[1] / shown.size[1], _LARGEST_ZOOM)
        left = (shown.x0 + shown.x1 - size[0] / zoom) / 2
        top = (shown.y0 + shown.y1 - size[1] / zoom) / 2
        if kind == "entities":
            matrix = Affine(zoom, 0, 0, zoom, -left * zoom, -top * zoom)
            image = renderer.draw_entity(world, world.row(self.target.ids[0]), matrix, size)
            return _ProbeInput(
                image,
                FilterContext(renderer.resources, matrix, image.rect, matrix.box(box), time, True),
            )
        view.size, view.window = size, Window(left, top, zoom)
        view.light, view.transparent = kind == "scene", kind != "scene"
        in_world = (layer.id for layer in world.layers if layer.space == "world")
        view.only_layers = frozenset(in_world if kind == "scene" else self.target.ids[:1])
        view.unfiltered = ("layers", frozenset(self.target.ids[:1]))
        image = renderer.render(view, time)
        matrix = Affine.of(scale=(zoom * world.settings.camera.zoom,) * 2)
        frame = Affine.of(scale=(zoom, zoom)).box(stage)
        return _ProbeInput(image, FilterContext(renderer.resources, matrix, None, frame, time))

    def _entity_box(self) -> Box:
        """In its layer, without its own filters."""
        world = self.engine.world
        return self.engine.renderer.subtree_bounds(world, world.row(self.target.ids[0]))
