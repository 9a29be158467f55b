import json

import pytest

from assets.scene_file import decode_scene
from render.scene import TileGrid


@pytest.mark.parametrize("axis", "xy")
@pytest.mark.parametrize("length", [32, 33])
def test_version_1_hexagons_stay_where_they_were(axis, length):
    """Version 1 cut cells to even sizes, so lines were (32 + 17) // 2 apart."""
    grid = {"orientation": "hexagonal", "staggerAxis": axis, "hexSide": 17}
    entity = {"id": "e", "components": {"tileMap": grid | {"tileSize": [length, length]}}}
    file = {"format": "multiplane", "version": 1, "layers": [{"id": "a", "entities": [entity]}]}
    (layer,) = decode_scene(json.dumps(file).encode(), "old.scene.json").layers
    grid = TileGrid.of(layer.entities[0].components["tileMap"])
    assert (grid.width, grid.height) == (32, 32)
    assert grid.origins(3, 3) == ((72, 112) if axis == "x" else (112, 72))
