"""The Add menu's water, light shafts, sway and grades. Each fits itself to the selection."""

from functools import partial

import numpy as np
from msgspec.structs import replace

from editor.actions import Action
from editor.context import Editor
from editor.target import SCENE, EditTarget
from editor.viewport.tool import Point
from render.scene import Curves, Filter, Levels, LightShafts, Shader, Water

_MENU = "Add/Atmosphere"
_GENTLE_CONTRAST = (0.0, 0.0), (0.25, 0.21), (0.75, 0.79), (1.0, 1.0)
_LEAN = 0.06
"""How far a new sway moves the tip, as a share of the height."""


def _append(editor: Editor, target: EditTarget, step: Filter, title: str) -> None:
    document = editor.document
    with document.transaction(f"Add {title}"):
        document.update(target, "filters", lambda chain: (*chain, step))
        document.select_in_step(target)


def _layer_of(editor: Editor) -> str | None:
    """The one in whose space the selection's filters work. None is the world."""
    selection = editor.document.selection
    if selection.ids:
        return editor.document.world.tree.layer_of(int(selection.rows[0]))
    return selection.layers[0] if selection.layers else None


def _in_frame(editor: Editor, across: float, down: float) -> Point:
    """The selection's point that shows at these shares of the camera's frame."""
    viewport, (width, height) = editor.viewport, editor.document.world.settings.stage.size
    matrix = viewport.layer_matrix(_layer_of(editor)).inverted() @ viewport.stage_matrix()
    x, y = matrix.point(across * width, down * height)
    return float(round(x)), float(round(y))


def _add_water(editor: Editor) -> None:
    """Entities stand on their reflection, and so do layers whose art ends above the line."""
    selection, viewport = editor.document.selection, editor.viewport
    level = _in_frame(editor, 0.5, 2 / 3)[1]
    space = viewport.layer_matrix(_layer_of(editor)).inverted()
    if selection.ids:
        level = round(viewport.picker.joined_box(selection.rows, space).y1, 0)
    elif len(art := viewport.picker.art_in(set(selection.layers), space)):
        level = min(level, round(float(art[:, 3].max()), 0))
    _append(editor, selection.target, Water(level, color="#b4cde1"), "water")


def _add_shafts(editor: Editor) -> None:
    """From one selected entity they go on the scene, so that all layers can shade them."""
    document = editor.document
    selection, (width, height) = document.selection, document.world.settings.stage.size
    step = LightShafts(_in_frame(editor, 0.65, 0.2), radius=round(0.7 * max(width, height), 0))
    if len(selection) != 1:
        _append(editor, selection.target, step, "light shafts")
        return
    row, viewport = int(selection.rows[0]), editor.viewport
    x, y = (viewport.layer_matrix(None).inverted() @ viewport.entity_matrix(row)).point(0, 0)
    step = replace(step, origin=(round(x, 0), round(y, 0)), follow=selection.ids[0])
    light = document.world.component(row, "light")
    if light:
        radius = min(1.5 * light.radius, step.radius)
        step = replace(step, radius=radius, threshold=0.3, color=light.color)
    _append(editor, SCENE, step, "light shafts")


def _sprites(editor: Editor) -> list[int]:
    """The selected ones, and those in selected groups."""
    world = editor.document.world
    rows = world.tree.with_descendants(editor.document.selection.rows)
    return list(world.store("sprite").among(rows).tolist())


def _add_sway(editor: Editor) -> None:
    document, rows = editor.document, _sprites(editor)
    if not rows:
        editor.warn("Select the sprites that are to sway, or their group")
        return
    x0, y0, x1, y1 = editor.viewport.pictures.bounds(np.array(rows)).T
    tallness = np.nan_to_num(np.median((y1 - y0) / np.maximum(x1 - x0, 1)), nan=1)
    shader = Shader("sway", sway=round(min(_LEAN * float(tallness), 0.5), 3))
    target = EditTarget.entities(document.world.ids[rows].tolist())
    document.set(target, "shader", shader, "Add sway")


def _add_grade(editor: Editor, step: Filter) -> None:
    _append(editor, editor.document.selection.target, step, type(step).__name__.lower())


ACTIONS = [
    Action("add.water", "Water", _add_water, _MENU, icon="mdi6.waves", section="things",
           help="Mirror the selection, or else the scene, below a line."),
    Action("add.light_shafts", "Light Shafts", _add_shafts, _MENU, icon="mdi6.weather-sunset",
           section="things", help="Add beams from the selected light, or from a bright sky."),
    Action("add.sway", "Sway in the Wind", _add_sway, _MENU, icon="mdi6.weather-windy",
           section="things", enabled=lambda editor: len(editor.document.selection),
           help="Let the selected sprites bend, each from its foot."),
    Action("add.curves", "Curves", partial(_add_grade, step=Curves(_GENTLE_CONTRAST)), _MENU,
           icon="mdi6.chart-bell-curve-cumulative", section="things",
           help="Grade the selection, or else the scene, by curves."),
    Action("add.levels", "Levels", partial(_add_grade, step=Levels(0.03, 0.95)), _MENU,
           icon="mdi6.tune-vertical", section="things",
           help="Set the black and white points of the selection, or else of the scene."),
]  # fmt: skip
