"""The editor's side of a linked source: noticing that it changed, and updating from it."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QInputDialog

from app.dialogs import with_progress
from app.documents import DocumentFiles
from app.documents.files import MAP_FILTER, Stamp, file_stamp
from assets.files import noting_reads
from assets.importers import Imported
from assets.merging import has_changed, read_source, update
from editor.actions import Action
from editor.context import Editor
from editor.document import Document
from editor.edits import EditError
from editor.edits.scenes import change_to
from render.scene import MultiplaneError
from render.scene.stage import LinkedSource

POLL_INTERVAL_MS = 500
_WORKER = ThreadPoolExecutor(1, "source")


@dataclass
class _Check:
    """One comparison of a link with the disk, and the state of each file that it read."""

    source: LinkedSource | None
    folder: Path
    stamps: dict[Path, Stamp] = field(default_factory=dict)
    changed: bool = False

    def read(self, file: Path | None = None, level: str | None = None) -> tuple[Path, Imported]:
        with noting_reads(lambda read: self.stamps.setdefault(read, file_stamp(read))):
            return read_source(self.source, self.folder, file, level)

    def run(self) -> None:
        assert self.source
        with suppress(MultiplaneError):  # missing or half written, until its files change again
            self.changed = has_changed(self.source, self.folder, self.read()[1])

    def is_for(self, document: Document) -> bool:
        return (self.source, self.folder) == (_source_of(document), document.folder)


class SourceLink(QObject):
    """Watches the current document's source, with its tilesets and levels, as an editor service.

    It imports them on a worker thread when a scene is first shown and whenever they change.
    """

    changed = Signal()
    """`outdated` may have changed."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._checks: WeakKeyDictionary[Document, _Check] = WeakKeyDictionary()
        self._running: Future[None] | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self.poll)
        self._timer.start(POLL_INTERVAL_MS)
        editor.document_changed.connect(self.changed)
        editor.history_changed.connect(self.changed)

    @property
    def outdated(self) -> str | None:
        """The source's name, if it has changes that the user has neither taken nor put off."""
        check = self._checks.get(self._editor.document)
        if check and check.source and check.changed and check.is_for(self._editor.document):
            return Path(check.source.file).name
        return None

    def poll(self) -> None:
        document = self._editor.document
        if self._running:
            if self._running.done():
                running, self._running = self._running, None
                running.result()
                self.changed.emit()
        elif (source := _source_of(document)) and not self._is_checked(document):
            check = self._checks[document] = _Check(source, document.folder)
            self._running = _WORKER.submit(check.run)

    def put_off(self) -> None:
        """Until the source changes again."""
        if check := self._checks.get(self._editor.document):
            check.changed = False
            self.changed.emit()

    def update(self, file: Path | None = None) -> None:
        """As one undo step. With `file`, that becomes the document's source."""
        editor, document = self._editor, self._editor.document
        if document.open_prefabs:
            raise EditError("Finish editing the prefab first")
        check = _Check(_source_of(document), document.folder)
        if not (found := self._read(check, file)):
            return
        before = document.world.to_scene()
        work = partial(update, before, document.folder, *found)
        if not (result := with_progress(editor.window, f"Updating {document.name}…", work)):
            return
        verb = "Update from" if before.source else "Link to"
        change_to(document, before, result.scene, f"{verb} {found[0].name}")
        check.source, self._checks[document] = _source_of(document), check
        self.changed.emit()
        editor.say(result.summary)
        if result.notes:
            editor.report(result.summary, result.notes)

    def choose_source(self) -> None:
        files: DocumentFiles = self._editor.service(DocumentFiles)
        for file in files.choose("Link to Source", [MAP_FILTER, "All files (*)"])[:1]:
            self.update(file)

    def _read(self, check: _Check, file: Path | None) -> tuple[Path, Imported] | None:
        """A scene that is not linked yet is asked for its level."""
        window, label = self._editor.window, "Reading the source…"
        found = with_progress(window, label, partial(check.read, file))
        if found and not check.source and len(levels := found[1].levels) > 1:
            level, chosen = QInputDialog.getItem(window, "Link", "Level", levels, 0, False)
            return (
                with_progress(window, label, partial(check.read, file, level)) if chosen else None
            )
        return found

    def _is_checked(self, document: Document) -> bool:
        check = self._checks.get(document)
        if check is None or not check.is_for(document):
            return False
        return all(file_stamp(file) == stamp for file, stamp in check.stamps.items())


def _source_of(document: Document) -> LinkedSource | None:
    return document.world.authored_settings.source


ACTIONS = [
    Action(
        "file.update",
        "Update from Source",
        lambda editor: editor.service(SourceLink).update(),
        menu="File",
        section="open",
        icon="mdi6.sync",
        enabled=lambda editor: _source_of(editor.document),
        help="Take in what changed in the file that the scene was imported from.",
    ),
    Action(
        "file.link",
        "Link to Source…",
        lambda editor: editor.service(SourceLink).choose_source(),
        menu="File",
        section="open",
        enabled=lambda editor: editor.document.world.authored_layers,
        help="Name the file that the scene was imported from, or say where it has moved.",
    ),
]
