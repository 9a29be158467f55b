"""One pipe for each kind of content. An entity with several draws them in this order."""

from typing import Any

from render.art.drawable import Drawable
from render.art.resources import Pipe, Resources
from render.draw.pipes.bitmap_text import bitmap_text_pipe
from render.draw.pipes.controls import CONTROL_PIPES
from render.draw.pipes.mesh import mesh_pipe
from render.draw.pipes.model import model_pipe
from render.draw.pipes.particles import particles_pipe
from render.draw.pipes.solid import shape_pipe
from render.draw.pipes.sprite import sprite_pipe
from render.draw.pipes.tile_map import tile_map_pipe
from render.draw.pipes.video import VideoDrawable


def _text_pipe(text: Any, resources: Resources) -> Drawable | None:
    # It imports Qt, which scenes without text need not wait for.
    from render.draw.pipes.text import text_pipe

    return text_pipe(text, resources)


PIPES: dict[str, Pipe] = {
    "tileMap": tile_map_pipe,
    "shape": shape_pipe,
    **CONTROL_PIPES,
    "sprite": sprite_pipe,
    "video": VideoDrawable,
    "mesh": mesh_pipe,
    "model": model_pipe,
    "particles": particles_pipe,
    "text": _text_pipe,
    "bitmapText": bitmap_text_pipe,
}
