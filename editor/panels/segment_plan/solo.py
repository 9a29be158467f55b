"""Showing some layers alone. It changes evaluated values only, so it is never saved or undone."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from editor.context import Editor
from editor.document import Document
from render.ecs import ChangeKind, Changes
from render.scene import Layer

RANK = 100


def _hidden(layer: Layer) -> Layer:
    return replace(layer, visible=False)


def _shown(layer: Layer) -> Layer:
    return replace(layer, visible=True)


class Solo(QObject):
    """An editor service that hides all but some layers, separately for each document."""

    changed = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._layers: WeakKeyDictionary[Document, set[str]] = WeakKeyDictionary()
        editor.changed.connect(self._follow_layers)

    @property
    def layers(self) -> set[str]:
        """The ids of the current document's solo layers. Empty while all layers show."""
        return self._layers.get(self._editor.document, set())

    def toggle(self, ids: Iterable[str]) -> None:
        chosen = set(ids)
        self.show_only(self.layers - chosen if chosen <= self.layers else self.layers | chosen)

    def show_only(self, ids: set[str]) -> None:
        document = self._editor.document
        ids = self._layers[document] = ids & set(document.world.layer_ids)
        for key in document.world.layer_ids:
            change = (_shown if key in ids else _hidden) if ids else None
            document.world.override_layer(key, Solo, change, RANK)
        document.redraw()
        self._editor.refresh_actions()
        self.changed.emit()

    def _follow_layers(self, changes: Changes) -> None:
        if self.layers and (changes.everything or ChangeKind.LAYER_ORDER in changes):
            self.show_only(self.layers)
