"""Relinking, from the File menu."""

from editor.actions import Action
from editor.context import Editor


def _relink(editor: Editor) -> None:
    from editor.panels.asset_browser.relink_dialog import offer_relinking

    offer_relinking(editor)


ACTIONS = [
    Action(
        "assets.relink",
        "Relink Missing Files…",
        _relink,
        "File",
        icon="mdi6.link-variant",
        section="open",
        help="Point the scene at files that have moved.",
    ),
]
