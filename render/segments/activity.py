"""Notices the layers that keep changing, so that the default plan can cache around them."""

from dataclasses import dataclass

from render.draw.instructions import LayerContent
from render.geometry import Rect

SET_APART = "keeps changing, so what is below and above it is cached apart"
LIGHT_LAYER = 200
"""So few entities cost less to draw than a cache of their own costs to keep."""
MIN_CHANGES = 3
RESTING_FRAMES = 120
"""A live layer that stays as it is for this many drawn frames is cached again, by itself."""


@dataclass(slots=True)
class _Record:
    changes: int = 0
    """Frames in which it changed."""
    repainted: float = 0.0
    """In those, as a share of the view."""
    last_frame: int = -1


class LayerActivity:
    """Cutting a cache costs one repaint, so a layer is set apart once it has caused as much.

    What time alone changes will go on changing, so a light layer of that kind does not wait.
    """

    def __init__(self) -> None:
        self.apart: dict[str, bool] = {}
        """By id, the layers that share no cache: true if they are drawn live."""
        self.revision = 0
        self._records: dict[str, _Record] = {}
        self._frame = 0

    def note(self, layer: LayerContent, rects: list[Rect], view: Rect, animated: bool) -> None:
        """A layer changed in these parts of the view: by time alone, if it is `animated`."""
        layer_id, frame = layer.layer.id, self._frame
        record = self._records.get(layer_id)
        if record is None or frame - record.last_frame > RESTING_FRAMES:
            record = self._records[layer_id] = _Record()
        if record.last_frame != frame:
            record.changes, record.last_frame = record.changes + 1, frame
        if self.apart.get(layer_id):
            return
        record.repainted += min(sum(view.intersect(r).pixels for r in rects) / view.pixels, 1)
        light = len(layer.content.rows) <= LIGHT_LAYER and not layer.content.groups
        if (animated and light) or (record.changes >= MIN_CHANGES and record.repainted >= 1):
            live = not layer.filters and (light or 2 * record.repainted >= record.changes)
            if self.apart.get(layer_id) != live:
                self.apart[layer_id], self.revision = live, self.revision + 1
            record.changes, record.repainted = 0, 0.0

    def begin_frame(self) -> None:
        self._frame += 1
        for layer_id, live in self.apart.items():
            if live and self._frame - self._records[layer_id].last_frame > RESTING_FRAMES:
                self.apart[layer_id], self.revision = False, self.revision + 1

    def forget(self) -> None:
        self.revision += bool(self.apart)
        self.apart, self._records = {}, {}
