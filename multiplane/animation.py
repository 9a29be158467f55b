"""Keyframes, evaluated as a pure function of time."""

from render.animation import Animator, animatable_fields, root_of, value_at

__all__ = ["Animator", "animatable_fields", "root_of", "value_at"]
