"""The dock that shows a tile map's tilesets."""

from functools import cached_property
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QScrollArea

from assets import readers, relative_path
from editor.context import Editor
from editor.drops import accept_as_copy, dragged_assets
from editor.edits import tiles
from editor.panel import Panel
from editor.panels.tile_palette.board import TilesetView
from editor.target import EditTarget
from editor.tools.tile_brush import painted_map
from editor.widgets import hbox, icon_button, note, vbox
from editor.widgets.controls import ComboBox, box_of
from editor.widgets.form import BoundForm
from editor.widgets.pickers import ask_for_file
from render.ecs import Changes
from render.scene import Tileset


class TilePalettePanel(Panel):
    """The dock in which a tile map's tilesets are added, cut and picked from."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._entity: str | None = None
        self._tilesets: tuple[Tileset, ...] = ()
        self.chooser, self.board, self._note = ComboBox("Tileset"), TilesetView(editor), note()
        self.chooser.setPlaceholderText("No tileset")
        self.add = icon_button("mdi6.plus", "Add a tileset", self._browse)
        self._cutting = vbox()
        self._cutting.hide()
        cutting = icon_button("mdi6.tune-variant", "How the image is cut")
        cutting.setCheckable(True)
        cutting.toggled.connect(self._cutting.setVisible)
        scroller = QScrollArea()
        scroller.setWidget(self.board)
        vbox(
            hbox(self.chooser, cutting, self.add),
            self._cutting,
            self._note,
            scroller,
            on=self,
            margin=4,
        )
        box_of(self).setStretchFactor(scroller, 1)
        self.setAcceptDrops(True)
        self.chooser.activated.connect(self._show_tileset)
        editor.assets_changed.connect(self._assets_changed)

    @cached_property
    def form(self) -> BoundForm:
        """Made when the panel is first shown."""
        form = BoundForm(self.editor, Tileset, only=("tile_size", "margin", "spacing"))
        box_of(self._cutting).addWidget(form)
        return form

    def on_document(self) -> None:
        self._entity, self._tilesets = None, ()
        self._read(force=True)

    def on_selection(self) -> None:
        self._read()

    def on_changes(self, changes: Changes) -> None:
        self._read()

    def add_tileset(self, path: str) -> None:
        if entity := painted_map(self.document):
            tiles.add_tileset(self.document, entity, path, Path(path).stem)
            self._read()
            self.chooser.setCurrentIndex(len(self._tilesets) - 1)
            self._show_tileset()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self._entity and _images(event):
            accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_as_copy(event)
        for file in _images(event):
            self.add_tileset(relative_path(file, self.document.folder))

    def _browse(self) -> None:
        if path := ask_for_file(self, self.document, "image"):
            self.add_tileset(path)

    def _read(self, force: bool = False) -> None:
        entity = painted_map(self.document)
        tilesets = (
            self.document.get(EditTarget.entities(entity), "tileMap.tilesets") if entity else ()
        )
        if (entity, tilesets) == (self._entity, self._tilesets) and not force:
            return
        self._entity, self._tilesets = entity, tilesets
        index = max(min(self.chooser.currentIndex(), len(tilesets) - 1), 0)
        self.chooser.clear()
        self.chooser.addItems([each.name or Path(each.image).name or "Images" for each in tilesets])
        self.chooser.setCurrentIndex(index)
        self.add.setEnabled(entity is not None)
        self._note.setVisible(not tilesets)
        self._note.setText(
            "Drop an image here, or press +, to add a tileset."
            if entity
            else "Select a tile map, or add one from the Add menu."
        )
        self._show_tileset()

    def _assets_changed(self) -> None:
        if self.is_watched():
            self._show_tileset()

    def _show_tileset(self) -> None:
        index = self.chooser.currentIndex()
        chosen = self._entity is not None and 0 <= index < len(self._tilesets)
        self.board.show_tileset(self._tilesets[index] if chosen else None)
        target = EditTarget.entities(self._entity or ()) if chosen else None
        self.form.bind(target, ("tileMap", "tilesets", max(index, 0)))


def _images(event: QDropEvent) -> list[Path]:
    files = (Path(asset.path) for asset in dragged_assets(event.mimeData()))
    return [file for file in files if file.suffix.lower() in readers.IMAGE_SUFFIXES]
