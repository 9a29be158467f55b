"""The segment plan: which runs of layers are cached, and what that costs and saves."""

from render.segments.diagnostics import Diagnostics, FrameReport, SegmentDiagnostics
from render.segments.plan import ContinuousRange, ResolvedPlan, ResolvedSegment, resolve

__all__ = [
    "ContinuousRange",
    "Diagnostics",
    "FrameReport",
    "ResolvedPlan",
    "ResolvedSegment",
    "SegmentDiagnostics",
    "resolve",
]
