"""Tiled's own rasterizer draws the export, and our importer reads it back."""

from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace

from assets.importers import import_file
from render import scene as s
from tests.assets.corpus_cases import for_each
from tests.assets.exporters import scenes
from tests.assets.exporters.peers import psnr, rasterized
from tests.assets.exporters.scenes import DISC, box, layer, scene, thing, tile_map

GRIDS = {
    "orthogonal": {},
    "isometric": {"orientation": "isometric", "tile_size": (16, 8)},
    "staggered": {"orientation": "staggered", "stagger_index": "even"},
    "hexagonal": {"orientation": "hexagonal", "stagger_axis": "x", "hex_side": 4},
}


def entities(tmx):
    layers = import_file(tmx, tmx.parent).scene.layers
    return {entity.name: entity for each in layers for entity in each.entities}


@pytest.mark.parametrize("name", scenes.EXAMPLES)
def test_tiled_draws_the_examples(project, name):
    example = scenes.example(name, project.folder)
    assert psnr(rasterized(project.export(example, "tiled")), project.render(example)) >= 35


@pytest.mark.parametrize("make", [scenes.lit, scenes.blended, scenes.animated])
@pytest.mark.parametrize("filters", [(), (s.Lut(file="invert.cube"), s.Bloom())])
def test_tiled_draws_light_blends_and_filters(project, make, filters):
    made = replace(make(), filters=filters)
    assert psnr(rasterized(project.export(made, "tiled")), project.render(made)) >= 35


@pytest.mark.parametrize("grid", GRIDS)
def test_tile_maps_stay_tile_layers_and_sprites_become_objects(project, grid):
    x = 88 * (grid == "isometric")
    flipped = {"sprite": s.Sprite("tiles.png", anchor=(0, 1))}
    made = scene(
        layer("ground", thing("map", x, 0, {"tileMap": tile_map(**GRIDS[grid])})),
        layer(
            "things",
            thing("a", 90, 70, tint="#ff8000"),
            thing("b", 40, 60, flipped, scale=(1, -1), rotation=90),
        ),
    )
    tmx = project.export(made, "tiled")
    root = ElementTree.parse(tmx).getroot()
    assert [each.tag for each in root[2:]] == ["imagelayer", "layer", "objectgroup"]
    assert root.get("orientation") == grid and len(root.findall(".//object[@gid]")) == 2
    assert psnr(rasterized(tmx)[:96, :128], project.render(made)) >= 35


def test_tiles_left_of_the_origin_make_an_infinite_map(project):
    made = scene(layer("ground", thing("map", 16, -8, {"tileMap": tile_map(20, first=-5)})))
    tmx = project.export(made, "tiled")
    assert ElementTree.parse(tmx).getroot().get("infinite") == "1"
    back = import_file(tmx, project.folder).scene
    region = {"region": (-40, -60, 200, 200), "transparent": True}
    layers = tuple(each for each in back.layers if each.name == "ground")
    assert np.array_equal(
        project.render(replace(back, layers=layers), **region), project.render(made, **region)
    )


def test_what_tiled_cannot_express_becomes_image_layers(project):
    made = scene(
        layer("soft", thing("a", 64, 48), filters=(s.Blur(),), parallax=(0.5, 0.25)),
        layer("shapes", thing("b", 20, 20, box(9, 9, "#ff0000")), visible=False),
        layer("turned", thing("c", 60, 20, {"tileMap": tile_map()}, rotation=20)),
    )
    root = ElementTree.parse(project.export(made, "tiled")).getroot()
    found = [(x.tag, x.get("name"), x.get("parallaxy"), x.get("visible")) for x in root[1:]]
    assert found == [
        ("imagelayer", "soft", "0.25", None),
        ("imagelayer", "shapes", None, "0"),
        ("imagelayer", "turned", None, None),
    ]
    assert (root.get("parallaxoriginx"), root.get("parallaxoriginy")) == ("64", "48")


def test_markers_properties_and_flipbooks_come_back_through_the_importer(project):
    carried = (
        s.Property("hp", "int", 3), s.Property("speed", "float", 0.123456789),
        s.Property("boss", "bool", True), s.Property("hair", "color", "#10203040"),
        s.Property("says", value="two\nlines"),
    )  # fmt: skip
    book = s.Sprite("tiles.png", grid=s.Grid((8, 8)), flipbook=s.Flipbook(frames=("1", "2"), fps=4))
    link = s.Properties((s.Property("owner", "entity", "hero"),))
    zone = {"marker": s.Marker("ellipse", "trap", (20, 10), (0, 0)), "properties": link}
    path = {"marker": s.Marker("polyline", points=((0, 0), (5, 6)))}
    made = scene(
        layer(
            "main",
            thing("zone", 30, 40, zone, name="Zone", rotation=30),
            thing("path", 3, 4, path, name="Path", scale=(2, 2)),
            thing("hero", 9, 9, DISC | {"properties": s.Properties(carried)}, name="Hero"),
            thing("fire", 50, 50, {"sprite": book}, name="Fire"),
        )
    )
    tmx = project.export(made, "tiled")
    back = entities(tmx)
    assert set(back["Hero"].components["properties"].items) == set(carried)
    assert back["Zone"].components["marker"] == zone["marker"]
    assert (back["Zone"].position, back["Zone"].rotation) == ((30, 40), 30)
    assert back["Zone"].components["properties"].items[0].value == back["Hero"].id
    assert back["Path"].components["marker"].points == ((0, 0), (10, 12))
    assert [x.get("duration") for x in ElementTree.parse(tmx).iter("frame")] == ["250", "250"]


@for_each("tiled", lambda case: max(case["facts"].get("expected_size", [9999])) <= 700)
def test_real_maps_keep_their_tile_layers_and_their_picture(project, corpus, case):
    imported = import_file(corpus / case["file"], project.folder).scene
    back = import_file(project.export(imported, "tiled"), project.folder).scene
    frame = {"region": (0, 0, *imported.stage.size)}
    assert psnr(project.render(back, **frame), project.render(imported, **frame)) >= 35
