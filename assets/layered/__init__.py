"""Photoshop, Krita, OpenRaster and Aseprite documents, with their layers apart.

A reader turns its format into the tree of `model`. `arranging` puts that in a scene's terms, and
`baking` takes what is left from the program's own picture. `loading` runs these steps.
"""

from assets.layered.loading import LAYERED_SUFFIXES
from assets.layered.sprites import canvas_size, frame_count, read_frames, read_picture

__all__ = ["LAYERED_SUFFIXES", "canvas_size", "frame_count", "read_frames", "read_picture"]
