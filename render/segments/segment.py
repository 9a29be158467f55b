"""What one view knows about one segment."""

from dataclasses import dataclass, field

from msgspec import Struct

from render.canvas import Encoder
from render.draw.reasons import RedrawReason
from render.gpu import Stopwatch
from render.gpu.data import Lap


@dataclass(eq=False)
class Segment:
    """The counters of one segment in one view, for the diagnostics."""

    retained: bool
    first_frame: int
    content_revision: int = 0
    builds: int = 0
    """Frames in which any of its cache was painted."""
    live_frames: int = 0
    """Frames drawn with the cache off."""
    invalidations: int = 0
    reason: RedrawReason = RedrawReason.FIRST
    culprit: str | None = None
    """The layer that caused the last invalidation."""
    dirty: bool = True
    textures_made: int = 0
    composites_made: int = 0
    releases: int = 0
    draw_calls: int = 0
    """In the last frame that was submitted."""
    watch: Stopwatch = field(default_factory=Stopwatch)
    built_in_frame: int = -1

    def invalidate(self, reason: RedrawReason, culprit: str | None = None) -> None:
        """However many causes meet in one frame, they count once, under the first."""
        if self.retained and not self.dirty:
            self.dirty = True
            self.invalidations += 1
            self.content_revision += 1
            self.reason, self.culprit = reason, culprit

    def measuring(self, encoder: Encoder) -> "_Measuring":
        """A block whose draws, and their time if the view is profiled, count as the segment's."""
        return _Measuring(self, encoder)

    def built(self, frame: int) -> None:
        self.builds += self.built_in_frame != frame
        self.built_in_frame = frame


class _Measuring(Struct):
    segment: Segment
    encoder: Encoder

    def __enter__(self) -> None:
        self.segment.draw_calls -= self.encoder.draw_calls
        if self.encoder.profiling:
            self.encoder.add(Lap(self.segment.watch, start=True))

    def __exit__(self, *_: object) -> None:
        self.segment.draw_calls += self.encoder.draw_calls
        if self.encoder.profiling:
            self.encoder.add(Lap(self.segment.watch, start=False))
