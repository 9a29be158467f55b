"""Each scene's folds, kept from one run to the next."""

from itertools import islice
from weakref import WeakKeyDictionary

from PySide6.QtCore import QSettings

from editor.document import Document
from editor.panels.scene_tree.lines import CollapsedIds
from editor.preferences import recall, remember

MAX_FILES, MAX_IDS = 30, 1000
_KEY = "tree/folds"


class TreeFolds:
    """The folds of the open documents. Those of saved ones are kept in `QSettings`, by path."""

    def __init__(self, settings: QSettings) -> None:
        self._settings = settings
        self._open: WeakKeyDictionary[Document, CollapsedIds] = WeakKeyDictionary()

    def of(self, document: Document) -> CollapsedIds:
        if document not in self._open:
            self._open[document] = self._kept().get(str(document.path)) or CollapsedIds()
        return self._open[document]

    def keep(self, document: Document) -> None:
        if document.path:
            folds, path = self.of(document), str(document.path)
            sets = folds.layers, folds.entities, folds.open_instances
            capped = CollapsedIds(*(set(islice(ids, MAX_IDS)) for ids in sets))
            others = [item for item in self._kept().items() if item[0] != path]
            remember(self._settings, _KEY, dict([*others[1 - MAX_FILES :], (path, capped)]))

    def _kept(self) -> dict[str, CollapsedIds]:
        return recall(self._settings, _KEY, dict[str, CollapsedIds], {})
