import numpy as np
import pytest
from msgspec.structs import replace

from render.scene import (
    Camera,
    ColorMatrix,
    Grid,
    LayerData,
    Light,
    LightMap,
    Mesh,
    Shader,
    Sheet,
    SheetFrame,
    Sprite,
    TileMap,
    Tileset,
)
from render.scene.sprites import Relief
from render.scene.tiles import FLIP_DIAGONAL, FLIP_X, with_cells
from tests.render.lighting.reference import GREY, contribution, entity, error, night, pixel_centres

SIDE, LEFT, TOP = 32, 48, 32
WARM = Light(radius=120.0, color="#ffc080", falloff=1.0, height=30.0)
COLD = Light(radius=150.0, color="#4080ff", falloff=1.0, height=80.0)
LAMPS = entity("warm", 20, 30, light=WARM), entity("cold", 110, 80, light=COLD)
PLAIN = np.full((SIDE, SIDE, 4), (GREY, GREY, GREY, 255), np.uint8)


def bumps():
    """x + iy of each texel's normal, with y down, and the map that holds them with green up."""
    y, x = np.mgrid[:SIDE, :SIDE] / SIDE
    tilt = 0.65 * np.sin(7 * x + 2 * y) + 0.65j * np.cos(5 * y + x)
    normals = np.dstack([tilt.real, -tilt.imag, np.sqrt(1 - np.abs(tilt) ** 2), np.ones_like(x)])
    return tilt, np.rint(127.5 * normals + 127.5).astype(np.uint8)


TILT, MAP = bumps()
ART = {"art": PLAIN, "map": MAP}


def on_stage(tilt):
    whole = np.zeros(pixel_centres().shape, complex)
    whole[TOP : TOP + SIDE, LEFT : LEFT + SIDE] = tilt
    return whole


def factor(tilt, slope):
    return np.clip(np.sqrt(1 - np.abs(tilt) ** 2) + (tilt.conj() * slope).real, 0, 3)[..., None]


def expected(tilt):
    total = 0
    for lamp in LAMPS:
        light, (x, y) = lamp.components["light"], lamp.position
        slope = (complex(x, y) - pixel_centres()) / light.height
        total += GREY * contribution(light, x, y) * factor(on_stage(tilt), slope)
    return total


def placed(sprite=None, **fields):
    sprite = sprite or Sprite("art", normal_map="map")
    return entity("art", LEFT + SIDE / 2, TOP + SIDE / 2, sprite=sprite, **fields)


@pytest.mark.parametrize(
    ("fields", "tilt"),
    [
        ({}, TILT),
        ({"scale": (-1, 1)}, -TILT[:, ::-1].conj()),
        ({"scale": (1, -1)}, TILT[::-1].conj()),
        ({"rotation": 90}, 1j * np.rot90(TILT, -1)),
        ({"rotation": 90, "scale": (-1, 1)}, 1j * np.rot90(-TILT[:, ::-1].conj(), -1)),
    ],
)
def test_each_light_follows_the_normals_under_flips_and_turns(draw, fields, tilt):
    assert error(draw(night(placed(**fields), *LAMPS), ART), expected(tilt)) <= 3


def tiles(cell):
    chunks = with_cells((), np.array([0]), np.array([0]), np.array([cell], np.uint32))
    tileset = Tileset(image="pair", normal_map="pair map")
    return entity("map", LEFT, TOP, tileMap=TileMap(tilesets=(tileset,), chunks=chunks))


@pytest.mark.parametrize("kind", ["grid", "sheet", "tile", "flipped tile", "mesh", "green down"])
def test_every_kind_of_art_takes_its_part_of_the_map(draw, kind):
    turned = SheetFrame("pair", (SIDE, 0, SIDE, SIDE), (SIDE, SIDE), rotated=1)
    art = ART | {
        "pair": np.hstack([PLAIN, PLAIN]),
        "pair map": np.hstack([MAP[::-1], MAP]),
        "s.json": Sheet({"a": turned}),
    }
    corners = ((0, 0), (SIDE, 0), (SIDE, SIDE), (0, SIDE))
    mesh = Mesh(corners, (0, 1, 2, 0, 2, 3), image="art", normal_map="map")
    down = Sprite("art", normal_map="map", relief=Relief(flip_green=True))
    thing, tilt = {
        "grid": (placed(Sprite("pair", "1", grid=Grid(), normal_map="pair map")), TILT),
        "sheet": (placed(Sprite("s.json", "a", normal_map="pair map")), np.rot90(TILT)),
        "tile": (tiles(2), TILT),
        "flipped tile": (tiles(2 | FLIP_DIAGONAL | FLIP_X), 1j * np.rot90(TILT, -1)),
        "mesh": (entity("mesh", LEFT, TOP, mesh=mesh), TILT),
        "green down": (placed(down), TILT.conj()),
    }[kind]
    assert error(draw(night(thing, *LAMPS), art), expected(tilt)) <= 3


def test_a_sun_shines_from_one_direction(draw):
    sun = entity("sun", rotation=30, light=Light(kind="sun", elevation=35.0, intensity=0.8))
    slope = -np.exp(1j * np.radians(30)) / np.tan(np.radians(35))
    wanted = GREY * 0.8 * factor(on_stage(TILT), slope)
    assert error(draw(night(placed(), sun), ART), wanted) <= 2


@pytest.mark.parametrize(
    "fields",
    [
        {"shader": Shader("sway", sway=0)},
        {"shader": Shader(amount=0)},
        {"filters": (ColorMatrix(),)},
    ],
)
def test_shaders_and_filters_keep_the_relief(draw, fields):
    assert error(draw(night(placed(**fields), *LAMPS), ART), expected(TILT)) <= 3


def test_flat_art_in_front_hides_the_relief(draw):
    cover = entity("cover", LEFT, TOP, sprite=Sprite("art", anchor=(0, 0), size=(12, SIDE)))
    tilt = TILT * (np.arange(SIDE) >= 12)
    assert error(draw(night(placed(), cover, *LAMPS), ART), expected(tilt)) <= 3


@pytest.mark.parametrize("softened", [False, True])
def test_a_flat_map_changes_nothing(draw, softened):
    flat, light_map = np.full_like(MAP, (128, 128, 255, 255)), LightMap(softened, softness=6)
    with_map = draw(night(placed(), *LAMPS, light_map=light_map), ART | {"map": flat})
    assert error(with_map, draw(night(*LAMPS, light_map=light_map))) <= 1


def test_relief_stays_sharp_on_a_softened_light_map(draw):
    picture = draw(night(placed(), *LAMPS, light_map=LightMap(True, softness=6)), ART)
    inside = np.s_[TOP : TOP + SIDE, LEFT : LEFT + SIDE]
    assert error(picture[inside], expected(TILT)[inside]) <= 4


def test_relief_follows_its_plane_and_the_cameras_turn(draw):
    far = LayerData("far", parallax=(0.5, 0.5), offset=(10, 0), entities=(placed(), *LAMPS))
    scene = night(layers=(far,), camera=Camera(position=(84, 48), rotation=180))
    inside = np.s_[TOP : TOP + SIDE, LEFT : LEFT + SIDE]
    assert error(draw(scene, ART)[::-1, ::-1][inside], expected(TILT)[inside]) <= 3


def test_gloss_adds_a_highlight_where_the_normal_is_half_way_to_the_light(draw):
    sun = entity("sun", light=Light(kind="sun", intensity=0.3))
    glossy = placed(Sprite("art", normal_map="map", relief=Relief(gloss=0.6)))
    tilt, half = on_stage(TILT), np.radians(22.5)
    facing = -tilt.real * np.sin(half) + np.sqrt(1 - np.abs(tilt) ** 2) * np.cos(half)
    shine = (4 * 0.6 * facing**32 * (tilt != 0))[..., None] * np.minimum(factor(tilt, -1), 1)
    assert error(draw(night(glossy, sun), ART), GREY * 0.3 * (factor(tilt, -1) + shine)) <= 4


def test_an_automatic_map_slopes_down_to_the_outline_and_up_to_what_is_bright(draw):
    def row(art, **relief):
        sprite = Sprite("art", normal_map="auto", relief=replace(Relief(0, 0), **relief))
        sun = entity("sun", light=Light(kind="sun"))
        picture = draw(night(placed(sprite), sun), {"art": art})
        return picture[TOP + SIDE // 2, LEFT : LEFT + SIDE, 0] / art[SIDE // 2, :, 0]

    bevelled = row(PLAIN, bevel=6)
    assert bevelled[1] > 1.25 and bevelled[-2] < 0.3
    assert np.allclose(bevelled[10:22], 1, atol=0.02)
    ridge = PLAIN.copy()
    ridge[:, 14:18, :3] = 160
    detailed = row(ridge, detail=1)
    assert detailed[13] > 1.2 and detailed[18] < 0.6
    assert np.allclose(detailed[:12], 1, atol=0.02)


def test_art_whose_map_is_missing_is_drawn_flat_and_reported(open_engine, draw):
    engine = open_engine(night(placed(), *LAMPS), {"art": PLAIN})
    assert error(engine.capture(0), draw(night(*LAMPS))) <= 1
    assert "map" in engine.problems()[0].message
