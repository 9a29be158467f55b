"""Turning dropped, pasted or chosen files into entities."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path, PurePosixPath
from typing import Any

from app.documents import DocumentFiles
from app.documents.files import SUFFIX
from assets import AssetLibrary, readers, relative_path
from assets.importers import IMPORT_SUFFIXES, can_import, is_plan
from assets.layered.parts import is_layered
from editor.context import Editor
from editor.drops import DraggedAsset
from editor.edits import entities
from editor.edits.models import starting_model
from editor.target import SCENE, EditTarget
from editor.viewport.picking import is_group
from editor.viewport.tool import Point
from render.ecs import InsertionPoint
from render.scene import AssetError, BitmapText, Flipbook, Instance, Lut, Sprite, Text
from render.scene.media import SOUND_SUFFIXES, Sound, Video, is_video
from render.scene.models import MODEL_SUFFIXES

CASCADE = 24
"""Several files dropped at once stand this far apart."""
_NORMAL_ENDINGS = ("_n", "_normal", "_N", "_Normal")


def add_at(editor: Editor, components: dict[str, Any], name: str, at: Point | None = None) -> str:
    """At a point of the viewport or in its middle; in the selected group or the current layer."""
    document, viewport = editor.document, editor.viewport
    with document.transaction(f"Add {name}"):
        layer, rows = document.ensure_layer(), document.selection.rows
        position = viewport.snap(at or (viewport.width() / 2, viewport.height() / 2), layer)
        viewport.snapper.clear()
        if not document.world.authored_layer(layer).visible:
            editor.warn(f"{name} does not show, because its layer is hidden")
        spot = InsertionPoint(layer)
        if len(rows) == 1 and is_group(document.world, int(rows[0])):
            matrix = document.world.matrix(int(rows[0]))
            if matrix.determinant:
                spot = InsertionPoint(parent=document.selection.ids[0])
                position = tuple(matrix.inverted().points(position).round(6) + 0.0)
        return entities.add(document, components, spot, name=name, position=position)


def choose_art(editor: Editor, title: str, kind: str, suffixes: Iterable[str]) -> list[Path]:
    patterns = " ".join(f"*{suffix}" for suffix in sorted(set(suffixes)))
    files: DocumentFiles = editor.service(DocumentFiles)
    return files.choose(title, [f"{kind} ({patterns})"])


def adding_files(title: str, kind: str, suffixes: Iterable[str]) -> Callable[[Editor], None]:
    """What an action runs to ask for files and place them."""

    def add(editor: Editor) -> None:
        files = choose_art(editor, title, kind, suffixes)
        place(editor, [DraggedAsset(str(file)) for file in files])

    return add


def place(editor: Editor, assets: Sequence[DraggedAsset], at: Point | None = None) -> None:
    """Art becomes entities, in one step. A scene or a map opens in a tab."""
    files: DocumentFiles = editor.service(DocumentFiles)
    nothing_is_open = editor.document is files.placeholder and not len(editor.document.history)
    art = [a for a in assets if a.prefab or not _is_document(Path(a.path), nothing_is_open)]
    if art:
        if nothing_is_open:
            files.new()
        _place_art(editor, art, at)
    for asset in assets:
        if asset not in art:
            files.open(Path(asset.path))


def _place_art(editor: Editor, art: Sequence[DraggedAsset], at: Point | None) -> None:
    document, viewport = editor.document, editor.viewport
    editor.interrupt()
    if document.path is None and not len(document.world):
        # A new scene lives where its first art is, so the asset browser shows the rest of it.
        editor.service(DocumentFiles).memory.folder = Path(art[0].path).parent
        editor.relocate(document, Path(art[0].path).parent)
    x, y = at or (viewport.width() / 2, viewport.height() / 2)
    added: list[str] = []
    maps = {normal_map_beside(Path(asset.path)) for asset in art}
    art = [asset for asset in art if Path(asset.path) not in maps]
    with document.transaction(f"Add {Path(art[0].path).name if len(art) == 1 else 'art'}"):
        for asset in art:
            file, step = Path(asset.path), len(added) % 10 * CASCADE
            path = relative_path(file, document.folder)
            try:
                if file.suffix.lower() == ".cube":
                    document.assets.lut(path)
                    document.set(SCENE, "filters", (*document.get(SCENE, "filters"), Lut(path)))
                else:
                    components = _components(document.assets, path, asset)
                    name = Path(asset.frame).stem if asset.frame and not asset.grid else file.stem
                    name = name.removesuffix(".scene")
                    added.append(add_at(editor, components, name, (x + step, y + step)))
            except AssetError as error:
                editor.warn(str(error))
        if added:
            document.select_in_step(EditTarget.entities(added))


def _components(library: AssetLibrary, path: str, asset: DraggedAsset) -> dict[str, Any]:
    if asset.prefab:
        library.prefab(path)  # refuses what is no scene
        return {"instance": Instance(path)}
    suffix = Path(path).suffix.lower()
    if suffix in readers.FONT_SUFFIXES:
        return {"text": Text("Text", font_file=path, font_size=48.0)}
    if suffix in SOUND_SUFFIXES or is_video(path):
        kinds = readers.kinds_in(library.resolve(path))
        if not (is_video(path) and "video" in kinds):  # a song's cover counts as video too
            return {"sound": Sound(path)}
        sound = {"sound": Sound(path, loop=True)} if "audio" in kinds else {}
        return {"video": Video(path), **sound}
    if suffix == ".fnt":
        return {"bitmapText": BitmapText(path, "Text")}
    if suffix in MODEL_SUFFIXES:
        return {"model": starting_model(path, readers.read_model(library.resolve(path)))}
    if suffix in readers.SHEET_SUFFIXES:
        frames = library.sheet(path).frames
        pages = {frame.image for frame in frames.values()}
        normal_map = _normal_map(library, pages.pop()) if len(pages) == 1 else None
        frame = asset.frame or next(iter(frames), None)
        return {"sprite": Sprite(path, frame, normal_map=normal_map)}
    file = library.resolve(path)
    readers.image_size(file)  # refuses what is no image
    plays = asset.frame is None and readers.is_animated(file)
    book = Flipbook() if plays else None
    normal_map = _normal_map(library, path)
    return {
        "sprite": Sprite(path, asset.frame, grid=asset.grid, flipbook=book, normal_map=normal_map)
    }


def normal_map_beside(image: Path) -> Path | None:
    """`hero_n.png` or `hero_normal.png`, for `hero.png` or `hero.jpg`."""
    endings = product(_NORMAL_ENDINGS, (image.suffix, ".png"))
    names = (image.with_name(image.stem + ending + suffix) for ending, suffix in endings)
    found = next(filter(os.path.isfile, names), None)
    return found and _as_spelled_on_disk(found)


def _as_spelled_on_disk(file: Path) -> Path:
    """Windows and macOS find `hero_N.png` as `hero_n.png`, but Linux and web servers do not."""
    with suppress(OSError):
        alike = [each for each in file.parent.iterdir() if each.name.lower() == file.name.lower()]
        if len(alike) == 1:
            return alike[0]
    return file


def _normal_map(library: AssetLibrary, image: str) -> str | None:
    found = normal_map_beside(library.resolve(image))
    return str(PurePosixPath(image).with_name(found.name)) if found else None


def _is_document(file: Path, opens_layered: bool) -> bool:
    """JSON and XML may be a sheet, a scene or a map."""
    if is_layered(file):
        return opens_layered
    if file.suffix.lower() not in readers.SHEET_SUFFIXES:
        return file.suffix.lower() in IMPORT_SUFFIXES
    return file.name.lower().endswith(SUFFIX) or can_import(file) or is_plan(file)
