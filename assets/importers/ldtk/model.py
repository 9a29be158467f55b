"""What is read of LDtk's JSON. Keys that start with two underscores are LDtk's derived values."""

from typing import Any

from msgspec import Raw, Struct, field

from render.scene.fields import Color, Count, Length, Number, Pixels, Point, Whole


class _Json(Struct, rename="camel", kw_only=True):
    pass


class LdtkField(_Json):
    """The value of a custom field, on an entity or a level."""

    name: str = field(name="__identifier")
    type: str = field(name="__type")
    value: Any = field(name="__value", default=None)


class LdtkEntity(_Json):
    """An entity instance. `px` is its pivot's position, in the level's pixels."""

    name: str = field(name="__identifier")
    px: Point
    pivot: Point | None = field(name="__pivot", default=None)
    tags: list[str] = field(name="__tags", default_factory=list)
    tile: Any = field(name="__tile", default=None)
    iid: str = ""
    def_uid: int = -1
    width: Length | None = None
    height: Length | None = None
    field_instances: list[LdtkField] = []


class LdtkTile(Struct, gc=False):
    """A placed tile: `px` in the layer and `src` in the tileset's image, both in pixels."""

    px: tuple[Whole, Whole]
    src: tuple[Whole, Whole]
    f: Count = 0
    """Bit 0 flips across, bit 1 down."""
    a: Number = 1


class LdtkOldIntCell(_Json):
    """An IntGrid cell as written before version 0.8. `v` counts from 0."""

    coord_id: Count
    v: Whole


class LdtkLayer(_Json):
    """One level's instance of a layer, with its tiles, IntGrid cells or entities."""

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
    int_grid: list[LdtkOldIntCell] | None = None
    auto_layer_tiles: list[LdtkTile] = []
    grid_tiles: list[LdtkTile] = []
    entity_instances: list[LdtkEntity] = []


class LdtkBackgroundPosition(_Json):
    """The position, scale and crop of a level's background image, in pixels."""

    top_left_px: Point
    scale: Point
    crop_rect: tuple[Number, Number, Length, Length]


class LdtkLevel(_Json):
    """A level, whose layers may be in the file that `external_rel_path` names."""

    identifier: str
    px_wid: Pixels
    px_hei: Pixels
    iid: str = ""
    color: Color | None = field(name="__bgColor", default=None)
    place: LdtkBackgroundPosition | None = field(name="__bgPos", default=None)
    bg_rel_path: str | None = None
    bg_pos: str | None = None
    bg_pivot_x: Number = 0.5
    bg_pivot_y: Number = 0.5
    external_rel_path: str | None = None
    field_instances: list[LdtkField] = []
    layer_instances: Raw = Raw(b"null")
    """Decoded only for the level that is wanted."""


class LdtkIntGridValue(_Json):
    """The name of one value of an IntGrid layer."""

    value: int | None = None
    identifier: str | None = None


class LdtkLayerDefinition(_Json):
    """The settings that all instances of a layer share."""

    uid: int
    parallax_factor_x: Number = 0
    parallax_factor_y: Number = 0
    parallax_scaling: bool = True
    tile_pivot_x: Number = 0
    tile_pivot_y: Number = 0
    tileset_def_uid: int | None = None
    auto_tileset_def_uid: int | None = None
    int_grid_values: list[LdtkIntGridValue] = []


class LdtkEntityDefinition(_Json):
    """The default size, in pixels, and pivot of one kind of entity."""

    uid: int
    width: Length = 16
    height: Length = 16
    pivot_x: Number = 0
    pivot_y: Number = 0


class LdtkTileData(_Json):
    """The custom text of one tile."""

    tile_id: Count
    data: str


class LdtkTileTag(_Json):
    """The tiles that are tagged with one enum value."""

    enum_value_id: str
    tile_ids: list[Count]


class LdtkTileset(_Json):
    """An image cut into square tiles. Sizes are in pixels."""

    uid: int
    tile_grid_size: Pixels
    identifier: str = ""
    rel_path: str | None = None
    px_wid: Count = 0
    spacing: Count = 0
    padding: Count = 0
    custom_data: list[LdtkTileData] = []
    enum_tags: list[LdtkTileTag] = []


class LdtkDefinitions(_Json):
    """The project's layers, entities and tilesets, which instances name by `uid`."""

    layers: list[LdtkLayerDefinition] = []
    entities: list[LdtkEntityDefinition] = []
    tilesets: list[LdtkTileset] = []


class LdtkWorld(_Json):
    """A group of levels, in a project that has several worlds."""

    identifier: str = ""
    levels: list[LdtkLevel] = []


class LdtkProject(_Json):
    """The root of an `.ldtk` file."""

    defs: LdtkDefinitions
    bg_color: Color = "#000000"
    levels: list[LdtkLevel] = []
    worlds: list[LdtkWorld] = []
