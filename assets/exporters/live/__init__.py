"""The one compiler behind the exports that keep a scene alive."""

from assets.exporters.live import model
from assets.exporters.live.compiler import Compiled, compile_scene

__all__ = ["Compiled", "compile_scene", "model"]
