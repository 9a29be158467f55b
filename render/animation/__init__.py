"""Keyframes, evaluated in bulk and as a pure function of time."""

from render.animation.animator import Animator
from render.animation.binding import duration_of, looped_time, value_at
from render.animation.fields import Animatable, animatable_fields, find_field, root_of, split_path
from render.animation.motion import Trails, matrices_at

__all__ = [
    "Animatable",
    "Animator",
    "Trails",
    "animatable_fields",
    "duration_of",
    "find_field",
    "looped_time",
    "matrices_at",
    "root_of",
    "split_path",
    "value_at",
]
