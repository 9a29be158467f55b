"""Scenes that switch on all that a live export plays, on the art of the `project` fixture."""

from msgspec.structs import replace

from render import scene as s
from render.scene import filters as f
from render.scene.lighting import Emission
from render.scene.particles import PARTICLE_PRESETS
from tests.assets.exporters.scenes import DISC, TILESET, box, layer, moving, scene, thing, tile_map

MOMENTS = (((70, 52), 1, 0, 0.4), ((40, 40), 1.25, 0, 1.3), ((90, 56), 1, 0.2, 3.1))
"""Each is a camera's position, zoom and dolly, and a time."""
WALL = {"sprite": s.Sprite("tiles.png", size=(256, 192))}
WOBBLE = """
#define SWING(t) sin(t * 3)
in vec2 vTextureCoord;
uniform sampler2D uSampler;
uniform float uTime, light = 2;
uniform vec4 uInputSize;
out vec4 color;
struct Wave { float height; int count; };
const float WEIGHTS[] = float[](0.25, .5, 0.25);
float shift;

float wave(float y) { return SWING(y + uTime) * shift; }
float wave(Wave each, float y) { return each.height * wave(y * each.count); }

void main() {
    shift = light/uInputSize.x;
    color = vec4(0);
    for (int i = 0; i < WEIGHTS.length(); i++) {
        vec2 step = vec2(wave(Wave(2, 4), vTextureCoord.y), (i - 1) * uInputSize.w);
        color += WEIGHTS[i] * texture(uSampler, vTextureCoord + step);
    }
    color.b *= mat2(1, 0, 0, 1)[1].y * vTextureCoord.y;
}
"""
PULSE = """
in vec2 vTextureCoord;
uniform sampler2D uSampler;
uniform float uTime;
out vec4 color;
void main() {
    color = texture(uSampler, vTextureCoord);
    if (vTextureCoord.x > 0.8) discard;
    color.g *= (1 + sin(uTime)) / 2;
}
"""
FILTERS = {
    "blur": s.Blur((3, 5)),
    "wide blur": s.Blur((40, 40)),
    "glow": f.Glow(),
    "drop shadow": f.DropShadow(),
    "bloom": f.Bloom(),
    "outline": f.Outline(),
    "pixelate": f.Pixelate(),
    "displacement": f.Displacement(map="tiles.png"),
    "gradient map": f.GradientMap(),
    "haze": f.Haze(),
    "lut": f.Lut(file="invert.cube"),
    "curves": f.Curves(red=((0, 0), (0.4, 0.7), (1, 1))),
    "levels": f.Levels(gamma=1.5),
    "water": f.Water(level=60),
    "shafts": f.LightShafts(origin=(50, 20), radius=90),
    "custom": s.Custom(fragment=WOBBLE),
    "custom, of one pixel": s.Custom(fragment=PULSE.replace("if (vTex", "// ")),
    "custom, of its place": s.Custom(
        fragment=PULSE.replace("discard", "color.r = vTextureCoord.y")
    ),
    "narrow blur": s.Blur((4, 4)),
}


def lighting():
    """Relief, emission, a sun, ending shadows, a carried torch, bounce, tiles, fog and post."""
    torch = s.Light(70, "#ffc080", 1.6, flicker=s.Flicker(0.4), shadow_softness=3, height=30)
    cone = s.Light(80, "#80c0ff", cone=70)
    frames = (s.TileFrame(0, 0.3), s.TileFrame(5, 0.2))
    shapes = (s.TileShape(size=(8, 4)),)
    tiles = (s.Tile(0, frames=frames), s.Tile(1, shapes=shapes, properties=(s.Property("ice"),)))
    floor = tile_map(24, -4, tilesets=(replace(TILESET, normal_map="auto", tiles=tiles),))
    bumpy = {"sprite": s.Sprite("disc.png", normal_map="auto")}
    walk = {"animation": moving("position", (40, 70), (96, 56), "sine")}
    chest = {"properties": s.Properties((s.Property("gold", "int", 7),)), "emission": Emission()}
    return scene(
        layer("Floor", thing("tiles", 0, 0, {"tileMap": floor})),
        layer(
            "Actors",
            thing("post", 84, 40, bumpy | {"occluder": s.Occluder(height=12)}, tint="#80c080"),
            thing("crate", 30, 30, box(12, 12, "#a08060") | {"occluder": s.Occluder((12, 12))}),
            thing("chest", 104, 76, DISC | chest, tint="#ffd040"),
            thing(
                "hero", 40, 70, bumpy | walk,
                children=(thing("torch", 8, -10, {"light": torch}),),
            ),
            thing("lamp", 10, 10, {"light": cone, "animation": moving("light.radius", 50, 120)},
                  rotation=35),
            thing("moon", 0, 0, {"light": s.Light(color="#6070c0", intensity=0.4, kind="sun")},
                  rotation=60),
            thing("wisp", 60, 20, {"light": s.Light(14, "#40ffa0", mode="glow")}),
            thing("beacon", 116, 14, {"light": s.Light(12, "#ff4040", mode="glow", punch=True)}),
            thing("door", 120, 48, {"marker": s.Marker("rect", "exit", (8, 24))}),
            y_sort=True,
        ),
        layer("Empty"),
        layer("Hud", thing("bar", 64, 90, box(60, 6, "#ffffff80")), space="screen"),
        ambient=s.Ambient(0.75, "#102040"),
        light_map=s.LightMap(bounce=0.4),
        fog=s.ScreenFog(density=0.2),
        post=s.Post("adventure", tone_map="filmic"),
        looks=(s.Look("day", ambient=s.Ambient(0.1), post=s.Post("dream")),),
    )  # fmt: skip


def atmosphere():
    """Parallax, repeat, focus, baked and live filters, water, shafts, fog banks and particles."""
    sparks = replace(PARTICLE_PRESETS["sparks"], max_particles=30, speed=60, speed_variance=20,
                     gravity=(0, 60))  # fmt: skip
    flies = replace(PARTICLE_PRESETS["fireflies"], max_particles=10, area=(90, 40), start_size=8)
    sway = {"shader": s.Shader("sway", sway=0.3)}
    drift = {"animation": moving("position.0", 20, 110, "easeInOut", "pingpong")}
    return scene(
        layer("Sky", thing("sky", 64, 48, WALL, tint="#8090c0"), parallax=(0.2, 0.2),
              filters=(s.Blur((5, 5)),)),
        layer("Hills", thing("hill", 20, 48, tint="#40a060", scale=(1.5, 1.5)), repeat=(48, 0),
              parallax=(0.6, 1), filters=(f.Haze(),)),
        layer("Clouds", thing("cloud", 20, 16, DISC | drift), parallax=(0.8, 0.8),
              filters=(f.DropShadow(),), blend="screen"),
        layer(
            "Shore",
            thing("sun", 96, 14, tint="#ffffc0"),
            thing("reed", 16, 52, DISC | sway, tint="#c0e040"),
            thing("mist", 64, 56, {"fog": s.Fog(size=(160, 30), wisps=0.6, wisp_size=30)}),
            thing("comet", 20, 36, {"particles": sparks} | drift),
            thing("flies", 64, 40, {"particles": flies}),
        ),
        camera=s.Camera(aperture=3),
        filters=(f.LightShafts(follow="sun", radius=80), f.Water(level=66, ripple=2)),
        post=s.Post("forest_night"),
    )  # fmt: skip


def keyframes():
    """Tracks on filters, shapes, shaders and looks; custom GLSL, groups, depth and blend modes."""
    swelling = {"animation": moving("filters.0.radius", (0, 0), (6, 6))}
    fading = box(20, 14, "#ff0000") | {"animation": moving("shape.fill", "#ff0000", "#00ffff")}
    melting = {
        "shader": s.Shader("dissolve", scale=6),
        "animation": moving("shader.threshold", 0, 1),
    }
    spin = DISC | {"animation": moving("position.0", -10, 10)}
    return scene(
        layer("Wall", thing("wall", 64, 48, WALL), filters=(s.Custom(fragment=WOBBLE),)),
        layer(
            "Things",
            thing("soft", 20, 20, DISC | swelling, filters=(s.Blur(),)),
            thing("stamp", 50, 20, filters=(f.DropShadow(),), tint="#ffffff"),
            thing("swatch", 80, 20, fading),
            thing("melting", 110, 20, DISC | melting),
            thing("pulse", 20, 50, DISC | {"shader": s.Shader("custom", fragment=PULSE)}),
            thing("window", 50, 50, {"clip": s.Clip((-9, -9, 18, 18))},
                  children=(thing("passer", 0, 0, spin, tint="#00ff00"),)),
            thing("masked", 80, 50, box(30, 30, "#ff8000") | {"mask": s.Mask("stencil")}),
            thing("holder", 80, 50, {}, children=(thing("stencil", 0, 0, spin),)),
            thing("burns", 110, 50, blend="overlay", tint="#ff4000"),
            thing("dims", 20, 78, blend="multiply", tint="#4080ff"),
            thing("body", 60, 78, children=(
                thing("cape", 8, 0, DISC | {"order": s.Order(depth=-1)}, tint="#c00000"),)),
            thing("slices", 100, 78, {"sprite": s.Sprite("tiles.png", size=(40, 20),
                                                         fill="nineSlice", slices=(4, 4, 4, 4))}),
        ),
        filters=(f.Lut(file="invert.cube", amount=0.15),),
        looks=(s.Look("night", ambient=s.Ambient(0.5), fog=s.ScreenFog(), post=s.Post("noir")),),
        animation=moving("looks.0.weight", 0, 0.8, loop="pingpong"),
    )  # fmt: skip


SCENES = {each.__name__: each for each in (lighting, atmosphere, keyframes)}
