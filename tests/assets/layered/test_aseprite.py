import numpy as np
import pytest

from assets import AssetLibrary
from assets.readers import read_frames, read_image
from tests.assets.layered.writers import (
    BLUE,
    DIAGONAL,
    GREEN,
    RED,
    X_FLIP,
    Y_FLIP,
    aseprite,
    cel,
    difference,
    layer,
    linked_cel,
    palette,
    slice_,
    solid,
    tag,
    tile_cel,
    tileset,
)


def test_modes_opacity_and_hidden_groups(saved):
    layers = layer(), layer(blend=1), layer(opacity=51), layer(flags=0, kind=1), layer(level=1)
    colors = {0: (200, 120, 40, 255), 1: (128, 128, 128, 255), 2: (0, 0, 255, 255), 4: RED}
    file = saved("a.ase", aseprite([*layers, *(cel(n, solid(c)) for n, c in colors.items())]))
    assert difference(read_image(file), (80, 48, 67, 255)).max() <= 1


@pytest.mark.parametrize(("flags", "alpha"), [(1, 255), (3, 51)])
def test_a_group_has_opacity_only_where_the_header_says_so(saved, flags, alpha):
    chunks = [layer(kind=1, opacity=51), layer(level=1), cel(1, solid(RED))]
    assert read_image(saved("a.ase", aseprite(chunks, flags=flags)))[0, 0, 3] == alpha


@pytest.mark.parametrize(("flags", "first"), [(3, [0, 0, 0, 0]), (11, [9, 9, 9, 255])])
def test_the_clear_entry_is_a_colour_only_in_the_background(saved, flags, first):
    chunks = [palette((9, 9, 9, 255), RED), layer(flags=flags), cel(0, [[0, 1]])]
    file = saved("a.ase", aseprite(chunks, size=(2, 1), depth=8))
    assert read_image(file).tolist() == [[first, list(RED)]]


def test_tiles_are_flipped(saved):
    tile = np.array([[RED, GREEN], [BLUE, BLUE]], np.uint8)
    cells = [[0, 1, 1 | X_FLIP, 1 | Y_FLIP, 1 | DIAGONAL | X_FLIP]]
    chunks = [tileset(np.array([solid(RED, 2, 2), tile])), layer(kind=2, more=bytes(4))]
    file = saved("a.ase", aseprite([*chunks, tile_cel(0, cells)], size=(10, 2)))
    expected = np.hstack([tile * 0, tile, tile[:, ::-1], tile[::-1], np.rot90(tile, -1)])
    assert (read_image(file) == expected).all()


@pytest.fixture
def walker(saved):
    first = [layer("ground"), layer("body"), tag("back", 0, 2, direction=1, repeat=2)]
    first += [slice_("foot", 2, 4, 4, 4, (2, 4)), cel(0, solid(BLUE)), cel(1, solid(RED, 2, 2))]
    later = ([linked_cel(0, 0), cel(1, solid(RED, 2, 2), x=3, y=5)], [linked_cel(0, 0)])
    return saved("a.aseprite", aseprite(first, *later, durations=[100, 300, 50]))


def test_frames_tags_and_slices(walker):
    sheet = read_frames(walker)
    assert [frame.duration for frame in sheet.frames.values()] == [0.1, 0.3, 0.05]
    assert (sheet.animations, sheet.plays) == ({"back": ("2", "1", "0")}, {"back": 2})
    assert sheet.frames["1"].pivot == (0.5, 1)
    foot = AssetLibrary(walker.parent).image_frames("a.aseprite#slice-foot").frames["1"]
    assert (foot.size, foot.pivot, tuple(foot.pixels[1, 1])) == ((4, 4), (0.5, 1), RED)


def test_a_slice_off_the_canvas_is_clear(saved):
    file = saved("a.ase", aseprite([layer(), slice_("gone", 20, 20, 4, 4, (0, 0))]))
    assert not read_image(file, part="slice-gone").any()


@pytest.mark.parametrize(("time", "red"), [(0, [0, 0]), (0.39, [5, 3]), (0.42, None)])
def test_the_scene_plays_each_layer(walker, shown, time, red):
    imported, picture = shown(walker, time)
    assert [each.name for each in imported.scene.layers] == ["ground", "body", "Slices"]
    assert next(iter(np.argwhere((picture == RED).all(axis=2)).tolist()), None) == red
    assert tuple(picture[7, 7]) == BLUE


def test_layers_whose_cels_change_order_become_one(saved, shown):
    first = [layer("sky"), layer("a"), layer("b"), cel(1, solid(RED)), cel(2, solid(GREEN))]
    file = saved("a.ase", aseprite(first, [cel(1, solid(RED), z=1), linked_cel(2, 0)]))
    assert [each.name for each in shown(file)[0].scene.layers] == ["sky", "a + b"]
    assert [tuple(shown(file, time)[1][0, 0]) for time in (0, 0.15)] == [GREEN, RED]
