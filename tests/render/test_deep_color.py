"""Faint art in hundreds of layers adds up as it does in floats, under every plan."""

import numpy as np
import pytest

from render.canvas import Canvas, Image
from render.geometry import Rect
from render.gpu import Texture
from render.scene import (
    CONTINUOUS,
    RETAINED,
    Ambient,
    EntityData,
    Gradient,
    LayerData,
    Light,
    Plan,
    Scene,
    SegmentDefinition,
    Shape,
    Stage,
    Stop,
    parse_color,
)
from tests.render.scenes import WHITE, block, scene

SIZE, SKY = (48, 8), "#2040a0"
PLANS = {
    "default": Plan(),
    "live": Plan(segments=(SegmentDefinition(CONTINUOUS),)),
    "cut": Plan(segments=tuple(SegmentDefinition(RETAINED, x) for x in (None, "1", "2"))),
    "mixed": Plan(segments=(SegmentDefinition(CONTINUOUS), SegmentDefinition(RETAINED, "1"))),
}
FORMULAS = {
    "alpha": lambda below, color, alpha: color * alpha + below * (1 - alpha),
    "add": lambda below, color, alpha: color * alpha + below,
    "screen": lambda below, color, alpha: 1 - (1 - below) * (1 - color * alpha),
    "multiply": lambda below, color, alpha: below * (color * alpha + 1 - alpha),
}


@pytest.mark.parametrize("plan", PLANS)
@pytest.mark.parametrize("gain", [1, 4])
@pytest.mark.parametrize("blend", FORMULAS)
def test_hundreds_of_veils(draw, plan, gain, blend):
    """Each veil begins further to the right, so every depth of the stack shows."""
    tint, alpha = "#605040", 0.003
    lefts = np.random.default_rng(0).integers(0, SIZE[0], (3, 120)).tolist()
    layers = [
        LayerData(
            str(n), entities=tuple(block(x, 0, *SIZE, tint, alpha=alpha, blend=blend) for x in own)
        )
        for n, own in enumerate(lefts)
    ]
    lit = {}
    if gain > 1:
        lamp = Light(radius=1e4, inner=0.9, intensity=gain, shadows=False)
        layers.append(LayerData("lamp", entities=(EntityData("lamp", components={"light": lamp}),)))
        lit = {"ambient": Ambient(1.0)}
    expected = np.tile(parse_color(SKY)[:3], (SIZE[0], 1))
    for left in np.ravel(lefts):
        expected[left:] = FORMULAS[blend](expected[left:], np.array(parse_color(tint)[:3]), alpha)
    picture = draw(
        Scene(stage=Stage(SIZE, SKY), layers=tuple(layers), plan=PLANS[plan], **lit), WHITE
    )
    assert np.abs(picture[4, :, :3] - 255 * np.minimum(gain * expected, 1)).max() <= 2


def test_twenty_faint_glows_are_one_smooth_ramp(draw):
    glow = {"light": Light(radius=128.0, intensity=0.05, falloff=1.0, mode="glow")}
    glows = (EntityData(f"glow{n}", position=(0, 4.5), components=glow) for n in range(20))
    row = draw(scene(*glows, size=(128, 8)))[4, :, 0]
    assert np.abs(row - 255 * (1 - (np.arange(128) + 0.5) / 128)).max() <= 1.5


def test_a_faint_gradient_has_no_bands(draw):
    fill = Gradient(stops=(Stop(0, "#202020"), Stop(1, "#242424")), start=(0, 0), end=(1, 0))
    sky = Shape(size=(256.0, 64.0), anchor=(0, 0), fill=fill)
    picture = draw(scene(EntityData("sky", components={"shape": sky}), size=(256, 64)))
    expected = 0x20 + 4 * (np.arange(256) + 0.5) / 256
    assert np.abs(picture[..., 0].mean(axis=0) - expected).max() < 0.15


@pytest.mark.parametrize("dither", [False, True])
def test_every_deep_level_is_rounded_to_a_nearest_byte(open_engine, dither):
    renderer, whole = open_engine(Scene()).renderer, Rect(0, 0, 256, 256)
    levels = np.arange(65536).reshape(256, 256)
    colors = np.dstack([levels, levels[::-1], levels.T, levels[:, ::-1]]) / 65535
    deep, flat = Texture(256, 256, "rgba16"), Texture(256, 256)
    deep.write(colors[::-1].astype(np.float32))
    canvas = Canvas(renderer.encoder, Image(flat, 0, 0, whole), whole, whole, dither=dither)
    canvas.draw_image(Image(deep, 0, 0, whole), "none")
    renderer.encoder.submit()
    errors = renderer.device.read_pixels(flat) - 255 * colors
    assert np.abs(errors).max() < (1 if dither else 0.51)
    assert abs(errors.mean()) < 0.01
