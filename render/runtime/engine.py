"""The composition root: the one door to worlds, views, behaviour and the GPU."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Self, TypeVar

from render.animation import Animator
from render.art.resources import Pipe
from render.canvas import Image
from render.ecs import World
from render.errors import EngineError, run_all
from render.pipeline.frame import Frame
from render.pipeline.output import Output
from render.pipeline.passes import RenderPass
from render.pipeline.renderer import Renderer
from render.runtime.camera import CameraHandle
from render.runtime.clock import STEPS_PER_SECOND, Clock
from render.runtime.components import ComponentType
from render.runtime.controls.router import Controls
from render.runtime.directory import EntityDirectory
from render.runtime.events import Event, Listeners, Unsubscribe
from render.runtime.frame_loop import FrameLoop
from render.runtime.hit_testing import OutputHitTester
from render.runtime.keyboard import Keyboard
from render.runtime.mood import Mood
from render.runtime.plugins import FilterType, Plugin, lend_filter
from render.runtime.pointer import Pointer
from render.runtime.scripts import ScriptRunner
from render.runtime.storage import Storage
from render.runtime.systems import FunctionSystem, System
from render.runtime.timeline import WorldTimeline
from render.runtime.world_registry import WorldRegistry
from render.scene.sources import AssetSource, MemoryAssets, Problem, Rgba8
from render.scene.tree import allow_deepest_nesting
from render.sound import Sounds, sound_problems
from render.view import View

T = TypeVar("T")


class Engine(EntityDirectory):
    """Owns worlds, views, behaviour and the renderer, and runs their frames.

    An OpenGL context must be current in whatever draws, and in `dispose` once anything has.
    """

    def __init__(
        self,
        assets: AssetSource | None = None,
        world: World | None = None,
        *,
        allow_scripts: bool = False,
        plugins: Iterable[Plugin] = (),
        storage: Storage | None = None,
    ) -> None:
        """`allow_scripts` lets the `script` components of its worlds run their Python files."""
        allow_deepest_nesting()
        self.assets: AssetSource = MemoryAssets() if assets is None else assets
        worlds = WorldRegistry(ScriptRunner(self), self.assets)
        super().__init__(worlds, World() if world is None else world)
        self.clock = Clock()
        self._events = Listeners()
        self._output = Output(View(self.world))
        self.camera = CameraHandle(self._worlds, self._output.main)
        self.keyboard = Keyboard(self._events)
        screen = OutputHitTester(worlds, self._output, lambda: self.renderer)
        self.pointer = Pointer(worlds, screen)
        self.controls = Controls(
            worlds, self.pointer, self.keyboard, screen, lambda: self.renderer.resources
        )
        self._frames = FrameLoop(worlds, self._output, self.pointer, self.keyboard, self.controls)
        self.groups = self._frames.groups
        self.storage = Storage() if storage is None else storage
        self.sounds = Sounds(self.assets, self.view, lambda: self.time)
        self._pipes: dict[str, Pipe] = {}
        self._installed: list[Callable[[], object]] = []
        self._renderer: Renderer | None = None
        self._image: Image | None = None
        try:
            self.add_world(self.world)
            if allow_scripts:
                self._worlds.define(self._worlds.scripts.component)
            for plugin in plugins:
                plugin.setup(self)
                self._installed.append(plugin.dispose)
        except BaseException:
            self.dispose()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.dispose()

    # Worlds

    @property
    def world(self) -> World:
        """The default world. Another takes its place, as a next level does, by assignment."""
        return self._world

    @world.setter
    def world(self, world: World) -> None:
        self._worlds.check_idle("changing the world")
        if world not in self.worlds:
            self.add_world(world)
        self.camera.let_go()
        old, self._world, self.view.world = self._world, world, world
        if not self._shows(old):
            self.remove_world(old)

    @property
    def worlds(self) -> tuple[World, ...]:
        return tuple(self._worlds.runtimes)

    def add_world(self, world: World | None = None) -> World:
        world = World() if world is None else world
        self._worlds.add(world)
        self._frames.timelines[world] = WorldTimeline(world, self.time)
        self._worlds[world].sync()
        return world

    def remove_world(self, world: World) -> None:
        """Its scripts stop and its handles go stale. Its entities stay in it."""
        self._worlds.check_idle("removing a world")
        runtime = self._worlds[world]
        if world is self.world or self._shows(world):
            raise EngineError("the default world, and one that a view shows, cannot be removed")
        del self._worlds.runtimes[world]
        self._frames.timelines.pop(world).release()
        if self._renderer is not None:
            self._renderer.forget(world)
        runtime.release()

    @property
    def animator(self) -> Animator:
        return self._frames.timelines[self.world].animator

    @property
    def mood(self) -> Mood:
        """Changes the default world's look and post, at once or over time."""
        return self._frames.timelines[self.world].mood

    # Extending

    def add_component(self, component: ComponentType) -> None:
        self._worlds.check_alive()
        if "." not in component.name:
            raise EngineError(f'a component needs a dot in its name: "mygame.{component.name}"')
        if component.pipe is not None:
            self._worlds.check_idle("adding a component that draws")
        self._worlds.define(component)
        if component.pipe is not None:
            self._pipes[component.name] = component.pipe
            self._redraw_all()

    @property
    def component_types(self) -> tuple[ComponentType, ...]:
        """Those that were added."""
        return tuple(self._worlds.types.values())

    def tolerate_misfits(self) -> None:
        """A value that does not fit its component stays plain JSON, and pipes must expect that."""
        self._worlds.keeps_misfits = True

    def add_filter(self, kind: FilterType) -> None:
        self._worlds.check_idle("adding a filter")
        self._installed.append(lend_filter(kind))
        self._redraw_all()

    def add_system(
        self, system: System | Callable[[Frame], object], order: float | None = None
    ) -> System:
        """A function is a system's `update`. It runs from the next frame on."""
        self._worlds.check_alive()
        system = system if isinstance(system, System) else FunctionSystem(system)
        if order is not None:
            system.order = order
        self._frames.systems.add(system, self)
        return system

    def remove_system(self, system: System) -> None:
        self._frames.systems.remove(system)

    def on(self, event: Event[T], handler: Callable[[T], object]) -> Unsubscribe:
        self._worlds.check_alive()
        return self._events.add(event, handler)

    def emit(self, event: Event[T], value: T) -> None:
        """Handlers run before it returns, in the order in which they were added."""
        self._events.emit(event, value)

    def later(self, work: Callable[[], object]) -> None:
        """Run it just before the next frame, where worlds, views and passes may change."""
        self._worlds.check_alive()
        self._frames.deferred.append(work)

    def background(
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> Unsubscribe:
        """Run `work` on another thread, where it must leave the engine alone.

        A later frame calls `done` with its result, or `failed` with its error; without `failed`
        that frame raises it. Call what is returned to hear neither.
        """
        self._worlds.check_alive()
        return self._frames.background.start(work, done, failed)

    # Views, targets and passes

    @property
    def view(self) -> View:
        """The default view."""
        return self._output.main

    @property
    def views(self) -> tuple[View, ...]:
        return self._output.main, *self._output.extra

    def resize(self, size: tuple[float, float], pixel_ratio: float = 1.0) -> None:
        """The output's size in logical pixels. From now on the engine sizes all views."""
        self._worlds.check_idle("resizing")
        width, height = (max(int(side * pixel_ratio + 0.5), 1) for side in size)
        self._output.size, self._output.pixel_ratio = (width, height), pixel_ratio

    def add_view(self, view: View) -> View:
        """Drawn into its `viewport` of the output."""
        self._worlds.check_idle("adding a view")
        if view in self.views:
            raise EngineError("the engine has this view already")
        self._worlds.check_held(view.world)
        self._output.extra.append(view)
        return view

    def remove_view(self, view: View) -> None:
        self._worlds.check_idle("removing a view")
        if view not in self._output.extra:
            raise EngineError("only an added view can be removed; the default can be disabled")
        self._output.extra.remove(view)

    def add_target(self, name: str, view: View) -> View:
        """Drawn to a texture, which sprites show as `view:NAME`."""
        self._worlds.check_idle("adding a target")
        self._worlds.check_held(view.world)
        self._frames.targets.add(name, view)
        return view

    def remove_target(self, name: str) -> None:
        self._worlds.check_idle("removing a target")
        self._frames.targets.added.pop(name, None)

    def add_pass(self, render_pass: RenderPass) -> RenderPass:
        self._worlds.check_idle("adding a pass")
        self._output.add_pass(render_pass)
        return render_pass

    def remove_pass(self, render_pass: RenderPass) -> None:
        self._worlds.check_idle("removing a pass")
        self._output.remove_pass(render_pass)

    # Frames

    @property
    def time(self) -> float:
        return self._frames.time

    @property
    def timed(self) -> bool:
        """Whether time alone may change the picture, bring a sound, or save the storage."""
        return self._frames.timed(self.renderer) or self.sounds.timed or self.storage.waiting

    def limit_trails(self, seconds: float) -> None:
        """After a jump in time, replay only this much of them: quick to scrub, but not exact."""
        self._frames.trail_seconds = seconds

    def advance(self, time: float) -> None:
        """Bring the worlds to a time, without drawing."""
        self._frames.advance(time, None)

    def frame(self, time: float | None = None) -> Image:
        """Bring the worlds to a time (by default the last), and draw them."""
        return self._draw(self.time if time is None else time)

    def step(self) -> Image:
        """Draw the frame one fixed step on, even while the clock is paused."""
        return self._draw((self._frames.step + 1) / STEPS_PER_SECOND)

    def tick(self, now: float | None = None) -> Image:
        """Draw the frame that is due by the wall clock, or by `now`, in seconds."""
        if not self.clock.running:
            return self._draw(self.time, deliver=False)
        elapsed = self.clock.lap(now)
        if elapsed is None:
            return self._draw(self.time, wake=True)
        if not self._frames.simulating:
            return self._draw(self.time + elapsed)
        return self._draw((self._frames.step + self.clock.steps_in(elapsed)) / STEPS_PER_SECOND)

    def capture(self, time: float | None = None, view: View | None = None) -> Rgba8:
        """As `frame`, and read the pixels: of the output, or of one view of any size."""
        renderer = self.renderer
        frame = self._frames.advance(self.time if time is None else time, renderer)
        return self._frames.capture(renderer, frame, view)

    def capture_target(self, name: str, time: float | None = None) -> Rgba8:
        """What sprites with the image `view:NAME` show."""
        self._frames.advance(self.time if time is None else time, self.renderer)
        target = self._frames.targets[name]
        if target.image is None:
            raise EngineError(f'the view "{name}" is disabled')
        return self.renderer.read(target.image, target.view.transparent)

    def present(self, framebuffer: int) -> None:
        """Copy the last frame to a framebuffer, such as a window's."""
        if self._image is None:
            raise EngineError("there is no frame to present")
        self.renderer.present(self._image, framebuffer)

    def problems(self) -> list[Problem]:
        """All that cannot be drawn or run as it is written."""
        renderer, frames = self.renderer, self._frames
        found: list[Problem] = []
        for world, runtime in self._worlds.runtimes.items():
            runtime.sync()
            found += [*runtime.instances.problems(), *sound_problems(world, self.assets)]
            found += [*renderer.problems(world), *frames.timelines[world].animator.problems()]
        found += [Problem(message, warning=True) for message in self.storage.warnings]
        return [*found, *frames.targets.problems(self.worlds), *self._worlds.scripts.problems]

    # The GPU, and the end

    @property
    def renderer(self) -> Renderer:
        """Made on first use, when an OpenGL context must be current."""
        if self._renderer is None:
            self._worlds.check_alive()
            self._renderer = Renderer(self.assets, self._pipes)
        return self._renderer

    def context_lost(self) -> None:
        """The next frame starts afresh, in the context that is current then."""
        self._release_gpu(context_lost=True)

    @property
    def disposed(self) -> bool:
        return self._worlds.disposed

    def dispose(self) -> None:
        """Clean up everything, even past errors. Lent worlds, assets and views stay usable."""
        if not self.disposed:
            self._worlds.check_idle("disposing")
            self._worlds.disposed = True
            run_all(self._clean_ups())

    def _clean_ups(self) -> Iterator[Callable[[], object]]:
        yield from (self.pointer.dispose, self._worlds.scripts.dispose, self._frames.dispose)
        yield from (self._worlds.dispose, self.camera.let_go, self._output.dispose)
        yield from reversed(self._installed)
        yield self.storage.save
        yield from (self._events.clear, partial(self._release_gpu, context_lost=False))

    def _draw(self, time: float, deliver: bool = True, wake: bool = False) -> Image:
        renderer, frames = self.renderer, self._frames
        self._image = frames.draw(renderer, frames.advance(time, renderer, deliver, wake))
        self.storage.save_if_due()
        return self._image

    def _shows(self, world: World) -> bool:
        targets = (target.view for target in self._frames.targets.added.values())
        return any(view.world is world for view in (*self.views, *targets))

    def _redraw_all(self) -> None:
        for world in self.worlds if self._renderer else ():
            self.renderer.forget(world)

    def _release_gpu(self, context_lost: bool) -> None:
        renderer, self._renderer, self._image = self._renderer, None, None
        self._output.forget()
        self._frames.targets.forget()
        if renderer is not None:
            renderer.dispose(context_lost)
