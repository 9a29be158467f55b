"""The measurement behind a suggested segment plan."""

from render.segments.suggest import Trial

__all__ = ["Trial"]
