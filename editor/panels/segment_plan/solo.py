"""Showing some layers alone. All lights still shine on them. It is never saved or undone."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from editor.context import Editor
from editor.document import Document
from render.ecs import ChangeKind, Changes
from render.scene import Layer

RANK = 100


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
        editor.document_changed.connect(self._aim_viewport)

    @property
    def layers(self) -> set[str]:
        """The ids of the current document's solo layers. Empty while all layers show."""
        return self._layers.get(self._editor.document, set())

    def shows(self, layer_id: str) -> bool:
        layers = self.layers
        return layer_id in layers if layers else self._editor.document.world.layer(layer_id).visible

    def toggle(self, ids: Iterable[str]) -> None:
        chosen = set(ids)
        self.show_only(self.layers - chosen if chosen <= self.layers else self.layers | chosen)

    def show_only(self, ids: set[str]) -> None:
        document = self._editor.document
        ids = self._layers[document] = ids & set(document.world.layer_ids)
        for key in document.world.layer_ids:
            document.world.override_layer(key, Solo, _shown if key in ids else None, RANK)
        self._aim_viewport()
        document.redraw()
        self._editor.refresh_actions()
        self.changed.emit()

    def _aim_viewport(self) -> None:
        """The view leaves the others out. Hiding them would put out their lights."""
        self._editor.viewport.pictures.only_layers = frozenset(self.layers) or None

    def _follow_layers(self, changes: Changes) -> None:
        if self.layers and (changes.everything or ChangeKind.LAYER_ORDER in changes):
            self.show_only(self.layers)
