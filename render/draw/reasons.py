"""Why a picture had to be drawn again."""

from enum import StrEnum


class RedrawReason(StrEnum):
    """The cause of a repaint. Diagnostics give its value, and the editor its `words`."""

    FIRST = "first-frame"
    CONTENT = "content-changed"
    STRUCTURE = "structure-changed"
    LAYER = "layer-changed"
    FILTER = "filter-changed"
    ASSET = "asset-reloaded"
    TIME = "time-advanced"
    SHADOW = "shadow-changed"
    PAN = "camera-panned"
    CAMERA = "camera-changed"
    STAGE = "stage-changed"
    PLAN = "plan-changed"
    RESET = "renderer-reset"

    @property
    def words(self) -> str:
        return _WORDS[self]


_WORDS = {
    RedrawReason.FIRST: "drawn for the first time",
    RedrawReason.CONTENT: "something moved or changed",
    RedrawReason.STRUCTURE: "something was added, removed or reordered",
    RedrawReason.LAYER: "a layer's settings changed",
    RedrawReason.FILTER: "a filter changed",
    RedrawReason.ASSET: "a file was loaded",
    RedrawReason.TIME: "something is animated",
    RedrawReason.SHADOW: "a glow's shadows changed",
    RedrawReason.PAN: "the view moved",
    RedrawReason.CAMERA: "the view was zoomed, turned or resized",
    RedrawReason.STAGE: "the stage's settings changed",
    RedrawReason.PLAN: "its layers changed",
    RedrawReason.RESET: "all caches were dropped",
}
