"""Multiplane's engine. A scene's plain data is in `render.scene`.

Names load on first use, so that `import render.scene` costs neither OpenGL nor the engine.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from render.public import *  # noqa: F403
else:

    def __getattr__(name):
        # `from render import filters` asks here before it looks for the subpackage.
        if name == "__all__" or name[:1].isupper() or name == "offscreen_context":
            return getattr(import_module(".public", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __getattr__("__all__")
