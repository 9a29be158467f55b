import json

import pytest

from assets.scene_file import decode_scene
from render.scene import TileGrid


def opened(name, component, version=1):
    entity = {"id": "e", "components": {name: component}}
    file = {
        "format": "multiplane",
        "version": version,
        "layers": [{"id": "a", "entities": [entity]}],
    }
    return decode_scene(json.dumps(file).encode()).layers[0].entities[0].components[name]


@pytest.mark.parametrize(
    ("version", "saved", "loop"), [(1, {}, "repeat"), (1, {"loop": "once"}, "once"), (2, {}, None)]
)
def test_version_1_tags_go_on_repeating_whatever_their_sheet_says(version, saved, loop):
    sprite = {"image": "hero.json", "flipbook": {"animation": "run"} | saved}
    assert opened("sprite", sprite, version).flipbook.loop == loop


@pytest.mark.parametrize("axis", "xy")
@pytest.mark.parametrize("length", [32, 33])
def test_version_1_hexagons_stay_where_they_were(axis, length):
    """Version 1 cut cells to even sizes, so lines were (32 + 17) // 2 apart."""
    grid = {"orientation": "hexagonal", "staggerAxis": axis, "hexSide": 17}
    grid = TileGrid.of(opened("tileMap", grid | {"tileSize": [length, length]}))
    assert (grid.width, grid.height) == (32, 32)
    assert grid.origins(3, 3) == ((72, 112) if axis == "x" else (112, 72))
