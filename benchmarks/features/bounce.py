"""Bounced light at 1280×720, with the usual count of lights and walls and with ten times that."""

from functools import partial

from benchmarks.lit_stage import SIZE, Change, case, circling, scatter, settle
from render import Engine
from render.scene import Camera, Flicker, Light, LightMap, Occluder, Shape
from render.scene.lighting import Emission

WALL = {"occluder": Occluder(size=(48, 16)), "shape": Shape(size=(48, 16), fill="#c06040")}
EMBER = {"emission": Emission(2.0), "shape": Shape(size=(12, 12), fill="#ff8020")}


def furnished(
    engine: Engine, times: int, flicker: Flicker | None = None, screens: int = 1
) -> Change:
    """For each screen, so many times 8 lights, 30 walls and 5 embers."""
    world, count = engine.world, times * screens**2
    settle(world, light_map=LightMap(bounce=1.0))
    scatter(world, 30 * count, screens, **WALL)
    scatter(world, 5 * count, screens, **EMBER)
    scatter(world, 8 * count, screens, light=Light(160, flicker=flicker))
    return lambda n: None


def moving(engine: Engine, times: int, what: dict[str, object]) -> Change:
    furnished(engine, times)
    return circling(engine.world, engine.world.create("main", 1, what, position=(600, 400)))


def panning(engine: Engine, times: int) -> Change:
    furnished(engine, times, screens=3)
    return lambda n: settle(engine.world, camera=Camera((700.0 + 4 * (n % 600), SIZE[1] * 1.5)))


CASES = [
    case(f"{times}×: {name}", build, ms=33.3, times=times)
    for times in (1, 10)
    for name, build in (
        ("all lights flicker", partial(furnished, flicker=Flicker())),
        ("a light moves", partial(moving, what={"light": Light(160)})),
        ("an ember moves", partial(moving, what=EMBER)),
        ("a wall moves", partial(moving, what=WALL)),
        ("pan", panning),
    )
]
