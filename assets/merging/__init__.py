"""Three-way merging of scenes, for two branches of a project and for a scene's linked source."""

from assets.merging.conflicts import Conflict
from assets.merging.scenes import Merged, merge_scenes
from assets.merging.sources import (
    Update,
    comes_from,
    has_changed,
    linked,
    read_source,
    update,
)

__all__ = [
    "Conflict",
    "Merged",
    "Update",
    "comes_from",
    "has_changed",
    "linked",
    "merge_scenes",
    "read_source",
    "update",
]
