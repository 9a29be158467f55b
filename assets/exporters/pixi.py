"""A web page and a module that play the compiled scene in PixiJS 8."""

import re
from html import escape
from string import Template
from typing import Any

import msgspec

import resources
from assets.exporters.baking import png
from assets.exporters.job import Job
from assets.exporters.layers.entities import markers_of
from assets.exporters.layers.manifest import listed
from assets.exporters.live import Compiled, compile_scene, model
from assets.exporters.live.glsl import for_webgl, included
from assets.exporters.output import OutputFolder
from assets.exporters.players import copy_player
from assets.exporters.records import in_full
from render.canvas import source
from render.ecs import World

PIXI_VERSION = "8.23.0"
_FOLDER = resources.ROOT / "pixi"
_EDITOR_SHADERS = (
    *("fill.vert", "quad.vert", "rects.vert", "triangle.vert"),
    *("image.frag", "picture.frag", "scaled.frag", "solid.frag"),
    *("light/light.vert", "light/shadow.vert", "light/wall.vert"),
    *("light/light.frag", "light/shadow.frag", "light/soften.frag"),
    *("light/lit.frag", "light/emission.frag", "light/relief.frag"),
)
"""The player sets their switches itself, so they go out as they are written."""
_CLIP_DISTANCE = re.compile(r"(?m)^\s*gl_ClipDistance\b.*\n")
"""WebGL has none. The player's scissor does their work."""


def write(job: Job, output: OutputFolder) -> bytes:
    """The scene's own words are only ever in JSON, but for the page's escaped title."""
    live, settings = _written(compile_scene(job), output), job.scene
    manifest = {
        "format": "multiplane-pixi",
        "stage": in_full(settings.stage),
        "properties": listed(settings.properties),
        "markers": markers_of(World(settings)),
        "live": live,
    }
    output.write("layers.json", msgspec.json.encode(manifest))
    copy_player(output, _FOLDER, "**/*.js")
    page = Template((_FOLDER / "index.html").read_text("utf-8"))
    return page.substitute(title=escape(job.name), version=PIXI_VERSION).encode(errors="replace")


def _written(compiled: Compiled, output: OutputFolder) -> dict[str, Any]:
    """Writes the pictures and media. Returns the scene with their files' names, and all GLSL."""
    compiled.media.write(output)
    live: dict[str, Any] = msgspec.to_builtins(compiled.scene)
    for picture, pixels in zip(live["pictures"], compiled.pixels, strict=True):
        picture["file"] = output.unique("pictures", picture.pop("name"), ".png")
        output.write(picture["file"], png(pixels))
    for shader in live["shaders"]:
        del shader["source"]
    glsl = {name: _CLIP_DISTANCE.sub("", included(source(name))) for name in _EDITOR_SHADERS}
    glsl["guest.frag"] = included((_FOLDER / "shaders" / "guest.frag").read_text("utf-8"))
    return live | {"glsl": glsl | {each.name: _with_main(each) for each in compiled.scene.shaders}}


def _with_main(shader: model.Shader) -> str:
    """Its uniforms get the prefix that the player knows, since ours may have the same names."""
    text = for_webgl(shader)
    for name in shader.uniforms:
        text = re.sub(rf"(?<![\w.]){name}\b", f"own0{name}", text)
    main = (_FOLDER / "shaders" / f"{shader.kind}.glsl").read_text("utf-8")
    return text + included(main)
