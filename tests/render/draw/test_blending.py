import numpy as np
import pytest

from render.scene import BLENDS, Blur, EntityData, LayerData, Scene, Sprite, Stage
from tests.render.scenes import ROUNDING, WHITE, block, color_at, scene


def luminosity(c):
    return c @ np.array([[0.3], [0.59], [0.11]])


def with_luminosity(c, wanted):
    c = c + wanted - luminosity(c)
    low, high = c.min(-1, keepdims=True), c.max(-1, keepdims=True)
    c = np.where(low < 0, wanted + (c - wanted) * wanted / (wanted - low), c)
    return np.where(high > 1, wanted + (c - wanted) * (1 - wanted) / (high - wanted), c)


def with_saturation(c, other):
    return (
        (c - c.min(-1, keepdims=True))
        * np.ptp(other, -1, keepdims=True)
        / np.ptp(c, -1, keepdims=True)
    )


def hard_light(s, d):
    return np.where(s <= 0.5, 2 * s * d, d + (2 * s - 1) - d * (2 * s - 1))


def soft_light(s, d):
    lifted = np.where(d <= 0.25, ((16 * d - 12) * d + 4) * d, np.sqrt(d))
    return np.where(s <= 0.5, d - (1 - 2 * s) * d * (1 - d), d + (2 * s - 1) * (lifted - d))


W3C = {
    "overlay": lambda s, d: hard_light(d, s),
    "darken": np.minimum,
    "lighten": np.maximum,
    "difference": lambda s, d: np.abs(s - d),
    "exclusion": lambda s, d: s + d - 2 * s * d,
    "hardLight": hard_light,
    "softLight": soft_light,
    "colorDodge": lambda s, d: np.minimum(1, d / (1 - s)),
    "colorBurn": lambda s, d: 1 - np.minimum(1, (1 - d) / s),
    "hue": lambda s, d: with_luminosity(with_saturation(s, d), luminosity(d)),
    "saturation": lambda s, d: with_luminosity(with_saturation(d, s), luminosity(d)),
    "color": lambda s, d: with_luminosity(s, luminosity(d)),
    "luminosity": lambda s, d: with_luminosity(d, luminosity(s)),
}
PAINT_PROGRAMS = {
    "multiplyOver": np.multiply,
    "linearDodge": lambda s, d: np.minimum(1, s + d),
    "linearBurn": lambda s, d: np.maximum(0, s + d - 1),
    "linearLight": lambda s, d: np.clip(2 * s + d - 1, 0, 1),
    "vividLight": lambda s, d: np.where(
        s <= 0.5, W3C["colorBurn"](2 * s, d), W3C["colorDodge"](2 * s - 1, d)
    ),
    "pinLight": lambda s, d: np.where(s <= 0.5, np.minimum(d, 2 * s), np.maximum(d, 2 * s - 1)),
    "hardMix": lambda s, d: np.where(np.isclose(s + d, 1), d > 0.5, s + d > 1) * 1.0,
    "subtract": lambda s, d: np.maximum(0, d - s),
    "divide": lambda s, d: np.minimum(1, d / s),
    "darkerColor": lambda s, d: np.where(luminosity(s) < luminosity(d), s, d),
    "lighterColor": lambda s, d: np.where(luminosity(s) > luminosity(d), s, d),
}
FORMULAS = W3C | PAINT_PROGRAMS


def blended(mode, s, d):
    """Premultiplied in, premultiplied out."""
    sa, da = s[..., 3:], d[..., 3:]
    if mode in FORMULAS:
        both = np.dstack([FORMULAS[mode](s[..., :3] / sa, d[..., :3] / da), np.ones_like(sa)])
        return s * (1 - da) + d * (1 - sa) + both * sa * da
    return {
        "alpha": s + d * (1 - sa),
        "add": np.minimum(s + d, 1),
        "multiply": np.dstack([(s * d + d * (1 - sa))[..., :3], da]),
        "screen": s + d - s * d,
        "erase": d * (1 - sa),
        "none": s,
    }[mode]


def swatches(seed, alphas):
    rng = np.random.default_rng(seed)
    colors = rng.permuted(np.broadcast_to([50, 120, 190], (8, 8, 3)), axis=2) + rng.integers(
        0, 30, (8, 8, 3)
    )
    return np.dstack([colors, rng.choice(alphas, (8, 8))]).astype(np.uint8)


def as_drawn(pixels):
    alpha = pixels[..., 3:] / 255
    return np.rint(np.dstack([pixels[..., :3] * alpha, pixels[..., 3:]])) / 255


@pytest.mark.parametrize("mode", BLENDS)
@pytest.mark.parametrize("on_layer", [False, True])
def test_every_mode_follows_its_formula(open_engine, mode, on_layer):
    art = {"below": swatches(1, [255, 160]), "above": swatches(2, [255, 128])}
    below = EntityData("below", components={"sprite": Sprite("below", anchor=(0, 0))})
    above = EntityData(
        "above",
        blend=None if on_layer else mode,
        components={"sprite": Sprite("above", anchor=(0, 0))},
    )
    top = LayerData("top", blend=mode if on_layer else "add", parallax=(2, 2), entities=(above,))
    engine = open_engine(
        Scene(stage=Stage((8, 8)), layers=(LayerData("bottom", entities=(below,)), top)), art
    )
    engine.view.transparent = True
    image = engine.frame(0)
    drawn = engine.renderer.device.read_pixels(image.texture, image.area(image.rect))
    expected = blended(mode, as_drawn(art["above"]), as_drawn(art["below"])) * 255
    assert np.abs(drawn - expected).max() <= 2


def test_overlapping_draws_each_read_the_one_before(draw):
    pair = [block(0, 0, 8, 8, "#404040", blend="difference") for _ in range(2)]
    assert color_at(draw(scene(*pair, background="#f0f0f0"), WHITE), 4, 4) == "#707070"


def test_erased_pixels_are_black_and_opaque(draw):
    picture = draw(scene(block(0, 0, 8, 8, blend="erase"), background="#3366ff"), WHITE)
    assert picture[4, 4].tolist() == [0, 0, 0, 255]


def test_children_take_their_parents_blend(draw):
    inheriting, own = block(0, 0, 8, 8, "#202020"), block(8, 0, 8, 8, "#202020", blend="alpha")
    parent = EntityData("parent", blend="add", children=(inheriting, own))
    picture = draw(scene(parent, background="#101010"), WHITE)
    assert (color_at(picture, 4, 4), color_at(picture, 12, 4)) == ("#303030", "#202020")


def test_inside_a_filtered_group_the_default_is_alpha(draw):
    children = block(0, 0, 20, 20, "#202020"), block(0, 0, 20, 20, "#404040")
    group = EntityData("group", blend="add", filters=(Blur(radius=(0, 0)),), children=children)
    assert color_at(draw(scene(group, background="#101010"), WHITE), 10, 10) == "#505050"


def test_only_neighbours_are_batched(open_engine):
    blends = ["alpha", "alpha", "add", "add", "alpha"]
    engine = open_engine(scene(*(block(0, 0, 8, 8, "#202020", blend=b) for b in blends)), WHITE)
    assert color_at(engine.capture(), 4, 4) == "#202020"
    assert engine.renderer.report(engine.view).draw_calls == 3 + ROUNDING


def test_draws_that_share_no_pixel_read_what_is_below_together(open_engine):
    tiles = [block(x, y, 8, 8, "#404040") for x in range(0, 64, 8) for y in range(0, 48, 8)]
    engine = open_engine(scene(*tiles, background="#f0f0f0", blend="difference"), WHITE)
    assert (engine.capture()[..., :3] == 0xB0).all()
    assert engine.renderer.report(engine.view).draw_calls == 1 + ROUNDING
