"""Typing, clicking and dragging in fields and lists."""

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from editor.widgets.search_popup import SearchPopup
from editor.widgets.section import RowGroup
from tests.editor.fixtures import discard


def named(parent, name):
    """The first visible control with this accessible name. Folded groups are opened to find it."""
    for groups in ((), parent.findChildren(RowGroup)):
        for group in groups:
            group.header.setChecked(True)
        for widget in parent.findChildren(QWidget):
            if widget.accessibleName() == name and widget.isVisible():
                return widget
    raise LookupError(name)


def enter(box, text):
    box.setFocus()
    box.selectAll()
    QTest.keyClick(box, Qt.Key_Delete)
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key_Return)


def pick(combo, text):
    combo.setCurrentText(text)
    combo.activated.emit(combo.findText(text))


def search(parent, text):
    """In the popup that has just opened."""
    popup = next(each for each in parent.findChildren(SearchPopup) if each.isVisible())
    QTest.keyClicks(popup.search, text)
    QTest.keyClick(popup.search, Qt.Key_Return)


def mouse(widget, kind, point, keys=Qt.NoModifier):
    button = Qt.NoButton if kind == QEvent.MouseMove else Qt.LeftButton
    held = Qt.NoButton if kind == QEvent.MouseButtonRelease else Qt.LeftButton
    at = QPointF(point)
    QApplication.sendEvent(
        widget, QMouseEvent(kind, at, widget.mapToGlobal(at), button, held, keys)
    )


def drag(widget, start, end, release=True, keys=Qt.NoModifier):
    mouse(widget, QEvent.MouseButtonPress, start)
    for point in ((start + end) / 2, end):
        mouse(widget, QEvent.MouseMove, point, keys)
    if release:
        mouse(widget, QEvent.MouseButtonRelease, end)


def scrub(widget, pixels, **options):
    drag(widget, QPoint(5, 5), QPoint(5 + pixels, 5), **options)


def titles(view):
    return [view.text_of(row).partition("\n")[0] for row in range(view.count)]


def point_in(view, row, share=0.5, x=130):
    """`row` is a number or a title, and `share` counts down from its top."""
    area = view.area_of(row if isinstance(row, int) else titles(view).index(row))
    return QPoint(x % area.width(), area.top() + int(area.height() * share))


def click_row(view, row, keys=Qt.NoModifier, **place):
    point = point_in(view, row, **place)
    for kind in (QEvent.MouseButtonPress, QEvent.MouseButtonRelease):
        mouse(view.viewport(), kind, point, keys)


def drag_row(view, source, target, share, **options):
    drag(view.viewport(), point_in(view, source), point_in(view, target, share), **options)


@pytest.fixture
def show(qtbot):
    """Shows a widget as a window of its own until the test ends."""
    shown = []

    def show(widget):
        widget.resize(290, 700)
        with qtbot.waitExposed(widget):
            widget.show()
        widget.activateWindow()
        shown.append(widget)
        return widget

    yield show
    for widget in shown:
        discard(widget)
