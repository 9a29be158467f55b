"""Takes a scene apart into pictures, as from one place and at time 0."""

from assets.exporters.baking.baker import Baker, BakeRequest, baking
from assets.exporters.baking.images import MAX_IMAGE_SIDE, BakedImage, pieces, trimmed
from assets.exporters.baking.pixels import difference, over, png
from assets.exporters.baking.units import BakeUnit

__all__ = [
    "MAX_IMAGE_SIDE",
    "BakeRequest",
    "BakeUnit",
    "BakedImage",
    "Baker",
    "baking",
    "difference",
    "over",
    "pieces",
    "png",
    "trimmed",
]
