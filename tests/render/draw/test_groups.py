import numpy as np
import pytest

from render.ecs import EntitySnapshot, InsertionPoint
from render.scene import Blur, Camera, Clip, Custom, EntityData, Mask, Order, RenderGroup, Sprite
from tests.render.scenes import ROUNDING, WHITE, block, color_at, scene

RED, GREEN, BLUE, BLACK = "#ff0000", "#00ff00", "#0000ff", "#000000"
Y, X = np.mgrid[:48, :64] + 0.5
EVERYTHING = block(-200, -200, 400, 400)


def inside(x, y, rotation, rect, margin):
    """Pixel centres within a rectangle of an entity's space."""
    cos, sin = np.cos(np.radians(rotation)), np.sin(np.radians(rotation))
    u, v = (X - x) * cos + (Y - y) * sin, (Y - y) * cos - (X - x) * sin
    left, top, width, height = rect
    return (
        (u > left - margin)
        & (u < left + width + margin)
        & (v > top - margin)
        & (v < top + height + margin)
    )


@pytest.mark.parametrize("outer_turn", [0, 30])
@pytest.mark.parametrize("inner_turn", [0, 50])
def test_nested_clips_leave_what_is_in_both(draw, outer_turn, inner_turn):
    wide, tall = (-20, -8, 40, 16), (-6, -20, 12, 40)
    inner = EntityData(
        "inner", rotation=inner_turn, components={"clip": Clip(tall)}, children=(EVERYTHING,)
    )
    outer = EntityData(
        "outer",
        position=(32, 24),
        rotation=outer_turn,
        components={"clip": Clip(wide)},
        children=(inner,),
    )
    picture = draw(scene(outer, block(0, 0, 2, 2, BLUE)), WHITE)
    lit = picture[..., 0] == 255
    surely, perhaps = (
        inside(32, 24, outer_turn, wide, margin)
        & inside(32, 24, outer_turn + inner_turn, tall, margin)
        for margin in (-0.02, 0.02)
    )
    assert lit[surely].all() and not lit[~perhaps].any()
    assert color_at(picture, 1, 1) == BLUE


def test_a_turned_clip_lets_children_blend_with_what_is_below(draw):
    child = block(-50, -50, 100, 100, "#101010", blend="difference")
    group = EntityData(
        "g", position=(32, 24), rotation=20, components={"clip": Clip()}, children=(child,)
    )
    assert color_at(draw(scene(group, background="#505050"), WHITE), 32, 24) == "#404040"


@pytest.mark.parametrize("invert", [False, True])
def test_a_mask_multiplies_by_its_alpha_and_is_not_drawn(draw, invert):
    ramp = np.dstack(
        [np.full((48, 64, 3), (0, 255, 0)), np.tile(np.arange(64) * 4, (48, 1))]
    ).astype(np.uint8)
    mask = EntityData("mask", components={"sprite": Sprite("ramp", anchor=(0, 0))})
    masked = block(0, 0, 64, 48, RED, components={"mask": Mask("mask", invert)})
    picture = draw(scene(masked, mask), WHITE | {"ramp": ramp})
    assert np.array_equal(picture[..., 0], 255 - ramp[..., 3] if invert else ramp[..., 3])
    assert not picture[..., 1].any()


def test_a_mask_clips_the_filtered_result(draw):
    blurred = block(0, 0, 30, 48, filters=(Blur(radius=(12, 0)),))
    free = draw(scene(blurred), WHITE)
    masked = block(0, 0, 30, 48, filters=blurred.filters, components={"mask": Mask("mask")})
    picture = draw(scene(masked, block(0, 0, 33, 48, id="mask")), WHITE)
    assert free[24, 33, 0] > 20 and not picture[:, 33:, 0].any()
    assert np.abs(picture[:, :33].astype(int) - free[:, :33]).max() <= 1


@pytest.mark.parametrize(
    ("mask", "cause"), [("ghost", "does not exist"), ("me", "cannot be masked")]
)
def test_a_bad_mask_is_reported_and_ignored(open_engine, mask, cause):
    engine = open_engine(
        scene(block(0, 0, 8, 8, RED, id="me", components={"mask": Mask(mask)})), WHITE
    )
    assert color_at(engine.capture(), 4, 4) == RED
    [problem] = engine.renderer.problems(engine.world)
    assert problem.entity == "me" and cause in problem.message


def test_visibility_alpha_and_tint_inherit(draw):
    shown = EntityData(
        "a", alpha=0.5, tint="#ff8000", children=(block(0, 0, 8, 8, "#80ffff", alpha=0.5),)
    )
    hidden = EntityData("b", visible=False, children=(block(8, 0, 8, 8),))
    picture = draw(scene(shown, hidden, alpha=0.5), WHITE)
    assert picture[4, 4, :3].tolist() == [16, 16, 0]
    assert color_at(picture, 12, 4) == BLACK


def ordered(tint, children=(), **order):
    return block(0, 0, 8, 8, tint, components={"order": Order(**order)}, children=children)


def bare(*children, **order):
    return EntityData(
        f"parent{id(children)}", components={"order": Order(**order)}, children=children
    )


@pytest.mark.parametrize(
    ("entities", "front"),
    [
        ((ordered(RED, z_index=1), ordered(GREEN)), RED),
        ((bare(ordered(RED, z_index=9)), ordered(GREEN)), GREEN),
        ((bare(ordered(RED, z_index=2), ordered(BLUE), z_index=1), ordered(GREEN)), RED),
        ((bare(ordered(RED, depth=1)), ordered(GREEN)), RED),
        ((bare(ordered(RED), depth=5), ordered(GREEN, depth=4)), RED),
        ((bare(ordered(RED, depth=1), depth=5), ordered(GREEN, depth=4)), GREEN),
        ((bare(ordered(RED, depth=1, relative=True), depth=4), ordered(GREEN, depth=4.5)), RED),
    ],
)
def test_z_index_and_depth(draw, entities, front):
    assert color_at(draw(scene(*entities), WHITE), 4, 4) == front


def test_y_sort_draws_lower_entities_in_front(open_engine):
    engine = open_engine(
        scene(block(0, 5, 8, 20, RED, id="red"), block(0, 0, 8, 20, GREEN), y_sort=True), WHITE
    )
    assert color_at(engine.capture(), 4, 10) == RED
    engine.world.set_authored(engine.world.row("red"), "position", (0, -5))
    assert color_at(engine.capture(), 4, 10) == GREEN


def test_a_render_group_keeps_its_instructions_when_its_layer_changes(open_engine):
    group = EntityData(
        "group", components={"renderGroup": RenderGroup()}, children=(block(0, 0, 8, 8),)
    )
    engine = open_engine(scene(group), WHITE)
    engine.frame(0)
    world = engine.world
    world.insert(EntitySnapshot.of([block(9, 9, 8, 8)]), InsertionPoint("layer"))
    content = engine.renderer.prepared(world).content
    assert content.layers["layer"].content.builds == 2
    assert content.groups[world.row("group")].content.builds == 1


def test_cache_as_texture_draws_no_sprites_again(open_engine):
    children = tuple(block(x, 0, 4, 30, RED) for x in range(0, 60, 6))
    group = EntityData("group", components={"renderGroup": RenderGroup(True)}, children=children)
    engine = open_engine(scene(group, block(0, 0, 20, 20, id="mover")), WHITE)
    engine.frame(0)
    engine.world.set_authored(engine.world.row("mover"), "position", (30, 5))
    assert color_at(engine.capture(), 1, 1) == RED
    assert engine.renderer.report(engine.view).quads == 1


def test_a_layer_repeats_without_end(draw):
    camera = Camera(position=(32 + 20 * 1000 + 3, 24))
    picture = draw(scene(block(0, 0, 5, 10), repeat=(20, 0)), WHITE, camera=camera)
    assert np.array_equal(picture[..., 0] == 255, ((X + 3) % 20 < 5) & (Y < 10))


def test_thousands_of_copies_of_a_small_layer_are_one_draw(open_engine):
    engine = open_engine(scene(block(0, 0, 2, 1), size=(640, 480), repeat=(4, 3)), WHITE)
    rows, columns = np.mgrid[:480, :640]
    assert np.array_equal(engine.capture()[..., 0] == 255, (columns % 4 < 2) & (rows % 3 < 1))
    assert engine.renderer.report(engine.view).draw_calls == 1 + ROUNDING


def test_a_repeating_layer_fills_the_view_from_any_distance(draw):
    picture = draw(scene(block(0, 0, 8, 8, RED), repeat=(8, 8)), WHITE, camera=Camera(zoom=0.001))
    assert (picture[..., 0] == 255).all()


def test_filtered_entities_that_left_the_view_give_their_memory_back(open_engine):
    blurred = [block(64 * index, 0, 40, 40, filters=(Blur(),)) for index in range(60)]
    engine = open_engine(scene(*blurred), WHITE)
    encoder = engine.renderer.encoder
    encoder.cache_budget = 1_000_000
    for index in range(60):
        engine.view.camera = Camera((32 + 64 * index, 24))
        assert engine.capture()[20, 20, 0] == 255
    assert engine.renderer.diagnostics(engine.view).segments[0].cache_state == "valid"
    assert encoder.cache_bytes <= 900_000


def test_a_shader_paints_an_empty_layer(draw):
    sky = Custom(
        fragment="in vec2 vTextureCoord; out vec4 c; void main() { c = vec4(vTextureCoord, 0, 1); }"
    )
    picture = draw(scene(filters=(sky,)))
    assert np.abs(picture[..., :2] - np.dstack([X / 64, 1 - Y / 48]) * 255).max() <= 1
