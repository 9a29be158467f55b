"""Tiled's JSON format, with its own key names. XML is brought into this shape first."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, ValidationError, convert, field

from render.scene import MultiplaneError
from render.scene.fields import Count, Length, Number, Pixels, Whole

Color = Annotated[str, Meta(pattern=r"^(#?([0-9a-fA-F]{6}|[0-9a-fA-F]{8}))?\Z")]
Gid = Annotated[int, Meta(ge=-(2**31), lt=2**32)]


def color(text: str, default: str = "#ffffff") -> str:
    """Tiled writes alpha first."""
    digits = text.lstrip("#").lower()
    if len(digits) == 8:
        digits = digits[2:] + digits[:2].replace("ff", "")
    return f"#{digits}" if digits else default


def parsed(name: str, kind: str, value: Any) -> Any:
    """XML and the oldest JSON write numbers and switches as text, and scripts write 2 as 2.0."""
    plain = {"int": int, "object": int, "float": float, "bool": bool}.get(kind)
    if plain is int and isinstance(value, float) and value.is_integer():
        return int(value)
    if plain is None or not isinstance(value, str):
        return value
    try:
        return convert(value or "0", plain, strict=False)
    except ValidationError:
        raise MultiplaneError(f'the {kind} property "{name}" is "{value[:40]}"') from None


class TiledProperty(Struct):
    """A custom property. `type` is Tiled's name for the value's type."""

    name: str = ""
    type: str = "string"
    value: Any = ""
    propertytype: str = ""
    """The name of its class or enum."""
    members: list["TiledProperty"] = []
    """Those that a class value sets, in XML. JSON has them in `value`, without their types."""


def listed_properties(items: list[Any]) -> list[TiledProperty]:
    """The items of a list value."""
    try:
        return convert(items, list[TiledProperty])
    except ValidationError as error:
        raise MultiplaneError(f"a list property is damaged: {error}") from None


class TiledElement(Struct, kw_only=True):
    """The name, class and custom properties that most parts of a map have."""

    name: str = ""
    class_name: str = field(name="class", default="")
    properties: list[TiledProperty] | dict[str, Any] | None = None
    """Before version 1.2, values by name, with their types in `propertytypes`."""
    propertytypes: dict[str, str] = {}


class TiledPoint(Struct):
    """A vertex or an offset, in pixels."""

    x: Number = 0
    y: Number = 0


class TiledText(Struct):
    """The content and style of a text object."""

    text: str = ""
    fontfamily: str = "sans-serif"
    pixelsize: Number = 16
    color: Color = "#000000"
    wrap: bool = False
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strikeout: bool = False
    kerning: bool = True
    halign: Literal["left", "center", "right", "justify"] = "left"
    valign: Literal["top", "center", "bottom"] = "top"


class TiledObject(TiledElement):
    """A shape, text or tile on an object layer. Units are pixels, and degrees clockwise."""

    id: Count = 0
    type: str = ""
    x: Number = 0
    y: Number = 0
    width: Number = 0
    height: Number = 0
    rotation: Number = 0
    opacity: Number = 1
    visible: bool = True
    gid: Gid = 0
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    polygon: list[TiledPoint] | None = None
    polyline: list[TiledPoint] | None = None
    text: TiledText | None = None


class TiledFrame(Struct):
    """One frame of a tile's animation. `duration` is in milliseconds."""

    tileid: Count
    duration: Length


class TiledShapes(Struct):
    """The collision shapes of a tile."""

    objects: list[dict[str, Any]] = []


class TiledShapeGrid(Struct):
    """The ground on which a tileset's collision shapes are drawn."""

    orientation: str = "orthogonal"
    width: Count = 0
    height: Count = 0


class TiledTile(TiledElement):
    """A tile that has its own image, animation or properties."""

    id: Count = 0
    type: str = ""
    image: str = ""
    imagewidth: Count = 0
    imageheight: Count = 0
    x: Count = 0
    y: Count = 0
    width: Count = 0
    height: Count = 0
    animation: list[TiledFrame] = []
    objectgroup: TiledShapes | None = None
    embedded: bool = False


class TiledTileset(TiledElement):
    """An embedded tileset, or a reference to the file that `source` names."""

    firstgid: Annotated[int, Meta(ge=1, lt=2**28)] = 1
    source: str = ""
    tilewidth: Count = 0
    tileheight: Count = 0
    margin: Count = 0
    spacing: Count = 0
    columns: Count = 0
    image: str = ""
    imagewidth: Count = 0
    transparentcolor: Color = ""
    tileoffset: TiledPoint = field(default_factory=TiledPoint)
    grid: TiledShapeGrid = field(default_factory=TiledShapeGrid)
    objectalignment: str = "unspecified"
    tilerendersize: Literal["tile", "grid"] = "tile"
    fillmode: Literal["stretch", "preserve-aspect-fit"] = "stretch"
    tiles: list[TiledTile] | dict[int, TiledTile] = []
    """Before version 1.2, by id, with their properties in `tileproperties`."""
    tileproperties: dict[int, dict[str, Any]] = {}
    tilepropertytypes: dict[int, dict[str, str]] = {}
    wangsets: Any = None
    terrains: Any = None
    embedded: bool = False


class TiledChunk(Struct):
    """A rectangle of an infinite map's tile layer. Position and size are in cells."""

    width: Count
    height: Count
    data: str | list[int]
    x: Whole = 0
    y: Whole = 0


class TiledLayer(TiledElement):
    """A tile, object, image or group layer. `type` says which fields apply."""

    type: Literal["tilelayer", "objectgroup", "imagelayer", "group"]
    visible: bool = True
    locked: bool = False
    opacity: Number = 1
    tintcolor: Color = ""
    mode: str = "normal"
    x: Number = 0
    y: Number = 0
    offsetx: Number = 0
    offsety: Number = 0
    parallaxx: Number = 1
    parallaxy: Number = 1
    width: Length | None = None
    height: Length | None = None
    data: str | list[int] | None = None
    chunks: list[TiledChunk] = []
    encoding: str = ""
    compression: str = ""
    draworder: Literal["topdown", "index"] = "topdown"
    objects: list[dict[str, Any]] = []
    """Untyped until each has been laid over its template."""
    image: str = ""
    imagewidth: Count = 0
    imageheight: Count = 0
    transparentcolor: Color = ""
    repeatx: bool = False
    repeaty: bool = False
    embedded: bool = False
    layers: list["TiledLayer"] = []


class TiledMap(TiledElement):
    """The root of a map file. `width` and `height` are in cells."""

    tilewidth: Pixels
    tileheight: Pixels
    width: Count = 0
    height: Count = 0
    orientation: Literal["orthogonal", "isometric", "staggered", "hexagonal", "oblique"] = (
        "orthogonal"
    )
    renderorder: Literal["right-down", "right-up", "left-down", "left-up"] = "right-down"
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    hexsidelength: Count = 0
    infinite: bool = False
    backgroundcolor: Color = ""
    parallaxoriginx: Number = 0
    parallaxoriginy: Number = 0
    tilesets: list[TiledTileset] = []
    layers: list[TiledLayer] = []


class TiledTemplate(Struct):
    """The root of a template file: an object's defaults, and the tileset of its tile."""

    object: dict[str, Any]
    tileset: TiledTileset | None = None
