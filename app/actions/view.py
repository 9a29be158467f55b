"""The View menu, with an action for each tool and overlay."""

import math
from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QInputDialog

from editor.actions import Action
from editor.context import Editor
from editor.viewport import Viewport


def viewport_actions(viewport: Viewport) -> Iterator[Action]:
    for tool in viewport.tools.values():
        yield Action(
            f"tool.{tool.id}",
            f"{tool.title} Tool",
            partial(lambda key, _: viewport.set_tool(key), tool.id),
            "Edit/Tool",
            tool.shortcut,
            tool.icon,
            checked=partial(lambda this, _: viewport.tool is this, tool),
            toolbar=True,
            section="tools",
        )
    for overlay in viewport.overlays.values():
        if overlay.title:
            yield Action(
                f"overlay.{overlay.id}",
                overlay.title,
                partial(
                    lambda key, _: viewport.show_overlay(key, not viewport.shows(key)), overlay.id
                ),
                "View/Overlays",
                overlay.shortcut,
                overlay.icon,
                checked=partial(lambda key, _: viewport.shows(key), overlay.id),
                section="overlays",
            )


def _zoom_step(step: int, editor: Editor) -> None:
    """To the next of …, 50, 75, 100, 150, 200, … percent."""
    zoom = editor.viewport.state.zoom
    octave = 2.0 ** math.floor(math.log2(zoom))
    stops = [octave * share for share in (0.5, 0.75, 1, 1.5, 2, 3)][::step]
    editor.viewport.zoom_to(next(stop for stop in stops if (stop / zoom - 1) * step > 1e-6))


def _fit_stage(editor: Editor) -> None:
    editor.document.view.center = None
    editor.viewport.redraw_view()


def _choose_grid(editor: Editor) -> None:
    options = editor.viewport.options
    size, chosen = QInputDialog.getInt(editor.window, "Grid", "Cell, px", options.grid, 1, 100_000)
    if chosen:
        options.grid = size
        editor.viewport.show_overlay("grid", True)


def _clear_guides(editor: Editor) -> None:
    editor.viewport.state.guides = ([], [])
    editor.viewport.update()


def _option(name: str, title: str, menu: str, section: str, icon: str = "") -> Action:
    def flip(editor: Editor) -> None:
        options = editor.viewport.options
        setattr(options, name, not getattr(options, name))
        options.save(editor.settings)
        if name == "snap_grid" and options.snap_grid:
            editor.viewport.show_overlay("grid", True)

    def checked(editor: Editor) -> object:
        return getattr(editor.viewport.options, name)

    return Action(f"view.{name}", title, flip, menu, (), icon, None, checked, bool(icon), section)


def _flip_effect(name: str, editor: Editor) -> None:
    editor.viewport.pictures.effects[name] ^= True
    editor.viewport.redraw_view()


def _effect(name: str, title: str, icon: str) -> Action:
    return Action(
        f"view.{name}",
        title,
        partial(_flip_effect, name),
        "View",
        icon=icon,
        checked=lambda editor: editor.viewport.pictures.effects[name],
        toolbar=True,
        section="effects",
        help="In the viewport only; exports always have it.",
    )


_zooming = partial(Action, menu="View", section="zoom")

ACTIONS = [
    _zooming("view.zoom_in", "Zoom In", partial(_zoom_step, 1), shortcut=("Ctrl++", "Ctrl+="),
             icon="mdi6.magnify-plus-outline"),
    _zooming("view.zoom_out", "Zoom Out", partial(_zoom_step, -1), shortcut="Ctrl+-",
             icon="mdi6.magnify-minus-outline"),
    _zooming("view.actual_size", "Actual Size", lambda e: e.viewport.zoom_to(1), shortcut="Ctrl+0"),
    _zooming("view.frame", "Frame Selection", lambda e: e.viewport.frame_selection(), shortcut="F",
             icon="mdi6.image-filter-center-focus"),
    _zooming("view.fit", "Fit Stage", _fit_stage, shortcut="Shift+F",
             icon="mdi6.fit-to-screen-outline", toolbar=True),
    _zooming("view.reset_camera", "Put Camera Back", lambda e: e.viewport.reset_camera(),
             enabled=lambda e: e.document.view.camera),
    _effect("parallax", "Show Parallax", "mdi6.layers-triple-outline"),
    _effect("light", "Show Light", "mdi6.weather-night"),
    _effect("post", "Show Post", "mdi6.auto-fix"),
    Action("view.cache", "Use Caches", partial(_flip_effect, "cache"), "View", section="effects",
           checked=lambda e: e.viewport.pictures.effects["cache"],
           help="Off, every frame is drawn afresh. The picture is the same."),
    _option("drafts", "Draw Smaller While Moving", "View", "effects"),
    _option("snap_pixels", "Snap to Pixels", "View/Snap", "snap"),
    _option("snap_grid", "Snap to Grid", "View/Snap", "snap", "mdi6.grid"),
    _option("snap_guides", "Snap to Guides", "View/Snap", "snap"),
    _option("snap_objects", "Snap to Objects", "View/Snap", "snap", "mdi6.magnet"),
    Action("view.grid_size", "Grid Size…", _choose_grid, "View", section="snap"),
    Action("view.clear_guides", "Remove Guides", _clear_guides, "View", section="snap"),
    _option("wheel_pans", "Wheel Pans", "View", "snap"),
]  # fmt: skip
