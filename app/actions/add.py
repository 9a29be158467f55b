"""The Add menu. Whatever is added shows at once, without being set up."""

from functools import partial
from typing import Any

import numpy as np

from app.actions.placing import add_at, adding_files
from assets import readers
from editor.actions import Action
from editor.context import Editor
from editor.edits import layers
from editor.target import SCENE, EditTarget
from editor.viewport.tool import Point
from render.draw.pipes.fonts import DEFAULT_FONT
from render.geometry import Affine, Box
from render.scene import Ambient, Blur, Fog, Light, Marker, Particles, Shape, Text, TileMap

DUSK = Ambient(level=0.6, color="#141a33")
_BRIGHT_REACH = 0.6
"""Past this share of its radius, a new light is too faint to notice."""
_LARGEST_LAMP = 0.15
"""A share of the stage."""
_add_images = adding_files(
    "Add Images", "Images and sheets", (*readers.IMAGE_SUFFIXES, *readers.SHEET_SUFFIXES)
)


def _add_light(editor: Editor) -> None:
    """Where it would find nothing to light in its own plane, it lights all layers."""
    document, viewport = editor.document, editor.viewport
    radius = float(round(max(document.world.settings.stage.size) * 0.45))
    with document.transaction("Add Light"):
        lamp = add_light(editor, Light(radius, "#ffd9a0", 1.4, 1.5), "Light", _on_lamp(editor))
        row, world = document.world.row(lamp), document.world
        own = world.authored_layer(document.ensure_layer())
        lit = [each for each in world.authored_layers if each.lighting in ("full", "noShadows")]
        plane = {each.id for each in lit if each.parallax == own.parallax}
        space = viewport.layer_matrix(own.id).inverted()
        place = np.array((space @ viewport.entity_matrix(row)).point(0, 0))
        art = viewport.picker.art_in(plane, space)
        distances = np.hypot(*(np.clip(place, art[:, :2], art[:, 2:]) - place).T)
        if len(plane) < len(lit) and not (distances < radius * _BRIGHT_REACH).any():
            document.set(EditTarget.entities(lamp), "light.layers", "all")
            editor.say("No art is near the light in its own plane, so it lights all layers")


def _on_lamp(editor: Editor) -> Point | None:
    """The middle of the one selected sprite, if it is small, in view and casts no shadow."""
    world, rows, viewport = editor.document.world, editor.document.selection.rows, editor.viewport
    if len(rows) != 1:
        return None
    if not world.component(int(rows[0]), "sprite") or world.component(int(rows[0]), "occluder"):
        return None
    box = viewport.picker.joined_box(rows)
    stage = viewport.stage_matrix().box(Box(0, 0, *world.settings.stage.size))
    x, y = Affine.onto(box).point(0.5, 0.5)
    is_small = max(box.size) < max(stage.size) * _LARGEST_LAMP
    return (x, y) if is_small and viewport.rect().contains(int(x), int(y)) else None


def add_light(editor: Editor, light: Light, name: str, at: Point | None = None) -> str:
    """The first light brings dusk with it, since in full daylight it would hardly show."""
    document = editor.document
    lights = document.world.stores.get("light")
    is_first = lights is None or not lights.present.any()
    with document.transaction(f"Add {name}"):
        if is_first and document.get(SCENE, "ambient") == Ambient():
            document.set(SCENE, "ambient", DUSK)
            editor.say("The scene's ambient was dimmed, so that the light shows")
        return add_at(editor, {"light": light}, name, at)


def _add_blur(editor: Editor) -> None:
    document = editor.document
    target = document.target if document.target.ids else EditTarget.layers(document.ensure_layer())
    document.update(target, "filters", lambda chain: (*chain, Blur(radius=(8, 8))), "Add blur")


def _add_fog(editor: Editor) -> None:
    """It is wider than the stage, since its ends fade."""
    width, height = editor.document.world.settings.stage.size
    size, wisp = (round(width * 1.3, 0), round(height * 0.36, 0)), max(round(width * 0.19, 0), 1.0)
    fog = Fog(density=0.6, size=size, wisps=0.9, wisp_size=wisp, wind=round(width / 80, 1))
    add_at(editor, {"fog": fog}, "Fog")


def _entity(key: str, title: str, icon: str, **components: Any) -> Action:
    run = partial(add_at, components=components, name=title)
    return Action(f"add.{key}", title, run, "Add", icon=f"mdi6.{icon}", section="things")


ACTIONS = [
    Action("layer.add", "Layer", lambda e: layers.add(e.document), "Add", "Ctrl+Shift+N",
           "mdi6.layers-plus", toolbar=True, section="main", help="Add a layer in front."),
    Action("add.image", "Images…", _add_images, "Add", "Ctrl+I", "mdi6.image-plus", toolbar=True,
           section="main", help="Add images or sheets."),
    Action("add.light", "Light", _add_light, "Add", "Ctrl+Shift+L", "mdi6.lightbulb-on-outline",
           toolbar=True, section="main", help="Add a light, on the selected lamp if there is one."),
    Action("add.blur", "Blur", _add_blur, "Add", icon="mdi6.water-outline", toolbar=True,
           section="main", help="Blur the selection, or else the current layer."),
    _entity("rectangle", "Rectangle", "rectangle-outline", shape=Shape(size=(160, 100))),
    _entity("ellipse", "Ellipse", "ellipse-outline", shape=Shape("ellipse")),
    _entity("text", "Text", "format-text", text=Text("Text", font=DEFAULT_FONT, font_size=48)),
    _entity("particles", "Particles", "shimmer", particles=Particles(prewarm=True)),
    Action("add.fog", "Fog", _add_fog, "Add", icon="mdi6.weather-fog", section="things"),
    _entity("tile_map", "Tile Map", "grid", tileMap=TileMap()),
    _entity("marker", "Marker", "map-marker-outline", marker=Marker()),
    _entity("group", "Empty Entity", "vector-point"),
]  # fmt: skip
