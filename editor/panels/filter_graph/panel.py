"""The panel: its toolbar, its commands, and the views side by side."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtGui import QCursor, QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QInputDialog,
    QMenu,
    QMessageBox,
    QPushButton,
    QSplitter,
    QStackedWidget,
    QToolButton,
)  # fmt: skip

from editor import theme
from editor.context import Editor
from editor.panel import Panel
from editor.panels.filter_graph import presets
from editor.panels.filter_graph.board import GraphView
from editor.panels.filter_graph.catalog import filter_options
from editor.panels.filter_graph.depth import DepthSlider
from editor.panels.filter_graph.layout import Point
from editor.panels.filter_graph.previews import Previews
from editor.panels.filter_graph.session import FilterGraphModel
from editor.panels.filter_graph.settings import NodeSettings
from editor.panels.filter_graph.shader_editor import ShaderEditor
from editor.panels.filter_graph.stack import FilterListView
from editor.target import title_of
from editor.widgets import ElidedLabel, hbox, icon_button, vbox
from editor.widgets.controls import box_of, pop_up
from editor.widgets.keyboard import keys_of, native_name
from editor.widgets.search_popup import Option, SearchPopup
from render.ecs import Changes
from render.scene import Filter


class PanelCommand(NamedTuple):
    """A command of the filter panel, with its menu title and shortcuts."""

    title: str
    keys: tuple[str, ...]
    run: Callable[[], object]
    needs_selection: bool = False


class FilterGraphPanel(Panel):
    """The dock that edits the selection's filters, as a node graph or a list."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        session = self.session = FilterGraphModel(editor, self)
        previews = self.previews = Previews(session, self)
        self.board, self.stack = GraphView(session, previews), FilterListView(session, previews)
        self.settings, self.code = NodeSettings(session, previews), ShaderEditor(session, previews)
        self.depth_slider, self._title, self._views = (
            DepthSlider(editor),
            ElidedLabel(),
            QStackedWidget(),
        )
        self.add_button = QPushButton(theme.icon("mdi6.plus"), "Add")
        self.add_button.setAccessibleName("Add a filter or a preset")
        self.add_button.clicked.connect(lambda: self.open_search())
        self.stack_button = _toggle(
            "view-sequential-outline", "Show a chain as a stack", self._show_state
        )
        self.preview_button = _toggle(
            "eye-outline", "Show the selected filter in the viewport", self._toggle_preview
        )
        self.wipe_button = _toggle("compare", "Compare before and after", self._toggle_wipe)
        self._save_button = icon_button(
            "mdi6.content-save-outline", "Save as a preset", self.save_preset
        )
        arrange = icon_button("mdi6.sitemap-outline", "Arrange the nodes", self._arrange)
        tools = (
            self.stack_button,
            arrange,
            self.preview_button,
            self.wipe_button,
            self._save_button,
        )
        self._title.setContentsMargins(8, 0, 8, 0)
        splitter = QSplitter()
        for index, (part, stretch) in enumerate(
            ((self._views, 3), (self.code, 2), (self.settings, 0))
        ):
            splitter.addWidget(part)
            splitter.setStretchFactor(index, stretch)
            splitter.setCollapsible(index, False)
        splitter.setSizes([500, 400, 260])
        vbox(
            hbox(self.add_button, *tools, self._title, self.depth_slider, margin=3),
            splitter,
            on=self,
            gap=0,
        )
        box_of(self).setStretchFactor(splitter, 1)
        for view in (self.board, self.stack):
            self._views.addWidget(view)
            view.installEventFilter(self)
            view.menu_requested.connect(self._open_menu)
        self.board.add_requested.connect(self._search_at_pointer)
        for signal in (session.selected, previews.updated, editor.viewport.view_changed):
            signal.connect(self._show_state)

    def on_document(self) -> None:
        self.on_selection()
        self.previews.request()

    def on_selection(self) -> None:
        self._reload()
        self.board.frame_all()

    def on_changes(self, changes: Changes) -> None:
        self._reload()

    def commands(self) -> list[PanelCommand]:
        session = self.session
        return [
            PanelCommand("Add…", ("Shift+A",), self._search_at_pointer),
            PanelCommand("Mute", ("M",), session.toggle_mute, True),
            PanelCommand("Show in Viewport", ("V",), self._toggle_preview),
            PanelCommand("Cut", ("Ctrl+X",), session.cut, True),
            PanelCommand("Copy", ("Ctrl+C",), session.copy, True),
            PanelCommand("Paste", ("Ctrl+V",), session.paste),
            PanelCommand("Duplicate", ("Ctrl+D",), session.duplicate, True),
            PanelCommand("Delete", ("Del", "Backspace"), session.delete, True),
            PanelCommand("Move Earlier", ("PgUp",), partial(self._shift, -1), True),
            PanelCommand("Move Later", ("PgDown",), partial(self._shift, 1), True),
            PanelCommand("Select All", ("Ctrl+A",), lambda: session.select(session.graph.nodes)),
            PanelCommand("Select Next", ("Right",), partial(self._step, 1)),
            PanelCommand("Select Previous", ("Left",), partial(self._step, -1)),
            PanelCommand("Arrange", ("L",), self._arrange),
            PanelCommand("Show All", ("F",), self.board.frame_all),
        ]

    def open_search(self, branch: tuple[int, Point] | None = None) -> SearchPopup:
        found, faults = presets.read_presets(
            presets.user_folder(self.editor.data_folder), presets.SHIPPED
        )
        for fault in faults:
            self.editor.warn(fault)
        options = [
            option._replace(value=(option.value, option.title)) for option in filter_options()
        ]
        options += [
            Option(
                each.name,
                (each.filters_for(self.document.folder), each.name),
                f"Preset. {each.about}",
                "mdi6.star-outline",
            )
            for each in found
        ]

        def pick(choice: tuple[tuple[Filter, ...], str]) -> None:
            self.session.add(choice[0], f"Add {choice[1]}", branch)
            self._views.currentWidget().setFocus()

        return SearchPopup(self.add_button, "Search filters and presets", options, pick)

    def save_preset(self) -> None:
        self.session.reload()
        name, accepted = QInputDialog.getText(self, "Save Preset", "Name:")
        name, folder = name.strip(), presets.user_folder(self.editor.data_folder)
        if not (accepted and name):
            return
        if presets.file_for(name, folder).exists():
            answer = QMessageBox.question(self, "Save Preset", "Replace the preset of that name?")
            if answer != QMessageBox.StandardButton.Yes:
                return
        presets.write_preset(
            presets.Preset.of(name, self.session.filters, self.document.folder), folder
        )
        self.editor.say(f"Saved the preset {name}. Add finds it in every scene.")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """These keys mean something else in the window, so the views must claim them."""
        kinds = (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)
        if event.type() not in kinds or not isinstance(event, QKeyEvent):
            return False
        for command in self.commands():
            if keys_of(event) in command.keys:
                event.accept()
                if event.type() == QEvent.Type.KeyPress:
                    self.board.cancel()
                    command.run()
                return True
        return False

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.previews.request()

    def hideEvent(self, event: QHideEvent) -> None:
        """With the panel gone, nothing would say why the viewport looks as it does."""
        if not event.spontaneous():
            self.previews.show(None)
            self.previews.set_wipe(False)

    def _reload(self) -> None:
        self.session.reload()
        self.depth_slider.refresh()
        self._title.setText(title_of(self.document.world, self.session.target))

    def _show_state(self) -> None:
        session, is_chain = self.session, self.session.graph.is_chain and not self.session.mixed
        self.stack_button.setEnabled(is_chain)
        self._views.setCurrentWidget(
            self.stack if is_chain and self.stack_button.isChecked() else self.board
        )
        self.preview_button.setChecked(self.previews.shown is not None)
        self.preview_button.setEnabled(
            self.previews.shown is not None or session.current is not None
        )
        self.wipe_button.setChecked(self.previews.wiping)
        self._save_button.setEnabled(bool(session.filters))
        self.add_button.setEnabled(not session.mixed)

    def _toggle_preview(self) -> None:
        self.previews.show(self.session.current if self.previews.shown is None else None)

    def _toggle_wipe(self) -> None:
        self.previews.set_wipe(not self.previews.wiping)

    def _arrange(self) -> None:
        self.session.arrange()
        self.board.frame_all()

    def _shift(self, by: int) -> None:
        if self.session.current is not None:
            self.session.reorder(self.session.current, self.session.current + by)

    def _step(self, by: int) -> None:
        if count := len(self.session.graph.nodes):
            self.session.select([(max(self.session.selection, default=min(-by, 0)) + by) % count])

    def _search_at_pointer(self, branch: tuple[int, Point] | None = None) -> None:
        popup, room = self.open_search(branch), self.screen().availableGeometry()
        if self.rect().contains(self.mapFromGlobal(at := QCursor.pos())):
            popup.move(
                min(at.x(), room.right() - popup.width()),
                min(at.y(), room.bottom() - popup.height()),
            )

    def _open_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        for command in self.commands():
            action = menu.addAction(f"{command.title}\t{native_name(command.keys[0])}")
            action.triggered.connect(lambda _=False, run=command.run: run())
            action.setEnabled(bool(self.session.selection) or not command.needs_selection)
        pop_up(menu, at)


def _toggle(icon: str, name: str, run: Callable[[], object]) -> QToolButton:
    button = icon_button(f"mdi6.{icon}", name, run)
    button.setCheckable(True)
    return button
