"""Actions on the window itself."""

from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMessageBox

import resources
from app.documents import DocumentFiles
from app.window.preferences_dialog import PreferencesDialog
from app.window.shortcuts import ShortcutsDialog
from editor import theme
from editor.actions import Action
from editor.context import Editor
from render.gpu import offscreen_context
from render.gpu.device import renderer_name

if TYPE_CHECKING:
    from app.window.main_window import MainWindow


def window_actions(window: "MainWindow") -> Iterator[Action]:
    docks = window.docks
    yield Action("file.quit", "Quit", lambda _: window.close(), "File", "Ctrl+Q", section="quit")
    yield Action(
        "edit.preferences",
        "Preferences…",
        _edit_preferences,
        "Edit",
        icon="mdi6.cog-outline",
        section="preferences",
        help="Switch plugins on and off.",
    )
    for panel in docks.kinds.values():
        yield Action(
            f"panel.{panel.id}",
            panel.title,
            partial(lambda key, _: docks.toggle(key), panel.id),
            "Window",
            panel.shortcut,
            panel.icon,
            checked=partial(lambda key, _: docks.is_shown(key), panel.id),
            toolbar=panel.area == "bottom",
            section="panels",
        )
    layout = partial(Action, menu="Window", section="layout")
    yield layout(
        "window.hide_panels",
        "Hide Panels",
        lambda _: docks.toggle_all(),
        shortcut="Tab",
        checked=lambda _: docks.hidden,
        viewport_only=True,
    )
    yield layout(
        "window.titles",
        "Rearrange Panels",
        lambda _: docks.toggle_titles(),
        checked=lambda _: docks.all_titles,
        help="Give tabbed panels a title bar, to drag them by.",
    )
    yield layout("window.reset", "Reset Layout", lambda _: docks.reset())
    for name in theme.THEMES:
        yield Action(
            f"theme.{name}",
            f"{name.capitalize()} Theme",
            partial(lambda key, _: window.set_theme(key), name),
            "Window",
            checked=partial(lambda key, _: window.theme_name == key, name),
            section="theme",
        )
    tabs = partial(Action, menu="Window", section="tabs", enabled=lambda e: len(e.documents) > 1)
    yield tabs("window.next_tab", "Next Tab", partial(_switch_tab, 1), shortcut="Ctrl+Tab")
    yield tabs(
        "window.previous_tab", "Previous Tab", partial(_switch_tab, -1), shortcut="Ctrl+Shift+Tab"
    )
    yield Action(
        "help.palette",
        "Command Palette…",
        lambda _: window.command_palette.pop_up(),
        "Help",
        "Ctrl+Shift+P",
        "mdi6.magnify",
        toolbar=True,
    )
    yield Action(
        "help.shortcuts",
        "Keyboard Shortcuts…",
        lambda _: _edit_shortcuts(window),
        "Help",
        icon="mdi6.keyboard-outline",
    )
    yield Action("help.welcome", "Welcome Page", lambda _: window.workspace.show_welcome(), "Help")
    yield Action("help.tutorial", "New Scene with Tutorial Art", _start_tutorial, "Help")
    yield Action("help.about", "About Multiplane", _about, "Help", section="about")


def _switch_tab(step: int, editor: Editor) -> None:
    documents = editor.documents
    editor.activate(documents[(documents.index(editor.document) + step) % len(documents)])


def _start_tutorial(editor: Editor) -> None:
    """In a packaged app, nobody would find that folder."""
    files: DocumentFiles = editor.service(DocumentFiles)
    files.memory.folder = resources.ROOT / "examples" / "forest" / "art"
    files.new()


def _edit_shortcuts(window: "MainWindow") -> None:
    dialog = ShortcutsDialog(window, window.commands)
    dialog.exec()
    dialog.deleteLater()


def _edit_preferences(editor: Editor) -> None:
    dialog = PreferencesDialog(editor)
    dialog.exec()
    dialog.deleteLater()


def _about(editor: Editor) -> None:
    with offscreen_context():  # the viewport has none until it is first shown
        renderer = renderer_name()
    text = f"Multiplane {version('multiplane')}\nAn editor for layered 2D scenes.\n\n{renderer}"
    QMessageBox.about(editor.window, "About Multiplane", text)
