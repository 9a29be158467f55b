"""Puts the editor's parts together."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QShowEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

import resources
from app import registry
from app.actions.placing import place
from app.actions.view import viewport_actions
from app.dialogs import show_report
from app.documents import DocumentFiles, Recovery
from app.documents.files import examples
from app.window.action_set import ActionSet
from app.window.docks import Docks
from app.window.first_frame import after_first_frame
from app.window.menus import build_context_menu, build_menus, build_toolbar
from app.window.palette import CommandPalette
from app.window.status import StatusBar
from app.window.window_actions import window_actions
from app.window.workspace import Workspace
from editor import theme
from editor.context import Editor
from editor.drops import DraggedAsset, dragged_assets
from editor.panels.problems import ProblemWatch
from editor.plugins import Plugins


class MainWindow(QMainWindow):
    """The editor's window. It owns the `Editor`, docks, actions, files and recovery.

    Preferences and the layout go to `settings`; presets, recovery copies and the log to
    `data_folder`. With `scene_first`, the panels are made only once a scene is on the screen.
    """

    def __init__(
        self,
        settings: QSettings,
        data_folder: Path,
        plugin_files: Sequence[Path] = (),
        scene_first: bool = False,
    ) -> None:
        super().__init__()
        stored = str(settings.value("theme"))
        self.theme_name = stored if stored in theme.THEMES else "dark"
        theme.apply(_application(), self.theme_name)
        self.editor = editor = Editor(settings, data_folder, registry.TOOLS, registry.OVERLAYS)
        editor.setParent(self)
        self.plugins: Plugins = editor.service(Plugins)
        self.plugins.load(plugin_files)
        self.files: DocumentFiles = editor.service(DocumentFiles)
        self.recovery = Recovery(editor)
        self.workspace = Workspace(editor, self.files)
        self.setCentralWidget(self.workspace)
        self.status = StatusBar(editor)
        self.setStatusBar(self.status)
        self.docks = Docks(self, editor, registry.PANELS)
        self.panels = self.docks.panels
        declared = [*registry.ACTIONS, *viewport_actions(editor.viewport), *window_actions(self)]
        self.commands = ActionSet(self, editor, declared)
        self.menus = build_menus(self, self.commands)
        self.toolbar = build_toolbar(self, self.commands, self.menus["Add"])
        self.context_menu = build_context_menu(self, self.commands, self.menus["Add"])
        self.command_palette = CommandPalette(self, self.commands)
        self._recent_menu = QMenu("Open Recent", self)
        self.menus["File"].insertMenu(self.commands.bound["file.import"], self._recent_menu)
        self._closed = False
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(resources.ROOT / "icon.svg")))
        self._connect()
        self._restore_layout()
        if scene_first:
            after_first_frame(editor, self._make_panels)
        else:
            self._make_panels()
        self._show_title()

    def start(self, file: Path | None) -> None:
        """Show the window with `file`, or else the last session, or else an example."""
        self.show()
        recovered = self.recovery.offer()
        for path in [file] if file else [] if recovered else self.files.memory.session:
            self.files.open(path)
        if self.files.placeholder and not file and (found := examples()):
            self.files.open_copy(found[0])
            self.workspace.pose(
                "This is an example to play with. Drag the camera's label to see its parallax.",
                {"New Scene": self.files.new, "More Examples": self.workspace.show_welcome},
            )
        self.editor.viewport.setFocus()
        if self.plugins.errors:
            self.editor.report("These plugins were not loaded", self.plugins.errors)

    def set_theme(self, name: str) -> None:
        self.theme_name = name
        self.editor.settings.setValue("theme", name)
        theme.apply(_application(), name)
        self.docks.titles.request()
        self.editor.viewport.update()

    def shut_down(self) -> None:
        """Free everything, without asking about unsaved work."""
        if not self._closed:
            self._closed = True
            self.editor.close()
            self.plugins.loaded.close()
            self.recovery.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        editor = self.editor
        in_order = sorted(editor.documents, key=lambda document: document is editor.document)
        if self._closed:
            return
        if not all(map(self.files.may_drop, editor.documents.copy())):
            event.ignore()
            return
        self.files.memory.keep_session(in_order)
        editor.settings.setValue("window/geometry", self.saveGeometry())
        editor.settings.setValue("window/docks", self.docks.state())
        editor.settings.sync()
        self.shut_down()

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Beside a native viewport, Qt leaves traces of a dragged thumbnail on the panels.
        if event.type() == QEvent.Type.Expose and watched is self.windowHandle():
            self.update()
        return False

    def changeEvent(self, event: QEvent) -> None:
        deactivated = event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow()
        if deactivated and QApplication.mouseButtons() != Qt.MouseButton.NoButton:
            self.editor.interrupt()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and dragged_assets(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.editor.viewport.dropped.emit(dragged_assets(event.mimeData()), None)

    def _connect(self) -> None:
        editor = self.editor
        editor.open_requested.connect(self.files.open)
        editor.panel_requested.connect(self.docks.show)
        editor.report_requested.connect(partial(show_report, self))
        editor.viewport.menu_requested.connect(self.context_menu.popup)
        # Queued, since the program that the files came from waits until the drop returns.
        editor.viewport.dropped.connect(self._place, Qt.ConnectionType.QueuedConnection)
        for signal in (editor.document_changed, editor.documents_changed, editor.history_changed):
            signal.connect(self._show_title)
        for dock in self.docks.docks.values():
            dock.visibilityChanged.connect(self._dock_changed)
        self.menus["File"].aboutToShow.connect(self._list_recent)
        self.menus["Edit"].aboutToShow.connect(self._name_steps)

    def _make_panels(self) -> None:
        if self._closed:
            return
        self.docks.fill()
        self.commands.refresh()
        # The status bar shows its count, whichever panels are open.
        self.editor.service(ProblemWatch)

    def _place(self, assets: list[DraggedAsset], position: tuple[float, float] | None) -> None:
        self.activateWindow()
        place(self.editor, assets, position)

    def _dock_changed(self) -> None:
        if not self._closed:
            self.commands.refresh()

    def _restore_layout(self) -> None:
        geometry, docks = map(self.editor.settings.value, ("window/geometry", "window/docks"))
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(self.screen().availableSize().boundedTo(QSize(1920, 1080)) * 0.92)
        self.docks.reset()
        if isinstance(docks, QByteArray):
            self.restoreState(docks)

    def _show_title(self) -> None:
        document = self.editor.document
        name = document.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – Multiplane")
        self.setWindowModified(document.modified)

    def _name_steps(self) -> None:
        history = self.editor.document.history
        for verb, labels in (("Undo", history.undo_labels[-1:]), ("Redo", history.redo_labels[:1])):
            text = " ".join([verb, *labels])[:60].replace("&", "&&")
            self.commands.bound[f"edit.{verb.lower()}"].setText(text)

    def _list_recent(self) -> None:
        self._recent_menu.clear()
        for path in self.files.memory.recent:
            entry = self._recent_menu.addAction(str(path).replace("&", "&&"))
            entry.triggered.connect(lambda _=False, chosen=path: self.files.open(chosen))
        self._recent_menu.setEnabled(not self._recent_menu.isEmpty())


def _application() -> QApplication:
    return cast(QApplication, QApplication.instance())
