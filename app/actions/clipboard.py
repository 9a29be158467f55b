"""Copy and paste of entities and layers, as scene text with absolute paths; and of art."""

import os
from itertools import count

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from app.actions.placing import place
from app.documents.files import writable
from assets import (
    decode_entities,
    decode_scene,
    encode_entities,
    encode_scene,
    locate,
    map_paths,
    relative_path,
    write_atomic,
)
from editor.commands.world import rewritten_block
from editor.context import Editor
from editor.document import Document
from editor.drops import DraggedAsset, dragged_assets, image_file
from editor.edits import EditError, copies, entities, layers, transforms
from editor.target import EditTarget
from editor.viewport.gizmo import WidgetTransform
from render.ecs import EntitySnapshot, InsertionPoint
from render.geometry import Affine, Box
from render.scene import Layer, LayerData, MultiplaneError, Scene, new_id
from render.scene.tree import converted

LAYERS_MIME = "application/x-multiplane-layers"


def copy(editor: Editor) -> None:
    document, mime = editor.document, QMimeData()
    world, selection = document.world, document.selection

    def absolute(path: str) -> str:
        return locate(document.folder, path).as_posix()

    if selection.layers:
        chosen = tuple(
            converted(layer, LayerData, entities=world.copy(world.tree.roots(layer.id)).entities())
            for layer in world.authored_layers
            if layer.id in selection.layers
        )
        mime.setData(LAYERS_MIME, encode_scene(Scene(layers=map_paths(chosen, absolute))))
    else:
        block = transforms.lifted(world, world.topmost(selection.rows))
        block = rewritten_block(block, lambda values: map_paths(values, absolute))
        mime.setText(encode_entities(block.entities()).decode())
    QGuiApplication.clipboard().setMimeData(mime)


def paste(editor: Editor) -> None:
    """Copied entities keep their place in the world, unless that is out of sight."""
    document, mime = editor.document, QGuiApplication.clipboard().mimeData() or QMimeData()

    def relative(path: str) -> str:
        return relative_path(locate(document.folder, path), document.folder)

    if mime.hasFormat(LAYERS_MIME):
        scene = decode_scene(bytes(mime.data(LAYERS_MIME).data()), "clipboard")
        _paste_layers(document, map_paths(scene.layers, relative))
    elif files := dragged_assets(mime):
        place(editor, files)
    else:
        try:
            copied = decode_entities(mime.text().encode(errors="replace"))
        except MultiplaneError:
            _paste_image(editor, mime)
            return
        with document.transaction("Paste"):
            block = EntitySnapshot.of(map_paths(copied, relative)).with_fresh_ids()
            ids = entities.insert(document, block)
            copies.rename(document, document.world.rows(ids))
            copies.reseed(document, document.world.rows(ids))
            _bring_into_sight(editor, ids)


def _paste_image(editor: Editor, mime: QMimeData) -> None:
    """A scene only names its art, so the image becomes a new file beside it."""
    if (image := image_file(mime)) is None:
        raise EditError("The clipboard holds no entities, layers or images") from None
    (suffix, data), folder = image, writable(editor.document.folder)
    for number in count(1):
        file = folder / f"pasted-{number}{suffix}"
        if not os.path.lexists(file):
            write_atomic(file, data)
            break
        if file.is_file() and file.stat().st_size == len(data) and file.read_bytes() == data:
            break
    editor.say(f"The pasted image is in {file}")
    place(editor, [DraggedAsset(str(file))])


def _paste_layers(document: Document, copied: tuple[LayerData, ...]) -> None:
    fresh = [converted(layer, Layer, id=new_id()) for layer in copied]
    with document.transaction("Paste"):
        layers.set_layers(document, [*document.world.authored_layers, *fresh], "")
        for layer, data in zip(fresh, copied, strict=True):
            entities.insert(
                document,
                EntitySnapshot.of(data.entities).with_fresh_ids(),
                InsertionPoint(layer.id),
            )
        document.select_in_step(EditTarget.layers(layer.id for layer in fresh))


def _bring_into_sight(editor: Editor, ids: list[str]) -> None:
    viewport, rows = editor.viewport, editor.document.world.rows(ids)
    box, (width, height) = viewport.picker.joined_box(rows), viewport.extent
    if ids and box.grown(1).intersect(Box(0, 0, width, height)).empty:
        move = np.subtract((width / 2, height / 2), Affine.onto(box).point(0.5, 0.5))
        scale = viewport.layer_matrix(editor.document.current_layer).stretch
        WidgetTransform(viewport, rows, "Paste").shift(np.round([move / scale]) * scale)
