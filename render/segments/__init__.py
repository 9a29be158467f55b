"""The segment plan: which runs of layers are cached, and what that costs and saves.

Only the plan is offered here, so that whoever merges or edits scenes need not import a renderer.
"""

from render.segments.plan import ContinuousRange, ResolvedPlan, ResolvedSegment, resolve

__all__ = ["ContinuousRange", "ResolvedPlan", "ResolvedSegment", "resolve"]
