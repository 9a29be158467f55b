"""The actions on prefabs and their instances."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from app.actions.placing import place
from app.dialogs import ask, choose_file_to_save
from app.documents import DocumentFiles
from app.documents.files import SCENE_FILTER, SUFFIX, writable
from editor.actions import Action
from editor.context import Editor
from editor.document import Document
from editor.drops import DraggedAsset
from editor.edits import prefabs
from editor.target import entity_title


def _make(editor: Editor) -> None:
    document = editor.document
    title = entity_title(document.world, document.world.topmost(document.selection.rows)[0])
    start = writable(document.folder) / (re.sub(r"\W+", "-", title).strip("-").lower() + SUFFIX)
    if file := choose_file_to_save(editor.window, "Make Prefab", start, SCENE_FILTER, SUFFIX):
        prefabs.make(document, document.selection.ids, file.absolute())
        editor.say(f"Saved {file}. Drag it from the assets panel to place more.")


def _add(editor: Editor) -> None:
    files = editor.service(DocumentFiles).choose("Add Prefabs", [SCENE_FILTER])
    place(editor, [DraggedAsset(str(file), prefab=True) for file in files])


def _instance_ids(editor: Editor) -> list[str]:
    return list(editor.document.world.ids[prefabs.selected_instances(editor.document)])


def _has_instances(editor: Editor) -> bool:
    world, rows = editor.document.world, editor.document.selection.rows
    store = world.stores.get("instance")
    return bool(store and (store.present[rows] | (world.part_level[rows] > 0)).any())


def _on_instances(edit: Callable[[Document, Sequence[str]], None], editor: Editor) -> None:
    edit(editor.document, _instance_ids(editor))


def _open_in_place(editor: Editor) -> None:
    prefabs.open_in_place(editor.document, _instance_ids(editor)[0])


def _open_in_tab(editor: Editor) -> None:
    document = editor.document
    path = document.get(document.target.entities(_instance_ids(editor)[0]), "instance.scene")
    editor.open(document.assets.resolve(path))


def _close(editor: Editor) -> None:
    prefab = editor.document.open_prefabs[-1]
    while prefab.trouble:
        text, choices = f"{prefab.file.file.name} is not saved.", ["Overwrite", "Discard", "Cancel"]
        answer = ask(editor.window, text, prefab.trouble, choices)
        if answer == "Cancel":
            return
        if answer == "Discard":
            break
        prefab.save(overwrite=True)
    prefabs.close(editor.document)


_action = partial(Action, menu="Arrange/Prefab", section="prefab", enabled=_has_instances)

ACTIONS = [
    Action("add.prefab", "Prefab…", _add, "Add", icon="mdi6.cube-outline", section="things",
           help="Add an instance of another scene file."),
    _action("prefab.make", "Make Prefab…", _make, shortcut="Ctrl+Alt+G", icon="mdi6.cube-outline",
            enabled=lambda editor: editor.document.selection,
            help="Save the selection as a scene file, and put an instance in its place."),
    _action("prefab.edit", "Edit Prefab", _open_in_place, icon="mdi6.pencil-outline",
            help="Edit it where it stands. All its instances follow."),
    _action("prefab.close", "Finish Editing Prefab", _close, icon="mdi6.check",
            enabled=lambda editor: editor.document.open_prefabs),
    _action("prefab.open", "Open Prefab in a Tab", _open_in_tab, icon="mdi6.open-in-new"),
    _action("prefab.apply", "Apply All Overrides", partial(_on_instances, prefabs.apply),
            icon="mdi6.upload-outline", help="Write the instance's overrides into its prefab."),
    _action("prefab.revert", "Revert All Overrides", partial(_on_instances, prefabs.revert),
            icon="mdi6.restore"),
    _action("prefab.unpack", "Unpack", partial(_on_instances, prefabs.unpack),
            icon="mdi6.package-variant", help="Make the instance's parts ordinary entities."),
]  # fmt: skip
