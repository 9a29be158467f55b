"""The worlds of one engine, and what they share."""

from collections.abc import Iterable
from typing import Any

import msgspec

from render.ecs.world import World
from render.errors import EngineError, run_all
from render.runtime.components import ComponentType, checked, typed
from render.runtime.scripts import ScriptRunner
from render.runtime.world_runtime import WorldRuntime
from render.scene.components import COMPONENTS
from render.scene.fields import Data
from render.scene.sources import AssetSource

Component = str | type[Data]
"""A component, by its name or its struct."""


class WorldRegistry:
    """The worlds and component types of one engine, and whether it is inside a frame."""

    def __init__(self, scripts: ScriptRunner, assets: AssetSource) -> None:
        self.assets = assets
        self.runtimes: dict[World, WorldRuntime] = {}
        self.types: dict[str, ComponentType] = {}
        self.scripts = scripts
        self.in_frame = False
        self.disposed = False
        self.keeps_misfits = False
        self.hover_matters = False
        """Whether anyone ever listened for the pointer's entering or leaving."""
        self._names = {kind: name for name, kind in COMPONENTS.items()}

    def __getitem__(self, world: World) -> WorldRuntime:
        self.check_held(world)
        return self.runtimes[world]

    def check_held(self, world: World) -> None:
        self.check_alive()
        if world not in self.runtimes:
            raise EngineError("this world is not the engine's: add it with `add_world`")

    def check_alive(self) -> None:
        if self.disposed:
            raise EngineError("the engine was disposed")

    def check_idle(self, what: str) -> None:
        self.check_alive()
        if self.in_frame:
            raise EngineError(f"{what} is refused inside a frame; `engine.later` can put it off")

    def add(self, world: World) -> None:
        self.check_idle("adding a world")
        if world in self.runtimes:
            raise EngineError("the engine holds this world already")
        self.runtimes[world] = WorldRuntime(self, world)

    def define(self, component: ComponentType) -> None:
        if component.name in self.types:
            raise EngineError(f'there is a component "{component.name}" already')
        if self._names.setdefault(component.kind, component.name) != component.name:
            raise EngineError(f'{component.kind.__name__} is "{self._names[component.kind]}"')
        self.types[component.name] = component
        for runtime in self.runtimes.values():
            runtime.sync(everything=True)

    def name_of(self, component: Component) -> str:
        if isinstance(component, str):
            if "." not in component and component not in COMPONENTS and component != "filters":
                raise EngineError(f'there is no component "{component}"')
            return component
        if component not in self._names:
            raise EngineError(f"{component.__name__} is no component: see `engine.add_component`")
        return self._names[component]

    def kind_of(self, name: str) -> type[Data]:
        kind = self.types[name].kind if name in self.types else COMPONENTS.get(name)
        if kind is None:
            raise EngineError(f'"{name}" has no type: see `engine.add_component`')
        return kind

    def named(self, components: Iterable[Data]) -> dict[str, Data]:
        return {self.name_of(type(value)): checked(value) for value in components}

    def checked_as(self, name: str, value: Any) -> Any:
        """What to store under a component's name. Raises `ValueError` if it does not fit."""
        try:
            if value is not None and name in COMPONENTS:
                value = typed(value, COMPONENTS[name])
            elif value is not None and name in self.types and not self.keeps_misfits:
                typed(value, self.types[name].kind)  # it is saved as it was given
        except msgspec.ValidationError as error:
            raise ValueError(f"{name}: {error}") from None
        return checked(value)

    def is_drawn(self, name: str) -> bool:
        """Whether the renderer may read the component's structs."""
        return name in COMPONENTS or self.types[name].pipe is not None

    def dispose(self) -> None:
        runtimes, self.runtimes = self.runtimes, {}
        run_all(each.release for each in reversed(runtimes.values()))
