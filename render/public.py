"""What `from render import …` offers."""

from render.ecs import World
from render.ecs.components import ComponentType
from render.ecs.entity import Entity
from render.ecs.errors import EngineError, ScriptError, StaleEntityError
from render.ecs.events import Event
from render.ecs.keyboard import KEY_DOWN, KEY_UP
from render.ecs.parents import LayerHandle
from render.ecs.pointer import PointerEvent
from render.ecs.queries import Batch, Query
from render.ecs.scripts import Script
from render.ecs.systems import Frame, System
from render.gpu import offscreen_context
from render.pipeline import Engine, View, Window
from render.pipeline.passes import PassContext, RenderPass
from render.pipeline.plugins import FilterType, HistoryPlugin, Plugin
from render.post import Mood
from render.scene import MemoryAssets, MultiplaneError

__all__ = [
    "KEY_DOWN",
    "KEY_UP",
    "Batch",
    "ComponentType",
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
    "System",
    "View",
    "Window",
    "World",
    "offscreen_context",
]
