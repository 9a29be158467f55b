"""Saving, importing, exporting and deleting the user's own presets."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QInputDialog

from assets.post_presets import SUFFIX, PostPreset, PresetFolder, read_preset, write_preset
from editor.context import Editor
from editor.panels.post_presets.gallery import PresetChoice
from render.scene import Post

_FILES = f"Post presets (*{SUFFIX});;All files (*)"


class UserPresets(QObject):
    """Saves, imports, exports and deletes the post presets in the user's data folder."""

    changed = Signal()

    def __init__(self, editor: Editor, parent: QObject) -> None:
        super().__init__(parent)
        self._editor, self._shelf = editor, PresetFolder(editor.data_folder / "post_presets")
        self.deleted: PresetChoice | None = None
        """The last one, which can be brought back."""

    def choices(self) -> list[PresetChoice]:
        presets, problems = self._shelf.read()
        for problem in problems:
            self._editor.warn(problem)
        return [PresetChoice(preset.name, preset.post, file) for file, preset in presets.items()]

    def save(self, post: Post) -> None:
        name, agreed = QInputDialog.getText(self._editor.window, "Save Preset", "Name")
        if agreed and name.strip():
            self._add(name.strip(), post)

    def import_files(self) -> None:
        files, _ = QFileDialog.getOpenFileNames(self._editor.window, "Import Presets", "", _FILES)
        for preset in [read_preset(Path(file)) for file in files]:
            self._add(preset.name, preset.post)

    def export(self, choice: PresetChoice) -> None:
        stem = "".join(letter if letter.isalnum() else "-" for letter in choice.title.lower())
        start = str(self._editor.document.folder / (stem + SUFFIX))
        file, _ = QFileDialog.getSaveFileName(self._editor.window, "Export Preset", start, _FILES)
        if file:
            write_preset(Path(file), PostPreset(name=choice.title, post=choice.post))
            self._editor.say(f"Exported {file}")

    def delete(self, choice: PresetChoice) -> None:
        assert choice.file is not None
        self._shelf.remove(choice.file)
        self.deleted = choice
        self.changed.emit()

    def restore(self) -> None:
        if self.deleted is not None:
            self._add(self.deleted.title, self.deleted.post)
            self.deleted = None

    def _add(self, name: str, post: Post) -> None:
        self._editor.say(f'Saved the preset "{self._shelf.add(name, post).name}"')
        self.changed.emit()
