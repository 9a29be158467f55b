"""A sprite on a small stage, and what a chain of filters makes of it."""

import numpy as np
from msgspec.structs import replace

from render.pipeline import View
from render.scene import EntityData, LayerData, Scene, Sprite, Stage

SIZE = (120, 96)
HEAD = "#version 330 core\nin vec2 vTextureCoord;\nuniform sampler2D uSampler;\nout vec4 color;\n"


def glsl(body, declarations=""):
    """The body is on line 7."""
    return f"{HEAD}{declarations}\nvoid main() {{\n{body}\n}}\n"


def art(translucent=False):
    """40 by 32: smooth colour, with a white patch and a hole."""
    y, x = np.mgrid[0:1:32j, 0:1:40j]
    alpha = 0.3 + 0.5 * y if translucent else np.ones_like(x)
    pixels = np.dstack([x, 0.5 + 0.4 * np.sin(5 * y), 1 - x * y, alpha])
    pixels[4:14, 6:18, :3], pixels[18:26, 22:32, 3] = 1, 0
    return np.rint(pixels * 255).astype(np.uint8)


def staged(filters=(), on="entity", size=SIZE):
    """The sprite's top left corner is at (40, 32)."""
    own = {place: tuple(filters) if place == on else () for place in ("entity", "layer", "scene")}
    sprite = {"sprite": Sprite("art", anchor=(0, 0))}
    entity = EntityData("art", position=(40, 32), components=sprite, filters=own["entity"])
    layer = LayerData("layer", entities=(entity,), filters=own["layer"])
    return Scene(stage=Stage(size), layers=(layer,), filters=own["scene"])


def premultiplied(engine, zoom=1, view=None, time=0.0):
    width, height = engine.world.settings.stage.size
    view = view or View(engine.world, (round(width * zoom), round(height * zoom)), transparent=True)
    image = engine.renderer.render(view, time)
    return engine.renderer.device.read_pixels(image.texture, image.area(image.rect)) / 255


def set_filters(world, filters, on="entity"):
    if on == "entity":
        world.set_component(world.row("art"), "filters", tuple(filters) or None)
    elif on == "layer":
        world.set_layer(replace(world.authored_layer("layer"), filters=tuple(filters)))
    else:
        world.set_settings(replace(world.authored_settings, filters=tuple(filters)))


def worst(picture, expected):
    """The largest difference, in levels of 255."""
    return round(np.abs(picture - expected).max() * 255, 6)
