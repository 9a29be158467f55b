import base64
import gzip
import json
import math
import struct
import zlib

import pytest
import zstandard

from assets.importers import can_import
from assets.importers.tiled import objects
from render.scene import Flipbook, Grid, Marker, MultiplaneError, Sprite, TileFrame, TileGrid
from render.scene.tiles import FLIP_X, TURN_120, TileShape
from tests.assets import samples
from tests.assets.importers.inspecting import cells_of, values_of

TILESET = '<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="set.png"/></tileset>'
CELLS = [1, 0, 2 | FLIP_X, 3 | TURN_120]


def tmx(body, tileset=TILESET, size='width="2" height="2"'):
    return f'<map {size} tilewidth="8" tileheight="8">{tileset}{body}</map>'


def packed(compression, raw):
    pack = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
    text = base64.b64encode(pack[compression](raw)).decode()
    return f'<data encoding="base64" compression="{compression}">\n  {text}\n </data>'


@pytest.mark.parametrize(
    "data",
    [
        *(packed(each, struct.pack("<4I", *CELLS)) for each in ("", "zlib", "gzip", "zstd")),
        '<data encoding="csv">\r\n{}, {},\r\n{},{},\r\n</data>'.format(*CELLS),
        '<data><tile gid="{}"/><tile/><tile gid="{}"/><tile gid="{}"/></data>'.format(
            *filter(None, CELLS)
        ),
    ],
    ids=["base64", "zlib", "gzip", "zstd", "csv", "xml"],
)
def test_every_encoding(data, imported):
    (layer,) = imported("a.TMX", tmx(f"<layer>{data}</layer>")).scene.layers
    cells = cells_of(layer.entities[0].components["tileMap"])
    assert cells == {(0, 0): 1, (0, 1): 2 | FLIP_X, (1, 1): 3}


def test_equal_tile_objects_are_worked_out_once_and_keep_their_own_data(imported, monkeypatch):
    calls, real = [], objects.tile_look
    monkeypatch.setattr(objects, "tile_look", lambda *given: calls.append(1) or real(*given))
    own = ['class="key"', 'rotation="30"', 'width="16" height="4"', "", ""]
    body = "".join(f'<object id="{n + 1}" gid="1" {each}/>' for n, each in enumerate(own))
    (layer,) = imported("a.tmx", tmx(f"<objectgroup>{body}</objectgroup>")).scene.layers
    assert len(calls) == 2
    found = [(e.rotation, e.components["sprite"].size, len(e.components)) for e in layer.entities]
    assert found == [(0, None, 2), (30, None, 1), (0, (16, 4), 1), (0, None, 1), (0, None, 1)]


def test_stage_layers_and_groups(imported, tmp_path):
    result = imported("a.tmx", samples.TMX, tmp_path / "scenes")
    scene = result.scene
    assert (scene.stage.size, scene.stage.sampling) == ((16, 16), "nearest")
    assert scene.stage.background == "#11223380"
    assert values_of(scene.properties) == {"gravity": ("float", 9.5)}
    ground, inner, sky, _ = scene.layers
    assert [layer.id for layer in scene.layers] == ["ground", "ground-2", "sky", "things"]
    assert ground.blend == "colorDodge"
    assert (inner.alpha, inner.offset, inner.parallax) == (0.25, (7, 0), (0.25, 1))
    assert (inner.tint, inner.visible, sky.repeat) == ("#808000", False, (20, 0))
    (tileset,) = ground.entities[0].components["tileMap"].tilesets
    assert (tileset.image, tileset.columns, tileset.offset) == ("../set.png", 2, (2, -4))
    assert tileset.tiles[0].frames == (TileFrame(2, 0.1), TileFrame(3, 0.25))
    assert any('group "front"' in line for line in result.report)


def test_objects(imported):
    zone, coin, crate, label = imported("a.tmx", samples.TMX).scene.layers[-1].entities
    assert zone.components["marker"] == Marker(
        "polygon", "zone", points=((0, 0), (4, 0), (2, -3.5))
    )
    assert values_of(zone.components["properties"].items) == {
        "target": ("entity", crate.id),
        "open": ("bool", True),
        "count": ("int", -3),
        "glow": ("color", "#ff000080"),
        "song": ("file", "sound/a.ogg"),
        "note": ("string", "two\nlines"),
        "stats": ("json", {"hp": 7}),
    }
    # Flipped, 16 px wide and offset by a quarter of that, it spans x = 4..20 from its position.
    assert (crate.position, crate.rotation, crate.scale) == ((4, 12), 30, (-1, 1))
    assert crate.components["sprite"] == Sprite(
        "set.png", anchor=(1.25, 1.5), size=(16, 8), region=(11, 11, 8, 8), color_key="#ff00ff"
    )
    sprite = coin.components["sprite"]
    assert sprite.flipbook == Flipbook(frames=("2", "3"), durations=(0.1, 0.25))
    assert sprite.grid == Grid((8, 8), 1, 2)
    assert values_of(coin.components["properties"].items) == {"class": ("string", "coin")}
    text = label.components["text"]
    assert (text.text, text.width, text.anchor, label.position) == (
        "<b> 城",
        40,
        (1, 0.5),
        (40, 25),
    )


def test_an_infinite_isometric_map_in_old_json(imported):
    scene = imported("a.json", samples.TMJ).scene
    (ground,), (area, tile) = (layer.entities for layer in scene.layers)
    tile_map = ground.components["tileMap"]
    assert (ground.position, cells_of(tile_map)) == ((4, 0), {(-33, -1): 1, (-32, 0): 1})
    assert tile_map.tilesets[0].tiles[0].region == (2, 2, 8, 4)
    assert values_of(scene.properties) == {"old": ("float", 1)}
    assert area.position == (12, 2)
    assert area.components["marker"].points == ((0, 0), (4, 2), (-4, 6), (-8, 4))
    assert (tile.position, tile.components["sprite"].anchor) == ((8, 4), (0.5, 1))
    assert values_of(tile.components["properties"].items) == {"hot": ("bool", True)}


def test_a_template_brings_its_own_tileset_folder_and_properties(imported, tmp_path):
    (tmp_path / "parts").mkdir()
    tileset = {"tilewidth": 4, "tileheight": 4, "image": "../set.png", "objectalignment": "center"}
    (tmp_path / "parts/small.tsj").write_text(json.dumps(tileset))
    (tmp_path / "parts/door.tx").write_text(
        '<template><tileset firstgid="5" source="small.tsj"/><object name="door" gid="11">'
        '<properties><property name="key" type="file" value="k.txt"/><property name="a" value="1"/>'
        "</properties></object></template>"
    )
    objects = (
        '<object id="1" template="parts\\door.tx" x="3"><properties><property name="a" value="2"/>'
        '</properties></object><object id="2" template="parts/door.tx" gid="2" name="gate"/>'
    )
    door, gate = (
        imported("a.tmx", tmx(f"<objectgroup>{objects}</objectgroup>")).scene.layers[0].entities
    )
    assert (door.name, door.position, gate.name) == ("door", (3, 0), "gate")
    assert door.components["sprite"] == Sprite("set.png", anchor=(0.5, 0.5), region=(4, 4, 4, 4))
    assert gate.components["sprite"].region == (8, 0, 8, 8)
    properties = values_of(door.components["properties"].items)
    assert properties == {"key": ("file", "parts/k.txt"), "a": ("string", "2")}


@pytest.mark.parametrize("axis", "xy")
def test_a_hexagon_with_an_odd_side_keeps_its_odd_length(axis, imported):
    """Since Tiled 1.10.1: slopes of (33 - 17) / 2, so lines are 25 apart, and 20 span 508."""
    turned = slice(None, None, 1 if axis == "x" else -1)
    sizes = 'width="{}" height="{}" tilewidth="{}" tileheight="{}"'.format(
        *(20, 1)[turned], *(33, 28)[turned]
    )
    kind = f'orientation="hexagonal" hexsidelength="17" staggeraxis="{axis}"'
    text = f"<map {kind} {sizes}><layer/></map>"
    scene = imported("a.tmx", text).scene
    grid = TileGrid.of(scene.layers[0].entities[0].components["tileMap"])
    assert scene.stage.size == (508, 42)[turned]
    assert grid.origins(*(3, 0)[turned]) == (75, 14)[turned]
    assert (grid.width, grid.height) == (33, 28)[turned]


def test_a_group_keeps_its_blend_mode_to_itself(imported):
    body = '<group mode="multiply"><layer/><layer mode="add"/></group>'
    assert [layer.blend for layer in imported("a.tmx", tmx(body)).scene.layers] == ["alpha", "add"]


def test_collision_shapes_stay_with_their_tile(imported):
    shapes = """<tile id="1"><objectgroup><object id="3" type="spike" x="1" y="2" rotation="5">
      <polygon points="0,0 4,0 2,3"/></object>
      <object id="4" width="8" height="2"><ellipse/></object>
      </objectgroup></tile></tileset>"""
    body = '<layer/><objectgroup><object gid="2"/></objectgroup>'
    tiles, objects = imported(
        "a.tmx", tmx(body, TILESET.replace("</tileset>", shapes))
    ).scene.layers
    (tile,) = tiles.entities[0].components["tileMap"].tilesets[0].tiles
    assert tile.shapes == (
        TileShape(
            "polygon", (1, 2), points=((0, 0), (4, 0), (2, 3)), rotation=5, id=3, type="spike"
        ),
        TileShape("ellipse", size=(8, 2), id=4),
    )
    _, collision = values_of(objects.entities[0].components["properties"].items)["collision"]
    assert [shape["kind"] for shape in collision["shapes"]] == ["polygon", "ellipse"]


def test_a_tile_object_has_isometric_shapes_in_its_own_pixels(imported):
    shapes = """<grid orientation="isometric" width="8" height="4"/><tile id="0"><objectgroup>
      <object width="4" height="4"/></objectgroup></tile></tileset>"""
    text = tmx(
        '<objectgroup><object gid="1"/></objectgroup>', TILESET.replace("</tileset>", shapes)
    )
    (entity,) = imported("a.tmx", text).scene.layers[0].entities
    (diamond,) = values_of(entity.components["properties"].items)["collision"][1]["shapes"]
    assert (diamond["position"], diamond["points"]) == ([4, 4], [[0, 0], [4, 2], [0, 4], [-4, 2]])


def test_classes_bring_their_defaults_from_the_project_above_the_map(imported, tmp_path):
    def member(name, kind, value, **more):
        return {"name": name, "type": kind, "value": value, **more}

    stats = member("stats", "class", {"mp": 5}, propertyType="Stats")
    classes = {
        "Stats": (["property"], [member("hp", "int", 1), member("mp", "int", 2)]),
        "Door": (["object"], [member("key", "file", "k.txt"), member("hp", "int", 37), stats]),
        "Lava": (["tile", "layer"], [member("hot", "bool", True), member("hp", "int", 8)]),
    }
    types = [
        {"name": n, "type": "class", "useAs": u, "members": m} for n, (u, m) in classes.items()
    ]
    project = {"folders": ["maps"], "propertyTypes": types, "objectTypesFile": "old.xml"}
    (tmp_path / "game.tiled-project").write_text(json.dumps(project))
    (tmp_path / "another.tiled-project").write_text('{"folders": ["elsewhere"]}')
    (tmp_path / "old.xml").write_text(
        '<objecttypes><objecttype name="Coin"><property name="worth" type="int" default="5"/>'
        "</objecttype></objecttypes>"
    )
    (tmp_path / "maps").mkdir()
    own = """<property name="stats" type="class" propertytype="Stats">
      <properties><property name="hp" type="int" value="9"/></properties></property>"""
    body = f"""<objectgroup class="Lava"><object type="Door"/><object gid="1"/><object type="Coin"/>
      <object type="Door" gid="1"><properties>{own}</properties></object>
      <object type="Lava"/></objectgroup>"""
    tileset = TILESET.replace("</tileset>", '<tile id="0" type="Lava"/></tileset>')
    (layer,) = imported("maps/a.tmx", tmx(body, tileset)).scene.layers
    door, lava, coin, both = (
        {each.name: each.value for each in entity.components["properties"].items}
        for entity in layer.entities[:4]
    )
    assert door == {"key": "k.txt", "hp": 37, "stats": {"hp": 1, "mp": 5}}
    assert lava == {"class": "Lava", "hot": True, "hp": 8}
    assert lava == {each.name: each.value for each in layer.properties}
    assert both == door | {"class": "Door", "tileClass": "Lava", "stats": {"hp": 9, "mp": 2}}
    assert coin == {"worth": 5} and "properties" not in layer.entities[4].components


def test_a_world_gives_one_of_its_maps(imported, tmp_path):
    (tmp_path / "maps").mkdir()
    for width, name in enumerate(["maps/town.tmx", "part_0_0.tmx", "part_1_0.tmx"], 1):
        (tmp_path / name).write_text(tmx("", size=f'width="{width}" height="1"'))
    (tmp_path / "._part_0_0.tmx").write_bytes(b"\0\5\x16\7")
    world = {
        "maps": [{"fileName": "maps/town.tmx"}],
        "patterns": [{"regexp": r"_(\d+)_(\d+)\.tmx"}],
    }
    assert imported("a.world", world).levels == ("town", "part_0_0", "part_1_0")
    for level, width in ((None, 8), ("maps/town.tmx", 8), ("part_1_0", 24), ("part_0_0.tmx", 16)):
        assert imported("a.world", world, level=level).scene.stage.size == (width, 8)
    with pytest.raises(MultiplaneError, match=r'a\.world: there is no level "towns".*town'):
        imported("a.world", world, level="towns")


def test_a_missing_image_is_reported_and_stays_to_be_relinked(imported):
    result = imported("a.tmx", tmx("<layer/>", TILESET.replace("set.png", "gone.png")))
    assert "gone.png: no such file" in result.report[0]
    assert result.scene.layers[0].entities[0].components["tileMap"].tilesets[0].image == "gone.png"


@pytest.mark.parametrize(
    ("name", "text"), [("a.tmx", samples.TMX), ("a.tmj", samples.TMJ)], ids="xj"
)
def test_a_byte_order_mark_and_windows_line_ends(name, text, imported):
    assert imported(name, text.replace("\n", "\r\n"), encoding="utf-8-sig") == imported(name, text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tmx("", '<tileset firstgid="1" source="gone.tsx"/>'), r"gone\.tsx: no such file"),
        (tmx('<layer name="L"><data encoding="csv">1,2</data></layer>'), '"L".*2×2 cells.* 2'),
        (tmx('<layer><data encoding="csv">1,x</data></layer>'), "csv data is damaged"),
        (tmx(f"<layer>{packed('zstd', bytes(10**7))}</layer>"), "2×2 cells, but has more"),
        (tmx(f"<layer>{packed('zlib', bytes(10**7))}</layer>"), "2×2 cells, but has more"),
        (tmx(f"<layer>{packed('', b'1')}</layer>", size='width="99999" height="99999"'), "limit"),
        (tmx(f'<objectgroup><object id="7" x="{math.nan}"/></objectgroup>'), "object 7.*`x`"),
        (tmx("<group>" * 5000 + "</group>" * 5000), "nested too deeply"),
        (tmx("")[:-3], "not valid XML.*line 1"),
        ("<tileset/>", "expected <map>"),
    ],
    ids=lambda value: "" if value.startswith("<") else value,
)
def test_a_fault_is_named(text, message, imported):
    with pytest.raises(MultiplaneError, match=rf"a\.tmx: .*{message}"):
        imported("a.tmx", text)


def test_json_is_told_by_its_content(tmp_path):
    scene = '{"format": "multiplane", "version": 1, "layers": []}'
    texts = [
        samples.TMJ,
        samples.LDTK,
        samples.STYLE,
        scene,
        samples.PACKED,
        "{",
        '{"segments": []}',
    ]
    for index, text in enumerate(texts):
        (tmp_path / "a.json").write_text(text)
        assert can_import(tmp_path / "a.json") == (index < 3)
