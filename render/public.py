"""What `from render import …` offers."""

from render.ecs import World
from render.errors import EngineError, ScriptError, StaleEntityError
from render.gpu import offscreen_context
from render.pipeline import View, Window
from render.pipeline.frame import Frame
from render.pipeline.passes import PassContext, RenderPass
from render.runtime import Engine
from render.runtime.components import ComponentType
from render.runtime.controls.events import ControlEvent
from render.runtime.entity import Entity
from render.runtime.events import Event
from render.runtime.keyboard import KEY_DOWN, KEY_UP, TEXT_TYPED
from render.runtime.mood import Mood
from render.runtime.parents import LayerHandle
from render.runtime.plugins import FilterType, HistoryPlugin, Plugin
from render.runtime.pointer import PointerEvent
from render.runtime.queries import Batch, Query
from render.runtime.scripts import Script
from render.runtime.storage import Storage
from render.runtime.systems import System
from render.scene import MemoryAssets, MultiplaneError

__all__ = [
    "KEY_DOWN",
    "KEY_UP",
    "TEXT_TYPED",
    "Batch",
    "ComponentType",
    "ControlEvent",
    "Engine",
    "EngineError",
    "Entity",
    "Event",
    "FilterType",
    "Frame",
    "HistoryPlugin",
    "LayerHandle",
    "MemoryAssets",
    "Mood",
    "MultiplaneError",
    "PassContext",
    "Plugin",
    "PointerEvent",
    "Query",
    "RenderPass",
    "Script",
    "ScriptError",
    "StaleEntityError",
    "Storage",
    "System",
    "View",
    "Window",
    "World",
    "offscreen_context",
]
