"""The menu bar, toolbar and context menu, laid out from the actions' declarations."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton, QWidget

from app.window.action_set import ActionSet
from editor import theme
from editor.actions import Action

MENUS = ("File", "Edit", "Add", "Arrange", "Layer", "View", "Play", "Window", "Help")
CONTEXT_ACTIONS = (
    ("edit.cut", "edit.copy", "edit.paste", "edit.duplicate", "edit.delete"),
    ("arrange.group", "arrange.front", "arrange.back", "arrange.shadow"),
    ("prefab.make", "prefab.edit"),
    ("view.frame",),
)


def build_menus(window: QMainWindow, actions: ActionSet) -> dict[str, QMenu]:
    """By their paths, such as `File/Export`."""
    tops = dict.fromkeys(a.menu.split("/")[0] for a in actions.declared.values() if a.menu)
    menus: dict[str, QMenu] = {}
    for name in sorted(tops, key=lambda top: MENUS.index(top) if top in MENUS else 6.5):
        menus[name] = window.menuBar().addMenu(f"&{name}" if name != "Arrange" else "A&rrange")
        members = [a for a in actions.declared.values() if a.menu.split("/")[0] == name]
        for section in _sections(members):
            menus[name].addSeparator()
            for action in section:
                if action.menu not in menus:
                    menus[action.menu] = menus[name].addMenu(action.menu.partition("/")[2])
                menus[action.menu].addAction(actions.bound[action.id])
    return menus


def build_toolbar(window: QMainWindow, actions: ActionSet, add_menu: QMenu) -> QToolBar:
    bar = window.addToolBar("Toolbar")
    bar.setObjectName("toolbar")
    bar.setMovable(False)
    bar.setIconSize(QSize(18, 18))
    bar.toggleViewAction().setVisible(False)
    members = [action for action in actions.declared.values() if action.toolbar]
    for name in (*MENUS, ""):
        if name == "Add":
            bar.addWidget(_menu_button(add_menu))
        for section in _sections(a for a in members if a.menu.split("/")[0] == name):
            bar.addActions([actions.bound[action.id] for action in section])
            bar.addSeparator()
    bar.removeAction(bar.actions()[-1])
    if overflow := bar.findChild(QToolButton, "qt_toolbar_ext_button"):
        overflow.setIcon(theme.icon("mdi6.chevron-double-right"))
    return bar


def build_context_menu(parent: QWidget, actions: ActionSet, add_menu: QMenu) -> QMenu:
    menu = QMenu(parent)
    menu.addMenu(add_menu)
    for section in CONTEXT_ACTIONS:
        menu.addSeparator()
        menu.addActions([actions.bound[action_id] for action_id in section])
    return menu


def _sections(actions: Iterable[Action]) -> list[list[Action]]:
    sections: dict[str, list[Action]] = {}
    for action in actions:
        sections.setdefault(action.section, []).append(action)
    return list(sections.values())


def _menu_button(menu: QMenu) -> QToolButton:
    button = QToolButton()
    button.setText("Add")
    button.setIcon(theme.icon("mdi6.plus", "accent"))
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setMenu(menu)
    return button
