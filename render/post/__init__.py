"""The final grade of a frame, its presets, and changes between looks."""

from render.post.blending import blend_looks, blend_posts, eased
from render.post.grading import PostPass
from render.post.presets import PRESET_VALUES, PostValues, overrides, resolved
from render.scene import find_look, look_of, with_look

__all__ = [
    "PRESET_VALUES",
    "PostPass",
    "PostValues",
    "blend_looks",
    "blend_posts",
    "eased",
    "find_look",
    "look_of",
    "overrides",
    "resolved",
    "with_look",
]
