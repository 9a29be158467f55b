import base64
import gzip
import json
import math
import struct
import zlib

import pytest
import zstandard

from assets.importers import can_import
from render.scene import Flipbook, Grid, Marker, MultiplaneError, Sprite, TileFrame
from render.scene.tiles import FLIP_X, TURN_120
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
