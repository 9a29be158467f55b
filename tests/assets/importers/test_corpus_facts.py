from collections import Counter

from assets import locate, used_paths
from assets.importers import can_import, import_file
from render.scene.tiles import TILE_ID
from tests.assets.corpus_cases import for_each
from tests.assets.importers.inspecting import cells_of, components


def cells(entities):
    return [cell for each in components(entities, "tileMap") for cell in cells_of(each).values()]


@for_each("tiled")
def test_tiled(case, corpus, tmp_path):
    assert can_import(corpus / case["file"])
    result, facts = import_file(corpus / case["file"], tmp_path), case["facts"]
    layers = result.scene.layers
    in_tiles, objects = (
        [entity for layer in layers if layer.type == kind for entity in layer.entities]
        for kind in ("tilelayer", "objectgroup")
    )
    kinds = Counter(layer.type for layer in layers)
    groups = [name for name in facts["layer_names"] if f'group "{name}"' in str(result.report)]
    found = {
        "tile_layers": kinds["tilelayer"],
        "object_layers": kinds["objectgroup"],
        "image_layers": kinds["imagelayer"],
        "group_layers": len(groups),
        "nonempty_cells": len(cells(in_tiles)),
        "flipped_cells": sum(cell > TILE_ID for cell in cells(in_tiles)),
        "objects": len(objects),
        "tile_objects": len(components(objects, "sprite") + components(objects, "tileMap")),
        "text_objects": len(components(objects, "text")),
        "shape_objects": len(components(objects, "marker")),
        "background_colour": result.scene.stage.background,
    }
    assert found == {name: facts.get(name, "#000000") for name in found}
    assert [layer.name for layer in layers] == [n for n in facts["layer_names"] if n not in groups]
    for tile_map in components(in_tiles, "tileMap"):
        assert tile_map.tile_size == (facts["tilewidth"], facts["tileheight"])
        assert tile_map.orientation == facts["orientation"]
    if not {"infinite", "layer-offset", "image-layer"} & set(case["features"]):
        size = list(result.scene.stage.size)
        assert size == facts.get("expected_size", [640, 256])
    images = [path for path in used_paths(layers) if path.endswith(".png")]
    assert all(locate(tmp_path, path).is_file() for path in images)


@for_each("ldtk")
def test_ldtk(case, corpus, tmp_path):
    names = import_file(corpus / case["file"], tmp_path).levels
    assert len(names) == case["facts"]["level_count"]
    for name, level in zip(names, case["facts"]["levels"], strict=True):
        result = import_file(corpus / case["file"], tmp_path, name)
        assert not [line for line in result.report if line.startswith("Missing")]
        assert (name.split("/")[-1], list(result.scene.stage.size)) == (
            level["name"],
            level["size"],
        )
        layers = [layer for layer in reversed(result.scene.layers) if layer.type]
        for layer, facts in zip(layers, level["layers"], strict=True):
            blocks = components([c for e in layer.entities for c in e.children], "marker")
            area = sum(block.size[0] * block.size[1] for block in blocks)
            assert (layer.name, layer.type) == (facts["name"], facts["type"])
            loose = components(layer.entities, "sprite")
            assert len(cells(layer.entities)) + len(loose) == facts["tiles"]
            assert len(components(layer.entities, "marker")) == facts["entities"]
            assert area in [facts["intgrid_cells"] * side**2 for side in (8, 16, 18)]


@for_each("style")
def test_style(case, corpus, tmp_path):
    layers, facts = import_file(corpus / case["file"], tmp_path).scene.layers, case["facts"]
    assert [layer.id for layer in layers] == facts["layer_ids"]
    assert Counter(layer.type for layer in layers) == facts["by_type"]
    assert sum(not layer.visible for layer in layers) == facts["hidden"]
