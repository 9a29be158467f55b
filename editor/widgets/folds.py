"""Which parts of forms the user has folded or opened, kept from one run to the next."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QAbstractButton

from editor.context import Editor
from editor.preferences import recall, remember

_KEY = "forms/open"


class FormFolds(QObject):
    """An editor service that remembers the state of each fold by a name."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._settings = editor.settings
        self._open: dict[str, bool] = recall(editor.settings, _KEY, dict[str, bool], {})

    def follow(self, header: QAbstractButton, name: str, open_at_first: bool = True) -> None:
        """`header` is checked while its part is open."""
        header.setChecked(self._open.get(name, open_at_first))
        header.clicked.connect(lambda is_open: self._keep(name, is_open))

    def _keep(self, name: str, is_open: bool) -> None:
        self._open[name] = is_open
        remember(self._settings, _KEY, self._open)
