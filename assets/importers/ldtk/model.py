"""What is read of LDtk's JSON. Keys that start with two underscores are LDtk's derived values."""

from typing import Any

from msgspec import Raw, Struct, field

from render.scene.fields import Color, Count, Length, Number, Pixels, Point, Whole


class _Json(Struct, rename="camel", kw_only=True):
    pass


class Field(_Json):
    name: str = field(name="__identifier")
    type: str = field(name="__type")
    value: Any = field(name="__value", default=None)


class Entity(_Json):
    name: str = field(name="__identifier")
    px: Point
    pivot: Point | None = field(name="__pivot", default=None)
    tags: list[str] = field(name="__tags", default_factory=list)
    tile: Any = field(name="__tile", default=None)
    iid: str = ""
    def_uid: int = -1
    width: Length | None = None
    height: Length | None = None
    field_instances: list[Field] = []


class Tile(Struct, gc=False):
    px: tuple[Whole, Whole]
    src: tuple[Whole, Whole]
    f: Count = 0
    """Bit 0 flips across, bit 1 down."""
    a: Number = 1


class OldIntCell(_Json):
    """Before version 0.8. `v` counts from 0."""

    coord_id: Count
    v: Whole


class Layer(_Json):
    name: str = field(name="__identifier")
    type: str = field(name="__type")
    columns: Count = field(name="__cWid")
    rows: Count = field(name="__cHei")
    grid_size: Pixels = field(name="__gridSize")
    opacity: Number = field(name="__opacity", default=1)
    offset_x: Number = field(name="__pxTotalOffsetX", default=0)
    offset_y: Number = field(name="__pxTotalOffsetY", default=0)
    tileset_uid: int | None = field(name="__tilesetDefUid", default=None)
    layer_def_uid: int = -1
    visible: bool = True
    int_grid_csv: list[Whole] = []
    int_grid: list[OldIntCell] | None = None
    auto_layer_tiles: list[Tile] = []
    grid_tiles: list[Tile] = []
    entity_instances: list[Entity] = []


class BackgroundPlace(_Json):
    top_left_px: Point
    scale: Point
    crop_rect: tuple[Number, Number, Length, Length]


class Level(_Json):
    identifier: str
    px_wid: Pixels
    px_hei: Pixels
    iid: str = ""
    color: Color | None = field(name="__bgColor", default=None)
    place: BackgroundPlace | None = field(name="__bgPos", default=None)
    bg_rel_path: str | None = None
    bg_pos: str | None = None
    bg_pivot_x: Number = 0.5
    bg_pivot_y: Number = 0.5
    external_rel_path: str | None = None
    field_instances: list[Field] = []
    layer_instances: Raw = Raw(b"null")
    """Decoded only for the level that is wanted."""


class IntGridValue(_Json):
    value: int | None = None
    identifier: str | None = None


class LayerDefinition(_Json):
    uid: int
    parallax_factor_x: Number = 0
    parallax_factor_y: Number = 0
    parallax_scaling: bool = True
    tile_pivot_x: Number = 0
    tile_pivot_y: Number = 0
    tileset_def_uid: int | None = None
    auto_tileset_def_uid: int | None = None
    int_grid_values: list[IntGridValue] = []


class EntityDefinition(_Json):
    uid: int
    width: Length = 16
    height: Length = 16
    pivot_x: Number = 0
    pivot_y: Number = 0


class TileData(_Json):
    tile_id: Count
    data: str


class TileTag(_Json):
    enum_value_id: str
    tile_ids: list[Count]


class Tileset(_Json):
    uid: int
    tile_grid_size: Pixels
    identifier: str = ""
    rel_path: str | None = None
    px_wid: Count = 0
    spacing: Count = 0
    padding: Count = 0
    custom_data: list[TileData] = []
    enum_tags: list[TileTag] = []


class Definitions(_Json):
    layers: list[LayerDefinition] = []
    entities: list[EntityDefinition] = []
    tilesets: list[Tileset] = []


class World(_Json):
    identifier: str = ""
    levels: list[Level] = []


class Project(_Json):
    defs: Definitions
    bg_color: Color = "#000000"
    levels: list[Level] = []
    worlds: list[World] = []
