"""Suns, shadows that end, shaped lights, and how far light reaches through layers and walls."""

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.lib.stride_tricks import sliding_window_view

from render.lighting import shadow_masks
from render.scene import (
    Ambient,
    Camera,
    LayerData,
    Light,
    LightMap,
    Occluder,
    Sprite,
    TileMap,
    Tileset,
)
from render.scene.tiles import with_cells
from tests.render.lighting.reference import (
    GREY,
    HEIGHT,
    WIDTH,
    box,
    box_corners,
    contribution,
    entity,
    error,
    lamp,
    night,
    pixel_centres,
    visibility,
)

ART = {"grey": np.full((8, 8, 4), (GREY, GREY, GREY, 255), np.uint8)}
EVEN = {"radius": 400.0, "inner": 1.0}
HOOK = np.array([40 + 20j, 70 + 20j, 70 + 60j, 60 + 60j, 60 + 30j, 50 + 30j, 50 + 50j, 40 + 50j])


def within(corners, points):
    inside = np.zeros(points.shape, bool)
    for a, b in zip(corners, np.roll(corners, -1), strict=True):
        rising = b.imag > points.imag
        left = ((a - points).conj() * (b - points)).imag > 0
        inside ^= ((a.imag > points.imag) != rising) & (left == rising)
    return inside


def swept(corners, ground_of):
    """1 if lit, NaN near a border. `ground_of` is under the ray, at a share of the height."""

    def lit(points):
        hits = [within(corners, ground_of(points, share)) for share in np.linspace(0, 1, 150)]
        return ~np.any(hits, axis=0) | hits[0]

    lights = lit(pixel_centres())
    seen = sliding_window_view(np.pad(lights, 2, "edge"), (5, 5))
    return np.where(seen.all(axis=(2, 3)) == seen.any(axis=(2, 3)), lights, np.nan)[..., None]


def outline(corners, **fields):
    points = tuple((corner.real, corner.imag) for corner in corners.tolist())
    return entity("outline", occluder=Occluder(points=points, **fields))


def post(x, y, size, height):
    return entity("post", x, y, occluder=Occluder(size, height=height))


def sun(rotation, **fields):
    return entity("sun", 999, -50, rotation=rotation, light=Light(kind="sun", **fields))


@pytest.mark.parametrize("corners", [box_corners(50, 40, 20, 14, 20), HOOK], ids=["box", "hook"])
@pytest.mark.parametrize(
    ("rotation", "elevation", "height"), [(0, 45, 25), (140, 30, 9), (37, 45, None)]
)
def test_a_suns_shadow_is_the_height_over_the_tangent(draw, corners, rotation, elevation, height):
    way = np.exp(1j * np.radians(rotation)) * (height or 100) / np.tan(np.radians(elevation))
    picture = draw(night(sun(rotation, elevation=elevation), outline(corners, height=height)))
    assert error(picture, GREY * swept(corners, lambda points, share: points - share * way)) <= 2


@pytest.mark.parametrize("corners", [box_corners(50, 40, 20, 14, 20), HOOK], ids=["box", "hook"])
@pytest.mark.parametrize("height", [30.0, 90.0])
def test_a_lamps_shadow_ends_if_the_lamp_is_higher(draw, corners, height):
    picture = draw(night(lamp(15, 33, height=80.0, **EVEN), outline(corners, height=height)))
    most = min(height / 80, 1)
    wanted = swept(corners, lambda points, share: points + share * most * (15 + 33j - points))
    assert error(picture, GREY * wanted) <= 2


@pytest.mark.parametrize("points", [((40, 20), (40, 70)), ((40, 70), (40, 20))])
def test_a_wall_far_out_of_view_shades_a_sun(draw, points):
    wall = entity("wall", -3000, 0, occluder=Occluder(points=points))
    y = pixel_centres().imag[..., None]
    wanted = np.where(np.abs(np.abs(y - 45) - 25) < 1, np.nan, np.abs(y - 45) > 25)
    assert error(draw(night(sun(0), wall)), GREY * wanted) <= 2


@pytest.mark.parametrize("x", [20, 64, 110])
def test_a_tile_maps_walls_stay_lit_on_top_under_a_sun(draw, x):
    columns, rows = (each.ravel() for each in np.mgrid[-80:9, -80:80])
    chunks = with_cells((), columns, rows, np.ones(len(rows), np.uint32))
    tiles = TileMap((8, 8), tilesets=(Tileset(image="grey", tile_size=(8, 8)),), chunks=chunks)
    walls = entity("walls", tileMap=tiles, occluder=Occluder(height=20))
    picture = draw(night(walls, sun(0), camera=Camera(position=(x, 48))), ART)
    at = pixel_centres().real[..., None] + x - 64
    assert error(picture, GREY * np.where(abs(at - 92) < 1, np.nan, (at < 72) | (at > 92))) <= 2


def test_a_soft_shadow_fades_out_at_its_end(draw):
    picture = draw(night(sun(0, shadow_softness=60.0), post(20, 48, (10, 60), 50)))
    row = picture[48, :, 0].astype(int)
    assert row[27:66].max() <= 1 and row[84:].min() >= GREY - 1
    assert row[73] < GREY / 2 < row[76] and (np.diff(row[66:84]) >= -1).all()


def test_a_weak_shadow_takes_away_its_share(draw):
    picture = draw(night(lamp(20, 48, shadow_strength=0.6, **EVEN), box(50, 48, 10, 20)))
    seen = visibility(20, 48, [(box_corners(50, 48, 10, 20), False)])
    assert error(picture, GREY * (0.4 + 0.6 * seen)) <= 2


def test_an_image_multiplies_the_light_and_turns_with_it(draw):
    image = np.random.default_rng(1).integers(0, 256, (64, 64, 4), np.uint8)
    light = Light(radius=32.0, falloff=1.0, intensity=3.0, image="cookie")
    picture = draw(night(entity("lamp", 64, 48, rotation=90, light=light)), {"cookie": image})
    shaped = np.zeros((HEIGHT, WIDTH, 3))
    shaped[16:80, 32:96] = np.rot90(image[..., :3] / 255 * image[..., 3:] / 255, -1)
    assert error(picture, GREY * contribution(light, 64, 48) * shaped) <= 3


def sheets(**lighting):
    def layer(name, y, **fields):
        sprite = Sprite("grey", size=(WIDTH, 32), anchor=(0, 0))
        entities = (entity(name, 0, y, sprite=sprite),)
        return LayerData(name, entities=entities, lighting=lighting.get(name, "full"), **fields)

    return layer("far", 0, parallax=(0.5, 0.5)), layer("beside", 32), layer("front", 64)


@pytest.mark.parametrize(
    ("layers", "lighting", "reached"),
    [
        (None, {}, [0, 1, 1]),
        ("all", {}, [1, 1, 1]),
        (("far", "front"), {}, [1, 0, 1]),
        ("all", {"beside": "ambient"}, [1, 0, 1]),
    ],
)
def test_a_light_reaches_its_layers(draw, layers, lighting, reached):
    torch = lamp(64, 48, layers=layers, **EVEN)
    picture = draw(night(torch, layers=sheets(**lighting), ambient=Ambient(0.75)), ART)
    assert error(picture, GREY * (0.25 + np.repeat(reached, 32))[:, None, None]) <= 1


@pytest.mark.parametrize("kind", ["lamp", "punch", "sun"])
@pytest.mark.parametrize("repeat", [(50, 0), (70, 60)])
def test_lights_and_occluders_repeat_with_their_layer(draw, kind, repeat):
    glow = {"mode": "glow", "punch": True} if kind == "punch" else {}
    source = sun(20) if kind == "sun" else lamp(10, 40, radius=45.0, intensity=0.6, **glow)
    things = post(25, 45, (6, 12), 60), source
    copies = [
        replace(each, id=f"{each.id} {x} {y}", position=np.add(each.position, (x, y)).tolist())
        for x in range(-10 * repeat[0], 16 * repeat[0], repeat[0])
        for y in (range(-180, 240, repeat[1]) if repeat[1] else [0])
        for each in things
        if each.id != "sun" or x == y == 0
    ]
    camera = Camera(position=(464, 48))
    repeating = night(layers=(LayerData("row", repeat=repeat, entities=things),), camera=camera)
    wanted = draw(night(*copies, camera=camera))
    assert np.ptp(wanted[..., 0]) > 40
    assert error(draw(repeating), wanted) <= 2


@pytest.mark.parametrize("distance", [1.5, 6, 30])
@pytest.mark.parametrize("light_map", [LightMap(), LightMap(True), LightMap(True, softness=16)])
def test_neither_soft_light_nor_the_light_map_passes_a_wall(draw, distance, light_map):
    wall = entity("wall", occluder=Occluder(points=((64, -300), (64, 400))))
    torch = lamp(64 - distance, 48, shadow_softness=20.0, **EVEN)
    picture = draw(night(torch, wall, light_map=light_map))
    assert picture[:, 66:, :3].max() <= 1
    assert picture[:, :55, :3].min() >= GREY - 2


def test_an_occluder_far_larger_than_its_layers_repeat_stands_once(draw):
    things = sun(90), post(0, 40, (1e8, 4), 20)
    repeating = night(layers=(LayerData("row", repeat=(2, 2), entities=things),))
    assert error(draw(repeating), draw(night(*things))) <= 1


def test_the_nearest_copies_cast_a_suns_endless_shadows(draw):
    things = sun(0), post(0, 20, (8, 10), None)
    picture = draw(night(layers=(LayerData("field", repeat=(40, 40), entities=things),)))
    assert picture[16:24, :, :3].max() <= 1 and picture[27:53, :, :3].min() >= GREY - 1


@pytest.mark.parametrize("seed", range(12))
def test_the_tight_outline_of_a_shadow_that_ends_cuts_nothing_off(draw, monkeypatch, seed):
    chance = np.random.default_rng(seed)
    walls = [
        entity(f"wall{n}", occluder=Occluder(points=tuple(map(tuple, ends)), height=5.0 + 6 * n))
        for n, ends in enumerate((chance.random((5, 2, 2)) * (WIDTH, HEIGHT)).tolist())
    ]
    soft = {"shadow_softness": [0.0, 20.0, 150.0][seed % 3]}
    light = sun(seed * 53.0, **soft) if seed % 2 else lamp(15, 33, height=80.0, **EVEN, **soft)
    tight = draw(night(light, *walls))
    own = shadow_masks.shader("light/shadow.frag", "light/shadow.vert")
    roomy = own._replace(vertex=own.vertex.replace("bool narrow = ", "bool narrow = false && "))
    assert roomy != own
    monkeypatch.setattr(shadow_masks, "shader", lambda *_: roomy)
    whole = draw(night(light, *walls))[..., :3]
    assert whole[tight[..., :3] == GREY].min() >= GREY - 1
    assert error(tight, whole) <= 4  # other corners snap otherwise, which a steep edge shows
