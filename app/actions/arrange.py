"""The Arrange menu, and nudging. Left, right, up and down are as the viewport shows them."""

from functools import partial

import numpy as np

from app.actions.edit import has_entities, has_selection
from editor.actions import Action
from editor.context import Editor
from editor.edits import EditError, entities, layers
from editor.edits.entities import Direction
from editor.target import title_of
from editor.viewport.gizmo import SelectionBox, WidgetTransform, about
from render.ecs.rows import Column, Rows
from render.geometry import Affine, Box
from render.scene import Occluder

FAR_NUDGE = 10


def _frame(editor: Editor) -> SelectionBox:
    frame = editor.viewport.gizmo.frame()
    if frame is None or frame.locked:
        raise EditError("The selection is locked")
    return frame


def _nudge(right: int, down: int, editor: Editor) -> None:
    """By pixels of the layer. Nudges in a row are one step."""
    frame = _frame(editor)
    grip = WidgetTransform(editor.viewport, frame.rows, "Nudge")
    with editor.document.transaction(grip.label, merge="nudge"):
        grip.shift(np.multiply([(right, down)], editor.viewport.layer_matrix(frame.layer).stretch))


def _flip(scale: tuple[int, int], editor: Editor) -> None:
    frame = _frame(editor)
    WidgetTransform(editor.viewport, frame.rows, "Flip").transform(
        about(frame.pivot, Affine.of(scale=scale))
    )


def _align(axis: int, share: float, editor: Editor) -> None:
    """Several with one another; one with the camera's frame."""
    viewport, rows = editor.viewport, _frame(editor).rows
    boxes = viewport.picker.subtree_boxes(rows)
    texts = _unround_texts(editor, rows, boxes)
    starts, ends = boxes[:, axis], boxes[:, axis + 2]
    low, high = starts.min(), ends.max()
    if len(rows) == 1:
        stage = viewport.stage_matrix().box(Box(0, 0, *editor.document.world.settings.stage.size))
        low, high = stage[axis], stage[axis + 2]
    moves = np.zeros((len(rows), 2))
    moves[:, axis] = (low - starts) * (1 - share) + (high - ends) * share
    grip = WidgetTransform(viewport, rows, "Align")
    for at in texts:  # letters are sharp only on whole pixels
        to_widget = viewport.layer_matrix(editor.document.world.tree.layer_of(rows[at]))
        origin = to_widget.points(grip.edit.matrices[4:, at])
        whole = to_widget.inverted().points(origin + moves[at]).round()
        moves[at, axis] = (to_widget.points(whole) - origin)[axis]
    grip.shift(moves)


def _unround_texts(editor: Editor, rows: Rows, boxes: Column) -> list[int]:
    """Shift the boxes of lone texts to where their anchors put them. Returns their places.

    A text is drawn up to half a pixel from there, so that its letters start on a whole one.
    """
    world, picker = editor.document.world, editor.viewport.picker
    if (store := world.stores.get("text")) is None:
        return []
    places = np.flatnonzero(store.present[rows] & (world.tree.size[rows] == 1))
    own, matrices = picker.own_boxes(rows[places]), picker.matrices(rows[places])
    anchors = np.reshape([text.anchor for text in store.evaluated[rows[places]]], (-1, 2))
    x, y = (-anchors * (own[:, 2:] - own[:, :2]) - own[:, :2]).clip(-0.5, 0.5).T
    boxes[places] += np.tile(matrices[:2] * x + matrices[2:4] * y, (2, 1)).T
    return list(map(int, places))


def _distribute(axis: int, editor: Editor) -> None:
    """With equal gaps, between the outermost two."""
    rows = _frame(editor).rows
    if len(rows) < 3:
        raise EditError("Select three or more entities to distribute")
    boxes = editor.viewport.picker.subtree_boxes(rows)
    order = np.argsort(boxes[:, axis] + boxes[:, axis + 2], kind="stable")
    starts, ends = boxes[order, axis], boxes[order, axis + 2]
    steps = ends - starts + (ends[-1] - starts[0] - (ends - starts).sum()) / (len(rows) - 1)
    moves = np.zeros((len(rows), 2))
    moves[order, axis] = starts[0] + np.cumsum(steps) - steps - starts
    WidgetTransform(editor.viewport, rows, "Distribute").shift(moves)


def _reorder(direction: Direction, editor: Editor) -> None:
    document = editor.document
    reorder = entities.reorder if document.selection else layers.reorder
    reorder(document, document.target.ids, direction)


def _toggle(field: str, verbs: tuple[str, str], editor: Editor) -> None:
    document = editor.document
    value = document.get(document.target, field) is not True
    label = f"{verbs[value]} {title_of(document.world, document.target)}"
    document.set(document.target, field, value, label)


def selection_has(component: str, editor: Editor) -> bool:
    document = editor.document
    store = document.world.stores.get(component)
    return bool(document.selection and store and store.present[document.selection.rows].all())


def toggle_component(name: str, fresh: object, labels: tuple[str, str], editor: Editor) -> None:
    """Remove it if all of the selection has it, or else add it. `labels` name those two steps."""
    document, remove = editor.document, selection_has(name, editor)
    label = labels[0] if remove else labels[1]
    document.update(document.target, name, lambda old: None if remove else old or fresh, label)


def _group(editor: Editor) -> None:
    entities.group(editor.document, editor.document.selection.ids)


def _ungroup(editor: Editor) -> None:
    entities.ungroup(editor.document, editor.document.selection.ids)


_toggle_shadow = partial(
    toggle_component, "occluder", Occluder(), ("Cast no shadow", "Cast shadow")
)
_on_entities = partial(Action, menu="Arrange", enabled=has_entities)
_on_either = partial(Action, menu="Arrange", enabled=has_selection)
_ORDERS: tuple[tuple[Direction, str, str, str], ...] = (
    ("front", "Bring to Front", "Ctrl+PgUp", "arrange-bring-to-front"),
    ("forward", "Bring Forward", "PgUp", "arrange-bring-forward"),
    ("backward", "Send Backward", "PgDown", "arrange-send-backward"),
    ("back", "Send to Back", "Ctrl+PgDown", "arrange-send-to-back"),
)
_ALIGNMENTS = (
    ("left", 0, 0.0, "horizontal-left"), ("center", 0, 0.5, "horizontal-center"),
    ("right", 0, 1.0, "horizontal-right"), ("top", 1, 0.0, "vertical-top"),
    ("middle", 1, 0.5, "vertical-center"), ("bottom", 1, 1.0, "vertical-bottom"),
)  # fmt: skip
_ARROWS = (("Left", -1, 0), ("Right", 1, 0), ("Up", 0, -1), ("Down", 0, 1))

ACTIONS = [
    _on_entities("arrange.group", "Group", _group, shortcut="Ctrl+G", icon="mdi6.group"),
    _on_entities("arrange.ungroup", "Ungroup", _ungroup, shortcut="Ctrl+Shift+G",
                 icon="mdi6.ungroup"),
    _on_either("arrange.lock", "Lock or Unlock", partial(_toggle, "locked", ("Unlock", "Lock")),
               shortcut="Ctrl+L", icon="mdi6.lock-outline"),
    _on_either("arrange.hide", "Hide or Show", partial(_toggle, "visible", ("Hide", "Show")),
               shortcut="Ctrl+H", icon="mdi6.eye-off-outline"),
    _on_entities("arrange.shadow", "Casts Shadow", _toggle_shadow, icon="mdi6.box-shadow",
                 checked=partial(selection_has, "occluder"), toolbar=True,
                 help="The selection blocks lights."),
    *(_on_either(f"arrange.{way}", title, partial(_reorder, way), shortcut=keys,
                 icon=f"mdi6.{icon}", section="order") for way, title, keys, icon in _ORDERS),
    _on_entities("arrange.flip_x", "Flip Horizontally", partial(_flip, (-1, 1)), shortcut="X",
                 icon="mdi6.flip-horizontal", section="place"),
    _on_entities("arrange.flip_y", "Flip Vertically", partial(_flip, (1, -1)), shortcut="Y",
                 icon="mdi6.flip-vertical", section="place"),
    *(_on_entities(f"arrange.align_{side}", f"Align {side.capitalize()}",
                   partial(_align, axis, share), menu="Arrange/Align", icon=f"mdi6.align-{icon}",
                   section="place") for side, axis, share, icon in _ALIGNMENTS),
    *(_on_entities(f"arrange.distribute_{way}", f"Distribute {way.capitalize()}ly",
                   partial(_distribute, axis), menu="Arrange/Align", section="place",
                   icon=f"mdi6.distribute-{way}-center")
      for axis, way in enumerate(("horizontal", "vertical"))),
    *(_on_entities(f"arrange.nudge_{key.lower()}_{by}", f"Nudge {key} {by} px",
                   partial(_nudge, right * by, down * by), menu="Arrange/Nudge",
                   shortcut=held + key, section="place", viewport_only=True)
      for by, held in ((1, ""), (FAR_NUDGE, "Shift+")) for key, right, down in _ARROWS),
]  # fmt: skip
