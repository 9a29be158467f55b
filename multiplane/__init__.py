"""Multiplane's engine and scene files. A scene's plain data is in `multiplane.scene`.

Names load on first use, so that a program which only reads scenes needs neither OpenGL nor Qt.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "KEY_DOWN",
    "KEY_UP",
    "TEXT_TYPED",
    "AssetLibrary",
    "Batch",
    "ComponentType",
    "ControlEvent",
    "Engine",
    "EngineError",
    "Entity",
    "Event",
    "FilterType",
    "Frame",
    "History",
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
    "load_scene",
    "offscreen_context",
    "rebased",
    "save_scene",
    "scene",
]

if TYPE_CHECKING:
    from assets import AssetLibrary, load_scene, rebased, save_scene
    from history import History
    from multiplane import scene
    from render import (
        KEY_DOWN,
        KEY_UP,
        TEXT_TYPED,
        Batch,
        ComponentType,
        ControlEvent,
        Engine,
        EngineError,
        Entity,
        Event,
        FilterType,
        Frame,
        HistoryPlugin,
        LayerHandle,
        MemoryAssets,
        Mood,
        MultiplaneError,
        PassContext,
        Plugin,
        PointerEvent,
        Query,
        RenderPass,
        Script,
        ScriptError,
        StaleEntityError,
        Storage,
        System,
        View,
        Window,
        World,
        offscreen_context,
    )
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if name == "scene":
            return import_module(".scene", __name__)
        import assets
        import history
        import render

        home = next(package for package in (assets, history, render) if name in package.__all__)
        globals()[name] = getattr(home, name)
        return globals()[name]

    def __dir__():
        return __all__
