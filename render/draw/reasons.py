"""Why a picture had to be drawn again."""

from enum import StrEnum


class Reason(StrEnum):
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
    Reason.FIRST: "drawn for the first time",
    Reason.CONTENT: "something moved or changed",
    Reason.STRUCTURE: "something was added, removed or reordered",
    Reason.LAYER: "a layer's settings changed",
    Reason.FILTER: "a filter changed",
    Reason.ASSET: "a file was loaded",
    Reason.TIME: "something is animated",
    Reason.SHADOW: "a glow's shadows changed",
    Reason.PAN: "the view moved",
    Reason.CAMERA: "the view was zoomed, turned or resized",
    Reason.STAGE: "the stage's settings changed",
    Reason.PLAN: "its layers changed",
    Reason.RESET: "all caches were dropped",
}
