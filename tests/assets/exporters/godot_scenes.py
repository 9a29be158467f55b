"""Small scenes with every feature that Godot's export plays, on the `project` fixture's art."""

import numpy as np
from msgspec.structs import replace

from render import scene as s
from render.scene.filters import LightShafts, Water
from render.scene.lighting import Emission
from render.scene.tiles import Tile, TileFrame, TileShape, with_cells
from tests.assets.exporters.scenes import (
    DISC,
    TILESET,
    box,
    layer,
    moving,
    scene,
    thing,
    tile_map,
)

NIGHT = s.Ambient(0.75, "#182048")
BUMPY = {"sprite": s.Sprite("disc.png", normal_map="auto")}
GROUND = thing("ground", 64, 48, box(400, 300, "#c0b8a8"))
WOBBLE = """#version 330 core
in vec2 vTextureCoord;
out vec4 fragColor;
uniform sampler2D uSampler;
uniform float uTime;
void main() {
    fragColor = texture(uSampler, vTextureCoord) * (0.6 + 0.4 * sin(uTime * 3));
}
"""


def lamp(key, x, y, radius=60, color="#ffc080", **fields):
    return thing(key, x, y, {"light": s.Light(radius, color, **fields)})


def post(key, x, y, **fields):
    return thing(key, x, y, box(8, 8, "#808080") | {"occluder": s.Occluder((8, 8), **fields)})


def night():
    """Lights of every kind on several planes, with relief, emission and the camera's depth."""
    carried = {"animation": moving("position", (30, 70), (100, 60))}
    spot = s.Light(70, "#80c0ff", 2, cone=70, shadow_softness=2, shadow_strength=0.6)
    return scene(
        layer("sky", thing("dusk", 64, 48, box(400, 300, "#8090c0")), lighting="ambient"),
        layer("far", thing("hill", 20, 20, box(40, 30, "#90c080")), lamp("window", 20, 20, 25),
              parallax=(0.4, 0.4), repeat=(70, 0)),
        layer(
            "main",
            thing("floor", 64, 80, box(400, 70, "#c0b8a8")),
            thing("boulder", 50, 58, BUMPY, rotation=40),
            thing("ember", 110, 80, DISC | {"emission": Emission(1)}, tint="#ff6020"),
            post("crate", 80, 74),
            thing("hero", 30, 70, carried, scale=(2, 2), alpha=0.8,
                  children=(lamp("torch", 0, 0, flicker=s.Flicker(0.4), height=30),)),
            thing("spot", 120, 50, {"light": spot, "animation": moving("light.radius", 40, 90)},
                  rotation=150),
        ),
        layer("near", thing("leaf", 100, 10, tint="#40a040"), parallax=(1.6, 1.6)),
        ambient=NIGHT,
        camera=s.Camera(aperture=4),
        post=s.Post("adventure"),
    )  # fmt: skip


def moonlit():
    sun = s.Light(kind="sun", color="#90b0ff", intensity=0.8, elevation=30, shadow_strength=0.8)
    turning = {"light": sun, "animation": moving("rotation", 20, 70)}
    things = post("low", 30, 30, height=10), post("high", 80, 20), thing("rock", 30, 70, BUMPY)
    flare = lamp("flare", 100, 70, 40, intensity=6, shadows=False)
    return scene(
        layer("main", GROUND, *things, thing("moon", 0, 0, turning), flare),
        ambient=NIGHT,
        post=s.Post(glow=0.4, tone_map="filmic", exposure=0.3),
    )


def crowded():
    """Forty lights overlap on one picture, and all cast shadows."""
    places = np.random.default_rng(2).uniform((0, 0), (128, 96), (40, 2)).tolist()
    colors = "#ff4020", "#20ff40", "#4020ff"
    lamps = (lamp(f"l{n}", *at, 90, colors[n % 3], intensity=0.15) for n, at in enumerate(places))
    return scene(layer("main", GROUND, post("crate", 60, 50), *lamps), ambient=s.Ambient(1))


def lake():
    """Filters that move: on an entity, a layer and the scene."""
    pulse = {"animation": moving("filters.0.radius", (1, 1), (5, 5))}
    sway = {"shader": s.Shader("sway")}
    slide = {"animation": moving("position.0", 0, 14)}
    return scene(
        layer("sky", thing("sun", 70, 16, tint="#fff0c0"), lighting="none", parallax=(0.3, 0.3)),
        layer("waves", thing("foam", 20, 30, tint="#80ffff"), filters=(s.Custom(WOBBLE),)),
        layer(
            "shore",
            thing("blurred", 100, 40, DISC | pulse, tint="#ff8080", filters=(s.Blur(),)),
            thing("reed", 44, 46, DISC | sway, tint="#80ff80"),
            thing("cut", 70, 48, {"clip": s.Clip((-8, -8, 16, 12))}, rotation=20,
                  children=(thing("inner", 0, 0, DISC | slide),)),
            thing("masked", 12, 50, box(30, 14, "#ffff00") | {"mask": s.Mask("stencil")}),
            thing("stencil", 0, 50, DISC | slide),
            thing("mist", 64, 40, {"fog": s.Fog(size=(100, 30), wisps=0.6, wisp_size=40)}),
            thing("fire", 120, 58, {"particles": replace(s.PARTICLE_PRESETS["sparks"], speed=90)}),
        ),
        ambient=s.Ambient(0.3, "#203060"),
        filters=(LightShafts(follow="sun", radius=90), Water(level=60, ripple=2)),
        post=s.Post("dream"),
    )  # fmt: skip


def tiled():
    """Every grid, with flips and an animated tile."""
    frames = TileFrame(0, 0.3), TileFrame(5, 0.2), TileFrame(6, 0.4)
    sets = (replace(TILESET, tiles=(Tile(0, frames=frames),)),)
    grids = {
        (4, 4): {"tile_size": (8, 8)},
        (64, 4): {"orientation": "isometric", "tile_size": (16, 16)},
        (4, 56): {"orientation": "staggered", "tile_size": (16, 16), "stagger_index": "even"},
        (88, 48): {"orientation": "hexagonal", "tile_size": (12, 8), "stagger_axis": "x",
                   "hex_side": 4},
    }  # fmt: skip
    maps = (
        thing(f"map {at}", *at, {"tileMap": tile_map(3, -1, tilesets=sets, **fields)})
        for at, fields in grids.items()
    )
    made = scene(layer("maps", *maps))
    return replace(made, stage=replace(made.stage, sampling="nearest"))


def meshes():
    """Triangles with a picture, with colours and with relief, under a camera that turns."""
    corners = (-24, -18), (22, -22), (26, 20), (-20, 16), (2, -3)
    fan = 0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4
    uvs = (0, 0), (1, 0), (1, 1), (0, 1), (0.3, 0.6)
    colors = "#ff0000", "#00ff00", "#0000ff80", "#ffffff00", "#ffff00"
    bumpy = s.Mesh(corners, fan, uvs, image="disc.png", normal_map="auto")
    return scene(
        layer(
            "main",
            GROUND,
            thing("warped", 30, 26, {"mesh": s.Mesh(corners, fan, uvs, image="tiles.png")}),
            thing("tinted", 96, 28, {"mesh": s.Mesh(corners, fan, colors=colors)}, rotation=25),
            thing(
                "bumpy", 60, 70, {"mesh": bumpy, "occluder": s.Occluder(height=8)}, scale=(-1, 1)
            ),
            lamp("lamp", 100, 66, 110, height=40),
        ),
        ambient=s.Ambient(0.5),
        animation=moving("camera.rotation", -30, 50),
        post=s.Post("adventure"),
    )


def halos():
    """Shadows from glows, on traced art and from two suns that light different layers."""
    glow = s.Light(60, "#4080ff", mode="glow", shadow_softness=3, shadow_strength=0.8)
    punch = replace(glow, color="#a03010", punch=True, height=20)
    hook = s.Occluder(points=((-12, -8), (12, -8), (12, 8), (6, 8), (6, -2), (-12, -2)))
    suns = (
        thing(key, 0, 0, {"light": s.Light(kind="sun", color=color, layers=(key + " side",))},
              rotation=turn)
        for key, color, turn in (("left", "#503000", 200), ("right", "#004020", 70))
    )  # fmt: skip
    return scene(
        layer("left side", thing("west", -36, 48, box(200, 300, "#706860"))),
        layer(
            "right side",
            thing("east", 164, 48, box(200, 300, "#607068")),
            post("crate", 44, 40, height=9),
            thing("stone", 64, 62, DISC | {"occluder": s.Occluder(height=14)}, tint="#806040"),
            thing("hook", 92, 34, {"occluder": hook}),
            thing("halo", 24, 30, {"light": glow, "animation": moving("position.1", 20, 70)}),
            thing("flare", 96, 62, {"light": punch}),
            lamp("lamp", 110, 16, 90, intensity=0.6),
            *suns,
        ),
        ambient=s.Ambient(0.5),
        post=s.Post("adventure"),
    )


def blurred():
    """Layers keep their blend modes out of focus."""
    modes = {"multiply": 0.5, "screen": 0.7, "overlay": 1.5}
    stains = (
        layer(mode, thing(f"{mode} disc", 34 + 30 * n, 44, tint="#ff8000"), blend=mode,
              parallax=(parallax, parallax))
        for n, (mode, parallax) in enumerate(modes.items())
    )  # fmt: skip
    wall = thing("wall", 64, 48, {"sprite": s.Sprite("tiles.png", size=(256, 192))})
    return scene(layer("main", wall), *stains, camera=s.Camera(aperture=5), post=s.Post("dream"))


def cells():
    """Rooms in one tile map. A lamp crosses a wall, and is on its very edge at 0.7 s."""
    rows, columns = np.indices((9, 12)).reshape(2, -1)
    solid = (rows % 4 == 0) | (columns % 5 == 0)
    chunks = with_cells((), columns[solid], rows[solid], np.full(solid.sum(), 2, np.uint32))
    walls = {"tileMap": s.TileMap((8, 8), tilesets=(TILESET,), chunks=chunks)}
    crossing = {
        "light": s.Light(60, "#40ff40"),
        "animation": moving("position", (70, 30), (94, 50)),
    }
    things = (
        thing("walls", 10, 5, walls | {"occluder": s.Occluder()}),
        thing("ghost", 0, 0, crossing),
    )
    return scene(
        layer("main", GROUND, *things, lamp("lamp", 30, 25, 90)),
        ambient=NIGHT,
        post=s.Post("dream"),
    )


def room():
    """A floor from x = 0 to 128, with a wall whose face starts at x = 96."""
    shape = TileShape(position=(0, 0), size=(8, 8))
    stone = Tile(1, shapes=(shape,), properties=(s.Property("hardness", "int", 3),))
    rows = np.arange(12)
    chunks = with_cells((), np.full(12, 12), rows, np.full(12, 2, np.uint32))
    walls = s.TileMap((8, 8), tilesets=(replace(TILESET, tiles=(stone,)),), chunks=chunks)
    return scene(
        layer("level", GROUND, thing("walls", 0, 0, {"tileMap": walls, "occluder": s.Occluder()})),
        layer("actors", y_sort=True),
        ambient=NIGHT,
    )
