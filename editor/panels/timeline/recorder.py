"""Turns edits into keys."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from editor.document import Document
from editor.edits import keys
from editor.target import EditTarget
from render.animation import animatable_fields


class Recorder:
    """While it is on, adds a key for each number or colour edited, in the same undo step."""

    def __init__(self) -> None:
        self.document: Document | None = None

    def record(self, document: Document | None) -> None:
        if self.document is not None:
            self.document.recording, self.document.around_edit = False, nullcontext
        self.document = document
        if document is not None:
            document.recording, document.around_edit = True, self._keying

    @contextmanager
    def _keying(self, target: EditTarget) -> Iterator[None]:
        document = self.document
        assert document is not None
        before = {member: _values(document, member) for member in keys.members(target)}
        yield
        document.around_edit = nullcontext
        try:
            for member, old in before.items():
                new = _values(document, member)
                # When parts come or go, paths no longer name the same things.
                for field in new if new.keys() == old.keys() else ():
                    if new[field] != old[field] and new[field] is not None:
                        _key(document, member, field, old[field], new[field])
        finally:
            document.around_edit = self._keying


def _values(document: Document, target: EditTarget) -> dict[str, Any]:
    fields = animatable_fields(keys.root(document, target))
    return {each.field: document.get(target, each.field) for each in fields}


def _key(document: Document, target: EditTarget, field: str, old: Any, new: Any) -> None:
    old = keys.implied(document, target, field) if old is None else old
    if isinstance(new, tuple) and keys.track_index(document, target, field) is not None:
        # Typing an x leaves y where the track has it.
        shown = keys.shown_value(document, target, field)
        new = tuple(s if n == o else n for n, o, s in zip(new, old, shown, strict=True))
    keys.record(document, target, field, old, new)
