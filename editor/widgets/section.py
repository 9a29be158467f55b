"""A titled part of a panel that folds away."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from editor import theme
from editor.widgets.controls import box_of, descendants, hbox, paint_text, vbox


class Section(QWidget):
    """A collapsible part of a panel, under a header with a title and buttons."""

    def __init__(self, title: str, body: QWidget, icon: str = "", help: str = "") -> None:
        super().__init__()
        self.body = body
        self.header = _SectionHeader(title, icon)
        self.header.setToolTip(theme.plain_tip(help))
        inset = vbox(body)
        inset.setContentsMargins(8, 4, 2, 6)
        self.header.toggled.connect(inset.setVisible)
        vbox(self.header, inset, on=self, gap=0)

    def set_title(self, title: str) -> None:
        if title != self.header.title:
            self.header.title = title
            self.header.update()

    def add_button(self, button: QWidget) -> None:
        """At the right of the title."""
        box_of(self.header).addWidget(button)


class _SectionHeader(QAbstractButton):
    def __init__(self, title: str, icon: str) -> None:
        super().__init__()
        self.title, self._icon = title, icon
        self.setAccessibleName(title)
        self.setCheckable(True)
        self.setChecked(True)
        self.setFixedHeight(24)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        hbox(1, on=self, margin=1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            ground = theme.color("hover" if self.hasFocus() else "raised")
            painter.fillRect(self.rect().adjusted(0, 0, 0, -1), ground)
            arrow = "mdi6.chevron-down" if self.isChecked() else "mdi6.chevron-right"
            theme.icon(arrow, "muted").paint(painter, QRect(3, 4, 16, 16))
            if self._icon:
                theme.icon(self._icon).paint(painter, QRect(21, 4, 16, 16))
            font = painter.font()
            font.setBold(True)
            painter.setFont(font)
            paint_text(
                painter,
                self.rect().adjusted(
                    42 if self._icon else 22,
                    0,
                    -4 - 22 * len(descendants(self, QAbstractButton)),
                    0,
                ),
                self.title,
            )
