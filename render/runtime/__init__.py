"""The engine and what programs drive it with: handles, queries, scripts, input and the clock.

A handle's members that begin with an underscore are hidden from programs, and shared in here.
"""

from render.runtime.engine import Engine

__all__ = ["Engine"]
