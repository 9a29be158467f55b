"""A Godot 4 scene of native nodes, with the scripts and shaders that keep it alive."""

from pathlib import Path
from string import Template

import resources
from assets.atomic import patiently
from assets.exporters.godot.tree import scene_tree
from assets.exporters.godot.tscn import names_in, quoted, scene_text
from assets.exporters.godot.workshop import Workshop
from assets.exporters.job import Job
from assets.exporters.live import compile_scene, model
from assets.exporters.media import MediaFormats
from assets.exporters.output import OutputFolder
from assets.exporters.players import copy_player
from render.collector import collector_paused

_FOLDER = resources.ROOT / "godot"
_FORMATS = MediaFormats(sound=("wav", "vorbis", "mp3"), video=("frames",))
_PREVIEW = "preview.tscn"
_STRETCH = {
    "noScale": ("disabled", "keep"),
    "exactFit": ("canvas_items", "ignore"),
    "fixedWidth": ("canvas_items", "keep_width"),
    "fixedHeight": ("canvas_items", "keep_height"),
    "fixedNarrow": ("canvas_items", "expand"),
}


def write(job: Job, output: OutputFolder) -> bytes:
    """The scene's own words are only ever quoted values and node names, never code."""
    shop = Workshop(job, compile_scene(job, _FORMATS), output)
    root = scene_tree(shop)
    with collector_paused():
        text = scene_text(root, names_in(_text_of(output.folder / "scene.tscn")))
    shop.report()
    copy_player(output, _FOLDER, "scripts/*.gd", "shaders/*.gdshader*", _PREVIEW)
    if project := _project(job, shop.scene, output.folder):
        output.write("project.godot", project.encode())
    return text.encode()


def _project(job: Job, scene: model.LiveScene, folder: Path) -> str:
    """Empty within a project of the user's. Godot rewrites ours, and then that stays as it is."""
    if any((parent / "project.godot").is_file() for parent in folder.resolve().parents):
        return ""
    mode, aspect = _STRETCH.get(scene.scale_mode, ("canvas_items", "keep"))
    (width, height), earlier = scene.size, _text_of(folder / "project.godot")
    if earlier and f'"res://{_PREVIEW}"' not in earlier:
        return ""
    size = {f"window/size/viewport_width={width}", f"window/size/viewport_height={height}"}
    if size.issubset(earlier.splitlines()):
        return earlier
    page = Template((_FOLDER / "project.template").read_text("utf-8"))
    return page.substitute(
        name=quoted(job.name), width=width, height=height, mode=mode, aspect=aspect
    )


def _text_of(file: Path) -> str:
    return patiently(file.read_bytes, file).decode(errors="replace") if file.is_file() else ""
