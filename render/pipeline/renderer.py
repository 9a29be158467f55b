"""Draws views. Its OpenGL context must be current in every call."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from time import perf_counter
from weakref import WeakKeyDictionary

import numpy as np

from render.art.resources import Pipe, Resources
from render.canvas import WHITE, Canvas, Encoder, Image
from render.draw.batching import DrawStyle
from render.draw.building import enabled
from render.draw.painter import Painter
from render.draw.picking import pick
from render.ecs import Rows, World
from render.filters import check
from render.geometry import NO_BOX, Affine, Box, Rect
from render.gpu import Device, Texture
from render.pipeline.compositor import Compositor
from render.pipeline.drafts import follow
from render.pipeline.render_world import DrawnEntity, RenderWorld
from render.projection import Projection
from render.scene.sources import AssetSource, Problem, Rgba8
from render.scene.tree import Layer
from render.segments.activity import LayerActivity
from render.segments.diagnostics import Diagnostics, FrameReport
from render.view import View

_LARGEST_TILE = 4096


class Renderer:
    """Draws views, and answers questions about what worlds draw.

    It owns the device, one `RenderWorld` for each world and one `Compositor` for each view.
    """

    def __init__(self, assets: AssetSource, pipes: Mapping[str, Pipe] | None = None) -> None:
        self.device = Device()
        self.encoder = Encoder(self.device)
        self.resources = Resources(assets, self.device)
        self._pipes = {} if pipes is None else pipes
        self._worlds: dict[World, RenderWorld] = {}
        self._views: WeakKeyDictionary[View, Compositor] = WeakKeyDictionary()
        self._drafts: WeakKeyDictionary[View, View] = WeakKeyDictionary()

    def prepared(self, world: World, time: float | None = None) -> RenderWorld:
        """Brought up to date, by default at the time of its last frame."""
        if world not in self._worlds:
            self._worlds[world] = RenderWorld(world, self.resources, self._pipes)
        prepared = self._worlds[world]
        prepared.sync(prepared.time if time is None else time)
        return prepared

    def compositor(self, view: View) -> Compositor:
        """A view's caches live as long as the view."""
        return self._compositor(view, self._as_drawn(view))

    def render(self, view: View, time: float = 0.0) -> Image:
        """The view's picture, premultiplied. It holds until the view is drawn again."""
        started = perf_counter()
        self.resources.atlas.tidy()
        self.prepared(view.world, time)
        drawn = self._as_drawn(view)
        image = self._compositor(view, drawn).render(drawn, time, started)
        return image if drawn is view else image._replace(scale=(1 / view.draft,) * 2)

    def read(self, image: Image, transparent: bool = False) -> Rgba8:
        """With straight alpha; opaque unless `transparent`."""
        pixels = self.device.read_pixels(image.texture, image.area(image.rect)).copy()
        if not transparent:
            pixels[..., 3] = 255
        elif (partial := (pixels[..., 3] != 255)).any():
            colors = pixels[partial].astype(np.uint32)
            # Light can outshine its alpha. Straight colour holds that only as more cover.
            colors[:, 3] = colors.max(axis=1)
            alpha = np.maximum(colors[:, 3:], 1)
            colors[:, :3] = (colors[:, :3] * 255 + alpha // 2) // alpha
            pixels[partial] = colors
        return pixels

    def capture(self, view: View, time: float = 0.0) -> Rgba8:
        """Draw and read a view of any size. Past the GPU's limit it is drawn in tiles."""
        view = view if view.draft == 1 else replace(view, draft=1)
        width, height = Projection(view).output.size
        side = min(_LARGEST_TILE, self.device.max_texture_size // 2)
        if max(width, height) <= side:
            return self.read(self.render(view, time), view.transparent)
        pixels, tiled = np.empty((height, width, 4), np.uint8), replace(view, cache=False)
        left, top = view.tile[:2] if view.tile else (0, 0)
        for y in range(0, height, side):
            for x in range(0, width, side):
                tiled.tile = left + x, top + y, min(side, width - x), min(side, height - y)
                pixels[y : y + side, x : x + side] = self.read(
                    self.render(tiled, time), view.transparent
                )
        return pixels

    def present(self, image: Image, framebuffer: int, x: int = 0, y: int = 0) -> None:
        """Copy to a framebuffer, such as a widget's. x and y count from its bottom left corner."""
        target = x, y, *image.full_rect.size
        self.device.present(image.texture, image.area(image.rect), framebuffer, target)

    def report(self, view: View) -> FrameReport:
        """The work of the view's last frame."""
        return self.compositor(view).report

    def diagnostics(self, view: View) -> Diagnostics:
        self.prepared(view.world)
        return self.compositor(view).diagnostics(self._as_drawn(view))

    def set_continuous_range(self, world: World, start_layer_id: str, end_layer_id: str) -> None:
        """Draw these layers and those between live, and cache the rest, until the plan changes."""
        self.prepared(world).topology.set_continuous_range(start_layer_id, end_layer_id)

    def timed(self, view: View) -> bool:
        """Whether time alone changes the view's picture, keyframes aside."""
        return self.prepared(view.world).content.timed or self.compositor(view).timed

    def problems(self, world: World) -> list[Problem]:
        """All that cannot be drawn as it is written, in view or not."""
        prepared = self.prepared(world)
        found = [
            *prepared.content.problems(),
            *check(enabled(world.settings.filters), self.resources),
        ]
        if fault := prepared.topology.resolution.fault:
            found.append(
                Problem(f"the segment plan is invalid, so all is drawn live: {fault}", warning=True)
            )
        return found

    def pick(self, view: View, x: float, y: float) -> Iterator[int]:
        """The rows whose visible pixels lie at a point of the output, frontmost first."""
        content, projection = self.prepared(view.world).content, Projection(view)
        for layer in reversed(content.layers.values()):
            settings = layer.layer
            if (
                settings.visible
                and settings.alpha * projection.lens(settings).opacity
                and (view.only_layers is None or settings.id in view.only_layers)
            ):
                matrix = projection.to_output(settings)
                yield from pick(content, layer, *matrix.inverted().point(x, y), max(matrix.stretch))

    def local_bounds(self, world: World, row: int) -> Box:
        """What the entity itself draws, in its own space, without filters."""
        drawable = self.prepared(world).content.items.drawable(row)
        return NO_BOX if drawable is None else drawable.layout or drawable.bounds

    def bounds(self, world: World) -> np.ndarray:
        """[edge, row]: what each entity itself draws, in its layer's space; NaN if nothing."""
        return self.prepared(world).content.items.bounds

    def own_bounds(self, world: World, rows: Rows) -> np.ndarray:
        """[edge, entity]: as `local_bounds`, in bulk and without the margins of a layout."""
        return self.prepared(world).content.items.own_bounds(rows)

    def subtree_bounds(self, world: World, row: int) -> Box:
        """What an entity and its descendants draw, in the layer's space, before its filters."""
        return self.prepared(world).subtree_bounds(row)

    def layer_bounds(self, world: World, layer_id: str, time: float | None = None) -> Box:
        """All that a layer draws, filters included, in its own space."""
        return self.prepared(world, time).layer_bounds(layer_id)

    def draw_order(
        self, world: World, layer_id: str, time: float | None = None
    ) -> list[DrawnEntity]:
        """What a layer draws, back to front, without what is hidden."""
        return list(self.prepared(world, time).draw_order(layer_id))

    def occluder_edges(
        self, world: World, layer: Layer, area: Box, row: int | None = None
    ) -> np.ndarray:
        """[edge, end, axis]: all that lights meet in a part of a layer, or one entity's."""
        return self.prepared(world).lights.occluder_edges(layer, area, row)

    def request_art(self, world: World) -> None:
        """Ask the asset source for every file that the world draws, without drawing."""
        self.prepared(world)

    def draw_entity(self, world: World, row: int, matrix: Affine, size: tuple[int, int]) -> Image:
        """An entity and its descendants alone, before its filters. The next submit draws it.

        `matrix` leads from the layer's space to the image's pixels.
        """
        prepared, area = self.prepared(world), Rect(0, 0, *size)
        canvas = Canvas(self.encoder, Image(Texture(*size), 0, 0, area), area, area)
        canvas.clear()
        painter = Painter(prepared.content)
        painter.time = prepared.time
        smooth = world.settings.stage.sampling == "linear"
        painter.draw_alone(canvas, row, DrawStyle(matrix, WHITE, smooth, mipmaps=True))
        return canvas.image

    def forget(self, world: World) -> None:
        """Drop all that is kept for a world and its views."""
        self._worlds.pop(world, None)
        for view in [view for view, kept in self._views.items() if kept.content.world is world]:
            del self._views[view]
        for view in [view for view in self._drafts if view.world is world]:
            del self._drafts[view]

    def dispose(self, context_lost: bool = False) -> None:
        self._worlds.clear()
        self._views.clear()
        self._drafts.clear()
        self.device.dispose(context_lost)

    def _compositor(self, view: View, drawn: View) -> Compositor:
        found = self._views.get(drawn)
        if found is None or found.content.world is not view.world:
            # A draft need not find out again which layers keep changing.
            exact, shared = self._views.get(view), self.prepared(view.world)
            known = exact.activity if exact and exact.content.world is view.world else None
            found = self._views[drawn] = Compositor(self.encoder, shared, known or LayerActivity())
        return found

    def _as_drawn(self, view: View) -> View:
        if view.draft == 1 or view.tile is not None:
            return view
        if view not in self._drafts:
            self._drafts[view] = replace(view)
        return follow(self._drafts[view], view)
