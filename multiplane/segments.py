"""The measurement behind a suggested segment plan."""

from render.runtime.plan_trial import Trial

__all__ = ["Trial"]
