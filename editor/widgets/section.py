"""Titled parts of a panel, and of a form, that fold away."""

from collections.abc import Sequence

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


class RowGroup(QWidget):
    """Some rows of a form that fold away. Folded, it names those that are not at their default."""

    def __init__(self, title: str, body: QWidget, indent: int) -> None:
        super().__init__()
        self.header = _GroupHeader(title, indent)
        self.header.toggled.connect(body.setVisible)
        vbox(self.header, body, on=self)

    def show_changed(self, labels: Sequence[str]) -> None:
        if (text := ", ".join(labels).lower()) != self.header.changed:
            self.header.changed = text
            self.header.update()


class _GroupHeader(QAbstractButton):
    def __init__(self, title: str, indent: int) -> None:
        super().__init__()
        self.changed, self._indent = "", indent
        self.setAccessibleName(title)
        self.setCheckable(True)
        self.setChecked(True)
        self.setFixedHeight(20)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.rect().adjusted(self._indent + 14, 0, -4, 0)
        with QPainter(self) as painter:
            arrow = "mdi6.menu-down" if self.isChecked() else "mdi6.menu-right"
            theme.icon(arrow, "muted").paint(painter, QRect(self._indent - 4, 1, 18, 18))
            role = "accent" if self.hasFocus() else "text"
            area.adjust(paint_text(painter, area, self.accessibleName(), role) + 8, 0, 0, 0)
            if self.changed and not self.isChecked():
                paint_text(painter, area, self.changed, "muted")
            else:
                line = QRect(area.left(), area.center().y() + 1, area.width(), 1)
                painter.fillRect(line, theme.color("border"))
