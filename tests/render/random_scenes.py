"""Random scenes and edits that use every feature which caches must get right."""

import random

import numpy as np
from msgspec.structs import replace

from render.ecs import EntitySnapshot, InsertionPoint, World
from render.pipeline import Window
from render.scene import (
    CONTINUOUS,
    PRESETS,
    RETAINED,
    Ambient,
    Animation,
    BitmapText,
    Bloom,
    Blur,
    Camera,
    Clip,
    ColorMatrix,
    Custom,
    DropShadow,
    EntityData,
    Flicker,
    Flipbook,
    Fog,
    Glow,
    Gradient,
    Graph,
    Grid,
    Haze,
    Key,
    Layer,
    Light,
    LightMap,
    Mask,
    MemoryAssets,
    Mesh,
    Occluder,
    Order,
    Outline,
    Particles,
    Pass,
    Plan,
    Post,
    RenderGroup,
    Scene,
    ScreenFog,
    SegmentDefinition,
    Shader,
    Shape,
    Sprite,
    Stage,
    Stop,
    Stroke,
    Text,
    TileMap,
    Tileset,
    Track,
)
from render.scene.sources import BitmapFont, Glyph
from render.scene.tiles import with_cells

SIZE = (320, 240)
# These modes have no step that magnifies one level of rounding.
SMOOTH_BLENDS = ["add", "multiply", "screen", "erase", "none", "darken", "lighten", "difference"]
LIGHTS = [
    {},
    {},
    {"cone": 90},
    {"mode": "glow"},
    {"mode": "glow", "punch": True},
    {"flicker": Flicker()},
    {"shadow_softness": 5},
    {"area": (40, 6)},
]
WOBBLE = """#version 330 core
in vec2 vTextureCoord; uniform sampler2D uSampler; uniform float uTime; out vec4 color;
void main() {
    color = texture(uSampler, vTextureCoord) * (0.7 + 0.3 * sin(vTextureCoord.x * 9.0 + uTime));
}
"""


def blob(seed, width, height, opaque=False):
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    color = 0.5 + 0.5 * np.sin(
        x[..., None] * rng.uniform(1, 4, 3) + y[..., None] * rng.uniform(1, 4, 3)
    )
    alpha = np.ones_like(x) if opaque else np.clip(2.5 * (1 - np.hypot(x, y)), 0, 1)
    return np.rint(np.dstack([color, alpha]) * 255).astype(np.uint8)


def art():
    glyphs = {ord(c): Glyph(0, (16 * i, 0, 16, 16), (0, 0), 14) for i, c in enumerate("abc")}
    return MemoryAssets(
        {
            "small": blob(1, 24, 24),
            "large": blob(2, 90, 60),
            "tiles": blob(3, 48, 32, opaque=True),
            "wall": blob(4, 700, 520, opaque=True),
            "font": BitmapFont("f", 16, 18, 14, {0: "tiles"}, glyphs, {}),
        }
    )


class Improviser:
    """Each method in EDITS changes the world, the view or the time in one random way."""

    EDITS = (
        "add", "add", "scatter", "move", "move", "nudge", "restyle", "reblend", "remove",
        "reparent", "recast", "refilter", "group", "mask", "order", "animate", "paint_tiles",
        "light", "move_light", "occlude", "layer_value", "layer_blend", "layer_filters",
        "layer_order", "add_layer", "remove_layer", "plan", "pan", "pan", "zoom", "window",
        "backdrop", "resize", "stage", "look", "reload", "tick", "tick", "rest",
    )  # fmt: skip

    def __init__(self, seed, lit):
        self.rng, self.lit, self.assets = random.Random(seed), lit, art()
        self.world = World(Scene(stage=Stage(size=SIZE, background="#283850")))
        self.view_fields, self.time, self._ids = {}, 0.0, 0
        for _ in range(4):
            self.add_layer()
        for edit in ["add"] * 14 + ["plan"] + ["light", "light", "occlude", "look"] * lit:
            getattr(self, edit)()

    def apply(self, edit, seed):
        self.rng.seed(seed)
        getattr(self, edit)()

    def _id(self):
        self._ids += 1
        return f"n{self._ids}"

    def _chance(self, probability):
        return self.rng.random() < probability

    def _color(self):
        return "#" + bytes(self.rng.randint(60, 255) for _ in range(3)).hex()

    def _point(self):
        return self.rng.uniform(-30, SIZE[0] + 30), self.rng.uniform(-30, SIZE[1] + 30)

    def _rows(self, most=1, having=None):
        rows = self.world.store(having).rows() if having else np.flatnonzero(self.world.alive)
        return self.rng.sample(rows.tolist(), min(len(rows), self.rng.randint(1, most)))

    def _spot(self):
        if len(self.world) and self._chance(0.3):
            return InsertionPoint(parent=self.world.ids[self._rows()[0]])
        layer = self.rng.choice(self.world.layer_ids)
        roots = self.world.ids[self.world.tree.roots(layer)].tolist()
        return InsertionPoint(layer, before=self.rng.choice([None, *roots]))

    def _layer(self):
        return self.world.authored_layer(self.rng.choice(self.world.layer_ids))

    def _settings(self, **values):
        self.world.set_settings(replace(self.world.authored_settings, **values))

    def _cells(self, chunks, count):
        rng = np.random.default_rng(self.rng.getrandbits(32))
        return with_cells(
            chunks, *rng.integers(-3, 6, (2, count)), rng.integers(0, 7, count, np.uint32)
        )

    def _content(self):
        gradient = Gradient((Stop(0, self._color()), Stop(1, self._color() + "80")))
        corners = (0, 0), (70, 10), (20, 60)
        tileset = Tileset(image="tiles", tile_size=(16, 16))
        return self.rng.choice(
            [
                *[{"sprite": Sprite("small")}, {"sprite": Sprite("large")}] * 3,
                {"sprite": Sprite("wall")},
                {"sprite": Sprite("tiles", size=(90, 70), fill="nineSlice")},
                {"sprite": Sprite("small", size=(80, 50), fill="repeat")},
                {"sprite": Sprite("tiles", grid=Grid((16, 16)), flipbook=Flipbook())},
                {
                    "sprite": Sprite("large"),
                    "shader": Shader(self.rng.choice(["flash", "wave", "chroma"])),
                },
                {"sprite": Sprite("small"), "shape": Shape("ellipse", (30, 12), self._color())},
                {"shape": Shape("rect", (80, 40), self._color())},
                {"shape": Shape("roundedRect", (70, 60), gradient, Stroke(self._color(), 3))},
                {"text": Text("Night", font_size=22, outline=1)},
                {"bitmapText": BitmapText("font", "abcab")},
                {"mesh": Mesh(corners, uvs=((0, 0), (1, 0), (0, 1)), image="large")},
                {"tileMap": TileMap((16, 16), tilesets=(tileset,), chunks=self._cells((), 40))},
                {
                    "particles": Particles(
                        max_particles=20, seed=3, blend=self.rng.choice([None, "add"])
                    )
                },
                {"fog": Fog(size=(120, 60))},
                {},
            ]
        )

    def _filters(self):
        choices = [
            Blur(radius=(self.rng.uniform(0, 9), self.rng.uniform(0, 9))),
            Blur(radius=(22, 22)),
            Blur(resolution=0.5),
            Blur(edges="repeat"),
            Blur(enabled=False),
            ColorMatrix(hue=self.rng.uniform(0, 180)),
            Glow(color=self._color(), strength=1),
            DropShadow(distance=9),
            Bloom(threshold=0.2, intensity=0.4),
            Outline(),
            Haze(),
            Custom(fragment=WOBBLE),
            Graph((Pass(Blur(), scale=0.5), Pass(Haze()))),
        ]
        return tuple(self.rng.sample(choices, self.rng.choice([0, 1, 1, 2])))

    def _insert(self, components):
        spot = self._spot()
        position = (self.rng.uniform(-40, 40), 9.0) if spot.parent else self._point()
        turn = self.rng.choice([0, 0, self.rng.uniform(0, 360)])
        entity = EntityData(self._id(), position=position, rotation=turn, components=components)
        self.world.insert(EntitySnapshot.of([entity]), spot)

    def add(self):
        self._insert(self._content())

    def backdrop(self):
        """It ends with the stage, so a blur repeats its edges."""
        size, blur = (SIZE[0], self.rng.choice([SIZE[1], 70])), (Blur(radius=(9, 9)),)
        sprite = {"sprite": Sprite("tiles", anchor=(0, 0), size=size)}
        layer, on_layer = self._layer(), self._chance(0.5)
        entity = EntityData(self._id(), components=sprite, filters=() if on_layer else blur)
        self.world.insert(EntitySnapshot.of([entity]), InsertionPoint(layer.id))
        if on_layer:
            self.world.set_layer(replace(layer, filters=blur))

    def scatter(self):
        rng = np.random.default_rng(self.rng.getrandbits(32))
        places, turns = rng.uniform(0, SIZE, (40, 2)), rng.uniform(0, 360, 40)
        self.world.create(
            self._spot(), 40, {"sprite": Sprite("small")}, position=places, rotation=turns
        )

    def move(self):
        for row in self._rows(16 if self._chance(0.3) else 1):
            self.world.set_authored(row, "position", self._point())

    def nudge(self):
        field, value = self.rng.choice(
            [("rotation", self.rng.uniform(0, 360)), ("scale", (-1.4, 0.4))]
        )
        self.world.set_authored(self._rows(), field, value)

    def restyle(self):
        choices = [
            ("alpha", self.rng.uniform(0.3, 1)),
            ("tint", self._color()),
            ("visible", self._chance(0.5)),
        ]
        self.world.set_authored(self._rows(3), *self.rng.choice(choices))

    def reblend(self):
        self.world.set_authored(
            self._rows(2), "blend", self.rng.choice([None, "alpha", *SMOOTH_BLENDS])
        )

    def remove(self):
        self.world.destroy(self._rows(2))

    def reparent(self):
        rows, spot = self._rows(2), self._spot()
        inside = self.world.ids[self.world.tree.with_descendants(np.array(rows, int))].tolist()
        if spot.parent not in inside and spot.before not in inside:
            self.world.move(rows, spot)

    def recast(self):
        rows, content = self._rows(), self._content()
        for name in {"sprite", "shape", "shader", *content}:
            self.world.set_component(rows, name, content.get(name))

    def refilter(self):
        self.world.set_component(
            self._rows(having=self.rng.choice([None, "filters"])),
            "filters",
            self._filters() or None,
        )

    def group(self):
        clip = Clip((-30, -20, self.rng.uniform(30, 90), 50))
        name, value = self.rng.choice(
            [("clip", clip), ("renderGroup", RenderGroup(self._chance(0.7)))]
        )
        self.world.set_component(self._rows(2), name, value if self._chance(0.8) else None)

    def mask(self):
        for masked, source in zip(self._rows(), self._rows(), strict=True):
            mask = Mask(self.world.ids[source], self._chance(0.5))
            self.world.set_component(masked, "mask", mask if self._chance(0.8) else None)

    def order(self):
        order = Order(self.rng.randint(-2, 2), self.rng.choice([None, -1, 1]), self._chance(0.5))
        self.world.set_component(self._rows(3), "order", order)

    def animate(self):
        track = Track("position", (Key(0, self._point()), Key(2, self._point())))
        self.world.set_component(self._rows(), "animation", Animation("pingpong", (track,)))

    def paint_tiles(self):
        for row in self._rows(having="tileMap"):
            tiles = self.world.authored_component(row, "tileMap")
            self.world.set_component(
                row, "tileMap", replace(tiles, chunks=self._cells(tiles.chunks, 3))
            )

    def light(self):
        if self.lit:
            variant = self.rng.choice(LIGHTS)
            self._insert({"light": Light(self.rng.uniform(60, 160), self._color(), 0.5, **variant)})

    def move_light(self):
        self.world.set_authored(
            self._rows(having=self.rng.choice(["light", "occluder"])), "position", self._point()
        )

    def occlude(self):
        self.world.set_component(
            self._rows(3), "occluder", Occluder(self.rng.choice([None, (20, 30)]))
        )

    def layer_value(self):
        choices = {
            "visible": self._chance(0.5),
            "alpha": self.rng.uniform(0.4, 1),
            "tint": self._color(),
            "parallax": (self.rng.choice([0, 0.5, 1, 1.3]),) * 2,
            "offset": (self.rng.uniform(-20, 20), 0),
            "repeat": self.rng.choice([(0, 0), (210.5, 0), (300, 260), (90, 0)]),
            "lighting": self.rng.choice(["full", "noShadows", "none"]),
            "y_sort": self._chance(0.7),
        }
        self.world.set_layer(
            replace(self._layer(), **dict(self.rng.sample(list(choices.items()), 2)))
        )

    def layer_blend(self):
        self.world.set_layer(
            replace(self._layer(), blend=self.rng.choice(["alpha", *SMOOTH_BLENDS]))
        )

    def layer_filters(self):
        self.world.set_layer(replace(self._layer(), filters=self._filters()))

    def _set_layers(self, layers):
        self.world.set_layers(sorted(layers, key=lambda layer: layer.space == "screen"))

    def layer_order(self):
        self._set_layers(self.rng.sample(self.world.authored_layers, len(self.world.layer_ids)))

    def add_layer(self):
        space = "screen" if self._chance(0.15) else "world"
        parallax = (self.rng.choice([1, 1, 0.5]),) * 2
        self._set_layers(
            [*self.world.authored_layers, Layer(self._id(), space=space, parallax=parallax)]
        )

    def remove_layer(self):
        if len(self.world.layer_ids) > 2:
            gone = self._layer()
            self._set_layers([layer for layer in self.world.authored_layers if layer != gone])

    def plan(self):
        starts = [None, *(layer for layer in self.world.layer_ids[1:] if self._chance(0.6))]
        strategies = self.rng.choices([RETAINED, CONTINUOUS], [2, 1], k=len(starts))
        self._settings(plan=Plan(segments=tuple(map(SegmentDefinition, strategies, starts))))

    def pan(self):
        camera = self.world.settings.camera
        x, y = camera.position or (SIZE[0] / 2, SIZE[1] / 2)
        step = self.rng.choice([5, 60])
        position = x + self.rng.uniform(-step, step), y + self.rng.uniform(-step, step)
        self._settings(camera=replace(camera, position=position))

    def zoom(self):
        self._settings(
            camera=Camera(None, self.rng.choice([0.45, 1, 1.7]), self.rng.choice([0, 0, 25]))
        )

    def window(self):
        scale = getattr(self.view_fields.get("window"), "scale", self.rng.choice([0.6, 1, 1.5]))
        window = Window(self.rng.uniform(-70, 70), self.rng.uniform(-70, 70), scale)
        self.view_fields["window"] = window if self._chance(0.8) else None

    def resize(self):
        self.view_fields["size"] = self.rng.randint(150, 420), self.rng.randint(150, 300)

    def stage(self):
        self.view_fields["transparent"] = self._chance(0.3)
        self._settings(
            stage=Stage(
                SIZE, self._color(), mipmaps=self._chance(0.5), pixel_snap=self._chance(0.7)
            )
        )

    def look(self):
        if self.lit:
            self._settings(
                ambient=Ambient(self.rng.choice([0, 0.5, 0.8]), "#101830"),
                post=Post(self.rng.choice(["neutral"] * 5 + list(PRESETS))),
                fog=ScreenFog() if self._chance(0.2) else None,
                light_map=LightMap(self._chance(0.2), softness=2),
            )
        self._settings(filters=self._filters() if self._chance(0.4) else ())

    def reload(self):
        self.assets.put("large", blob(self.rng.getrandbits(16), self.rng.randint(40, 90), 60))

    def tick(self):
        self.time += self.rng.choice([1 / 60, 0.4])

    def rest(self):
        pass


def premultiplied_pixels(renderer, view, time):
    image = renderer.render(view, time)
    return renderer.device.read_pixels(image.texture, image.area(image.rect)).astype(int)
