"""The composition root."""

from render.animation import Animator
from render.canvas import Image
from render.ecs import World
from render.pipeline.renderer import Renderer
from render.scene.sources import AssetSource, Problem, Rgba8
from render.view import View


class Engine:
    def __init__(
        self, assets: AssetSource, world: World | None = None, *, allow_scripts: bool = False
    ) -> None:
        self.assets, self.allow_scripts = assets, allow_scripts
        self.world = World() if world is None else world
        self.view = View(self.world)
        self.time = 0.0
        self.animator = Animator(self.world)
        self._renderer: Renderer | None = None
        self._image: Image | None = None

    @property
    def renderer(self) -> Renderer:
        """Made on first use, when an OpenGL context must be current."""
        if self._renderer is None:
            self._renderer = Renderer(self.assets)
        return self._renderer

    @property
    def timed(self) -> bool:
        """Whether time alone changes the picture."""
        return self.animator.timed or self.renderer.timed(self.view)

    def problems(self) -> list[Problem]:
        """All that cannot be drawn or run as it is written."""
        return [*self.renderer.problems(self.world), *self.animator.problems()]

    def advance(self, time: float) -> None:
        """Bring the world to a time without drawing it."""
        self.time = time
        self.animator.apply(time)

    def frame(self, time: float = 0.0) -> Image:
        """Bring the world to a time, and draw it."""
        self.advance(time)
        self._image = self.renderer.render(self.view, time)
        return self._image

    def capture(self, time: float | None = None, view: View | None = None) -> Rgba8:
        """Bring the world to a time (by default the last), and read a view of any size."""
        self.advance(self.time if time is None else time)
        return self.renderer.capture(view or self.view, self.time)

    def present(self, framebuffer: int) -> None:
        assert self._image is not None
        self.renderer.present(self._image, framebuffer)

    def context_lost(self) -> None:
        """The next frame starts afresh, in the context that is current then."""
        if self._renderer is not None:
            self._renderer.dispose(context_lost=True)
        self._renderer = self._image = None

    def dispose(self) -> None:
        if self._renderer is not None:
            self._renderer.dispose()
        self._renderer = self._image = None
