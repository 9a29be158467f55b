"""Which edges a blur repeats, and where a shader's picture lies before a blur."""

import numpy as np
import pytest
from msgspec.structs import replace

from editor.panels.filter_graph.depth import at_depth
from render.ecs import World
from render.pipeline import View, Window
from render.scene import (
    Blur,
    Camera,
    Custom,
    EntityData,
    Gradient,
    Graph,
    Haze,
    Layer,
    Pass,
    Shape,
    Stop,
    TileMap,
    Tileset,
)
from render.scene.tiles import with_cells
from tests.render.filters import reference
from tests.render.filters.bench import SIZE, art, glsl, premultiplied, set_filters, staged, worst
from tests.render.scenes import WHITE, block, scene

PLACES = ["entity", "layer", "scene"]
RAMP = Custom(glsl("color = vec4(vTextureCoord, 0.0, 1.0);"))


def backdrop(x=0, y=0, width=SIZE[0], height=SIZE[1], *others, **fields):
    entity = block(x, y, width, height, id="art")
    sprite = replace(entity.components["sprite"], image="opaque")
    return scene(replace(entity, components={"sprite": sprite}), *others, size=SIZE, **fields)


@pytest.fixture
def blur(show):
    """blur(scene, on, filters) gives the picture before, and after."""

    def blur(made, on, filters, zoom=1):
        engine = show(made, {"opaque": art() | np.uint8([0, 0, 0, 255]), **WHITE})
        before = premultiplied(engine, zoom)
        set_filters(engine.world, filters, on)
        return before, premultiplied(engine, zoom)

    return blur


def repeated(picture, radius, zoom=1):
    padded = np.pad(picture, ((90, 90), (90, 90), (0, 0)), "edge")
    return reference.gaussian(padded, radius, zoom)[90:-90, 90:-90]


@pytest.mark.parametrize("on", PLACES)
@pytest.mark.parametrize(
    ("radius", "zoom"), [((2, 2), 1), ((12, 12), 1), ((30, 0), 0.5), ((8, 8), 1.5), ((70, 70), 1)]
)
def test_a_backdrop_that_fills_the_stage_keeps_its_borders(blur, on, radius, zoom):
    before, after = blur(backdrop(), on, [Blur(radius)], zoom)
    assert after[..., 3].min() == 1
    assert worst(after, repeated(before, radius, zoom)) <= 8


@pytest.mark.parametrize("on", PLACES)
def test_so_does_one_of_vector_art_that_is_blurred_twice(blur, on):
    made = backdrop()
    sky = Shape("rect", SIZE, Gradient((Stop(0, "#ff0000"), Stop(1, "#0000ff"))))
    entity = replace(made.layers[0].entities[0], position=(60, 48), components={"shape": sky})
    _, after = blur(scene(entity, size=SIZE), on, [Blur((12, 12)), Haze(), Blur((6, 6))])
    assert after[..., 3].min() == 1


@pytest.mark.parametrize("on", PLACES)
def test_fade_fades(blur, on):
    before, after = blur(backdrop(), on, [Blur((8, 8), edges="fade")])
    assert worst(after, reference.gaussian(before, (8, 8), 1)) <= 8


@pytest.mark.parametrize("on", PLACES)
def test_each_side_decides_for_itself(blur, on):
    _, after = blur(backdrop(0, 60, 300, 36), on, [Blur((8, 8))])
    assert after[80:, :, 3].min() == 1
    assert np.abs(after[59:61, :, 3].mean(axis=0) - 0.5).max() < 0.02


@pytest.mark.parametrize("on", ["layer", "scene"])
def test_what_overhangs_a_backdrop_neither_darkens_it_nor_is_cut_off(blur, engine, on):
    _, after = blur(backdrop(0, 0, *SIZE, block(100, 30, 90, 40)), on, [Blur((8, 8))])
    assert after[..., 3].min() == 1
    beside = View(engine.world, SIZE, Window(100, 0, 1), transparent=True)
    alpha = premultiplied(engine, view=beside)[..., 3]
    assert alpha[50, 60] == 1 and alpha[5, 35:].max() == 0
    assert abs(alpha[29:31, 60].mean() - 0.5) < 0.02


@pytest.mark.parametrize("on", PLACES)
def test_a_tile_map_ends_with_its_tiles(blur, on):
    columns, rows = np.mgrid[:15, :12].reshape(2, -1)
    chunks = with_cells((), columns, rows, np.ones(180, np.uint32))
    tiles = TileMap((8, 8), tilesets=(Tileset(image="opaque", tile_size=(8, 8)),), chunks=chunks)
    made = scene(EntityData("art", components={"tileMap": tiles}), size=SIZE)
    assert blur(made, on, [Blur((8, 8))])[1][..., 3].min() == 1


def test_what_is_hidden_does_not_count(blur):
    made = backdrop(0, 0, *SIZE, block(-99, -99, 400, 400, visible=False))
    assert blur(made, "layer", [Blur((8, 8))])[1][..., 3].min() == 1


def test_the_depth_slider_keeps_a_backdrops_borders(blur):
    far = at_depth(Layer("layer"), 1)
    assert blur(backdrop(parallax=far.parallax), "layer", far.filters)[1][..., 3].min() == 1


def test_panels_side_by_side_blur_into_each_other(blur):
    _, after = blur(backdrop(0, 0, *SIZE, block(120, 0, *SIZE, "#000000")), "layer", [Blur((8, 8))])
    assert after[:, -1, 0].max() < 0.6


@pytest.mark.parametrize("on", ["entity", "layer"])
def test_repeat_keeps_a_sprites_outline(blur, on):
    before, after = blur(backdrop(30, 20, 50, 40), on, [Blur((8, 8), edges="repeat")])
    expected = np.zeros_like(before)
    expected[20:60, 30:80] = repeated(before[20:60, 30:80], (8, 8))
    assert worst(after, expected) <= 8


def test_edges_turn_with_the_camera(blur):
    made = replace(backdrop(), camera=Camera(zoom=0.7, rotation=20))
    before, after = blur(made, "layer", [Blur((12, 12))])
    assert after[before[..., 3] == 1, 3].min() > 0.98


@pytest.mark.parametrize("on", PLACES)
def test_caches_follow_the_edges(blur, engine, on):
    blur(backdrop(0, 0, *SIZE, block(50, 50, 9, 9, id="speck")), on, [Blur((12, 12))])
    world = engine.world
    layer, settings = world.authored_layer("layer"), world.authored_settings
    view = View(world, (160, 130), Window(-20, -20, 1), transparent=True)
    for edit in (
        lambda: None,
        lambda: world.set_authored(world.row("speck"), "position", (116, 2)),
        lambda: world.set_layer(replace(layer, offset=(6, 0))),
        lambda: world.set_authored(world.row("art"), "position", (-6, 0)),
        lambda: world.set_settings(replace(settings, stage=replace(settings.stage, size=(99, 80)))),
    ):
        edit()
        cached = premultiplied(engine, view=view)
        fresh = View(World(world.to_scene()), view.size, view.window, transparent=True, cache=False)
        assert worst(cached, premultiplied(engine, view=fresh)) <= 2
        engine.renderer.forget(fresh.world)


@pytest.mark.parametrize("on", PLACES)
@pytest.mark.parametrize("in_graph", [False, True])
def test_a_later_blur_leaves_a_shaders_picture_where_it_is(show, on, in_graph):
    chain = (RAMP, Blur((8, 8)))
    sharp = premultiplied(show(staged(chain[:1], on)))
    soft = premultiplied(show(staged([Graph(tuple(map(Pass, chain)))] if in_graph else chain, on)))
    assert worst(soft, repeated(sharp, (8, 8))) <= 8
