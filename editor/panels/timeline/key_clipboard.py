"""Copying keys to another time, or to another owner."""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from editor.context import Editor
from editor.edits import EditError, keys
from editor.edits.keys import KeyRef
from editor.panels.timeline.lanes import Lanes
from editor.target import EditTarget
from render.animation import find_field
from render.scene import Key


class KeyClipboard:
    """An editor service that holds copied keys, with their times counted from the first."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.copied: dict[EditTarget, dict[str, list[Key]]] = {}

    def copy(self, lanes: Lanes) -> None:
        if not lanes.selected:
            return
        first, self.copied = min(ref.time for ref in lanes.selected), {}
        for lane in lanes.rows:
            chosen = [key for key in lane.track.keys if lane.ref(key) in lanes.selected]
            if lane.field and chosen:
                early = [replace(key, time=key.time - first) for key in chosen]
                self.copied.setdefault(lane.target, {})[lane.field] = early

    def paste(self) -> set[KeyRef]:
        """At the playhead. Each selected owner gets its own keys, or else those of the first."""
        document, refs = self._editor.document, set()
        with document.transaction("Paste keys"):
            for member in keys.members(document.target):
                tracks = self.copied.get(member) or next(iter(self.copied.values()), {})
                for field, early in tracks.items():
                    with suppress(ValueError):  # it has no such field
                        find_field(keys.root(document, member), field).lanes(early[0].value)
                        refs |= self._paste(member, field, early)
        if not refs:
            raise EditError("No copied keys fit what is selected")
        return refs

    def _paste(self, member: EditTarget, field: str, early: list[Key]) -> set[KeyRef]:
        document = self._editor.document
        pasted = [replace(k, time=round(document.time + k.time, keys.DIGITS)) for k in early]
        ref = keys.set_key(document, member, field, pasted[0].value, pasted[0].time)
        keys.change_track(document, member, ref.track, partial(_overlaid, pasted), "Paste keys")
        return {ref._replace(time=key.time) for key in pasted}


def _overlaid(new: list[Key], old: list[Key]) -> list[Key]:
    return list({key.time: key for key in (*old, *new)}.values())
