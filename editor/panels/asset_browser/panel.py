"""The asset browser's dock."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from msgspec.structs import replace
from PySide6.QtCore import QFileSystemWatcher, QPoint, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMenu

from assets import readers, relative_path
from editor import theme
from editor.context import Editor
from editor.panel import Panel
from editor.panels.asset_browser.grid import AssetGrid
from editor.panels.asset_browser.listing import AssetItem, BrowserLocation, items_in
from editor.panels.asset_browser.thumbnails import BackgroundJobs
from editor.throttle import Throttle
from editor.tools.scatter_brush import ScatterBrush
from editor.widgets import ElidedLabel, hbox, icon_button, search_box, vbox
from editor.widgets.controls import action_menu, menu_button, pop_up
from editor.widgets.form import Form
from render.scene import AssetError, Flipbook, Grid, Sprite

if TYPE_CHECKING:
    from editor.document import Document

_LISTER = ThreadPoolExecutor(1, "listing")


class AssetBrowserPanel(Panel):
    """Browses the art on disk. It lists on a worker thread, and watches the folder shown."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.place = BrowserLocation(self.document.folder)
        self._places: WeakKeyDictionary[Document, tuple[Path, BrowserLocation]] = (
            WeakKeyDictionary()
        )
        """The scene's folder at the time, and what was shown."""
        self._seeks_art = False
        self.work = BackgroundJobs(self, _LISTER)
        self._relist = Throttle(self, 200, self._list)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self._relist.request)
        editor.assets_changed.connect(self._relist.request)
        self.search = search_box("Search files")
        self.search.textChanged.connect(self._relist.request)
        self.up = icon_button(
            "mdi6.arrow-up",
            "Up one folder",
            lambda: self.go(BrowserLocation(self.place.path.parent)),
        )
        self.where = ElidedLabel(role="muted")
        self.grid = AssetGrid(editor.viewport)
        self.grid.doubleClicked.connect(lambda index: self.open(self.grid.items[index.row()]))
        brush = editor.service(ScatterBrush)
        self.grid.selectionModel().selectionChanged.connect(
            lambda: brush.take_assets(item.dragged for item in self.grid.chosen())
        )
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._open_menu)
        for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            enter = QShortcut(key, self.grid, self._open_chosen)
            enter.setContext(Qt.ShortcutContext.WidgetShortcut)
        more = menu_button("mdi6.dots-horizontal", "Folders and relinking", self._folder_menu)
        self.where.setContentsMargins(6, 2, 2, 2)
        vbox(hbox(self.up, self.search, more, margin=4), self.grid, self.where, on=self, gap=0)

    def on_document(self) -> None:
        """Go to this tab's last folder, which it keeps even if the scene is saved elsewhere."""
        document = self.document
        home, place = self._places.get(document, (None, None))
        kept = place if home == document.folder or (document.path and len(document.world)) else None
        self.go(kept or BrowserLocation(document.folder))
        self._seeks_art = kept is None

    def go(self, place: BrowserLocation) -> None:
        if place != self.place:
            self.search.clear()
            self.grid.show_items([], "")
        self.place, self._seeks_art = place, False
        home = self.document.folder
        self._places[self.document] = home, place
        inside = place.path.is_relative_to(home)
        self.where.setText(str(home.name / place.path.relative_to(home) if inside else place.path))
        self.where.setToolTip(theme.plain_tip(str(place.path)))
        self.up.setEnabled(place.path != place.path.parent)
        if watched := self._watcher.directories():
            self._watcher.removePaths(watched)
        self._watcher.addPath(str(place.path if place.path.is_dir() else place.path.parent))
        self._list()

    def open(self, item: AssetItem) -> None:
        """Enter a folder or a sheet. Anything else goes to the middle of the viewport."""
        is_sheet = item.kind == "sheet" and self.grid.thumbnails.of(item).image is not None
        if item.kind == "folder" or is_sheet:
            self.go(BrowserLocation(item.file))
        else:
            self._place([item])

    def _open_chosen(self) -> None:
        for item in self.grid.chosen()[:1]:
            self.open(item)

    def _place(self, items: list[AssetItem]) -> None:
        self.editor.viewport.dropped.emit([item.dragged for item in items], None)

    def _list(self) -> None:
        self.work.start("list", partial(items_in, self.place, self.search.text()), self._listed)

    def _listed(self, listing: Future[list[AssetItem]]) -> None:
        empty = "No art in this folder. Drop files on the viewport, or browse to another folder."
        try:
            items = listing.result()
        except AssetError as error:
            items, empty = [], str(error)
        art = [item for item in items if item.kind != "scene"]
        seeks_art, self._seeks_art = self._seeks_art, False
        if seeks_art and [item.kind for item in art] == ["folder"]:  # all art is in one folder
            self.go(BrowserLocation(art[0].file))
        else:
            self.grid.show_items(items, "Nothing matches." if self.search.text() else empty)

    def _folder_menu(self) -> QMenu:
        menu = action_menu(self, self.editor, ["assets.relink", ""])
        menu.addAction(
            "Go to the Scene's Folder", lambda: self.go(BrowserLocation(self.document.folder))
        )
        menu.addAction("Browse Another Folder…", self._browse)
        menu.addAction("Refresh", self._list)
        return menu

    def _browse(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, "Browse", str(self.place.path)):
            self.go(BrowserLocation(Path(chosen)))

    def item_menu(self) -> QMenu:
        items = [item for item in self.grid.chosen() if item.kind != "folder"]
        if not items:
            return self._folder_menu()
        menu, first = QMenu(self), items[0]
        menu.addAction(
            "Open" if first.kind == "scene" else "Place in Scene", partial(self._place, items)
        )
        sprites = (
            any(self.document.get_all(self.document.target, "sprite"))
            if self.document.selection
            else False
        )
        if first.kind in ("image", "frame") and sprites:
            menu.addAction("Use for Selected Sprites", partial(self._swap_art, first))
        if first.kind == "image":
            menu.addAction("Cut into Frames…", partial(self._cut, first))
        return menu

    def _open_menu(self, point: QPoint) -> None:
        pop_up(self.item_menu(), self.grid.viewport().mapToGlobal(point))

    def _swap_art(self, item: AssetItem) -> None:
        document, path = self.document, relative_path(item.file, self.document.folder)
        plays = False
        with suppress(AssetError):  # the sprites will report it
            plays = item.kind == "image" and readers.is_animated(item.file)

        def swapped(old: Sprite | None) -> Sprite | None:
            art = {"image": path, "frame": item.dragged.frame, "grid": item.grid, "region": None}
            if old and plays:
                return replace(old, **art, flipbook=Flipbook())
            return old and replace(old, **art)

        document.update(document.target, "sprite", swapped, f"Use {item.name}")

    def _cut(self, item: AssetItem) -> None:
        dialog, form = QDialog(self), Form(self.editor, Grid)
        dialog.setWindowTitle("Cut into Frames")
        dialog.setMinimumWidth(280)
        form.show_value(Grid())
        form.changed.connect(lambda edit: form.show_value(form.applied(edit)))
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
        buttons.accepted.connect(dialog.accept)
        buttons.rejected.connect(dialog.reject)
        vbox(form, buttons, on=dialog, margin=10, gap=10)
        if dialog.exec():
            self.go(BrowserLocation(item.file, form.value))
        dialog.deleteLater()
