import numpy as np
import pytest
from msgspec.structs import replace

from assets import AssetLibrary, load_scene
from render.lighting.lights import flicker_phase
from render.scene import (
    Ambient,
    Blur,
    Camera,
    Flicker,
    Fog,
    LayerData,
    Light,
    LightMap,
    ScreenFog,
    Sprite,
    Stage,
    parse_color,
)
from tests.render.lighting.reference import (
    GREY,
    HEIGHT,
    WIDTH,
    box,
    box_corners,
    contribution,
    entity,
    error,
    fog_alpha,
    lamp,
    night,
    pixel_centres,
    visibility,
)

ART = {"white": np.full((4, 4, 4), 255, np.uint8)}
DITHER = 0.5
WIDE = Light(radius=120.0, falloff=1.0)


def sheet(name, tint, **fields):
    sprite = Sprite("white", size=(WIDTH, HEIGHT), anchor=(0, 0))
    return entity(name, sprite=sprite, tint=tint, **fields)


@pytest.mark.parametrize(
    ("light", "rotation"),
    [
        (Light(radius=60.0), 0),
        (Light(radius=70.0, falloff=1.0, color="#ffbe73", intensity=2.0), 0),
        (Light(radius=50.0, falloff=3.3, inner=0.4), 0),
        (Light(radius=40.0, falloff=0.0), 0),
        (Light(radius=40.0, inner=1.0), 0),
        (Light(radius=90.0, cone=70.0), 30),
        (Light(radius=90.0, cone=300.0, cone_softness=1.0), -160),
        (Light(radius=90.0, cone=50.0, cone_softness=0.0), 100),
        (Light(radius=45.0, cone=177.0, cone_softness=0.0, inner=1.0), -70),
        (Light(radius=45.0, cone=3.0, inner=1.0), 200),
        (Light(radius=1e6), 0),
    ],
)
def test_a_light_follows_its_formula(draw, light, rotation):
    picture = draw(night(entity("lamp", 50.25, 40, light=light, rotation=rotation)))
    assert error(picture, GREY * contribution(light, 50.25, 40, rotation)) <= 1


def test_ambient_and_lights_add_up_and_may_pass_one(draw):
    ambient, other = Ambient(0.6, "#2040a0"), Light(radius=50.0, cone=90.0, color="#ff4000")
    lamps = entity("a", 40, 40, light=WIDE), entity("b", 30, 50, light=other, alpha=0.5)
    light = 0.4 + 0.6 * np.array(parse_color(ambient.color)[:3]) + contribution(WIDE, 40, 40)
    light += 0.5 * contribution(other, 30, 50)
    assert light.max() > 1.5
    assert error(draw(night(*lamps, ambient=ambient)), GREY * light) <= 1


def test_a_light_turns_and_flips_with_its_parent_but_keeps_its_radius(draw):
    cone = Light(radius=50.0, cone=60.0)
    child = entity("lamp", 10, 0, light=cone)
    picture = draw(night(entity("hand", 90, 60, scale=(-3, 3), rotation=20, children=(child,))))
    place = 90 + 60j - 30 * np.exp(1j * np.radians(20))
    assert error(picture, GREY * contribution(cone, place.real, place.imag, 200)) <= 1 + DITHER


def test_flicker_is_a_function_of_time_and_id(open_engine):
    light = replace(WIDE, flicker=Flicker(0.6, 9.0))
    engine, phase = open_engine(night(entity("torch", 60, 40, light=light))), flicker_phase("torch")
    for time in (0.4, 0.0, 2.3):
        waver = np.sin(9 * time + phase) * np.sin(0.37 * 9 * time + 1.7 + phase)
        expected = GREY * contribution(light, 60, 40) * (1 - 0.6 * (0.5 + 0.5 * waver))
        assert error(engine.capture(time), expected) <= 1
    assert phase != flicker_phase("candle")


def test_an_area_light_is_point_lights_along_its_longer_side(draw):
    light = replace(WIDE, area=(6.0, 60.0), samples=4)
    wall = [(box_corners(64, 40, 10, 6), False)]
    picture = draw(night(entity("tube", 64, 20, light=light, rotation=90), box(64, 40, 10, 6)))
    shares = (
        contribution(light, x, 20) * visibility(x, 20, wall) for x in (41.5, 56.5, 71.5, 86.5)
    )
    assert error(picture, GREY * sum(shares) / 4) <= 1


def test_an_area_light_may_show_its_strip(draw):
    light = Light(radius=0.0, area=(40.0, 4.0), core=True, color="#400000")
    picture = draw(night(entity("tube", 64, 20, light=light), ambient=Ambient()))
    assert picture[[20, 23], 50, 0].tolist() == [GREY + 64, GREY]


def test_every_one_of_257_lights_counts(draw):
    def picture(*intensities):
        lights = [Light(radius=300.0, inner=0.9, intensity=level) for level in intensities]
        return draw(night(*(entity(f"lamp{i}", 60, 40, light=x) for i, x in enumerate(lights))))

    assert error(picture(*[1.5 / 257] * 257), np.full((1, 1, 3), GREY * 1.5)) <= 1
    assert error(picture(*[1 / 256] * 256, 0.5), np.full((1, 1, 3), GREY * 1.5)) <= 1


@pytest.mark.parametrize("mode", ["full", "noShadows", "none"])
@pytest.mark.parametrize("blend", ["alpha", "add", "multiply", "screen"])
def test_a_run_is_flattened_lit_and_composited(draw, mode, blend):
    veil = LayerData(
        "veil", lighting=mode, entities=(sheet("veil", "#c08040", alpha=0.6, blend=blend),)
    )
    gap = LayerData("gap", lighting="noShadows" if mode == "none" else "none")
    scene = night(entity("lamp", 30, 40, light=WIDE), box(60, 40, 10, 20), layers=(gap, veil))
    free = contribution(WIDE, 30, 40)
    shaded = free * visibility(30, 40, [(box_corners(60, 40, 10, 20), False)])
    source = np.array([0.75, 0.5, 0.25]) * 0.6
    color, through = {
        "alpha": (source, 0.4), "add": (source, 1), "multiply": (0, source + 0.4),
        "screen": (source, 1 - source),
    }[blend]  # fmt: skip
    light = {"full": shaded, "noShadows": free, "none": 1}[mode]
    assert error(draw(scene, ART), 255 * light * color + through * GREY * shaded) <= 3


def test_a_light_follows_its_layer_and_meets_only_occluders_of_equal_parallax(draw):
    everywhere = entity("lamp", 30, 40, light=replace(WIDE, layers="all"))
    far = LayerData("far", parallax=(0.5, 0.5), entities=(everywhere,))
    also = LayerData(
        "also", parallax=(0.5, 0.5), offset=(8, 0), entities=(box(30, 70, 10, 6, "b"),)
    )
    scene = night(
        box(80, 40, 10, 30), layers=(far, also), camera=Camera((WIDTH / 2 + 20, HEIGHT / 2))
    )
    seen = visibility(20, 40, [(box_corners(28, 70, 10, 6), False)])
    assert error(draw(scene), GREY * contribution(WIDE, 20, 40) * seen) <= 1


def test_hidden_lights_and_occluders_do_nothing(draw):
    hidden = LayerData(
        "hidden", visible=False, entities=(lamp(90, 40, "a"), box(50, 40, 9, 9, "b"))
    )
    unseen = replace(lamp(10, 10, "c"), visible=False), replace(box(30, 60, 9, 9), visible=False)
    picture = draw(night(entity("lamp", 30, 40, light=WIDE), *unseen, layers=(hidden,)))
    assert error(picture, GREY * contribution(WIDE, 30, 40)) <= 1


def test_a_glow_is_content_and_a_punch_comes_after_darkness(draw):
    glow = Light(radius=60.0, mode="glow", color="#ff8040")
    wall = [(box_corners(70, 40, 6, 20), False)]
    shine = 255 * contribution(glow, 50, 40) * visibility(50, 40, wall)

    def picture(light):
        source = entity("glow", 50, 40, light=light, scale=(0.2, 3))
        cover = sheet("cover", "#000000", alpha=0.5)
        return draw(night(source, box(70, 40, 6, 20), cover, ambient=Ambient(0.5)), ART)

    assert error(picture(glow), np.minimum(GREY + shine, 255) / 4) <= 2
    assert error(picture(replace(glow, punch=True)), GREY / 4 + shine) <= 2


def test_a_glow_is_not_picked_and_shows_in_a_transparent_export(open_engine):
    engine = open_engine(night(lamp(50, 40, mode="glow", color="#ff0000"), ambient=Ambient()))
    engine.view.transparent = True
    assert engine.capture()[40, 99] == pytest.approx([255, 0, 0, 144], abs=1)
    assert not list(engine.renderer.pick(engine.view, 50, 40))


def test_the_light_map_keeps_brightness_and_softens_edges(draw):
    def picture(**light_map):
        lamps = entity("lamp", 20, 48, light=WIDE), box(50, 30, 10, 36)
        return draw(night(*lamps, light_map=LightMap(**light_map)))[..., 0].astype(int)

    plain, reduced, soft = picture(), picture(enabled=True), picture(enabled=True, softness=12.0)
    assert np.abs(reduced - plain)[60:].max() <= 1
    # Away from the shadow and from the light's rim, where a blur does change the value.
    assert np.abs(soft - plain)[70:, :110].max() <= 1
    assert np.abs(picture(enabled=True, intensity=1.5) - 1.5 * reduced).max() <= 2
    # Across the shadow's edge, the steps spread as widely as the blur's kernel does.
    steps = np.diff(soft[28:68, 90] / contribution(WIDE, 20, 48)[28:68, 90, 0])
    spread = np.sqrt(np.average((np.arange(39) - 19) ** 2, weights=steps))
    assert spread == pytest.approx(np.sqrt(12 * 14 / 6), rel=0.15)


def test_a_fog_entity_follows_its_formula(open_engine):
    fog = Fog(size=(60.0, 50.0), density=0.9, layers=3, ground=0.7, speed=2.0, color="#ff2000")
    engine = open_engine(night(entity("fog", 64, 48, fog=fog, alpha=0.8), ambient=Ambient()))
    centres = pixel_centres()
    for time in (0, 1.3):
        alpha = fog_alpha(replace(fog, density=0.72), centres.imag - 23, 50, time)
        alpha = (alpha * (np.abs(centres.real - 64) < 30))[..., None]
        assert error(engine.capture(time), GREY * (1 - alpha) + alpha * [255, 32, 0]) <= 1.5


def test_screen_fog_is_lit_without_shadows_and_lies_under_punch_lights(open_engine):
    fog, punch = ScreenFog(density=0.8, layers=5), Light(radius=20.0, mode="glow", punch=True)
    lamps = entity("lamp", 30, 40, light=WIDE), entity("punch", 100, 70, light=punch)
    engine = open_engine(night(*lamps, box(60, 40, 10, 20), fog=fog))
    free = contribution(WIDE, 30, 40)
    below = GREY * free * visibility(30, 40, [(box_corners(60, 40, 10, 20), False)])
    for time in (0, 4):
        alpha = fog_alpha(fog, pixel_centres().imag, HEIGHT, time)[..., None]
        expected = below * (1 - alpha) + alpha * free * [0x9F, 0xB3, 0xC8]
        assert error(engine.capture(time), expected + 255 * contribution(punch, 100, 70)) <= 2


def test_a_view_can_leave_light_out(draw):
    picture = draw(night(lamp(30, 40), fog=ScreenFog()), light=False)
    assert (picture[..., :3] == GREY).all()


def test_a_glow_goes_through_its_layers_filters(draw):
    glow = Light(radius=40.0, mode="glow", color="#ff0000", falloff=1.0)
    blurred = LayerData(
        "blurred",
        filters=(Blur(radius=(2.0, 2.0)),),
        entities=(entity("glow", 60, 48, light=glow),),
    )
    picture = draw(night(layers=(blurred,), ambient=Ambient(), stage=Stage((WIDTH, HEIGHT))))
    assert np.abs(picture[..., :3] - 255 * contribution(glow, 60, 48)).mean() < 0.5


def test_the_example_scene_is_lit_as_its_fields_say(draw, shared):
    folder = shared / "design"
    scene, assets = load_scene(folder / "example.scene.json"), AssetLibrary(folder)
    picture = draw(scene, assets, time=3.0, post=False)[..., :3]
    floor, ambient = np.array([0x3C, 0x5A, 0x3A]), 0.4 + 0.6 * np.array([0x0A, 0x10, 0x20]) / 255
    # The hero has carried the lantern to (460, 410), and the column stands to its right.
    lantern = (
        1.4 * (1 - np.hypot(300.5 - 460, 520.5 - 410) / 420) ** 2 * np.array([255, 190, 115]) / 255
    )
    assert picture[520, 300] == pytest.approx(floor * (ambient + lantern), abs=1)
    assert picture[490, 660] == pytest.approx(floor * ambient, abs=1)


def test_neighbouring_glows_share_their_draws_and_keep_their_place_in_the_order(open_engine):
    glow, post = Light(radius=30.0, mode="glow", color="#404040", cone=200.0), (60, 60, 8, 8)
    places = [(20 + 20 * n, 40 + n, 70.0 * n) for n in range(5)]
    glows = [entity(f"g{x}", x, y, light=glow, rotation=turn) for x, y, turn in places]
    hidden = entity("hidden", 60, 40, light=glow), sheet("black", "#000000", alpha=0.999)
    engine = open_engine(night(*hidden, *glows, box(*post), ambient=Ambient()), ART)
    picture, expected = engine.capture(), 0
    for x, y, turn in places:
        seen = visibility(x, y, [(box_corners(*post), False)])
        expected += 255 * contribution(glow, x, y, turn) * seen
    assert error(picture, expected) <= 1.5
    # A mask and a light on each side of the sheet, lights without a mask, the sheet and the output.
    assert engine.renderer.report(engine.view).draw_calls <= 7
