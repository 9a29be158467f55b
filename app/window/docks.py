"""The panels in their docks."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QDockWidget,
    QMainWindow,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)
from shiboken6 import isValid

from editor import theme
from editor.context import Editor
from editor.panel import Area, Dock, Panel
from editor.throttle import Throttle

SIDE_WIDTHS = {"left": 280, "right": 310}
SIDE_SHARES = {"left": 0.19, "right": 0.235}
"""The most of a small window's width that a side takes at first."""
SHARE_OF_HEIGHT = {"left-top": 0.6, "right-top": 0.66, "bottom": 0.32}
DRAWER_PANELS = 2
"""The bottom drawer holds so many side by side. Another takes the place of the oldest."""
_Place = Qt.DockWidgetArea
_PLACES: dict[Area, Qt.DockWidgetArea] = {
    "left-top": _Place.LeftDockWidgetArea,
    "left-bottom": _Place.LeftDockWidgetArea,
    "right-top": _Place.RightDockWidgetArea,
    "right-bottom": _Place.RightDockWidgetArea,
    "bottom": _Place.BottomDockWidgetArea,
}


class _Panels(dict[str, Panel]):
    """Those that have been made, by id. Asking for another makes it."""

    def __init__(self, make: Callable[[str], Panel]) -> None:
        self._make = make

    def __missing__(self, key: str) -> Panel:
        return self.setdefault(key, self._make(key))


class Docks:
    """Owns the panels and their dock widgets: default layout, showing and hiding.

    The docks are empty until `fill`. A closed one gets its panel when it is first shown.
    """

    def __init__(self, window: QMainWindow, editor: Editor, kinds: Sequence[Dock]) -> None:
        self._window, self._editor = window, editor
        self.kinds = {kind.id: kind for kind in kinds}
        self.panels = _Panels(self._make_panel)
        self._filled = False
        self.docks: dict[str, QDockWidget] = {}
        self._on_top: dict[str, bool] = {}
        self._before_hiding: QByteArray | None = None
        self._newest: QDockWidget | None = None
        self.all_titles = False
        """A tabbed dock is named by its tab, and has a title bar only to be dragged by."""
        self.titles = Throttle(window, 0, self._set_titles)
        for key, kind in self.kinds.items():
            dock = self.docks[key] = QDockWidget(kind.title, window)
            dock.setObjectName(key)
            dock.setWidget(_empty_widget(dock))
            dock.visibilityChanged.connect(partial(self._show_content, key))
            dock.visibilityChanged.connect(self.titles.request)
            dock.toggleViewAction().toggled.connect(self._fit_drawer)
            dock.dockLocationChanged.connect(self.titles.request)
        window.setTabPosition(_Place.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self._fit_drawer()

    def fill(self) -> None:
        self._filled = True
        for key, dock in self.docks.items():
            if not dock.isHidden():
                _ = self.panels[key]

    def reset(self) -> None:
        window, self._before_hiding = self._window, None
        for dock in self.docks.values():
            if dock.isFloating():
                dock.setFloating(False)
            window.removeDockWidget(dock)
        areas = {
            area: docks
            for area in _PLACES
            if (docks := [self.docks[p.id] for p in self.kinds.values() if p.area == area])
        }
        for area, docks in areas.items():
            window.addDockWidget(_PLACES[area], docks[0])
        for area, (first, *others) in areas.items():
            for previous, dock in zip([first, *others], others, strict=False):
                if area == "bottom":
                    window.splitDockWidget(previous, dock, Qt.Orientation.Horizontal)
                else:
                    window.tabifyDockWidget(previous, dock)
        for key, dock in self.docks.items():
            dock.setVisible(self.kinds[key].open_at_start)
        for area, (first, *_) in areas.items():
            first.raise_()
            if (side := area.split("-")[0]) in SIDE_WIDTHS:
                width = min(SIDE_WIDTHS[side], int(window.width() * SIDE_SHARES[side]))
                window.resizeDocks([first], [width], Qt.Orientation.Horizontal)
            share = SHARE_OF_HEIGHT.get(area, 0.4)
            window.resizeDocks([first], [round(window.height() * share)], Qt.Orientation.Vertical)

    def state(self) -> QByteArray:
        return self._before_hiding or self._window.saveState()

    @property
    def hidden(self) -> bool:
        return self._before_hiding is not None

    def toggle_all(self) -> None:
        if self._before_hiding is None:
            self._before_hiding = self._window.saveState()
            for dock in self.docks.values():
                dock.hide()
        else:
            self._window.restoreState(self._before_hiding)
            self._before_hiding = None

    def is_shown(self, panel_id: str) -> bool:
        """Open, and not behind another tab."""
        return panel_id in self.panels and self.panels[panel_id].isVisible()

    def show(self, panel_id: str) -> None:
        if self.hidden:
            self.toggle_all()
        _ = self.panels[panel_id]  # first, since the dock's size follows from it
        dock = self.docks[panel_id]
        if self._in_drawer(dock) and dock.isHidden():
            self._open_in_drawer(dock)
        dock.show()
        dock.raise_()

    def toggle(self, panel_id: str) -> None:
        if self.is_shown(panel_id):
            self.docks[panel_id].hide()
        else:
            self.show(panel_id)

    def toggle_titles(self) -> None:
        self.all_titles ^= True
        self._set_titles()

    def _make_panel(self, key: str) -> Panel:
        panel = self.kinds[key].make_panel(self._editor)
        panel.setAccessibleName(self.kinds[key].title)
        policy = panel.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or the dock's size would follow its tabs
        panel.setSizePolicy(policy)
        cast(QVBoxLayout, self.docks[key].widget().layout()).addWidget(panel)
        panel.setVisible(self._on_top.get(key, False))
        return panel

    def _show_content(self, key: str, on_top: bool) -> None:
        """Qt only moves a covered tab off the screen, where its panel would go on working."""
        self._on_top[key] = on_top
        if key in self.panels or (on_top and self._filled):
            self.panels[key].setVisible(on_top)

    def _open_in_drawer(self, dock: QDockWidget) -> None:
        window, beside = self._window, sorted(self._drawer(), key=lambda d: d is self._newest)
        sides = [
            d for d in self.docks.values() if self.is_shown(d.objectName()) and d not in beside
        ]
        widths, height = [side.width() for side in sides], (beside or [dock])[0].height()
        if not window.height() // 4 <= height <= window.height() // 2:
            height = round(window.height() * SHARE_OF_HEIGHT["bottom"])
        while len(beside) >= DRAWER_PANELS:
            beside.pop(0).hide()
        if beside:  # out of any stack of tabs, so that both are seen
            self._widen_drawer(True)  # first, or the two would push the window wider
            window.addDockWidget(_Place.BottomDockWidgetArea, dock, Qt.Orientation.Horizontal)
        dock.show()
        self._newest, row = dock, [*beside, dock]
        window.resizeDocks(row, [height] * len(row), Qt.Orientation.Vertical)
        if beside:
            widths += [window.width() // len(row)] * len(row)
            window.resizeDocks([*sides, *row], widths, Qt.Orientation.Horizontal)

    def _drawer(self) -> list[QDockWidget]:
        return [d for d in self.docks.values() if self._in_drawer(d) and not d.isHidden()]

    def _fit_drawer(self) -> None:
        if isValid(self._window):  # deleting the window hides its docks too
            self._widen_drawer(len(self._drawer()) > 1)

    def _widen_drawer(self, wide: bool) -> None:
        """With two panels, it runs under the side docks too."""
        for corner, side in (
            (Qt.Corner.BottomLeftCorner, _Place.LeftDockWidgetArea),
            (Qt.Corner.BottomRightCorner, _Place.RightDockWidgetArea),
        ):
            self._window.setCorner(corner, _Place.BottomDockWidgetArea if wide else side)

    def _in_drawer(self, dock: QDockWidget) -> bool:
        at_bottom = self._window.dockWidgetArea(dock) == _Place.BottomDockWidgetArea
        return at_bottom and not dock.isFloating()

    def _set_titles(self) -> None:
        for dock in self.docks.values():
            for name, icon in (("close", "mdi6.close"), ("float", "mdi6.dock-window")):
                if button := dock.findChild(QAbstractButton, f"qt_dockwidget_{name}button"):
                    button.setIcon(theme.icon(icon, "muted"))
            tabbed = any(not other.isHidden() for other in self._window.tabifiedDockWidgets(dock))
            bare, blank = tabbed and not self.all_titles, dock.titleBarWidget()
            if bare and not blank:
                dock.setTitleBarWidget(_empty_widget(dock))
            elif blank and not bare:
                dock.setTitleBarWidget(None)  # type: ignore[arg-type]
                blank.deleteLater()


def _empty_widget(dock: QDockWidget) -> QWidget:
    """With a layout, since without one its size would be -1."""
    widget = QWidget(dock)
    QVBoxLayout(widget).setContentsMargins(0, 0, 0, 0)
    return widget
