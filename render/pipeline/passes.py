"""Drawing of your own, before or after the views."""

from dataclasses import dataclass
from typing import Literal, get_args

from render.art.resources import Resources
from render.canvas import Canvas
from render.filters import Edges, FilterChain, FilterContext
from render.geometry import Affine, Box
from render.pipeline.frame import Frame
from render.scene.filters import Filter

PassStage = Literal["beforeMain", "afterMain"]
STAGES: tuple[PassStage, ...] = get_args(PassStage)


@dataclass(frozen=True)
class PassContext:
    """What a `RenderPass` draws with."""

    canvas: Canvas
    """The whole output, with what earlier passes drew. (0, 0) is its top left corner."""
    frame: Frame
    resources: Resources
    _chain: FilterChain

    def apply(self, *filters: Filter) -> None:
        """Run filters over the canvas. Their lengths are in device pixels."""
        canvas, whole = self.canvas, self.canvas.clip
        source = Canvas.scratch(canvas.encoder, whole)
        source.copy(canvas.image)
        frame, time = Box(*whole), self.frame.time
        context = FilterContext(self.resources, Affine(), None, frame, time, edges=Edges(frame))
        self._chain.configure(filters, context)
        self._chain.invalidate()

        def paint(inner: Canvas) -> None:
            inner.clear()
            inner.draw_image(source.image, "none")

        self._chain.draw(canvas, paint, "none")
        canvas.encoder.give_back(source.image.texture)


class RenderPass:
    """A frame is: the `beforeMain` passes, the views, the `afterMain` passes, and the output."""

    stage: PassStage = "afterMain"
    order: float = 0
    """Within its stage, lower runs first. Equal orders run as they were added."""
    enabled = True
    timed = True
    """False: it draws the same for the same input, so an unchanged frame may skip it."""

    def draw(self, context: PassContext) -> None:
        raise NotImplementedError

    def dispose(self) -> None:
        """Called once, when it is removed or the engine is disposed."""
