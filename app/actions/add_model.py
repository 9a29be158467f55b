"""Adding a 3D model from the menu."""

from app.actions.placing import place
from app.documents import DocumentFiles
from editor.actions import Action
from editor.context import Editor
from editor.drops import DraggedAsset


def _add_models(editor: Editor) -> None:
    files = editor.service(DocumentFiles).choose("Add Model", ["glTF models (*.glb *.gltf)"])
    place(editor, [DraggedAsset(str(file)) for file in files])


ACTIONS = [
    Action("add.model", "Model…", _add_models, "Add", icon="mdi6.cube-scan", section="things",
           help="Add a 3D model from a glTF file."),
]  # fmt: skip
