"""The dialog in which keys are rebound."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QKeySequenceEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from app.dialogs import plain_label
from app.window.action_set import ActionSet
from app.window.palette import ActionSearch


class ShortcutsDialog(QDialog):
    """Lists all actions, and rebinds their keyboard shortcuts."""

    def __init__(self, window: QWidget, actions: ActionSet) -> None:
        super().__init__(window)
        self.setWindowTitle("Keyboard Shortcuts")
        self._actions = actions
        self.search = ActionSearch(actions, explains=False)
        self.keys = QKeySequenceEdit()
        self.keys.setAccessibleName("New shortcut")
        self.keys.setMaximumSequenceLength(1)
        self.keys.editingFinished.connect(self._take_keys)
        self.note = plain_label("Choose a command, click the field, and press the new keys.", True)
        remove = QPushButton("Remove")
        remove.clicked.connect(lambda: self.rebind(QKeySequence()))
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.RestoreDefaults | standard.Close)
        buttons.rejected.connect(self.reject)
        buttons.button(standard.RestoreDefaults).clicked.connect(self._restore)
        for button in (remove, *buttons.findChildren(QPushButton)):
            button.setAutoDefault(False)  # or Enter in the search would press one
        row, layout = QHBoxLayout(), QVBoxLayout(self)
        row.addWidget(self.keys, 1)
        row.addWidget(remove)
        layout.addWidget(self.search)
        layout.addLayout(row)
        layout.addWidget(self.note)
        layout.addWidget(buttons)
        self.search.fill()
        self.resize(600, 560)

    def rebind(self, keys: QKeySequence) -> None:
        if action_id := self.search.current:
            losers = ", ".join(action.title for action in self._actions.rebind(action_id, keys))
            name = keys.toString(QKeySequence.SequenceFormat.NativeText)
            self.note.setText(f"{name} no longer runs {losers}." if losers else "")
            self._refill()

    def _take_keys(self) -> None:
        if not (keys := self.keys.keySequence()).isEmpty():
            self.keys.clear()
            self.rebind(keys)

    def _restore(self) -> None:
        self._actions.reset_shortcuts()
        self._refill()

    def _refill(self) -> None:
        at = self.search.list.currentIndex().row()
        self.search.fill()
        self.search.list.setCurrentItem(self.search.list.topLevelItem(at))
