"""Bounced light as a still picture, for exports."""

from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from render.canvas import Canvas, Encoder, shader
from render.lighting.view_lighting import ViewLighting
from render.lighting.world_lights import WorldLights
from render.projection import Projection
from render.scene.stage import Camera
from render.scene.tree import Layer
from render.view import View, Window

_TILE = 2048


def bounce_picture(
    encoder: Encoder, lights: WorldLights, view: View, layer: Layer, time: float = 0.0
) -> NDArray[np.float32]:
    """[row, column, RGB]: what bounce adds to a layer's illumination. It may pass 1.

    The view's `window` and `size` choose a rectangle of the layer's plane, and no camera plays a
    part. `lights` must be in sync at that time. It submits the encoder's commands.
    """
    view = replace(view, window=view.window or Window(), camera=Camera(), parallax=False, tile=None)
    width, height = Projection(view).output.size
    light = np.zeros((height, width, 3), np.float32)
    lighting = ViewLighting(lights)
    for y, x in product(range(0, height, _TILE), range(0, width, _TILE)):
        part = light[y : y + _TILE, x : x + _TILE]
        projection = Projection(replace(view, tile=(x, y, part.shape[1], part.shape[0])))
        lighting.update(projection, view.settings, time, enabled=True)
        if (lit := lighting.of_layer(layer)) is None:
            break
        canvas = Canvas.scratch(encoder, projection.output, format="rgba32f")
        canvas.clear()
        if uniforms := lighting.bounce.reading(canvas, lit.bounce, lit.audiences):
            canvas.draw(shader("bounce/picture.frag"), uniforms)
        encoder.submit()
        area = canvas.image.area(projection.output)
        part[:] = encoder.device.read_pixels(canvas.image.texture, area)[..., :3]
    return light
