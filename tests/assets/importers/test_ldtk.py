import json

import numpy as np
import pytest
from PIL import Image

from assets import AssetLibrary
from assets.importers import import_file
from render.scene import Marker, MultiplaneError
from render.scene.tiles import FLIP_X, FLIP_Y
from tests.assets import samples
from tests.assets.importers.inspecting import cells_of, components, values_of


def test_the_first_level_with_tiles_values_and_entities(imported):
    result = imported("a.ldtk", samples.LDTK)
    assert (result.level, result.levels) == ("Cave", ("Cave", "Hill"))
    assert "Hill" in result.report[0]
    assert (result.scene.stage.size, result.scene.stage.background) == ((24, 16), "#40465b")
    (tiles, loose, values), (hero,) = (layer.entities for layer in result.scene.layers)
    assert cells_of(tiles.components["tileMap"]) == {(0, 0): 2 | FLIP_X | FLIP_Y}
    assert (loose.position, loose.alpha) == ((7, 6), 0.5)
    assert [(cell.position, cell.components["marker"]) for cell in values.children] == [
        ((0, 0), Marker("rect", "wall", (16, 16), (0, 0))),
        ((16, 8), Marker("rect", "2", (8, 8), (0, 0))),
    ]
    assert hero.position == (12, 16)
    assert components([hero], "marker") == [Marker("rect", "Hero", (6, 16), (0.5, 1))]
    assert values_of(hero.components["properties"].items) == {
        "speed": ("float", 2),
        "friend": ("entity", hero.id),
        "path": ("json", [{"cx": 1, "cy": 2}]),
    }


def test_levels_of_several_worlds(imported):
    project = samples.ldtk_project()
    project["worlds"] = [{"identifier": name, "levels": project["levels"]} for name in "AB"]
    assert imported("a.ldtk", project, level="Hill").level == "A/Hill"
    assert imported("a.ldtk", project, level="B/Hill").scene.stage.size == (8, 8)
    with pytest.raises(MultiplaneError, match='no level "B/Hil"; did you mean "B/Hill"'):
        imported("a.ldtk", project, level="B/Hil")


def test_an_external_level_opens_from_its_project_or_by_itself(imported, tmp_path):
    project = samples.ldtk_project()
    level = project["levels"][1] | {"layerInstances": [samples.ldtk_layer("Far", "Tiles")]}
    project["levels"][1] |= {"layerInstances": None, "externalRelPath": "a/Hill.ldtkl"}
    (tmp_path / "a").mkdir()
    (tmp_path / "a/Hill.ldtkl").write_text(json.dumps(level))
    result = imported("a.ldtk", project, level="Hill")
    assert [layer.name for layer in result.scene.layers] == ["Far"]
    assert import_file(tmp_path / "a/Hill.ldtkl", tmp_path) == result


@pytest.mark.parametrize("seed", range(3))
def test_overlapping_tiles_keep_their_order(seed, imported, draw, tmp_path):
    random = np.random.default_rng(seed)
    tiles = [
        {
            "px": (random.integers(0, 10, 2) * 8 + random.choice([0, 0, 3])).tolist(),
            "src": (random.integers(0, 2, 2) * 10 + 1).tolist(),
            "f": int(random.integers(4)),
            "a": float(random.choice([1, 1, 1, 0.6])),
        }
        for _ in range(300)
    ]
    layer = samples.ldtk_layer("Tiles", "Tiles", gridTiles=tiles)
    scene = imported("a.ldtk", samples.ldtk_project(layer, pxWid=88, pxHei=88)).scene
    art, expected = np.asarray(Image.open(tmp_path / "set.png")), np.empty((88, 88, 3))
    expected[:] = 0x40, 0x46, 0x5B
    for tile in tiles:
        (x, y), (left, top), flips = tile["px"], tile["src"], tile["f"]
        part = art[top : top + 8, left : left + 8][:: 1 - (flips & 2), :: 1 - 2 * (flips & 1)]
        expected[y : y + 8, x : x + 8] += tile["a"] * (part - expected[y : y + 8, x : x + 8])
    assert abs(draw(scene, AssetLibrary(tmp_path))[..., :3] - expected).max() <= 3


def test_a_repeated_background_has_one_copy_at_its_pivot(imported, draw, tmp_path):
    place = {"topLeftPx": [0, 0], "scale": [1, 1], "cropRect": [0, 0, 20, 16]}
    level = {"bgRelPath": "set.png", "bgPos": "Repeat", "bgPivotX": 1, "bgPivotY": 0}
    scene = imported("a.ldtk", samples.ldtk_project(**level, **{"__bgPos": place})).scene
    art = np.asarray(Image.open(tmp_path / "set.png"))
    assert np.array_equal(
        draw(scene, AssetLibrary(tmp_path))[..., :3], np.tile(art, (1, 2, 1))[:16, -24:]
    )
