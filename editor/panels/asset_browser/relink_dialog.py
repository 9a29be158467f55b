"""The list of missing files, with the two ways to find them."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QFileDialog, QListWidget, QPushButton

from editor.context import Editor
from editor.panels.asset_browser.relink import beside_found, found_in, missing_paths, relink
from editor.panels.asset_browser.thumbnails import BackgroundJobs
from editor.widgets import hbox, note, vbox

_SEARCHER = ThreadPoolExecutor(1, "relink")


class RelinkDialog(QDialog):
    """Lists missing files, and relinks them as the user locates one or searches a folder."""

    def __init__(self, editor: Editor, missing: list[str]) -> None:
        super().__init__(editor.window)
        self._editor, self._document, self.missing = editor, editor.document, missing
        self.setWindowTitle("Relink Missing Files")
        self.work = BackgroundJobs(self, _SEARCHER)
        self.finished.connect(lambda: self.work.drop("search"))
        self.list = QListWidget()
        self.list.setAccessibleName("Missing files")
        self.list.itemDoubleClicked.connect(self._ask_for_file)
        self.status = note(
            "Locate one file, and its neighbours are found with it. Or search a folder for all."
        )
        buttons = [QPushButton(text) for text in ("Locate File…", "Search a Folder…", "Close")]
        for button, run in zip(
            buttons, (self._ask_for_file, self._ask_for_folder, self.reject), strict=True
        ):
            button.clicked.connect(run)
        vbox(self.status, self.list, hbox(*buttons[:2], 1, buttons[2]), on=self, margin=10, gap=8)
        self.resize(520, 320)
        self._fill()

    def locate(self, file: Path) -> None:
        self._use(beside_found(self.missing, self.missing[self.list.currentRow()], file))

    def search(self, folder: Path) -> None:
        self.status.setText(f"Searching {folder}…")
        self.work.start(
            "search",
            partial(found_in, self.missing, folder),
            lambda found: self._use(found.result()),
        )

    def _ask_for_file(self) -> None:
        title = f"Locate {self.missing[self.list.currentRow()]}"
        if chosen := QFileDialog.getOpenFileName(self, title, str(self._document.folder))[0]:
            self.locate(Path(chosen))

    def _ask_for_folder(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(
            self, "Search a Folder", str(self._document.folder)
        ):
            self.search(Path(chosen))

    def _use(self, found: Mapping[str, Path]) -> None:
        summary = f"Relinked {len(found):,} of {len(self.missing):,} missing files"
        if found:
            relink(self._document, found)
            self._editor.say(summary)
        self.missing = [path for path in self.missing if path not in found]
        self.status.setText(f"{summary}. These are not there, or match several files:")
        self._fill()
        if not self.missing:
            self.accept()

    def _fill(self) -> None:
        self.list.clear()
        self.list.addItems(self.missing)
        self.list.setCurrentRow(0)


def offer_relinking(editor: Editor) -> None:
    if missing := missing_paths(editor.document):
        dialog = RelinkDialog(editor, missing)
        dialog.exec()
        dialog.deleteLater()
    else:
        editor.say("Every file that the scene names is there")
