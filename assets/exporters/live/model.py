"""A compiled scene, and what a player must do with each field.

Lengths are pixels with y down, angles are degrees clockwise, and times are seconds. Colours are
sRGB numbers from 0 to 1, and all blending and lighting is done on those numbers. A box is left,
top, right, bottom. A matrix (a, b, c, d, x, y) takes (u, v) to (a·u + c·v + x, b·u + d·v + y).

A frame is: the background and the world's layers, each lit; the look's fog; punch lights; the
look's filters; its post; and last the screen's layers.
"""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from assets.exporters.media import Media
from assets.exporters.records import Pair, Record

Numbers = tuple[float, ...]


class Track(Record, kw_only=True):
    """Numbers that change with time. Easing, binding and back-and-forth are already worked in."""

    keys: list[list[float]]
    """Each is a time and then the numbers. The first time is 0. Straight lines join the keys,
    and of two keys at one time the later counts from that time on."""
    loop: float | None = None
    """Past the last key's time `end`, the time is loop + (time - loop) mod (end - loop).
    None holds the last key."""


class Animated(Record, kw_only=True):
    """Its fields hold their values at time 0."""

    tracks: dict[str, Track] = {}
    """By the name of a field, as JSON spells it. Write each into its field for every frame.
    A field of nested lists keeps its shape, and takes the numbers in order."""


class Playback(Record, kw_only=True):
    """At the time t, the frame of a video at max(t - start, 0). It has straight alpha."""

    media: int
    start: float = 0
    loop: bool = True
    """Take that time modulo the file's duration. Otherwise the last frame stays."""


class Picture(Record, kw_only=True):
    """A texture without mipmaps. Its pixels are in `Compiled.pixels`, under the same index."""

    name: str
    """Unique, safe in a file's name, and the same from one export to the next."""
    size: tuple[int, int]
    smooth: bool = True
    """False: sample the nearest texel."""
    data: bool = False
    """True: upload the bytes as they are. False: it is art with straight alpha."""
    normals: int | None = None
    """A picture with the same layout and alpha. Red and green are 128 + 127·(x, y), along the
    picture's right and DOWN; blue is the gloss. light/normals.glsl turns and applies them."""
    emission: int | None = None
    """A picture with the same layout and alpha: the part of the art that shines. None: all."""
    video: Playback | None = None
    """Its frames take the picture's place, which holds the first. Never on an atlas."""


class Shader(Record, kw_only=True):
    """GLSL functions with one entry. `glsl.for_webgl` and `glsl.for_godot` translate it.

    `uv` runs from (0, 0) at the top left to (1, 1). Every texture has its top row at v = 0.
    Colours are premultiplied. The player always sets `uTime`, if `uniforms` has it.
    """

    name: str
    """Unique, and safe in a file's name."""
    kind: Literal["pass", "patch", "sprite", "emitter"]
    """pass, patch: `vec4 shade(vec2 uv)` gives a fragment.
    sprite: `vec4 shade(vec2 uv, vec4 tint)` gives a fragment; `uPicture` is the frame's picture.
    emitter: `vec2 place(int slot, vec2 corner, out vec4 color)` gives a vertex."""
    source: str
    uniforms: dict[str, str]
    """All that it reads, with their GLSL types: `float`, `vec3[4]`, `sampler2D`."""
    nearest: tuple[str, ...] = ()
    """The samplers that take the nearest texel. The others are linear."""
    repeating: tuple[str, ...] = ()
    """The samplers that wrap. The others clamp to the edge."""


class Material(Animated, kw_only=True):
    """A shader with its values. Its `tracks` are by the names of uniforms."""

    shader: int
    uniforms: dict[str, Numbers] = {}
    """Flat, whatever the type. Matrices go column by column."""
    pictures: dict[str, int] = {}
    """By sampler."""


class Pass(Record, kw_only=True):
    """One quad that replaces all of a target, without blending. Keep 16 bits or more if you can.

    The player sets these uniforms, each a box in the chain's space: `uArea`, which the target
    covers; `NAMEArea`, which the input NAME covers; and `uFrame`, as `Chain` says.
    """

    material: Material
    inputs: dict[str, int]
    """By sampler: the index of an earlier pass, or -1 for the chain's input."""
    scale: Pair = (1, 1)
    """Texels for each pixel of the chain's space. The target covers the chain's area, rounded
    outwards to whole texels, which count from the origin (in a look: from `uFrame`'s corner)."""
    sharp: bool = True
    """Multiply `scale` by the screen's pixels for each pixel of the chain's space."""
    frame: float | None = None
    """If set, the target covers exactly `uFrame`, grown by this much on each side."""
    follows: dict[str, str] = {}
    """By a vec2 uniform, a node's id: set it to where that node is seen, in the chain's space."""


class PassList(Record, kw_only=True):
    """Passes that run in order. The last gives the result; with none, the input is the result."""

    start: float = 0
    """It serves from this time until the next list's."""
    passes: list[Pass]


class Chain(Record, kw_only=True):
    """Filters. Draw the input onto a clear texture, run the passes, and draw the result in place.

    Its space is that of the layer's nodes, or for a look's filters that of a layer with parallax 1
    and no offset. So no uniform depends on the camera. `uFrame` is the box that the camera sees
    there, or a node's `Group.bounds`. The chain's area is `uFrame` grown by `padding`, and then as
    `mirrors` and `rays` say. A post's space, area and frame are all the stage: (0, 0) to its size.
    """

    lists: list[PassList]
    """More than one only where keyframes change the passes themselves."""
    end: float = 0
    loop: float | None = None
    """Fold the time by `end` and `loop`, as a track does, to choose the list."""
    padding: float = 0
    mirrors: list[float] = []
    """For each, in order: lift the area's top to 2·y - bottom, if that is higher."""
    rays: list[Numbers] = []
    """Each is x, y and a radius: if the area is that near, make it hold the point. A pass that
    `follows` a node does the same with the node's place."""


class Frame(Record, kw_only=True):
    """A part of a picture on one quad. Its edge pixels go on for one more, around the part."""

    picture: int
    region: tuple[int, int, int, int]
    """x, y, width and height."""
    matrix: Numbers
    """From the region's pixels to the node's space, or a cell's."""
    until: float = 0
    """The time at which it ends. Show the first whose `until` is above the time + 1e-7, modulo
    the last `until`. A lone frame always shows."""


class Art(Record, kw_only=True, tag_field="kind", tag=str.lower):
    """Something that a node draws, in its own space and under its tint and alpha."""

    blend: str = "alpha"
    """Inheritance is worked in. alpha, add, multiply, screen, erase and none are the factors of
    `render.canvas.blending`. Any other is a function of blend_modes.glsl, and is not lit."""


class Sprite(Art, kw_only=True):
    """A picture or a flipbook. Shapes, text and baked filters arrive as these too."""

    frames: list[Frame]
    once: bool = False
    """The last frame stays."""
    material: Material | None = None
    """A `sprite` shader. Each frame is then a whole picture, so `uv` is the texture's own."""
    form: Literal["rect", "ellipse"] | None = None
    """Each frame is then one texel. Grow its quad by a pixel of the screen, and cut it to this
    form by `coverage` of picture.glsl, so that its edge is one pixel soft at any zoom."""


class Mesh(Art, kw_only=True):
    """Triangles, three vertices to each. The lists are flat."""

    picture: int
    positions: list[float]
    uvs: list[float]
    """From 0 to 1 across the whole picture."""
    colors: list[float]
    """Premultiplied RGBA."""
    tracks: dict[str, Track] = {}
    """As `Animated` has them."""


class Shape(Record, kw_only=True):
    """A tile's collision shape, in its cell's space, with the tile's flips worked in."""

    kind: Literal["point", "polygon", "polyline"]
    """Rectangles and ellipses arrive as polygons."""
    points: list[Pair]
    id: int = 0
    name: str = ""
    type: str = ""
    properties: dict[str, Any] = {}


class Tile(Record, kw_only=True):
    """What cells of one value show. A cell's space starts at the top left of the cell's box."""

    tileset: str
    id: int
    """Its number in that tileset."""
    flips: int
    """The top four bits of the cell's value, as in Tiled: 8 x, 4 y, 2 diagonal, 1 a turn of 120°.
    They are already in the frames' matrices."""
    frames: list[Frame]
    solid: bool = True
    properties: dict[str, Any] = {}
    shapes: list[Shape] = []


class Tiles(Art, kw_only=True):
    """A tile map. The five lists have one entry for each filled cell, back to front."""

    tile_size: tuple[int, int]
    orientation: str
    stagger_axis: str
    stagger_index: str
    hex_side: int
    tiles: list[Tile]
    cells: list[int]
    """Indices into `tiles`."""
    columns: list[int]
    rows: list[int]
    x: list[float]
    y: list[float]
    """The origin of each cell's space."""


class Emitter(Art, kw_only=True):
    """Particles: `count` quads in order, which an `emitter` shader places from `uTime` alone.

    Call `place(slot, corner, color)` for each slot from 0 and each corner from (0, 0) to (1, 1).
    It gives the vertex in the node's space, and a premultiplied colour that multiplies the whole
    `picture`, whose uv is the corner.
    """

    picture: int
    count: int
    material: Material
    bounds: Numbers
    """A box that holds them all."""
    settings: dict[str, Any]
    """The emitter as the scene file has it, in full. A player need not read it."""


class Patch(Art, kw_only=True):
    """A bank of fog: a `patch` shader across a box. Multiply its result by the node's colour."""

    box: Numbers
    material: Material


class Glow(Art, kw_only=True):
    """Add the node's `light` to the picture here, with its shadows. It is lit as art is."""


class Occluder(Animated, kw_only=True):
    """Outlines in the node's space. They shade the lights on layers with the same `plane`."""

    outlines: list[list[Pair]]
    """Each runs clockwise on screen, with its inside on the right, so a hole runs the other way.
    It is closed, unless it has only two points."""
    rule: Literal["wall", "convex", "concave", "traced"]
    """wall: it shades its own face. The others spare their face: the shadow starts where a ray
    leaves. A light inside an outline gets out of a `traced` one only."""
    height: float | None = None
    """None casts shadows without end."""
    repeats: bool = True
    """With a repeating layer."""


class Light(Animated, kw_only=True):
    """A light at its node's origin, aimed along the node's x axis. light/light.frag draws it.

    Its colour is multiplied by the tint and alpha of its node, the ancestors and the layer. Its
    radius does not scale with the node. It is out while its node or layer is hidden.
    """

    kind: Literal["point", "sun"]
    mode: Literal["illuminate", "glow", "punch"]
    """illuminate: add it to the illumination of `layers`. glow: it is drawn by the node's `Glow`.
    punch: add it to the finished, lit and fogged picture."""
    layers: list[str]
    """The ids of the layers that it lights. It falls on them where it is seen on the screen."""
    color: Numbers
    """RGB."""
    intensity: float
    radius: float
    falloff: float
    inner: float
    cone: float
    cone_softness: float
    shadows: bool
    shadow_softness: float
    shadow_strength: float
    height: float
    elevation: float
    span: Pair = (0, 0)
    samples: int = 1
    """An area light is this many lights, each with its share of the power, at
    span·((i + 0.5)/samples - 0.5) in the node's space."""
    flicker: list[Numbers] = []
    """Waves of an amplitude, a rate and a phase. If there are any, multiply the power by the sum
    of amplitude·cos(rate·time + phase)."""
    picture: int | None = None
    """Multiplies it, over the square around its radius."""
    occluders: list[Occluder] = []
    """Further ones, for this light alone."""
    repeats: bool = True
    """With a repeating layer."""


class Sound(Animated, kw_only=True):
    """Heard from `start` on, unless its node, an ancestor or its layer is hidden.

    With a `range` r, and the node's origin seen at (x, y) from the stage's middle, the gain is
    volume·max(1 - √(x² + y²)/r, 0). The left ear gets min(1 - x/r, 1) of it, and the right ear
    min(1 + x/r, 1). A mono file gives all of itself to both.
    """

    media: int
    start: float = 0
    loop: bool = False
    volume: float = 1
    """A factor."""
    range: float | None = None


class Group(Animated, kw_only=True):
    """A node and its descendants are drawn as one picture: filtered, masked, and then clipped.

    Only groups in which something changes are left so. The others are baked into a sprite.
    """

    blend: str = "alpha"
    """Of that picture, if it has filters or a mask."""
    bounds: Numbers
    """In the layer's space, at time 0: the box around what it draws, before the filters."""
    filters: Chain | None = None
    clip: Numbers | None = None
    """A box in the node's space."""
    mask: str | None = None
    """A node's id: multiply by the alpha of what that node and its descendants draw."""
    invert_mask: bool = False


class Marker(Animated, kw_only=True):
    """A place for the game, in its node's space."""

    kind: str
    type: str
    size: Pair
    anchor: Pair
    points: tuple[Pair, ...]


class Node(Animated, kw_only=True):
    """An entity. It draws its `art` in order, and then its `children`.

    Its matrix is (sx·cos r, sx·sin r, -sy·sin(r + skew), sy·cos(r + skew), position).
    """

    id: str
    """Unique in the scene, and stable."""
    name: str = ""
    position: Pair = (0, 0)
    rotation: float = 0
    scale: Pair = (1, 1)
    skew: float = 0
    visible: bool = True
    alpha: float = 1
    tint: Numbers = (1, 1, 1, 1)
    """Straight RGBA. Tint and alpha multiply down the tree, from the layer on."""
    depth: float = 0
    z_index: float = 0
    """Siblings are drawn by rising depth, then rounded z-index, then in a layer with `y_sort` by
    y, and then as they are listed. The game's objects have depth 0."""
    art: list[Sprite | Mesh | Tiles | Emitter | Patch | Glow] = []
    emission: float = 0
    """With the illumination I, its art is I·colour + max(emission·own - I·colour, 0), where own
    is the picture's `emission`, or else the colour. It does not pass to children."""
    light: Light | None = None
    sound: Sound | None = None
    occluder: Occluder | None = None
    group: Group | None = None
    is_mask: bool = False
    """It and its descendants are drawn only as a group's mask."""
    marker: Marker | None = None
    properties: dict[str, Any] = {}
    components: dict[str, Any] = {}
    """Other programs' components and the script's path, as JSON."""
    children: list["Node"] = []


class Bounce(Record, kw_only=True):
    """Still, bounced light: add `gain` times the picture to the layer's illumination."""

    picture: int
    box: Numbers
    """In the layer's space. Nothing is added outside it."""
    gain: float


class Layer(Animated, kw_only=True):
    """Every layer of the scene arrives, also an empty one.

    With the stage's middle m, `LiveScene.parallax_origin` o, the camera at c, the parallax p and
    s = 1/(1 - min(p.x·dolly, 0.95)), a world layer's point q is seen at
    m + turn(-rotation)·zoom·s·(q + offset - o - p·(c - o)). Its alpha is multiplied by
    clamp((0.95 - p.x·dolly)/0.15, 0, 1). A screen layer's q is seen at q + offset.
    """

    id: str
    name: str
    visible: bool = True
    space: Literal["world", "screen"] = "world"
    parallax: Pair = (1, 1)
    offset: Pair = (0, 0)
    repeat: Pair = (0, 0)
    """Draw copies without end at these steps, left to right and top to bottom. 0: not."""
    bounds: Numbers = (0, 0, 0, 0)
    """The box around what one copy ever draws, as far as can be told."""
    alpha: float = 1
    tint: Numbers = (1, 1, 1, 1)
    blend: str = "alpha"
    """Of the result of `filters`, and for the game's own sprites."""
    lighting: Literal["full", "noShadows", "ambient", "none"] = "full"
    """Its illumination is the look's `ambient` + `gain`·(its lights + bounce). That multiplies its
    colour after filters and defocus, up to white unless the look is `past_white`."""
    plane: int = 0
    """Layers with equal numbers move together. A light that the game adds lights these."""
    y_sort: bool = False
    filters: Chain | None = None
    """None if it has none, or if they are baked into its sprites."""
    defocus: int | None = None
    """An index into `LiveScene.defocus`. Run it after `filters`, if the radius is above 0."""
    bounce: Bounce | None = None
    properties: dict[str, Any] = {}
    nodes: list[Node] = []


class Look(Animated, kw_only=True):
    """A mood. To glide between two, mix their numbers, and the uniforms of materials that have
    the same shader. Switch all else half way.
    """

    name: str
    ambient: Numbers
    """RGB: the illumination where no light falls."""
    gain: float = 1
    softness: float = 0
    """Blurs the sum of lights by a triangle of this radius, in pixels of the world."""
    fog: Material | None = None
    """A `patch` shader across the stage. It is lit by all lights, without shadows."""
    filters: Chain | None = None
    post: Chain | None = None
    past_white: bool = False
    """Post wants colours above 1, so gather the frame in floats."""
    values: dict[str, Any] = {}
    """The post's settings, in full. A player need not read them."""


class Camera(Animated, kw_only=True):
    """The scene's own camera. Once the game sets a field, leave that field's track out."""

    position: Pair
    zoom: float = 1
    rotation: float = 0
    dolly: float = 0
    focus: float = 1
    aperture: float = 0


class LiveScene(Animated, kw_only=True):
    """The root. Pictures, shaders and media are named everywhere by their index in its lists."""

    format: str = "multiplane-live"
    version: int = 1
    size: tuple[int, int]
    background: Numbers
    """RGB. It is lit as the first visible world layer is."""
    scale_mode: str
    smooth: bool
    """How the stage samples art."""
    pixel_snap: bool
    """Round where each layer's origin is seen to whole pixels, halves upwards."""
    parallax_origin: Pair
    camera: Camera
    layers: list[Layer]
    """Back to front, with the screen's last."""
    looks: list[Look]
    """The first is the scene as it is saved, with keyframes. Its name is empty."""
    defocus: list[Chain]
    """The camera's blur. In place of the time, their lists and tracks go by the radius,
    aperture·|parallax.x - focus|. Their `padding` is for each pixel of that radius + 1."""
    pictures: list[Picture]
    shaders: list[Shader]
    media: list[Media] = []
    properties: dict[str, Any] = {}


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    """These nodes and all their descendants, each before its children."""
    for node in nodes:
        yield node
        yield from walk(node.children)
