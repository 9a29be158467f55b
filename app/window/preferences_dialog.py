"""The dialog that lists plugins and switches them on and off."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QListWidgetItem, QVBoxLayout

from app.dialogs import plain_label
from editor import theme
from editor.context import Editor
from editor.plugins import Plugins, switched_off

_NONE = "There are no plugins. Install a package that has one, or start with --plugin FILE.py."
_SOME = "A scene keeps the filters and components of a plugin that is switched off."


class PreferencesDialog(QDialog):
    """A row for each plugin, with the cause if it failed. A tick takes effect at once."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor.window)
        self.setWindowTitle("Preferences")
        self._plugins: Plugins = editor.service(Plugins)
        self.list = QListWidget()
        self.list.setAccessibleName("Plugins")
        self.list.setWordWrap(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        off = switched_off(editor.settings)
        for source in self._plugins.sources:
            item = QListWidgetItem(self.list)
            on = source.name not in off
            item.setCheckState(Qt.CheckState.Checked if on else Qt.CheckState.Unchecked)
        self._show_states()
        self.list.itemChanged.connect(self._switch)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        note = plain_label(_SOME if self._plugins.sources else _NONE, muted=True)
        layout = QVBoxLayout(self)
        for widget in (plain_label("Plugins"), self.list, note, buttons):
            layout.addWidget(widget)
        self.resize(620, 360)

    def _switch(self, item: QListWidgetItem) -> None:
        source = self._plugins.sources[self.list.row(item)]
        self._plugins.switch(source, item.checkState() == Qt.CheckState.Checked)
        self._show_states()

    def _show_states(self) -> None:
        self.list.blockSignals(True)
        for row, source in enumerate(self._plugins.sources):
            cause = source.error.removeprefix(f"{source.name}: ")
            item = self.list.item(row)
            item.setText(source.name + f"\nNot loaded: {cause}" * bool(cause))
            item.setForeground(theme.color("error" if cause else "text"))
        self.list.blockSignals(False)
