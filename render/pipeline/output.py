"""Puts views and passes together into one picture."""

from functools import partial
from operator import attrgetter

from render.canvas import CLEAR, Canvas, Image
from render.errors import EngineError, run_all
from render.filters import FilterChain
from render.geometry import Rect
from render.gpu import Texture
from render.pipeline.frame import Frame
from render.pipeline.passes import STAGES, PassContext, RenderPass
from render.pipeline.renderer import Renderer
from render.view import View

_BLACK = (0.0, 0.0, 0.0, 1.0)
_WHOLE = (0, 0, 1, 1)
_order = attrgetter("order")


class Output:
    """An engine's whole picture: its views, each in its place, and its passes."""

    def __init__(self, main: View) -> None:
        self.main = main
        self.extra: list[View] = []
        self.passes: list[RenderPass] = []
        self.size: tuple[int, int] | None = None
        """In device pixels. Without it, the main view's size counts."""
        self.pixel_ratio: float | None = None
        self.rects: dict[View, Rect] = {}
        """Where the views of the last snapshot lie, back to front. Empty if there is just one."""
        self._enrolled: list[RenderPass] = []
        self.forget()

    def forget(self) -> None:
        """Drop what lies on the GPU."""
        self._image: Image | None = None
        self._chains: dict[int, FilterChain] = {}
        self._composed: object = None
        self._numbers: dict[View, int] = {}

    def add_pass(self, render_pass: RenderPass) -> None:
        if render_pass.stage not in STAGES:
            raise EngineError(f"a pass's stage is {' or '.join(STAGES)}")
        if any(each is render_pass for each in self.passes):
            raise EngineError("the engine has this pass already")
        self.passes.append(render_pass)

    def remove_pass(self, render_pass: RenderPass) -> None:
        kept = [each for each in self.passes if each is not render_pass]
        if len(kept) < len(self.passes):
            self.passes = kept
            self._chains.pop(id(render_pass), None)
            render_pass.dispose()

    def dispose(self) -> None:
        self.extra = []
        run_all([partial(self.remove_pass, each) for each in reversed(self.passes)])

    def snapshot(self, time: float, delta: float) -> Frame:
        """Fix the size, and the views with their order and places, for a frame."""
        main = self.main
        size = self.size or main.size or main.world.settings.stage.size
        if self.passes or self._enrolled:
            self._enrolled = sorted((each for each in self.passes if each.enabled), key=_order)
        if self.size is None and not self.extra and main.viewport is None and main.enabled:
            self.rects = {}
            return Frame(time, delta, size, (main,))
        if main.viewport is not None:
            self.size = size  # the main view's size is about to stop being the output's
        views = sorted((view for view in (main, *self.extra) if view.enabled), key=_order)
        rects = {view: _place(view, size) for view in views}
        self.rects = {view: rect for view, rect in rects.items() if not rect.empty}
        for view, rect in self.rects.items():
            if view is not main or self.size is not None:
                view.size = rect.size
            view.pixel_ratio = self.pixel_ratio or view.pixel_ratio
        return Frame(time, delta, size, tuple(self.rects))

    def alone(self, frame: Frame) -> View | None:
        """The one view that is the whole picture, if there is nothing to put together."""
        if len(frame.views) != 1 or (self._enrolled and any(p.enabled for p in self._enrolled)):
            return None
        view = frame.views[0]
        return view if not self.rects or self.rects[view] == (0, 0, *frame.size) else None

    def draw(self, renderer: Renderer, frame: Frame) -> Image:
        if view := self.alone(frame):
            self._composed = None
            return renderer.render(view, frame.time)
        whole = Rect(0, 0, *frame.size)
        passes = [each for each in self._enrolled if each.enabled]
        placed, numbers, changed = [], {}, any(each.timed for each in passes)
        for view in frame.views:
            image, rect = renderer.render(view, frame.time), self.rects.get(view, whole)
            placed.append((view, image.shifted(-image.rect.x0, -image.rect.y0), rect))
            report = renderer.report(view)
            numbers[view] = report.number
            changed |= report.submitted or self._numbers.get(view) != report.number - 1
        layout = whole, placed, [(id(each), each.stage) for each in passes]
        if changed or layout != self._composed or self._image is None:
            self._composed = None
            self._image = self._compose(renderer, frame, placed, passes)
        self._composed, self._numbers = layout, numbers
        return self._image

    def _compose(
        self,
        renderer: Renderer,
        frame: Frame,
        placed: list[tuple[View, Image, Rect]],
        passes: list[RenderPass],
    ) -> Image:
        encoder, whole, image = renderer.encoder, Rect(0, 0, *frame.size), self._image
        if image is None or image.rect != whole:
            texture: Texture = encoder.take(frame.size, "rgba8")
            image = Image(texture, 0, 0, whole)
        canvas = Canvas(encoder, image, whole, whole)

        def run(stage: str) -> None:
            for each in passes:
                if each.stage == stage and each.enabled:
                    chain = self._chains.setdefault(id(each), FilterChain())
                    each.draw(PassContext(canvas, frame, renderer.resources, chain))

        try:
            canvas.clear(CLEAR if self.main.transparent else _BLACK)
            run("beforeMain")
            for view, picture, rect in placed:
                own = canvas.clipped(rect).shifted(-rect.x0, -rect.y0)
                own.draw_image(picture, "alpha" if view.transparent else "none")
            run("afterMain")
            encoder.submit()
        except BaseException:
            encoder.discard()
            self.forget()
            raise
        return image


def _place(view: View, size: tuple[int, int]) -> Rect:
    """Edges are rounded, not sizes, so that neighbours meet."""
    x, y, width, height = view.viewport or _WHOLE
    across, down = size
    return Rect(*map(round, (x * across, y * down, (x + width) * across, (y + height) * down)))
