"""Takes a scene apart into pictures, as at the home camera and time 0."""

from assets.exporters.baking.baker import Baker, Shot, Subject, baking
from assets.exporters.baking.pixels import difference, over, png
from assets.exporters.baking.units import Unit

__all__ = ["Baker", "Shot", "Subject", "Unit", "baking", "difference", "over", "png"]
