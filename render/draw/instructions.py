"""What a layer draws, in order. A change of structure rebuilds a set; one of value patches it."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from render.canvas.regions import bounding
from render.draw.culling import Culler
from render.draw.kinds import ALPHA, MIXED_READING, MIXED_WITH, READS_BACKDROP
from render.ecs.rows import NO_ROWS, Column, Rows
from render.filters import NO_FILTERS, FilterChainInfo
from render.geometry import NO_BOX, Box
from render.scene.fields import BLENDS
from render.scene.filters import Filter
from render.scene.tree import Layer

EDGE = 3
"""Pixels by which a drawn edge may stray from its bounds, through smoothing and rounding."""
_BITMAP_EDGE = 0.5
_MAX_RUNS = 6


class InstructionSet:
    """Its entries are entities with something to draw, and groups. Their indices are slots."""

    def __init__(self, serial: int, layer_id: str | None, depth: int) -> None:
        self.serial, self.layer_id, self.depth = serial, layer_id, depth
        self.users: list[Group] = []
        """The group that this is the content of, or the groups that it masks."""
        self.stale = True
        self.builds = 0
        self.default_blend = ALPHA
        self.margin: float = EDGE if depth else _BITMAP_EDGE
        """In pixels: how far outside its bounds an entry may draw, or ever did."""
        self.rows: Rows = NO_ROWS
        self.blends: Column = np.empty(0, np.int8)
        """Inherited, or the drawable's own."""
        self.modes: Column = np.empty(0, np.int8)
        """As `blends`, or a mode past them for an entry that uses several."""
        self.batches: Column | None = None
        """Equal for neighbours that are drawn together; None if all are stamps of one blend."""
        self.opaque_quads: list[int] = []
        """The frontmost few slots that hold an opaque quad."""
        self.groups: dict[int, Group] = {}
        """By slot."""
        self.culler = Culler(np.empty((4, 0), np.float32))
        self._extent: Box | None = None

    @property
    def extent(self) -> Box:
        if self._extent is None:
            self._extent = bounding(self.culler.boxes)
        return self._extent

    @property
    def mode(self) -> int:
        """The one blend of all entries, or how they are mixed."""
        if not len(self.modes):
            return self.default_blend
        if (self.modes == self.modes[0]).all():
            return int(self.modes[0])
        return int(MIXED_WITH[self.modes].max())

    def bounds_changed(self, slots: Rows | None = None) -> None:
        self._extent = None
        if slots is not None:
            self.culler.moved(slots)


@dataclass(eq=False)
class Group:
    """An entity that is drawn together with its descendants."""

    row: int
    content: InstructionSet
    isolated: bool
    """It is drawn on its own first, and blended as one picture."""
    parent: InstructionSet | None = None
    slot: int = 0
    filters: tuple[Filter, ...] = ()
    facts: FilterChainInfo = NO_FILTERS
    clip: Box | None = None
    """In the entity's space."""
    mask: InstructionSet | None = None
    inverted_mask: bool = False
    cached: bool = False
    bounds: Box = NO_BOX


class BlendRun(NamedTuple):
    """Neighbouring entries of a layer that blend alike."""

    start: int
    stop: int
    mode: int


@dataclass(eq=False)
class LayerContent:
    """A layer's settings and instruction set, cut into runs that blend alike."""

    layer: Layer
    content: InstructionSet
    filters: tuple[Filter, ...] = ()
    facts: FilterChainInfo = NO_FILTERS
    runs: list[BlendRun] = field(default_factory=list)

    def cut_into_runs(self) -> None:
        modes = self.content.modes
        if self.filters or not len(modes):
            self.runs = [BlendRun(0, len(modes), BLENDS.index(self.layer.blend))]
            return
        if any(self.layer.repeat):  # its copies overlap one another, so it cannot be cut
            self.runs = [BlendRun(0, len(modes), self.content.mode)]
            return
        cuts = np.flatnonzero(modes[1:] != modes[:-1]) + 1
        if len(cuts) >= _MAX_RUNS:
            reading = READS_BACKDROP[modes]
            modes = np.where(reading, MIXED_READING, MIXED_WITH[modes[~reading]].max(initial=0))
            cuts = np.flatnonzero(modes[1:] != modes[:-1]) + 1
        starts, stops = [0, *cuts.tolist()], [*cuts.tolist(), len(modes)]
        self.runs = list(map(BlendRun, starts, stops, modes[starts].tolist()))
