"""Small scenes for what the web player works out itself: shadows, soft light and the lens."""

from msgspec.structs import replace

from render import scene as s
from render.scene.lighting import Emission
from render.scene.sprites import Relief
from tests.assets.exporters import scenes
from tests.assets.exporters.scenes import DISC, box, layer, moving, scene, thing

HOOK = ((-14, -9), (14, -9), (14, 9), (7, 9), (7, -2), (-14, -2))
ORDER_TIMES = 0.2, 0.8, 1.3, 1.9, 2.45, 3.3, 0.6
"""For `reordered`. The last goes back."""


def floor(**fields):
    return layer("floor", thing("floor", 64, 48, box(400, 300, "#c0b8a8")), **fields)


def shadows():
    """Every kind of light and of occluder, with relief and emission."""
    bumpy = {"sprite": s.Sprite("disc.png", normal_map="auto", relief=Relief(gloss=0.4))}
    torch = s.Light(110, "#ffc080", 1.3, shadow_softness=3, flicker=s.Flicker(0.4), height=40)
    spot = s.Light(90, "#80c0ff", cone=70, inner=0.2, falloff=1, image="tiles.png")
    sun = s.Light(color="#406050", kind="sun", elevation=35, shadow_softness=12)
    walk = {"animation": moving("position", (30, 60), (100, 56), "sine", "pingpong")}
    turn = {"animation": moving("rotation", 0, 90)}
    wall = {"tileMap": scenes.tile_map(2), "occluder": s.Occluder(height=12)}
    return scene(
        floor(),
        layer(
            "props",
            thing("hook", 60, 34, {"occluder": s.Occluder(points=HOOK, height=25)} | turn),
            thing("crate", 100, 76, {"occluder": s.Occluder((12, 8), self_shadow=True)}),
            thing("fence", 20, 30, {"occluder": s.Occluder(points=((0, 0), (8, 14)), height=9)}),
            thing("wall", 16, 72, wall),
            thing("ember", 84, 20, DISC | {"emission": Emission(1.5)}, tint="#a04010"),
            thing("rock", 76, 28, bumpy | {"occluder": s.Occluder(height=10)}, scale=(-1, 1)),
            thing("hero", 30, 60, {"light": torch} | walk),
            thing("spot", 130, 6, {"light": spot}, rotation=140),
            thing("sun", 0, 0, {"light": sun}, rotation=30),
            y_sort=True,
        ),
        ambient=s.Ambient(0.85, "#102040"),
        post=s.Post("adventure", tone_map="filmic", exposure=0.3),
    )


def soft_light():
    return replace(shadows(), light_map=s.LightMap(True, 0.7, 4), post=s.Post("horror"))


def depth():
    """A blurring camera, over layers that repeat with their lights."""
    lamp = DISC | {"light": s.Light(40, "#ffe0a0", 2)}
    post = box(6, 30, "#806040") | {"occluder": s.Occluder((6, 30))}
    return scene(
        floor(parallax=(0.2, 0.2), lighting="ambient"),
        layer("street", thing("road", 35, 70, box(70, 40, "#909090")), thing("lamp", 20, 50, lamp),
              thing("post", 44, 60, post), parallax=(0.7, 1), repeat=(70, 0)),
        layer("near", thing("leaf", 30, 20, tint="#208020", scale=(2, 2)),
              thing("spark", 90, 30, tint="#806020", blend="add"), parallax=(1.6, 1.2)),
        camera=s.Camera(focus=0.7, aperture=4),
        animation=moving("camera.focus", 0.7, 1.4),
        ambient=s.Ambient(0.6),
        post=s.Post("dream", lens=0.3),
    )  # fmt: skip


def turned():
    return replace(scenes.lit(), camera=s.Camera(rotation=20), post=s.Post("retro", posterize=0))


def keyed():
    """Keys on the background, a flicker, a clip and the shapes of occluders."""
    lamp = s.Light(150, intensity=1.5, flicker=s.Flicker(0), height=40)
    wavering = {"light": lamp, "animation": moving("light.flicker.amount", 0, 1)}
    growing = {"occluder": s.Occluder((0, 0)), "animation": moving("occluder.size", 0, 30)}
    rising = {
        "occluder": s.Occluder((8, 8), height=1),
        "animation": moving("occluder.height", 1, 30),
    }
    bending = {
        "occluder": s.Occluder(points=HOOK[::-1]),
        "animation": moving("occluder.points.0", HOOK[-1], (-20, 20)),
    }
    wipe = box(40, 20, "#ff8000") | {
        "clip": s.Clip((-20, -10, 0, 20)),
        "animation": moving("clip.rect", (-20, -10, 0, 20), (-20, -5, 40, 10)),
    }
    return scene(
        layer(
            "props",
            thing("lamp", 64, 48, wavering),
            thing("growing", 94, 48, growing),
            thing("rising", 64, 68, rising),
            thing("bending", 30, 40, bending),
            thing("wipe", 64, 20, wipe),
        ),
        ambient=s.Ambient(0.7),
        animation=moving("stage.background", "#305070", "#e0c090"),
    )  # fmt: skip


def reordered(y_sort=False):
    """Keys on z-index and depth: among siblings, across a layer and within groups."""

    def card(key, x, y, fill, order=None, keys=None, **fields):
        parts = box(16, 16, fill) | ({"order": order} if order else {})
        parts |= {"animation": keys} if keys else {}
        return thing(key, x, y, parts | fields.pop("parts", {}), **fields)

    def rising(field, first=-1, last=1, **options):
        return s.Order(), moving(f"order.{field}", first, last, **options)

    def family(key, x, y, *order, **fields):
        """The first child goes from behind its parent to in front of its sibling."""
        children = card(f"{key} 1", 6, 5, "#00ff00", *order), card(f"{key} 2", 3, 9, "#0000ff")
        return card(key, x, y, "#ff0000", children=children, **fields)

    hidden = card("stencil", 0, 0, "#ffffff", s.Order(depth=3))
    return scene(
        layer(
            "cards",
            card("climber", 34, 24, "#ffff00", *rising("zIndex", -2, 6), filters=(s.Blur((1, 1)),)),
            card("low", 28, 28, "#ff00ff"),
            card("high", 40, 20, "#00ffff", s.Order(2)),
            card("planet", 64, 22, "#ff8000", *rising("depth", 1, 3, ease="sine")),
            card("moon", 70, 26, "#ffffff", *rising("depth", 3, 1, loop="pingpong")),
            card("stepper", 92, 22, "#000000", *rising("depth", 1, 0, ease="step", loop="once")),
            card("tied", 98, 26, "#80ff80"),
            family("by z", 30, 48, *rising("zIndex", 2, -2)),
            family("by depth", 56, 48, *rising("depth")),
            family("clipped", 82, 48, *rising("depth"), parts={"clip": s.Clip((-8, -8, 20, 22))}),
            card("carrier", 40, 76, "#ffffff", *rising("depth", -2, 2),
                 children=(card("load", 6, 0, "#ff0000", s.Order(depth=1, relative=True)),)),
            card("post", 50, 78, "#008000", children=(hidden,)),
            card("masked", 58, 74, "#8000ff", *rising("zIndex"), parts={"mask": s.Mask("stencil")}),
            y_sort=y_sort,
        ),
        layer("above", card("lid", 66, 30, "#804000")),
    )  # fmt: skip


def forms():
    """Plain rectangles and ellipses: turned, mirrored, skewed, thin, keyed and blended."""

    def oval(width, height, fill):
        return {"shape": s.Shape("ellipse", size=(width, height), fill=fill)}

    growing = oval(0, 0, "#ffff00") | {"animation": moving("shape.size", (0, 0), (16, 8))}
    return scene(
        layer(
            "main",
            thing("backdrop", 64, 448, box(800, 780, "#806040"), rotation=-2),
            thing("turned", 54, 41, box(9, 6, "#ff0000"), rotation=25, scale=(-1, 1)),
            thing("skewed", 72, 41, oval(12, 7, "#00ff0080"), skew=20),
            thing("hair", 64, 48, box(30, 0.1, "#ffffff"), rotation=5),
            thing("dot", 64, 40, box(1, 1, "#ffffff")),
            thing("growing", 56, 54, growing),
            thing("added", 70, 53, oval(8, 8, "#4080ff"), blend="add"),
            thing("darker", 75, 55, box(6, 6, "#ff8080"), blend="multiply", rotation=45),
        )
    )


def reshaped():
    """Keys on meshes, on a video's size, on a light's own occluder and on a marker."""

    def keys(*animations):
        return {"animation": s.Animation("repeat", tuple(each.tracks[0] for each in animations))}

    corners, fan = ((-16, -12), (16, -12), (16, 12), (-16, 12)), (0, 1, 2, 0, 2, 3)
    uvs = (0, 0), (1, 0), (1, 1), (0, 1)
    waving = moving("mesh.vertices.2", (16, 12), (34, 30), "sine")
    flag = {"mesh": s.Mesh(corners, fan, uvs, image="tiles.png")}
    flag |= keys(waving, moving("mesh.uvs.0", (0, 0), (0.4, 0.3)))
    veil = {"mesh": s.Mesh(corners, fan, colors=("#ff0000",) * 4)}
    veil |= keys(waving, moving("mesh.colors.0", "#00ffff00", "#00ffff"))
    film = {"video": s.Video("clip.mov", size=(0, 0), start=100)}
    film |= keys(moving("video.size", (0, 0), (60, 30)), moving("video.anchor.0", 0.5, 0))
    lamp = {"light": s.Light(150, occluders=(s.Occluder(points=((10, -2), (10, 2))),))}
    lamp |= keys(moving("light.occluders.0.points.0", (10, -2), (10, -20)))
    zone = {"marker": s.Marker("rect", size=(10, 20))} | keys(moving("marker.size.0", 10, 50))
    return scene(
        layer(
            "main",
            thing("flag", 36, 28, flag),
            thing("veil", 84, 28, veil, filters=(s.Blur((1, 1)),)),
            thing("film", 60, 70, film),
            thing("lamp", 40, 56, lamp),
            thing("zone", 0, 0, zone),
        ),
        ambient=s.Ambient(0.6),
    )


def lamp_on_a_wall(place):
    wall = thing("wall", 64, 48, {"occluder": s.Occluder(size=(20, 20), self_shadow=True)})
    lamp = thing("lamp", *place, {"light": s.Light(70)})
    ground = thing("ground", 64, 48, box(400, 200, "#8090c0"))
    return scene(layer("main", ground, wall, lamp), ambient=s.Ambient(0.9))
