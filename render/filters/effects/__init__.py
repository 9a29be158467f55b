"""The built-in filters. Importing a module registers its recipes."""

from render.filters.effects import (
    blur,
    color,
    custom,
    distortion,
    halos,
    plugins,
    shafts,
    tables,
    water,
)

__all__ = ["blur", "color", "custom", "distortion", "halos", "plugins", "shafts", "tables", "water"]
