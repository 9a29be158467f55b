"""Randomize and Replace."""

from editor.actions import Action
from editor.context import Editor
from editor.edits import scatter
from editor.tools.scatter_brush import ScatterBrush


def _randomize(editor: Editor) -> None:
    brush: ScatterBrush = editor.service(ScatterBrush)
    scatter.randomize(editor.document, brush.entities(), brush.settings, brush.random)


def _replace(editor: Editor) -> None:
    brush: ScatterBrush = editor.service(ScatterBrush)
    scatter.replace_art(editor.document, brush.entities(), brush.random)


ACTIONS = [
    Action(
        f"scatter.{title.lower()}",
        title,
        run,
        menu="Arrange",
        section="scatter",
        icon=icon,
        enabled=lambda editor: len(editor.document.selection),
        help=text,
    )
    for title, run, icon, text in (
        ("Randomize", _randomize, "mdi6.dice-5-outline", "Vary the selection by Scatter's ranges."),
        ("Replace", _replace, "mdi6.swap-horizontal", "Give the selection the art from Assets."),
    )
]
