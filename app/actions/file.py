"""The File menu."""

from functools import partial

from app.documents import DocumentFiles
from editor.actions import Action
from editor.context import Editor


def _files(editor: Editor) -> DocumentFiles:
    files: DocumentFiles = editor.service(DocumentFiles)
    return files


def _import_plan(editor: Editor) -> None:
    for path in _files(editor).choose("Import Segment Plan", ["Segment plans (*.json)"])[:1]:
        _files(editor).import_plan(path)


_opening = partial(Action, menu="File", section="open")
_saving = partial(Action, menu="File", section="save")

ACTIONS = [
    _opening("file.new", "New Scene", lambda e: _files(e).new(),
             shortcut="Ctrl+N", icon="mdi6.file-plus-outline", toolbar=True),
    _opening("file.open", "Open…", lambda e: _files(e).choose_and_open(),
             shortcut="Ctrl+O", icon="mdi6.folder-open-outline", toolbar=True),
    _opening("file.import", "Import a Map or Layered Art…",
             lambda e: _files(e).choose_and_open(maps_only=True), icon="mdi6.import"),
    _opening("file.import_plan", "Import Segment Plan…", _import_plan),
    _saving("file.save", "Save", lambda e: _files(e).save(e.document),
            shortcut="Ctrl+S", icon="mdi6.content-save-outline", toolbar=True),
    _saving("file.save_as", "Save As…", lambda e: _files(e).save_as(e.document),
            shortcut="Ctrl+Shift+S"),
    _saving("file.reload", "Reload from Disk", lambda e: _files(e).reload(e.document),
            enabled=lambda e: e.document.path),
    _saving("file.close", "Close Tab", lambda e: _files(e).close(e.document), shortcut="Ctrl+W"),
]  # fmt: skip
