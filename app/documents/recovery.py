"""Copies of unsaved work, written in the background and offered after a crash.

Each running editor has a folder of its own, with a lock. A folder whose lock can be taken was left
by an editor that did not close.
"""

import shutil
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer

from app.dialogs import ask, tell
from app.documents.files import DocumentFiles, Stamp
from assets import decode_scene, encode_scene, write_atomic
from editor.context import Editor
from editor.document import Document
from render.ecs import EntitySnapshot, World
from render.scene import Layer, LayerData, MultiplaneError, Scene, Settings, new_id
from render.scene.tree import converted

INTERVAL_MS = 2000
ENTITIES_PER_SECOND = 3000
"""A large scene is copied less often, so that copying takes a small share of the time."""
SUFFIX = ".recovery"


class Origin(msgspec.Struct):
    """The header line of a recovery copy: the document's name, folder and file."""

    name: str
    folder: str
    path: str
    """Empty if it was never saved."""
    stamp: Stamp = None
    """By which a change that another program made to the file is still noticed."""


class _Copy(NamedTuple):
    file: Path
    revision: int
    made_at: float


class Recovery(QObject):
    """Writes copies of unsaved documents on a worker thread, and offers them after a crash.

    It holds the lock on this editor's recovery folder until `close`.
    """

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._root = editor.data_folder / "recovery"
        self._folder = self._root / new_id()
        self._lock = _lock_of(self._folder)
        self._copies: dict[Document, _Copy] = {}
        self._edits: dict[Document, int] = {}
        self._writer = ThreadPoolExecutor(1, "recovery")
        self._jobs: list[Future[None]] = []
        self._has_warned = False
        self._timer = QTimer(self)
        self._timer.timeout.connect(self.write_due)
        self._timer.start(INTERVAL_MS)
        editor.changed.connect(self._count_edit)
        editor.history_changed.connect(self._drop_needless)
        editor.documents_changed.connect(self._drop_needless)

    @property
    def _files(self) -> DocumentFiles:
        files: DocumentFiles = self._editor.service(DocumentFiles)
        return files

    def write_due(self, at_once: bool = False) -> None:
        self._collect()
        for document in self._editor.documents:
            old, edits = self._copies.get(document), self._edits.get(document, 0)
            if document.history.gesture or (old and old.revision == edits):
                continue
            if not self._files.is_only_copy(document):
                continue
            pause = len(document.world) / ENTITIES_PER_SECOND
            if old and not at_once and time.monotonic() < old.made_at + pause:
                continue
            file = old.file if old else self._folder / f"{new_id()}{SUFFIX}"
            self._copies[document] = _Copy(file, edits, time.monotonic())
            if not self._lock.isLocked():
                with suppress(OSError):  # then the writing fails too, and says why
                    self._folder.mkdir(parents=True, exist_ok=True)
                self._lock.tryLock(0)
            path, stamp = str(document.path or ""), self._files.stamp_of(document)
            origin = Origin(document.name, str(document.folder), path, stamp)
            self._jobs.append(self._writer.submit(_write, file, origin, *_snapshot(document.world)))

    def wait(self) -> None:
        self._writer.submit(int).result()
        self._collect()

    def close(self) -> None:
        """Remove this editor's copies. Call it once the user has dealt with all unsaved work."""
        self._timer.stop()
        self._writer.shutdown(cancel_futures=True)
        self._copies.clear()
        self._lock.unlock()
        shutil.rmtree(self._folder, ignore_errors=True)

    def offer(self) -> list[Document]:
        """Ask about what crashed editors left. Returns the documents that were recovered."""
        folders = {file.parent for file in self._root.glob("*/*")} - {self._folder}
        locks = {f: lock for f in sorted(folders) if (lock := _lock_of(f)).tryLock(0)}
        left = [file for folder in locks for file in sorted(folder.glob(f"*{SUFFIX}"))]
        recovered: list[Document] = []
        if left:
            names = "\n".join(map(_described, left))
            text = "Multiplane did not close properly. It kept your unsaved work on:"
            answer = ask(self._editor.window, text, names, ["Recover", "Discard", "Later"])
            done = left if answer == "Discard" else []
            if answer == "Recover":
                opened = {file: made for file in left if (made := self._recover(file))}
                recovered = list(opened.values())
                self.write_due(at_once=True)
                self.wait()
                done = [] if self._has_warned else list(opened)
            for file in done:
                file.unlink(missing_ok=True)
        for folder, lock in locks.items():
            lock.unlock()
            if not any(folder.glob(f"*{SUFFIX}")):  # a copy that was being written may be left
                shutil.rmtree(folder, ignore_errors=True)
        return recovered

    def _recover(self, file: Path) -> Document | None:
        try:
            head, _, body = file.read_bytes().partition(b"\n")
            origin, scene = msgspec.json.decode(head, type=Origin), decode_scene(body, str(file))
        except (OSError, msgspec.DecodeError, MultiplaneError) as error:
            tell(self._editor.window, f"{file} could not be recovered.", str(error))
            return None
        document = Document(scene, Path(origin.path) if origin.path else None, Path(origin.folder))
        document.suggested_name = origin.name
        document.history.mark_clean(False)
        self._files.adopt_recovered(document, origin.stamp)
        return document

    def _count_edit(self) -> None:
        document = self._editor.document
        self._edits[document] = self._edits.get(document, 0) + 1

    def _drop_needless(self) -> None:
        documents = self._editor.documents
        self._edits = {key: count for key, count in self._edits.items() if key in documents}
        for document in [
            d for d in self._copies if d not in documents or not self._files.is_only_copy(d)
        ]:
            self._jobs.append(self._writer.submit(self._copies.pop(document).file.unlink, True))

    def _collect(self) -> None:
        for job in [job for job in self._jobs if job.done()]:
            self._jobs.remove(job)
            if (error := job.exception()) and not self._has_warned:
                self._has_warned = True
                self._editor.warn(f"Unsaved work cannot be protected: {error}")


def _lock_of(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # never by age, only when its process is gone
    return lock


def _snapshot(world: World) -> tuple[Settings, list[tuple[Layer, EntitySnapshot]]]:
    """Only array copies, so the window does not wait for the slow part."""
    layers = [(layer, world.copy(world.tree.roots(layer.id))) for layer in world.authored_layers]
    return world.authored_settings, layers


def _write(
    file: Path, origin: Origin, settings: Settings, layers: list[tuple[Layer, EntitySnapshot]]
) -> None:
    data = tuple(converted(layer, LayerData, entities=block.entities()) for layer, block in layers)
    scene = converted(settings, Scene, layers=data)
    write_atomic(file, msgspec.json.encode(origin) + b"\n" + encode_scene(scene))


def _described(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            name = msgspec.json.decode(stream.readline(), type=Origin).name
        return f"{name}, as of {time.strftime('%c', time.localtime(file.stat().st_mtime))}"
    except (OSError, msgspec.DecodeError):
        return file.name
