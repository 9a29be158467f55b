"""The inspector's dock."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QToolButton

from editor import theme
from editor.context import Editor
from editor.panel import Panel
from editor.panels.inspector import components, sections
from editor.panels.inspector.endless import EndlessLayers
from editor.panels.inspector.sections import BoundSection, SectionKey
from editor.panels.problems import ProblemWatch
from editor.panels.problems.panel import short_message
from editor.target import title_of
from editor.widgets import ElidedLabel, hbox, note, vbox
from editor.widgets.controls import box_of, scroll_column, squeezable
from editor.widgets.icons import FILTER_ICON, LAYER_ICON
from editor.widgets.search_popup import SearchPopup
from render.ecs import ChangeKind, Changes


class InspectorPanel(Panel):
    """The dock that edits the selected entities or layers, or else the scene's settings."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.parts: dict[SectionKey, BoundSection] = {}
        self.shown: list[SectionKey] = []
        self.heading = ElidedLabel()
        font = self.heading.font()
        font.setBold(True)
        self.heading.setFont(font)
        self.heading.setMinimumHeight(22)
        self.heading.setContentsMargins(4, 0, 0, 0)
        self.layer = QToolButton()
        self.layer.setIcon(theme.icon(LAYER_ICON, "muted"))
        self.layer.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.layer.setToolTip("Show the settings of its layer")
        self.layer.setAccessibleName("Select its layer")
        self.layer.setFixedHeight(22)
        self.layer.clicked.connect(self._select_layer)
        self.trouble = note()
        self.trouble.setProperty("muted", False)
        self.trouble.setContentsMargins(8, 6, 4, 6)
        self.trouble.setObjectName("notice")
        self.trouble.setMinimumWidth(1)
        self.add_button = QPushButton(theme.icon("mdi6.plus", "accent"), "Component")
        self.add_button.setAccessibleName("Add a component")
        self.add_button.clicked.connect(self._offer_components)
        filters = QPushButton(theme.icon(FILTER_ICON, "muted"), "Filters")
        filters.setAccessibleName("Open the filter graph")
        filters.clicked.connect(lambda: editor.show_panel("filter_graph"))
        self._column = vbox(gap=0)
        squeezable(self._column)
        self.scroller = scroll_column(vbox(self._column, 1))
        self.scroller.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        top, bottom = (
            hbox(self.heading, self.layer, margin=4),
            hbox(self.add_button, filters, margin=4),
        )
        vbox(top, self.scroller, self.trouble, bottom, on=self, gap=0)
        self._problems: ProblemWatch = editor.service(ProblemWatch)
        self._problems.changed.connect(self._show_trouble)
        editor.service(EndlessLayers)
        editor.assets_changed.connect(self._assets_changed)

    def on_document(self) -> None:
        keys = sections.keys_for(self.document)
        for key in keys:  # filled first, or rows that do not apply would show for a moment
            if key not in self.parts:
                self.parts[key] = sections.make(self.editor, key)
            self.parts[key].show()
        self._arrange(keys)
        self._show_heading()
        self._show_trouble()

    def on_selection(self) -> None:
        focused = QApplication.focusWidget()
        if isinstance(focused, QLineEdit) and self.isAncestorOf(focused):
            self.editor.viewport.setFocus()  # or the next keys would edit the new selection
        self.on_document()

    def on_changes(self, changes: Changes) -> None:
        if self.document.reselecting:
            return
        kinds = (
            ChangeKind.COMPONENT,
            ChangeKind.STRUCTURE,
            ChangeKind.LAYER,
            ChangeKind.LAYER_ORDER,
            ChangeKind.SETTINGS,
        )
        if changes.everything or any(kind in changes for kind in kinds):
            self.on_document()
        elif self.shown and self.shown[0].target == "entities":  # as on each step of a drag
            for key in self.shown:
                if key.part == "own":
                    self.parts[key].show()
            self._show_heading()

    def _arrange(self, keys: list[SectionKey]) -> None:
        column = box_of(self._column)
        if keys != self.shown:
            for key in set(self.shown) - set(keys):
                self.parts[key].section.hide()
            for at, key in enumerate(keys):
                column.insertWidget(at, self.parts[key].section)
                self.parts[key].section.show()
            self.shown = keys
        total = len(self.document.selection)
        counts = components.holders(self.document)
        for key in keys:
            if key.part == "component":
                count, title = counts[key.name], components.title_of(self.document, key.name)
                suffix = f" ({count:,} of {total:,})" * (count < total)
                self.parts[key].section.set_title(title + suffix)

    def _show_heading(self) -> None:
        document = self.document
        self.heading.setText(title_of(document.world, document.target))
        self.add_button.setVisible(bool(document.selection))
        self.layer.setVisible(bool(document.selection))
        if document.selection and (key := document.current_layer):
            name = document.world.authored_layer(key).name or key
            name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 90)
            self.layer.setText(name.replace("&", "&&"))

    def _show_trouble(self) -> None:
        target = self.document.target
        problems = self._problems.of(target if target.ids else None)[:2]
        lines = [f"⚠ {short_message(self.editor, problem.message)[:200]}" for problem in problems]
        self.trouble.setText("\n".join(lines))
        self.trouble.setVisible(bool(lines))

    def _assets_changed(self) -> None:
        """A sprite's own size is known only once its image is there."""
        key = SectionKey("entities", "component", "sprite")
        if self.isVisible() and key in self.shown:
            self.parts[key].show()

    def _select_layer(self) -> None:
        self.document.select_layers(filter(None, [self.document.current_layer]))

    def _offer_components(self) -> None:
        SearchPopup(
            self.add_button, "Add a component", components.addable(self.document), self._add
        )

    def _add(self, name: str) -> None:
        if self.document.selection:
            components.add(self.editor, name)
            self.document.flush()
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            if part := self.parts.get(sections.component_key(self.document, name)):
                self.scroller.verticalScrollBar().setValue(part.section.y())
