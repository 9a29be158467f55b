"""Takes a scene apart into pictures, as at the home camera and time 0."""

from assets.exporters.baking.baker import Baker, Subject, baking
from assets.exporters.baking.pixels import difference, over, png
from assets.exporters.baking.shots import LARGEST_PICTURE, Shot, pieces, trimmed
from assets.exporters.baking.units import Unit

__all__ = [
    "LARGEST_PICTURE",
    "Baker",
    "Shot",
    "Subject",
    "Unit",
    "baking",
    "difference",
    "over",
    "pieces",
    "png",
    "trimmed",
]
