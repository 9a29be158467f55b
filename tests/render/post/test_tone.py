import numpy as np
import pytest

from render.scene import Ambient, Light, Post, Sprite
from render.scene.lighting import Emission
from tests.render.lighting.reference import contribution, entity, error, night
from tests.render.post.reference import bloom_image, positions, sample

LIGHT = Light(radius=40.0, color="#ffb060", intensity=12.0)
SCENE = 128 / 255 * (0.25 + contribution(LIGHT, 64, 48))


def filmic(color):
    color = color + 0.08 * np.maximum(color.max(axis=-1, keepdims=True) - 1, 0)
    return np.where(color < 0.7, color, 1 - 0.09 / np.maximum(color - 0.4, 0.3))


def lit(post):
    return night(entity("lamp", 64, 48, light=LIGHT), ambient=Ambient(0.75), post=post)


@pytest.mark.parametrize("stops", [-1.5, 1])
def test_each_stop_doubles_the_picture(draw, stops):
    assert error(draw(lit(Post(exposure=stops))), 255 * np.minimum(SCENE, 1) * 2**stops) <= 1.5


@pytest.mark.parametrize("stops", [0, -2])
def test_filmic_rolls_light_past_white_off(draw, stops):
    picture = draw(lit(Post(exposure=stops, tone_map="filmic")))
    assert error(picture, 255 * filmic(SCENE * 2**stops)) <= 1.5


def test_light_past_white_reaches_the_bloom(draw):
    post = Post(glow=0.6, bloom_threshold=1.0, bloom_radius=1.0, exposure=-1, tone_map="filmic")
    bloom = sample(bloom_image(SCENE / 2, 1.0, 1.0), *positions(128, 96))
    assert bloom.max() > 1
    assert error(draw(lit(post)), 255 * filmic(SCENE / 2 + 0.6 * bloom)) <= 5


def test_emission_passes_white_too(draw):
    art = {"art": np.full((4, 4, 4), (200, 80, 20, 255), np.uint8)}
    ember = entity("ember", sprite=Sprite("art", size=(999, 999)), emission=Emission(5))
    picture = draw(night(ember, post=Post(tone_map="filmic")), art)
    assert error(picture, 255 * filmic(5 * np.array([200, 80, 20]) / 255)) <= 1.5
