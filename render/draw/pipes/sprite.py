"""Sprites."""

from render.draw.drawable import Drawable, Stamp
from render.draw.resources import Resources
from render.geometry import Affine
from render.scene.sprites import Sprite


def sprite_pipe(sprite: Sprite, resources: Resources) -> Drawable:
    picture = resources.picture(sprite.image, sprite.region, sprite.sampling, sprite.color_key)
    width, height = sprite.size or picture.box.size
    across, down = sprite.anchor or (0.5, 0.5)
    return Drawable(Stamp(picture, Affine(width, 0, 0, height, -across * width, -down * height)))
