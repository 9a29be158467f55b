"""Opening, saving and closing, with the questions that keep work from being lost."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QFileDialog, QInputDialog

import resources
from app.dialogs import Steps, ask, choose_file_to_save, tell, with_progress
from app.documents.memory import RecentFiles
from assets import DuplicateIdsError, importers, load_scene, rebased, save_scene
from assets.files import identity
from assets.merging import linked
from editor.context import Editor
from editor.document import Document
from editor.target import SCENE
from render.scene import LayerData, MultiplaneError, Scene, Stage, new_id

SUFFIX = ".scene.json"
SCENE_FILTER = "Scenes (*.scene.json *.json)"
MAP_FILTER = "Maps and layered art ({})".format(
    " ".join(f"*{suffix}" for suffix in importers.IMPORT_SUFFIXES)
)
WATCH_INTERVAL_MS = 1000
Stamp = tuple[int, int] | None


def examples() -> list[Path]:
    """The forest is first."""
    found = (resources.ROOT / "examples").rglob(f"*{SUFFIX}")
    return sorted(found, key=lambda path: (path.parent.name != "forest", path))


def writable(folder: Path) -> Path:
    """Where to suggest a file: in `folder`, unless that is a part of the program."""
    return Path.home() if folder.is_relative_to(resources.ROOT) else folder


def stem_of(name: str) -> str:
    return name[: -len(SUFFIX)] if name.lower().endswith(SUFFIX) else Path(name).stem


class DocumentFiles(QObject):
    """Opens, imports, saves and closes documents, and notices when a file changes on disk.

    It asks before work could be lost. A failure is shown to the user, and the method returns None
    or False.
    """

    outdated_changed = Signal()
    """The current document's file was changed by another program, or that has been settled."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self.memory = RecentFiles(editor.settings)
        self.placeholder: Document | None = editor.document
        """The blank document that stands in while no other is open."""
        self._stamps: dict[Document, Stamp] = {}
        self._was_outdated = False
        self._watch = QTimer(self)
        self._watch.timeout.connect(self.look_at_disk)
        self._watch.start(WATCH_INTERVAL_MS)
        editor.document_changed.connect(self.look_at_disk)

    # Opening

    def adopt(self, document: Document, in_place_of: Document | None = None) -> Document:
        editor, blank = self._editor, self.placeholder
        if blank and not len(blank.history):
            in_place_of = in_place_of or blank
        self.placeholder = None
        editor.add_document(document, in_place_of)
        self._stamps = {key: at for key, at in self._stamps.items() if key in editor.documents}
        return document

    def adopt_recovered(self, document: Document, stamp: Stamp) -> None:
        """`stamp` is what `stamp_of` gave when the copy was made."""
        self._stamps[document] = stamp
        self.adopt(document)

    def new(self) -> Document:
        scene = Scene(Stage(background="#5b6b86"), layers=(LayerData(new_id(), "Layer 1"),))
        document = Document(scene, folder=self.memory.folder)
        taken = {other.name for other in self._editor.documents if other is not self.placeholder}
        names = ["Untitled", *(f"Untitled {n}" for n in range(2, len(taken) + 2))]
        document.suggested_name = next(name for name in names if name not in taken)
        return self.adopt(document)

    def choose_and_open(self, maps_only: bool = False) -> None:
        everything = MAP_FILTER.replace("Maps and", "Scenes, maps and")
        filters = [MAP_FILTER] if maps_only else [everything, SCENE_FILTER, MAP_FILTER]
        title = "Import" if maps_only else "Open"
        for path in self.choose(title, [*filters, "All files (*)"]):
            self.open(path)

    def choose(self, title: str, filters: Sequence[str]) -> list[Path]:
        document = self._editor.document
        folder = document.folder if document.path else self.memory.folder
        names, _ = QFileDialog.getOpenFileNames(
            self._editor.window, title, str(folder), ";;".join(filters)
        )
        if names:
            self.memory.folder = Path(names[0]).parent
        return list(map(Path, names))

    def open(self, path: Path) -> Document | None:
        """A scene, a map to import, or a plan for the current scene."""
        path = path.absolute()
        if already := self._holder_of(path):
            self._editor.activate(already)
            self._editor.documents_changed.emit()
            return already
        try:
            if not path.name.lower().endswith(SUFFIX):
                if importers.can_import(path):
                    return self._import(path)
                if importers.is_plan(path):
                    self.import_plan(path)
                    return None
            return self._load(path)
        except MultiplaneError as error:
            tell(self._editor.window, f"{path.name} could not be opened.", str(error))
            return None

    def open_copy(self, path: Path) -> Document:
        """As for an example, which must never be saved over."""
        document = Document(load_scene(path), folder=path.parent)
        document.suggested_name = stem_of(path.name)
        return self.adopt(document)

    def import_plan(self, path: Path) -> None:
        self._editor.document.set(SCENE, "plan", importers.read_plan(path), "Import plan")
        self._editor.say(f"The segment plan is now that of {path.name}")

    def reload(self, document: Document) -> None:
        if document.path is None:
            return
        detail = "Your unsaved changes will be lost."
        question = f"Reload {document.name} from the disk?", detail, ["Reload", "Cancel"]
        if document.modified and ask(self._editor.window, *question) == "Cancel":
            return
        self.memory.keep_view(document)
        try:
            self._load(document.path, document)
        except MultiplaneError as error:
            tell(self._editor.window, f"{document.name} could not be reloaded.", str(error))

    # Saving

    def save(self, document: Document) -> bool:
        self._editor.finish_typing()
        if document.path is None:
            return self.save_as(document)
        stamp = file_stamp(document.path)
        if stamp is not None and stamp != self._stamps.get(document):
            text = f"{document.name} was changed by another program."
            choices = ["Overwrite", "Save As…", "Cancel"]
            answer = ask(self._editor.window, text, "Saving replaces those changes.", choices)
            if answer != "Overwrite":
                return answer != "Cancel" and self.save_as(document)
        elif stamp is not None and not document.modified:
            self._editor.say(f"{document.name} has no changes to save")
            return True
        return self.save_to(document, document.path)

    def save_as(self, document: Document) -> bool:
        self._editor.finish_typing()
        start = document.path or writable(self.memory.folder) / f"{document.name}{SUFFIX}"
        path = choose_file_to_save(self._editor.window, "Save As", start, SCENE_FILTER, SUFFIX)
        return path is not None and self.save_to(document, path)

    def save_to(self, document: Document, path: Path) -> bool:
        editor, path = self._editor, path.absolute()
        editor.interrupt()
        try:
            if self._holder_of(path) not in (None, document):
                raise MultiplaneError(f"{path}: it is open in another tab; close that first")
            save_scene(rebased(document.world.to_scene(), document.folder, path.parent), path)
        except MultiplaneError as error:
            tell(editor.window, f"{document.name} was not saved.", str(error))
            return False
        document.path, self._stamps[document] = path, file_stamp(path)
        editor.relocate(document, path.parent)
        document.history.mark_clean()
        self.placeholder = None if document is self.placeholder else self.placeholder
        self.memory.note_file(path)
        editor.documents_changed.emit()
        editor.say(f"Saved {path}")
        self.look_at_disk()
        return True

    # Closing

    def may_drop(self, document: Document) -> bool:
        """Asks about unsaved work, and saves it if the user wants."""
        self._editor.finish_typing()
        self._editor.interrupt()
        if not self.is_only_copy(document):
            return True
        self._editor.activate(document)
        text, detail = f"Save the changes to {document.name}?", "Otherwise they will be lost."
        if not document.modified:
            text = f"Save {document.name} before closing it?"
            detail = "Another program changed or removed its file, so this may be the only copy."
        answer = ask(self._editor.window, text, detail, ["Save", "Discard", "Cancel"])
        return answer == "Discard" or (answer == "Save" and self.save(document))

    def close(self, document: Document) -> bool:
        if not self.may_drop(document):
            return False
        self.memory.keep_view(document)
        self._stamps.pop(document, None)
        if len(self._editor.documents) == 1:
            self.placeholder = Document(folder=self.memory.folder)
            self._editor.add_document(self.placeholder, document)
        else:
            self._editor.remove_document(document)
        return True

    # Other programs

    @property
    def outdated(self) -> bool:
        """Whether the current document's file is no longer the one that was read or written."""
        return self._differs_on_disk(self._editor.document)

    def is_only_copy(self, document: Document) -> bool:
        """Whether it has unsaved changes, or its file has gone or been overwritten."""
        return document.modified or self._differs_on_disk(document)

    def stamp_of(self, document: Document) -> Stamp:
        """The state of its file when that was last read or written."""
        return self._stamps.get(document)

    def look_at_disk(self) -> None:
        if (outdated := self.outdated) or self._was_outdated:
            self._was_outdated = outdated
            self.outdated_changed.emit()

    def keep_mine(self, document: Document) -> None:
        self._stamps[document] = file_stamp(document.path)
        document.history.mark_clean(False)
        self.look_at_disk()

    def _differs_on_disk(self, document: Document) -> bool:
        return bool(document.path) and file_stamp(document.path) != self.stamp_of(document)

    def _load(self, path: Path, in_place_of: Document | None = None) -> Document | None:
        window, stamp, repaired = self._editor.window, file_stamp(path), False
        try:
            scene = with_progress(window, f"Opening {path.name}…", partial(load_scene, path))
        except DuplicateIdsError as error:
            detail = f"{error}\n\nRepairing gives each later holder of an id a new one."
            if (
                ask(window, f"{path.name} has duplicate ids.", detail, ["Repair", "Cancel"])
                == "Cancel"
            ):
                return None
            scene, repaired = load_scene(path, repair_ids=True), True
        if scene is None:
            return None
        document = Document(scene, path)
        document.view = self.memory.view_of(path)
        document.history.mark_clean(not repaired)
        self._stamps[document] = stamp
        self.memory.note_file(path)
        return self.adopt(document, in_place_of)

    def _import(self, path: Path) -> Document | None:
        window, label = self._editor.window, f"Importing {path.name}…"
        read = partial(importers.import_file, path, path.parent)
        imported = with_progress(window, label, partial(read, progress=(steps := Steps())), steps)
        if imported and len(imported.levels) > 1:
            level, chosen = QInputDialog.getItem(
                window, "Import", "Level", imported.levels, 0, False
            )
            if not chosen or level != imported.level:
                imported = with_progress(window, label, partial(read, level)) if chosen else None
        if imported is None:
            return None
        document = Document(linked(imported, path, path.parent), folder=path.parent)
        document.suggested_name = path.stem
        self.memory.note_file(path)
        self.adopt(document)
        if imported.report:
            self._editor.report(f"Notes on importing {path.name}", imported.report)
        return document

    def _holder_of(self, path: Path) -> Document | None:
        saved = ((each, each.path) for each in self._editor.documents if each.path)
        return next((each for each, file in saved if identity(file) == identity(path)), None)


def file_stamp(path: Path | None) -> Stamp:
    try:
        status = path.stat() if path else None
    except (OSError, ValueError):
        return None
    return (status.st_mtime_ns, status.st_size) if status else None
