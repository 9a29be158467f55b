"""The Add menu. Whatever is added shows at once, without being set up."""

from functools import partial
from typing import Any

from app.actions.placing import add_at, place
from app.documents import DocumentFiles
from assets import readers
from editor.actions import Action
from editor.context import Editor
from editor.drops import DraggedAsset
from editor.edits import layers
from editor.target import SCENE, EditTarget
from render.draw.pipes.fonts import DEFAULT_FONT
from render.scene import Ambient, Blur, Fog, Light, Marker, Particles, Shape, Text, TileMap

DUSK = Ambient(level=0.6, color="#141a33")


def _add_images(editor: Editor) -> None:
    known = sorted({*readers.IMAGE_SUFFIXES, *readers.SHEET_SUFFIXES})
    suffixes = " ".join(f"*{each}" for each in known)
    paths = editor.service(DocumentFiles).choose("Add Images", [f"Images and sheets ({suffixes})"])
    place(editor, [DraggedAsset(str(path)) for path in paths])


def _add_light(editor: Editor) -> None:
    radius = float(round(max(editor.document.world.settings.stage.size) * 0.45))
    add_light(editor, Light(radius, "#ffd9a0", 1.4, 1.5), "Light")


def add_light(editor: Editor, light: Light, name: str) -> str:
    """The first light brings dusk with it, since in full daylight it would hardly show."""
    document = editor.document
    lights = document.world.stores.get("light")
    is_first = lights is None or not lights.present.any()
    with document.transaction(f"Add {name}"):
        if is_first and document.get(SCENE, "ambient") == Ambient():
            document.set(SCENE, "ambient", DUSK)
            editor.say("The scene's ambient was dimmed, so that the light shows")
        return add_at(editor, {"light": light}, name)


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
           toolbar=True, section="main", help="Add a light."),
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
