"""What lies under a point of the output."""

from collections.abc import Callable

from render.ecs import World
from render.geometry import Box, Rect
from render.pipeline.output import Output
from render.pipeline.renderer import Renderer
from render.projection import Pair, Projection
from render.runtime.entity import Entity
from render.runtime.parents import LayerHandle
from render.runtime.world_registry import WorldRegistry
from render.scene.tree import Layer
from render.view import View

_PLAIN = Layer("plain")


class OutputHitTester:
    """Finds views and entities under a position, given in the output's logical pixels."""

    def __init__(
        self, worlds: WorldRegistry, output: Output, renderer: Callable[[], Renderer]
    ) -> None:
        self._worlds, self._output, self._renderer = worlds, output, renderer

    def view_at(self, position: Pair) -> View | None:
        output = self._output
        for view in reversed(output.rects or [output.main]):
            x, y = self._in_view(view, position)
            if view.enabled and view.interactive and _holds(_extent(view), x, y):
                return view
        return None

    def entity_at(self, view: View, position: Pair) -> Entity | None:
        runtime, projection = self._worlds[view.world], Projection(view)
        x, y = self._in_view(view, position)
        left, top, _, _ = projection.output
        if view.window is None and not _holds(projection.letterbox, left + x, top + y):
            return None
        runtime.flush()
        tree = view.world.tree
        # A position names a pixel by its corner; the picture is sampled at the centre.
        for row in self._renderer().pick(view, x // 1 + 0.5, y // 1 + 0.5):
            handles = (runtime.handles.get(each) for each in (row, *tree.ancestors(row)))
            if tree.layer_of(row) not in runtime.unhittable_layers and all(
                handle is None or handle.hittable for handle in handles
            ):
                return runtime.entity(row)
        return None

    def to_world(self, view: View, position: Pair, layer: LayerHandle | None) -> Pair:
        settings = layer.settings if layer else _PLAIN
        matrix = Projection(view).to_output(settings).inverted().shifted(*settings.offset)
        return matrix.point(*self._in_view(view, position))

    def to_output(self, entity: Entity, box: Box) -> Box | None:
        """Where a box of the entity's space lies, in the first view of its world."""
        output, layer = self._output, entity.layer
        view = first_view(output, entity._runtime.world)
        if view is None or layer is None:
            return None
        matrix = Projection(view).to_output(layer.settings) @ view.world.matrix(entity.row)
        corner = output.rects[view][:2] if view in output.rects else (0, 0)
        ratio = output.pixel_ratio or output.main.pixel_ratio
        return Box(*(edge / ratio for edge in matrix.shifted(*corner).box(box)))

    def _in_view(self, view: View, position: Pair) -> Pair:
        output = self._output
        ratio = output.pixel_ratio or output.main.pixel_ratio
        left, top = output.rects[view][:2] if view in output.rects else (0, 0)
        return position[0] * ratio - left, position[1] * ratio - top


def first_view(output: Output, world: World) -> View | None:
    return next((v for v in (output.main, *output.extra) if v.world is world and v.enabled), None)


def _extent(view: View) -> Rect:
    return Rect(0, 0, *(view.size or view.world.settings.stage.size))


def _holds(rect: Rect, x: float, y: float) -> bool:
    return rect.x0 <= x < rect.x1 and rect.y0 <= y < rect.y1
