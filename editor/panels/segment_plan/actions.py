"""The Layer menu. It acts on the selected layers, or else on the current one."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QFileDialog

from assets import write_atomic
from editor.actions import Action
from editor.context import Editor
from editor.edits import EditError
from editor.panels.segment_plan import edits
from editor.panels.segment_plan.solo import Solo
from editor.panels.segment_plan.suggestion import SuggestionCard
from editor.widgets.controls import descendants


def _layers(editor: Editor) -> Sequence[str]:
    document = editor.document
    return document.selection.layers or tuple(filter(None, [document.current_layer]))


def _segment(editor: Editor) -> int:
    return edits.index_of(edits.segments_drawn(editor.document.world), _layers(editor)[-1])


def _split(editor: Editor) -> None:
    edits.split(editor.document, min(_layers(editor), key=editor.document.world.layer_ids.index))


def _merge(forward: bool, editor: Editor) -> None:
    edits.merge(editor.document, _segment(editor), forward)


def _step(forward: bool, editor: Editor) -> None:
    edits.step(editor.document, _layers(editor), forward)


def _solo(editor: Editor) -> None:
    solo: Solo = editor.service(Solo)
    solo.show_only(set() if solo.layers else set(_layers(editor)))


def _suggest(editor: Editor) -> None:
    editor.show_panel("segment_plan")
    for card in descendants(editor.window, SuggestionCard):
        card.start()


def _snapshot(editor: Editor) -> str:
    with editor.drawing() as engine:
        if engine is None:
            raise EditError("Nothing has been drawn yet")
        return engine.renderer.diagnostics(engine.view).to_json()


def _copy_snapshot(editor: Editor) -> None:
    QApplication.clipboard().setText(_snapshot(editor))
    editor.say("Copied the diagnostics snapshot")


def _save_snapshot(editor: Editor) -> None:
    text, start = _snapshot(editor), str(editor.document.folder / "diagnostics.json")
    chosen, _ = QFileDialog.getSaveFileName(editor.window, "Save Snapshot", start, "JSON (*.json)")
    if chosen:
        write_atomic(Path(chosen), f"{text}\n".encode())
        editor.say(f"Saved {chosen}")


_action = partial(Action, menu="Layer", enabled=_layers)
_planning = partial(_action, section="plan")

ACTIONS = [
    _action(
        "layer.solo",
        "Solo",
        _solo,
        shortcut="Ctrl+Alt+H",
        section="layer",
        checked=lambda e: e.service(Solo).layers,
        help="Show only the selected layers.",
    ),
    _action(
        "layer.step_front",
        "Move Layer Up",
        partial(_step, True),
        shortcut="Alt+Up",
        icon="mdi6.arrow-up",
        section="layer",
        help="Past a layer, or into another segment.",
    ),
    _action(
        "layer.step_back",
        "Move Layer Down",
        partial(_step, False),
        shortcut="Alt+Down",
        icon="mdi6.arrow-down",
        section="layer",
        help="Past a layer, or into another segment.",
    ),
    _planning(
        "layer.strategy",
        "Switch Cached and Live",
        lambda e: edits.switch(e.document, _segment(e)),
        shortcut="Ctrl+T",
        icon="mdi6.swap-horizontal",
        help="For the layer's whole segment.",
    ),
    _planning(
        "layer.isolate",
        "Give Layer Its Own Segment",
        lambda e: edits.isolate(e.document, _layers(e)),
        shortcut="Ctrl+Shift+T",
        icon="mdi6.arrow-split-horizontal",
        help="Live if it was cached, and else cached.",
    ),
    _planning("layer.split", "Split Segment Below Layer", _split, shortcut="Ctrl+K"),
    _planning(
        "layer.merge_front",
        "Merge with Segment Above",
        partial(_merge, True),
        shortcut="Alt+Shift+Up",
    ),
    _planning(
        "layer.merge_back",
        "Merge with Segment Below",
        partial(_merge, False),
        shortcut="Alt+Shift+Down",
    ),
    _planning(
        "layer.suggest",
        "Suggest Plan",
        _suggest,
        icon="mdi6.auto-fix",
        help="Play the scene for a moment, and propose which layers to draw live.",
    ),
    Action(
        "layer.copy_snapshot",
        "Copy Diagnostics Snapshot",
        _copy_snapshot,
        "Layer",
        icon="mdi6.content-copy",
        section="snapshot",
    ),
    Action(
        "layer.save_snapshot",
        "Save Diagnostics Snapshot…",
        _save_snapshot,
        "Layer",
        section="snapshot",
    ),
]
