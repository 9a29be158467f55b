"""Bounced light at 1280×720, with the usual count of lights and walls and with ten times that."""

from benchmarks.lit_stage import SIZE, Change, case, circling, scatter, settle
from render import Engine
from render.scene import Camera, Flicker, Light, LightMap, Occluder, Shape
from render.scene.lighting import Emission

WALL = {"occluder": Occluder(size=(48, 16)), "shape": Shape(size=(48, 16), fill="#c06040")}
EMBER = {"emission": Emission(2.0), "shape": Shape(size=(12, 12), fill="#ff8020")}


def furnished(engine: Engine, times: int, flicker: Flicker | None = None, screens: int = 1) -> Change:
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
    each
    for times in (1, 10)
    for each in (
        case(f"{times}×: all lights flicker", furnished, 4 * times, times=times, flicker=Flicker()),
        case(f"{times}×: a light moves", moving, 3, times=times, what={"light": Light(160)}),
        case(f"{times}×: an ember moves", moving, 2, times=times, what=EMBER),
        case(f"{times}×: a wall moves", moving, 4, times=times, what=WALL),
        case(f"{times}×: pan", panning, 3, times=times),
    )
]
