"""One pipe for each kind of content. An entity with several draws them in this order."""

from render.draw.pipes.sprite import sprite_pipe
from render.draw.resources import Pipe

PIPES: dict[str, Pipe] = {
    "sprite": sprite_pipe,
}
