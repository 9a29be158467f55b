"""Relief, emission, suns and the filmic tone map, at ten times their usual counts."""

from msgspec.structs import replace

from benchmarks.lit_stage import Change, case, circling, scatter, settle
from render import Engine
from render.scene import Camera, Light, Occluder, Post, Sprite
from render.scene.lighting import Emission

DISC = Sprite("disc", size=(24, 24))
EMBOSSED = Sprite("disc", size=(24, 24), normal_map="auto")
LOW_BOX = Occluder(size=(16, 16), height=30)


def moving_lights(engine: Engine, light: Light, **components: object) -> Change:
    scatter(engine.world, 3000, **components)
    return circling(engine.world, scatter(engine.world, 8, light=light))


def moving_sprites(engine: Engine, **components: object) -> Change:
    scatter(engine.world, 24, light=Light(160))
    return circling(engine.world, scatter(engine.world, 3000, **components))


def turning_sun(engine: Engine) -> Change:
    scatter(engine.world, 3000, occluder=LOW_BOX)
    sun = scatter(engine.world, 1, light=Light(kind="sun"))
    return lambda n: engine.world.set_evaluated(sun, "rotation", 1.0 + n)


def repeating(engine: Engine) -> Change:
    scatter(engine.world, 30, occluder=LOW_BOX)
    scatter(engine.world, 10, light=Light(80))
    engine.world.set_layers([replace(engine.world.authored_layer("main"), repeat=(160, 0))])
    return lambda n: settle(engine.world, camera=Camera((640.0 + 8 * n, 360.0)))


def filmic(engine: Engine) -> Change:
    settle(engine.world, post=Post(glow=0.4, tone_map="filmic"))
    return circling(engine.world, scatter(engine.world, 80, light=Light(160, intensity=4)))


LAMP = Light(160)
CASES = [
    case("8 moving lights, 3,000 flat sprites", moving_lights, 1.5, light=LAMP, sprite=DISC),
    case("8 moving lights, 3,000 in relief", moving_lights, 2, light=LAMP, sprite=EMBOSSED),
    case("8 moving lights, 3,000 low occluders", moving_lights, 2, light=LAMP, occluder=LOW_BOX),
    case("8 moving lights with an image", moving_lights, 2, light=Light(160, image="disc")),
    case("3,000 moving sprites, flat", moving_sprites, 4, sprite=DISC),
    case("3,000 moving sprites in relief", moving_sprites, 8, sprite=EMBOSSED),
    case("3,000 moving sprites that shine", moving_sprites, 8, sprite=DISC, emission=Emission()),
    case("a turning sun, 3,000 occluders", turning_sun, 5),
    case("pan over 80 copies of lights", repeating, 2),
    case("80 moving lights under filmic", filmic, 12),
]
