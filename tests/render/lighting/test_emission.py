import numpy as np
import pytest

from render.scene import (
    Ambient,
    Blur,
    Camera,
    ColorMatrix,
    Haze,
    LayerData,
    Light,
    MemoryAssets,
    Shader,
    Shape,
    Sprite,
)
from render.scene.lighting import Emission
from tests.render.lighting.reference import GREY, HEIGHT, WIDTH, contribution, entity, error, night

ART = {"white": np.full((4, 4, 4), 255, np.uint8)}
ORANGE, BLUE = np.array([192, 96, 32]), np.array([32, 64, 224])
LIGHT, DUSK = Light(radius=70.0, intensity=1.5, layers="all"), Ambient(0.75)
LAMP = entity("lamp", 30, 40, light=LIGHT)
ILLUMINATION = 0.25 + contribution(LIGHT, 30, 40)


def patch(name, x0, x1, tint, **fields):
    sprite = Sprite("white", size=(x1 - x0, HEIGHT), anchor=(0, 0))
    return entity(name, x0, 0, sprite=sprite, tint=tint, **fields)


def between(x0, x1):
    return ((np.arange(WIDTH) >= x0) & (np.arange(WIDTH) < x1))[None, :, None]


def over(below, color, alpha, x0, x1, amount=0):
    alpha = alpha * between(x0, x1)
    return below * (1 - alpha) + alpha * color * np.maximum(ILLUMINATION, amount)


@pytest.mark.parametrize("amounts", [(1, 1), (0.5, 0.5), (0.4, 1.2)])
def test_light_is_at_least_the_amount(draw, amounts):
    first = patch("a", 10, 50, "#c06020", emission=Emission(amounts[0]))
    second = patch("b", 70, 120, "#2040e0", alpha=0.5, emission=Emission(amounts[1]))
    expected = over(GREY * ILLUMINATION, ORANGE, 1, 10, 50, amounts[0])
    expected = over(expected, BLUE, 0.5, 70, 120, amounts[1])
    assert error(draw(night(LAMP, first, second, ambient=DUSK), ART), expected) <= 1.5


@pytest.mark.parametrize("where", ["layer", "plane", "other plane", "shaded", "filtered"])
def test_what_lies_in_front_covers_it(draw, where):
    fields = {"shaded": {"shader": Shader(amount=0)}, "filtered": {"filters": (ColorMatrix(),)}}
    veil = patch("veil", 40, 90, "#2040e0", alpha=0.75, **fields.get(where, {}))
    shining = patch("shining", 20, 110, "#c06020", emission=Emission())
    parallax = (1.5, 1.0) if where == "other plane" else (1.0, 1.0)
    front = LayerData("front", parallax=parallax, entities=() if where == "layer" else (veil,))
    scene = night(LAMP, shining, *[veil] * (where == "layer"), layers=(front,), ambient=DUSK)
    expected = over(over(GREY * ILLUMINATION, ORANGE, 1, 20, 110, 1), BLUE, 0.75, 40, 90)
    assert error(draw(scene, ART), expected) <= 1.5


def test_added_colour_shines_and_what_is_below_it_does_not(draw):
    spark = patch("spark", 60, 120, "#c06020", blend="add", alpha=0.5, emission=Emission())
    expected = GREY * ILLUMINATION + between(60, 120) * ORANGE / 2 * np.maximum(ILLUMINATION, 1)
    assert error(draw(night(LAMP, spark, ambient=DUSK), ART), expected) <= 1.5


@pytest.mark.parametrize("content", ["sprite", "shape"])
def test_an_image_marks_what_shines(draw, content):
    mask = np.full((HEIGHT, WIDTH, 4), 255, np.uint8)
    mask[..., :3] = 2 * np.arange(WIDTH)[:, None]
    emission = Emission(1.25, "mask")
    art = patch("art", 0, WIDTH, "#c06020", emission=emission)
    if content == "shape":
        shape = Shape(size=(WIDTH, HEIGHT), fill="#c06020", anchor=(0, 0))
        art = entity("art", shape=shape, emission=emission)
    picture = draw(night(LAMP, art, ambient=DUSK), ART | {"mask": mask})
    assert error(picture, ORANGE * np.maximum(ILLUMINATION, 1.25 * mask[..., :1] / 255)) <= 2.5


@pytest.mark.parametrize(
    "fields",
    [
        {"filters": (Blur((4, 4)), Haze())},
        {"shader": Shader(color="#40ff80")},
        {"shader": Shader("sway")},
    ],
)
def test_in_darkness_it_looks_as_in_daylight_with_filters_and_shaders(draw, fields):
    def picture(level, amount):
        art = patch("art", 20, 60, "#c06020", emission=Emission(amount), **fields)
        black = patch("black", 0, WIDTH, "#000000", emission=Emission(0.1))
        return draw(night(black, art, ambient=Ambient(level)), ART)

    assert error(picture(1.0, 0.5), picture(0.0, 0) / 2) <= 1.5


def test_it_brightens_without_any_darkness(draw):
    art = patch("art", 0, WIDTH, "#402010", emission=Emission(3))
    assert error(draw(night(art, ambient=Ambient()), ART), [192, 96, 48]) <= 1


def test_it_repeats_and_glides_with_its_layer(draw):
    def picture(level):
        art = patch("art", 5, 20, "#c06020", emission=Emission())
        layers = (LayerData("far", parallax=(0.5, 1.0), repeat=(40, 0), entities=(art,)),)
        camera, black = Camera(position=(300.7, 48)), patch("black", -500, 900, "#000000")
        return draw(night(black, layers=layers, ambient=Ambient(level), camera=camera), ART)

    assert error(picture(1.0), picture(0.0)) <= 1.5


def test_a_missing_image_is_reported_and_taken_in_when_it_comes(open_engine):
    assets = MemoryAssets(ART)
    art = patch("art", 0, WIDTH, "#c06020", emission=Emission(1, "late.png"))
    engine = open_engine(night(art), assets)
    assert error(engine.capture(0), [0, 0, 0]) <= 1
    assert "late.png" in engine.problems()[0].message
    assets.put("late.png", ART["white"])
    assert error(engine.capture(0), ORANGE) <= 1
    assert not engine.problems()
