"""Fields that keyframes move: what they show at the editor's time, and how an edit keys them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from typing import Any, Literal

import numpy as np
from PySide6.QtCore import QObject

from editor.context import Editor
from editor.document import Document
from editor.edits import keys
from editor.edits.tracks import following_items
from editor.target import EditTarget
from editor.widgets.field import FieldEdit, Path, with_edit
from render.animation import Animatable, find_field
from render.animation.fields import written
from render.ecs.rows import Rows

MAX_READ = 6
"""Of a larger selection, only so many members' tracks are shown. An edit reaches them all."""
KeyState = Literal["none", "between", "on"]
"""No track; a track; a track with a key at the editor's time."""


def live_rows(document: Document, target: EditTarget) -> Rows:
    """Of the target's entities. The selection's need no looking up."""
    world, selection = document.world, document.selection
    selected = target.ids == selection.ids
    return selection.rows if selected else world.rows(filter(world.__contains__, target.ids))


class MemberTracks:
    """The valid tracks of one entity, one layer or the scene, with their present values."""

    def __init__(self, document: Document, member: EditTarget) -> None:
        self._document, self.member = document, member
        root, found = keys.root(document, member), []
        for track in keys.animation_of(document, member).tracks:
            with suppress(ValueError):
                found += [find_field(root, track.field)] if track.keys else []
        self.fields = sorted(found, key=lambda field: len(field.parts))
        """A whole list comes before its items, which override it."""
        self._values: dict[Animatable, Any] = {}

    def value(self, field: Animatable) -> Any:
        if field not in self._values:
            self._values[field] = keys.shown_value(self._document, self.member, field.field)
        return self._values[field]

    def shown(self, saved: Any, path: Path) -> Any:
        """The value saved at `path`, with what the tracks make of it."""
        for field in self.fields:
            if field.parts[: len(path)] == path:
                saved = written(saved, field.parts[len(path) :], self.value(field))
        return saved

    def at(self, path: Path) -> list[Animatable]:
        """Those on this field, or on single numbers of it."""
        return [
            field
            for field in self.fields
            if field.parts == path or (field.parts[:-1] == path and type(field.parts[-1]) is int)
        ]

    def keys_now(self, path: Path) -> list[keys.KeyRef]:
        document, member = self._document, self.member
        tracks, now = keys.animation_of(document, member).tracks, round(document.time, keys.DIGITS)
        indices = (keys.track_index(document, member, field.field) for field in self.at(path))
        return [
            keys.KeyRef(member, index, now)
            for index in indices
            if index is not None and any(key.time == now for key in tracks[index].keys)
        ]

    def edit(self, path: Path, edit: FieldEdit) -> bool:
        """Key what the edit changes. Returns whether that leaves nothing to be saved."""
        document, member = self._document, self.member
        new = edit.value
        for field in reversed(self.fields):
            if path[: len(field.parts)] == field.parts:
                value = with_edit(self.value(field), path[len(field.parts) :], new)
                keys.set_key(document, member, field.field, value)
                return True
        if edit.order is None and (items := self.at(path)):
            old = self.shown(document.get(member, path), path)
            whole = with_edit(old, (), new)
            for field in items if len(whole) == len(old) else ():
                keys.set_key(document, member, field.field, whole[field.parts[-1]])
        return False


class KeyedTarget:
    """The tracks of a form's target, as they are at one moment."""

    def __init__(self, document: Document, target: EditTarget) -> None:
        self._document, self._target = document, target
        if target.kind == "entities":
            store, rows = document.world.stores.get("animation"), live_rows(document, target)
            animated = np.flatnonzero(store.present[rows]).tolist() if store else []
        else:
            animations = document.get_all(target, "animation")
            animated = [at for at, animation in enumerate(animations) if animation]
        self.animated: list[int] = animated
        """The places of the members that have tracks."""
        self._read = {at: self._tracks(at) for at in animated[:MAX_READ]}

    def shown(self, saved: Sequence[Any], path: Path) -> Sequence[Any]:
        """`saved` has a value for each member."""
        values = list(saved)
        for at, tracks in self._read.items() if len(saved) == (len(self._target.ids) or 1) else ():
            values[at] = tracks.shown(saved[at], path)
        return values

    def state(self, path: Path) -> KeyState:
        moved = [tracks for tracks in self._read.values() if tracks.at(path)]
        if not moved:
            return "none"
        return "on" if all(tracks.keys_now(path) for tracks in moved) else "between"

    def can_key(self, path: Path) -> bool:
        first = EditTarget(self._target.kind, self._target.ids[:1])
        return any(self._fields_at(first, path))

    def toggle(self, path: Path) -> None:
        """Key the value shown, or else delete the key that stands here."""
        document = self._document
        if self.state(path) == "on":
            refs = [ref for at in self.animated for ref in self._tracks(at).keys_now(path)]
            keys.change_keys(document, refs, lambda _: None, "Delete key")
            return
        with document.transaction("Set key"):
            for member in keys.members(self._target):
                fields = MemberTracks(document, member).at(path) or self._fields_at(member, path)
                for field in fields:
                    keys.set_key(document, member, field.field)

    def edit(
        self, path: Path, edit: FieldEdit, merge: Any, save: Callable[[EditTarget], object]
    ) -> None:
        """A member whose field has a track gets a key. `save` is given all the others."""
        document, target, order = self._document, self._target, edit.order
        if edit.value is None or not self.animated:
            save(target)
            return
        following = (
            nullcontext() if order is None else following_items(document, target, [path], order)
        )
        with document.transaction("", merge), following:
            keyed = {at for at in self.animated if self._tracks(at).edit(path, edit)}
            others = tuple(key for at, key in enumerate(target.ids) if at not in keyed)
            if others or not keyed:
                save(EditTarget(target.kind, others))

    def _member(self, at: int) -> EditTarget:
        return EditTarget(self._target.kind, self._target.ids[at : at + 1])

    def _tracks(self, at: int) -> MemberTracks:
        return MemberTracks(self._document, self._member(at))

    def _fields_at(self, member: EditTarget, path: Path) -> Iterator[Animatable]:
        with suppress(ValueError):
            yield find_field(keys.root(self._document, member), ".".join(map(str, path)))


class KeyedTargets(QObject):
    """An editor service through which the forms of one target share the reading of its tracks."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._kept: tuple[object, KeyedTarget] | None = None
        editor.document_changed.connect(self._forget)

    def of(self, target: EditTarget) -> KeyedTarget:
        document = self._editor.document
        inputs = document, document.world.revision, document.time, target
        if self._kept is None or self._kept[0] != inputs:
            self._kept = inputs, KeyedTarget(document, target)
        return self._kept[1]

    def _forget(self) -> None:
        """Or it would keep a closed document alive."""
        self._kept = None
