"""One component on a clear stage."""

import numpy as np

from render.pipeline import View
from render.scene import EntityData
from tests.render.scenes import scene


def staged(size=(64, 64), at=(0, 0), sampling="linear", entity=None, **components):
    only = EntityData("it", position=at, components=components, **(entity or {}))
    return scene(only, size=size, stage={"sampling": sampling})


def speckled(width, height, seed=0):
    """Opaque, and no two pixels alike."""
    pixels = np.random.default_rng(seed).integers(30, 256, (height, width, 4), np.uint8)
    pixels[..., 3] = 255
    return pixels


def on_black(pixels):
    return np.rint(pixels[..., :3] * (pixels[..., 3:] / 255))


def extent(picture):
    """x0, y0, x1, y1 of what is not black."""
    rows, columns = np.nonzero(picture[..., :3].max(axis=2) > 8)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def messages(engine):
    engine.frame()
    return [problem.message for problem in engine.problems()]


def assert_close(picture, expected, most=1):
    assert np.abs(picture[..., :3].astype(float) - expected[..., :3]).max() <= most


def assert_cached_equals_live(engine, time):
    live = View(engine.world, engine.view.size, engine.view.window, cache=False)
    assert_close(engine.capture(time), engine.capture(time, live), 4)
