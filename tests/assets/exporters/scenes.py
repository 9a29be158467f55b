"""Small scenes on the art of the `project` fixture."""

import numpy as np
from msgspec.structs import replace

import resources
from assets import load_scene, rebased
from render import scene as s
from render.scene.tiles import FLIP_DIAGONAL, FLIP_X, FLIP_Y, with_cells

STAGE = s.Stage((128, 96), "#305070")
DISC = {"sprite": s.Sprite("disc.png")}
TILESET = s.Tileset(image="tiles.png", tile_size=(8, 8))
EXAMPLES = ("forest", "dungeon", "sea-chart")
HOSTILE = "../../<b>&\"'</script><script>throw 1</script>${x}`\x01 CON 城"


def example(name, folder):
    home = resources.ROOT / "examples" / name
    return rebased(load_scene(home / f"{name}.scene.json"), home, folder)


def unlit(scene):
    layers = tuple(replace(layer, lighting="none") for layer in scene.layers)
    return replace(scene, layers=layers)


def thing(key, x=0, y=0, components=DISC, **fields):
    return s.EntityData(key, position=(x, y), components=components, **fields)


def layer(key, *entities, **fields):
    return s.LayerData(key, entities=entities, **fields)


def scene(*layers, **settings):
    return s.Scene(**{"stage": STAGE} | settings, layers=layers)


def box(width, height, fill):
    return {"shape": s.Shape(size=(width, height), fill=fill)}


def moving(field, first, last, ease="linear", loop="repeat"):
    track = s.Track(field, (s.Key(0, first, ease), s.Key(2, last)))
    return s.Animation(loop, (track,))


def tile_map(side=6, first=0, **fields):
    columns, rows = np.indices((side, side)).reshape(2, -1)
    flags = np.array([0, FLIP_X, FLIP_Y, FLIP_DIAGONAL, 0], np.uint32)
    cells = (1 + (columns + 3 * rows) % 8).astype(np.uint32) | flags[(columns * rows) % 5]
    chunks = with_cells((), columns + first, rows + first, cells)
    return s.TileMap(**{"tile_size": (8, 8), "tilesets": (TILESET,), "chunks": chunks} | fields)


def lit():
    """Every kind of light, with a traced occluder on a layer of its own."""
    lamp = s.Light(90, "#ffc080", 1.5, flicker=s.Flicker())
    glow = s.Light(20, "#40a0ff", mode="glow")
    walk = {"animation": moving("position", (40, 70), (90, 70))}
    return scene(
        layer("floor", thing("tiles", 8, 8, {"tileMap": tile_map(11)})),
        layer("posts", thing("post", 80, 40, DISC | {"occluder": s.Occluder()}, tint="#80c080")),
        layer(
            "actors",
            thing("hero", 40, 70, DISC | walk, children=(thing("lamp", 8, -30, {"light": lamp}),)),
            thing("wisp", 100, 80, DISC | {"light": glow}, scale=(0.5, 0.5)),
            thing("beacon", 20, 20, {"light": replace(glow, punch=True)}),
            thing("strip", 64, 8, {"light": s.Light(30, area=(20, 3), core=True)}),
            thing("mist", 64, 60, {"fog": s.Fog(size=(100, 40))}),
        ),
        layer("hud", thing("bar", 64, 90, box(60, 6, "#ffffff80")), space="screen"),
        ambient=s.Ambient(0.7, "#102040"),
        fog=s.ScreenFog(density=0.2),
    )


def blended():
    """Filters, groups and blend modes, in no light."""
    cut = {"clip": s.Clip((-8, -8, 16, 12))}
    return scene(
        layer("far", thing("hill", 10, 10, box(70, 50, "#a06030")), parallax=(0.5, 0.25),
              filters=(s.Blur(),)),
        layer("band", thing("dot", 5, 70, tint="#ffff00"), repeat=(40, 0), offset=(3, 0)),
        layer(
            "mixed",
            thing("base", 64, 48, {"sprite": s.Sprite("tiles.png", size=(96, 48))}),
            thing("adds", 40, 40, blend="add", tint="#603010"),
            thing("dims", 60, 40, blend="multiply", tint="#4080ff"),
            thing("lifts", 80, 40, blend="screen", tint="#806000"),
            thing("burns", 100, 40, blend="overlay", tint="#ff4000"),
            thing("turned", 50, 60, rotation=30, scale=(-1.5, 1), alpha=0.6),
            thing("leaning", 20, 40, rotation=10, skew=35),
            thing("cut", 80, 64, DISC | cut, children=(thing("inner", 6, 0, tint="#ff0000"),)),
            thing("masked", 110, 70, box(40, 40, "#00ff80") | {"mask": s.Mask("stencil")}),
            thing("stencil", 110, 70),
            thing("behind", 58, 66, box(20, 8, "#000000") | {"order": s.Order(-1)}),
            thing("unseen", 64, 48, box(200, 200, "#ff00ff"), visible=False),
            tint="#ffe0e0",
        ),
        layer("off", thing("veil", 64, 48, box(200, 200, "#ff00ff")), visible=False),
    )  # fmt: skip


def animated():
    """All that an export can play, in no light."""
    book = s.Sprite("tiles.png", grid=s.Grid((8, 8)), flipbook=s.Flipbook(fps=5, loop="pingpong"))
    spin = {"animation": moving("rotation", 0, 200, "bounce", "pingpong")}
    arm = thing("arm", 20, 0, DISC | {"animation": moving("tint", "#ff0000", "#0000ff80")})
    grow = {"animation": moving("scale", (0, 0), (1, 1), "easeOut", "once")}
    sparks = s.Particles(
        max_particles=12, angle_variance=0, speed=20, gravity=(8, 0), prewarm=True, end_size=4
    )
    slide = moving("offset", (0, 0), (40, 0), "step")
    return scene(
        layer("drift", thing("cloud", 20, 12), animation=slide, parallax=(0.5, 1)),
        layer(
            "main",
            thing("book", 12, 84, {"sprite": book}),
            thing("hub", 64, 48, spin, children=(arm,)),
            thing("fall", 100, 10, DISC | {"animation": moving("position.1", 10, 80, "sine")}),
            thing("grow", 30, 50, box(20, 20, "#80ff80") | grow),
            thing("sparks", 64, 90, {"particles": sparks}),
        ),
        animation=moving("camera.position", (64, 48), (84, 48)),
    )
