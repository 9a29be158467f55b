"""The Add menu's further shapes, meshes, bitmap text, media, models and particle presets."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from msgspec.structs import replace

from app.actions.placing import add_at, adding_files, choose_art
from assets import readers, relative_path
from editor.actions import Action
from editor.context import Editor
from editor.edits.points import grid_mesh
from render.scene import Emission, Marker, PathStep, Shape, Stroke
from render.scene.media import SOUND_SUFFIXES, VIDEO_SUFFIXES
from render.scene.models import MODEL_SUFFIXES
from render.scene.particles import PARTICLE_PRESETS

_WEATHER = ("rain", "snow")
_SHINING = ("fire", "sparks", "fireflies")
_MESH_CELLS = 3
_PENTAGON = ((0, -60), (57, -19), (35, 49), (-35, 49), (-57, -19))
_WAVE = (PathStep((-90, 0)), PathStep((90, 0), ((-30, -110), (30, 110))))
_LINE = Stroke("#ffffff", 6, "round", "round")


def _add(editor: Editor, name: str, components: dict[str, Any], tool: str) -> None:
    add_at(editor, components, name)
    if tool:
        editor.viewport.set_tool(tool)


def _add_preset(editor: Editor, preset: str) -> None:
    """Weather falls from above the stage, over all of it."""
    particles, at = PARTICLE_PRESETS[preset], None
    if preset in _WEATHER:
        width, height = editor.document.world.settings.stage.size
        at = editor.viewport.stage_matrix().point(width / 2, -20)
        particles = replace(
            particles,
            area=(round(width + height * 0.35), 0),
            lifespan=round(particles.lifespan * height / 720, 2) or 0.01,
            max_particles=min(
                max(round(particles.max_particles * width * height / 1280 / 720), 20), 20_000
            ),
        )
    shining = {"emission": Emission()} if preset in _SHINING else {}
    add_at(editor, {"particles": particles, **shining}, preset.capitalize(), at)


def _add_meshes(editor: Editor) -> None:
    for file in choose_art(editor, "Add Mesh", "Images", readers.IMAGE_SUFFIXES):
        path = relative_path(file, editor.document.folder)
        mesh = grid_mesh(path, readers.image_size(file), _MESH_CELLS)
        _add(editor, file.stem, {"mesh": mesh}, "points")


def _from_files(title: str, kind: str, suffixes: Iterable[str], icon: str, help: str) -> Action:
    key, run = title.lower().replace(" ", "_"), adding_files(f"Add {title}", kind, suffixes)
    return Action(
        f"add.{key}", f"{title}…", run, "Add", icon=f"mdi6.{icon}", section="things", help=help
    )


def _outline(title: str, icon: str, tool: str = "", **components: Any) -> Action:
    run = partial(_add, name=title, components=components, tool=tool)
    key = title.lower().replace(" ", "_")
    return Action(
        f"add.{key}", title, run, "Add/More Shapes", icon=f"mdi6.{icon}", section="things"
    )


ACTIONS = [
    Action("add.mesh", "Mesh…", _add_meshes, "Add", icon="mdi6.vector-triangle", section="things",
           help="Add an image on a grid of points that bend it."),
    _from_files("Bitmap Text", "BMFont files", [".fnt"], "format-font",
                "Add text in a BMFont file's letters."),
    _from_files("Video", "Video", VIDEO_SUFFIXES, "filmstrip", "Add a video, with its sound."),
    _from_files("Sound", "Sound", SOUND_SUFFIXES, "volume-high", "Add a sound to the timeline."),
    _from_files("Model", "glTF models", MODEL_SUFFIXES, "cube-scan",
                "Add a 3D model from a glTF file."),
    _outline("Rounded Rectangle", "square-rounded-outline", shape=Shape("roundedRect", (160, 100))),
    _outline("Arc", "chart-arc", shape=Shape("arc", fill=None, stroke=_LINE, closed=False)),
    _outline("Polygon", "pentagon-outline", "points", shape=Shape("polygon", points=_PENTAGON)),
    _outline("Path", "vector-curve", "points",
             shape=Shape("path", fill=None, stroke=_LINE, path=_WAVE, closed=False)),
    _outline("Rectangle Marker", "vector-rectangle", marker=Marker("rect")),
    _outline("Polygon Marker", "vector-polygon", "points",
             marker=Marker("polygon", points=_PENTAGON)),
    *(
        Action(f"add.particles.{preset}", preset.capitalize(), partial(_add_preset, preset=preset),
               "Add/Particle Presets", icon="mdi6.shimmer", section="things")
        for preset in PARTICLE_PRESETS
    ),
]  # fmt: skip
