import numpy as np
import pytest
from msgspec.structs import replace

from render.scene import LayerData, Light, LightMap, Occluder, Stage
from render.scene.lighting import Emission
from tests.render.lighting.bounce.traced import (
    SIZE,
    Wall,
    bounced,
    bouncing,
    from_emission,
    from_walls,
    open_floor,
)
from tests.render.lighting.reference import GREY, box, entity, error, lamp
from tests.render.lighting.test_shadows import CLEAR_TILES, tile_map

LIGHT = Light(radius=300.0, color="#ffe0c0", intensity=1.2, falloff=1.0)
HALL = [
    Wall(20, 96, 20, 170, "#ff2010"),
    Wall(130, 14, 180, 14, "#20c040"),
    Wall(170, 110, 24, 60, "#4060ff", 25.0),
    Wall(110, 178, 120, 12, "#c0c0c0", -6.0),
]


def walls(chosen):
    return [wall.entity(f"wall{index}") for index, wall in enumerate(chosen)]


def assert_close(found, expected):
    """In units of illumination, where a level of 255 on white is 0.004."""
    wrong = np.abs(found - expected)
    assert expected.mean() > 0.02
    assert wrong.mean() < 0.06 * expected.mean()
    assert np.quantile(wrong, 0.99) < 0.06 * expected.max()


@pytest.mark.parametrize("place", [80 + 90j, 221.5 + 60.25j])
def test_walls_throw_back_what_a_ray_trace_finds(open_engine, place):
    light = entity("lamp", place.real, place.imag, light=LIGHT)
    points, pixels = open_floor(HALL)
    found = bounced(open_engine(bouncing(light, *walls(HALL))))
    assert_close(found[pixels], from_walls(points, HALL, place, LIGHT))


@pytest.mark.parametrize("art", [Wall(91, 83, 10, 14, "#40c0ff"), Wall(90, 100, 60, 30, "#ff6010")])
def test_emission_lights_what_a_ray_trace_finds(open_engine, art):
    shining = art.entity("art", occluder=None, emission=Emission(1.5))
    points, pixels = open_floor(HALL, step=11)
    found = bounced(open_engine(bouncing(shining, *walls(HALL))))
    assert_close(found[pixels], from_emission(points, art, 1.5, HALL))


def test_the_frame_is_the_colour_times_the_direct_and_the_bounced_light(open_engine, draw):
    scene = bouncing(lamp(80, 90, radius=200.0), *walls(HALL), stage=Stage(SIZE, "#808080"))
    scene = replace(scene, light_map=LightMap(intensity=0.8, bounce=0.5))
    direct = draw(replace(scene, light_map=LightMap(intensity=0.8)))[..., :3]
    full = bounced(open_engine(replace(scene, light_map=LightMap(bounce=1.0))))
    _, pixels = open_floor(HALL, step=2)
    assert error(draw(scene)[pixels], (direct + GREY * 0.4 * full)[pixels]) <= 1.5


def _room(kind):
    """Between the places 5 and 77 from its origin, and any wall is within -3 and 85."""
    corners = (5, 5), (77, 5), (77, 77), (5, 77)
    sides = zip(corners, corners[1:] + corners[:1], strict=True)
    ring = [(x, y, 1) for x in range(10) for y in range(10) if {x, y} & {0, 9}]
    boxes = (41, 4, 76, 2), (41, 78, 76, 2), (4, 41, 2, 76), (78, 41, 2, 76)
    return {
        "lines": [entity(f"line{a}", occluder=Occluder(points=(a, b))) for a, b in sides],
        "thin boxes": [box(*each, f"box{each}") for each in boxes],
        "solid boxes": [box(*each, f"box{each}", self_shadow=True) for each in boxes],
        "one box": [box(41, 41, 72, 72, self_shadow=True)],
        "tiles": [entity("tiles", 1, 1, tileMap=tile_map(ring), occluder=Occluder())],
    }[kind]


@pytest.mark.parametrize("kind", ["lines", "thin boxes", "solid boxes", "one box", "tiles"])
@pytest.mark.parametrize(
    "place, rotation", [((91, 59), 0.0), ((87, 55), 0.0), ((120.3, 40.7), 31.0)]
)
def test_nothing_passes_the_walls_of_a_closed_room(open_engine, kind, place, rotation):
    def shining_at(x, y):
        ember = Wall(x, y, 8, 8).entity("ember", occluder=None, emission=Emission(16.0))
        light = lamp(x, y, radius=400.0, intensity=4.0, shadow_softness=3.0)
        room = entity("room", *place, rotation=rotation, children=(*_room(kind), ember, light))
        return bounced(
            open_engine(bouncing(room, Wall(240, 96, 8, 190).entity("far")), CLEAR_TILES)
        )

    down, across = np.mgrid[: SIZE[1], : SIZE[0]] + 0.5
    own = (across + 1j * down - complex(*place)) * np.exp(-1j * np.radians(rotation)) - (41 + 41j)
    out = np.maximum(np.abs(own.real), np.abs(own.imag))
    inside, outside = (
        out < (31.9 if kind == "tiles" else 35.9),
        out > (40.1 if kind == "tiles" else 38.1),
    )
    light = shining_at(14, 14)
    assert light[outside].max() == 0 and light[inside].mean() > 0.3
    light = shining_at(-4, 30)
    assert light[inside].max() == 0 and light[outside].mean() > 0.1


def test_a_light_in_a_polygon_bounces_inside_it(open_engine):
    light = bounced(open_engine(bouncing(box(100, 90, 120, 100), lamp(100, 90, falloff=0.0))))
    # All round is a grey wall under a light of 1, 50 to 78 pixels away.
    assert light[90, 100] == pytest.approx(2 * 0.5 * (1 - (62 / 256) ** 2) ** 2, abs=0.02)
    assert light[:, 161:].max() == 0


def test_an_emissive_occluder_shines_out(open_engine):
    art = Wall(90, 100, 20, 20, "#ff8000")
    points, pixels = open_floor([art], step=11)
    found = bounced(open_engine(bouncing(art.entity("neon", emission=Emission()))))
    assert_close(found[pixels], from_emission(points, art, 1.0, []))


def test_it_stays_in_its_plane_and_off_layers_without_shadows(open_engine):
    layers = LayerData("far", parallax=(0.5, 0.5)), LayerData("sky", lighting="noShadows")
    light = lamp(80, 90, radius=300.0, layers="all")
    engine = open_engine(bouncing(light, *walls(HALL), layers=(*layers, LayerData("props"))))
    assert not bounced(engine, layer="far").any() and not bounced(engine, layer="sky").any()
    assert bounced(engine, layer="props").mean() == bounced(engine).mean() > 0.02
