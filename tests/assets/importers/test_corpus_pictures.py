"""Imported scenes beside the pictures that Tiled 1.8.2 and LDtk made of the same files.

Where a published picture is itself wrong, a test shows the cause and compares without it.
"""

from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from assets import AssetLibrary
from assets.importers import import_file
from render.pipeline import Window
from tests.assets.corpus_cases import for_each
from tests.assets.importers.tiled_itself import agreement, pixels, rasterized, run

ENOUGH = 0.99


def has_tile_templates(case):
    """tmxrasterizer 1.8.2 loads no XML template, and draws grey boxes for their objects."""
    return case["facts"]["template_instances"] and case["file"].endswith(".tmx")


def repeats_in_json(case):
    """Tiled 1.8.2 reads repeatx and repeaty from XML only."""
    return "image-repeat" in case["features"] and case["file"].endswith(".json")


def has_odd_diamonds(case):
    """Tiled rounds half pixels, by a rule that depends on where its drawing starts."""
    return case["facts"]["orientation"] == "isometric" and case["facts"]["tilewidth"] % 2


def with_layers(scene, change):
    return replace(scene, layers=tuple(filter(None, map(change, scene.layers))))


def without_text(layer):
    return replace(layer, entities=tuple(e for e in layer.entities if "text" not in e.components))


@pytest.fixture
def likeness(draw, tmp_path):
    def likeness(scene, theirs, origin=(0, 0), time=0.0, transparent=True):
        view = {"size": theirs.shape[1::-1], "window": Window(-origin[0], -origin[1])}
        ours = draw(scene, AssetLibrary(tmp_path), time, transparent=transparent, **view)
        return agreement(ours, theirs)

    return likeness


@for_each("tiled", lambda case: case["expected_png"] and not has_tile_templates(case))
def test_tiled(case, corpus, likeness, tmp_path):
    scene = with_layers(import_file(corpus / case["file"], tmp_path).scene, without_text)
    x, y = case["facts"]["map_origin_in_picture"]
    expected = pixels(corpus / case["expected_png"])
    if repeats_in_json(case):
        assert any(any(layer.repeat) for layer in scene.layers)
        scene = with_layers(scene, lambda layer: replace(layer, repeat=(0, 0)))
    shifts = (0, 0.5, 1) if has_odd_diamonds(case) else (0,)
    moved = (
        with_layers(
            scene, lambda own, by=by: replace(own, offset=(own.offset[0] + by, own.offset[1]))
        )
        for by in shifts
    )
    assert max(likeness(each, expected, (x, y)) for each in moved) >= ENOUGH
    if later := case["facts"].get("later_picture"):
        assert likeness(scene, pixels(corpus / later["file"]), (x, y), later["ms"] / 1000) == 1


@for_each("tiled", has_tile_templates)
def test_tiled_once_tiled_has_detached_the_templates(case, corpus, likeness, tmp_path):
    source, detached = corpus / case["file"], tmp_path / "detached.tmx"
    run("tiled", "--export-map", "tmx", "--detach-templates", source, detached, folder=tmp_path)
    tree = ElementTree.parse(detached)
    for group in tree.iter("objectgroup"):  # the published pictures leave shapes out too
        group[:] = [each for each in group if each.tag != "object" or each.get("gid")]
    tree.write(detached)
    assert likeness(import_file(source, tmp_path).scene, rasterized(detached)) >= ENOUGH


@for_each("ldtk", lambda case: case["expected_png"])
def test_ldtk(case, corpus, likeness, draw, tmp_path):
    shows = case["facts"]["expected_png_shows"]
    for level in case["facts"]["levels"]:
        scene = import_file(corpus / case["file"], tmp_path, level["name"]).scene
        tiles = with_layers(scene, lambda layer: layer if layer.type else None)
        expected = pixels(corpus / level["expected_png"])
        if "only where the tile layers are opaque" in shows:
            ours = draw(tiles, AssetLibrary(tmp_path), transparent=True)
            opaque = ours[..., 3] == 255
            assert opaque.mean() > 0.5
            assert agreement(ours[opaque][None], expected[opaque][None]) >= ENOUGH
        else:
            assert likeness(tiles, expected, transparent="on transparent" in shows) >= ENOUGH
        if background := level.get("expected_background_png"):
            ground = with_layers(scene, lambda layer: None if layer.type else layer)
            assert likeness(ground, pixels(corpus / background), transparent=False) >= ENOUGH
