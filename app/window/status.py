"""The status bar: a message or hint, the pointer's place, the zoom and the count of problems."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QStatusBar, QToolButton

from app.dialogs import plain_label
from editor import theme
from editor.actions import with_native_keys
from editor.context import Editor
from editor.throttle import Throttle, delayed

MESSAGE_MS, WARNING_MS = 5000, 10_000
INTERVAL_MS = 120
"""Each change of a label makes Qt composite the whole window again."""


class StatusBar(QStatusBar):
    """Shows messages and hints, the pointer's position, the zoom and the count of problems."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, viewport = editor, editor.viewport
        self._pointer: tuple[float, float] | None = None
        self._hint = ""
        self.text, self.position = plain_label(), plain_label()
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.text.setAccessibleName("Status")
        self.position.setAccessibleName("Pointer position")
        self.position.setFixedWidth(self.fontMetrics().horizontalAdvance("-00000, -00000") + 16)
        self.zoom = self._button("Zoom: click for 100%")
        self.zoom.setFixedWidth(self.fontMetrics().horizontalAdvance("00000%") + 16)
        self.zoom.clicked.connect(lambda: editor.trigger("view.actual_size"))
        self.problems = self._button("Show problems")
        self.problems.clicked.connect(lambda: editor.show_panel("problems"))
        self.addWidget(self.text, 1)
        for widget in (self.position, self.zoom, self.problems):
            self.addPermanentWidget(widget)
        self.setSizeGripEnabled(False)
        self._expiry = delayed(self, MESSAGE_MS, self._show_hint)
        self._figures = Throttle(self, INTERVAL_MS, self._show_figures)
        editor.message.connect(self._show_message)
        editor.problems_counted.connect(self._show_problems)
        viewport.hint_changed.connect(self._hint_changed)
        viewport.tool_changed.connect(self._show_hint)
        viewport.pointer_moved.connect(self._pointer_moved)
        viewport.view_changed.connect(self._figures.request)
        self._show_problems(0)
        self._show_hint()

    def _button(self, tip: str) -> QToolButton:
        button = QToolButton()
        button.setAutoRaise(True)
        button.setToolTip(tip)
        button.setAccessibleName(tip)
        return button

    def _show_message(self, text: str, is_warning: bool) -> None:
        if text:
            self._set_text(text, "warning" if is_warning else "text")
            self._expiry.start(WARNING_MS if is_warning else MESSAGE_MS)
        else:
            self._show_hint()

    def _hint_changed(self, hint: str) -> None:
        self._hint = hint
        if not self._expiry.isActive():
            self._show_hint()

    def _show_hint(self) -> None:
        self._expiry.stop()
        self._set_text(with_native_keys(self._hint or self._editor.viewport.tool.hint), "")

    def _set_text(self, text: str, role: str) -> None:
        style = f"color: {theme.color(role).name()}" if role else ""
        if style != self.text.styleSheet():
            self.text.setStyleSheet(style)
        self.text.setText(" ".join(text.splitlines()))
        self.text.setToolTip(theme.plain_tip(text))

    def _pointer_moved(self, position: tuple[float, float]) -> None:
        self._pointer = position
        self._figures.request()

    def _show_figures(self) -> None:
        viewport = self._editor.viewport
        self.zoom.setText(f"{viewport.state.zoom:.{0 if viewport.state.zoom >= 0.1 else 1}%}")
        if self._pointer:
            to_layer = viewport.layer_matrix(self._editor.document.current_layer).inverted()
            self.position.setText("{}, {}".format(*map(round, to_layer.point(*self._pointer))))

    def _show_problems(self, count: int) -> None:
        icon = ("mdi6.alert", "warning") if count else ("mdi6.check-circle-outline", "muted")
        self.problems.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.problems.setIcon(theme.icon(*icon))
        self.problems.setText(f"{count or 'No'} problem{'' if count == 1 else 's'}")
