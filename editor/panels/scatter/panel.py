"""The dock with the scatter brush's items and settings."""

from functools import cached_property, partial

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QPushButton

from editor.context import Editor
from editor.drops import accept_as_copy, dragged_assets
from editor.panel import Panel
from editor.panels.scatter.actions import ACTIONS
from editor.tools.scatter_brush import ScatterBrush, ScatterSettings
from editor.widgets import hbox, icon_button, note, vbox
from editor.widgets.controls import box_of, scroll_column
from editor.widgets.field import FieldEdit, Path
from editor.widgets.form import Form
from render.scene import listed

_FIRST = ("spacing", "radius")


class ScatterPanel(Panel):
    """Names the brush's items, edits its settings, and takes dropped art as more items."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.brush: ScatterBrush = editor.service(ScatterBrush)
        self.items = note()
        take = partial(self.brush.take_selection, editor.viewport.picker)
        self.take = icon_button("mdi6.eyedropper", "Paint with the selected entities", take)
        clear = icon_button("mdi6.close", "Empty the brush", partial(self.brush.set_items, ()))
        self._before, self._settings = self.brush.settings, vbox()
        self.buttons = [QPushButton(action.title) for action in ACTIONS]
        for button, action in zip(self.buttons, ACTIONS, strict=True):
            button.setToolTip(action.help)
            button.clicked.connect(lambda _=False, chosen=action.id: editor.trigger(chosen))
        head = hbox(self.items, self.take, clear)
        box_of(head).setStretchFactor(self.items, 1)
        column = vbox(head, self._settings, hbox(*self.buttons), 1, margin=4, gap=4)
        vbox(scroll_column(column), on=self)
        self.setAcceptDrops(True)

    @cached_property
    def form(self) -> Form:
        """Made when the panel is first shown."""
        order = dict.fromkeys((*_FIRST, *ScatterSettings.__struct_fields__))
        form = Form(self.editor, ScatterSettings, only=list(order), inherited=self._default)
        form.began.connect(self._begin)
        form.changed.connect(self._edit)
        form.ended.connect(self._end)
        box_of(self._settings).addWidget(form)
        self.brush.changed.connect(self._show_brush)
        return form

    def on_document(self) -> None:
        self._show_brush()
        self.on_selection()

    def on_selection(self) -> None:
        for button in (self.take, *self.buttons):
            button.setEnabled(bool(len(self.document.selection)))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dragged_assets(event.mimeData()):
            accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_as_copy(event)
        self.brush.take_assets(dragged_assets(event.mimeData()), add=True)

    def _default(self, path: Path) -> float | None:
        return float(getattr(self.brush, str(path[0]))) if path[0] in _FIRST else None

    def _begin(self) -> None:
        self._before = self.brush.settings

    def _end(self, keep: bool) -> None:
        if not keep:
            self.brush.set_settings(self._before)

    def _edit(self, edit: FieldEdit) -> None:
        self.brush.set_settings(self.form.applied(edit))

    def _show_brush(self) -> None:
        names = [item.entity.name or "Unnamed" for item in self.brush.items]
        empty = "Choose images or prefabs in Assets, or drop them here."
        self.items.setText(f"Paints {listed(names, 8)}" if names else empty)
        self.form.show_value(self.brush.settings)
