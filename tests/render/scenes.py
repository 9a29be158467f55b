"""Small scenes of plain colour, whose right picture is easy to work out."""

import numpy as np

from render.scene import EntityData, LayerData, Scene, Sprite, Stage, new_id

WHITE = {"white": np.full((4, 4, 4), 255, np.uint8)}


def block(x, y, width, height, tint="#ffffff", id=None, components=None, **fields):
    """A rectangle by its top left corner, which is also its origin."""
    sprite = Sprite("white", anchor=(0, 0), size=(width, height))
    components = {"sprite": sprite, **(components or {})}
    return EntityData(id or new_id(), position=(x, y), tint=tint, components=components, **fields)


def scene(*entities, size=(64, 48), background="#000000", stage=None, **layer_fields):
    layer = LayerData("layer", entities=entities, **layer_fields)
    return Scene(stage=Stage(size, background, **(stage or {})), layers=(layer,))


def color_at(picture, x, y):
    return "#" + bytes(picture[y, x, :3].tolist()).hex()


ROUNDING = 1
"""The draw that turns a frame of deep colour into bytes."""
