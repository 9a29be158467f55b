import math

import numpy as np
import pytest
from msgspec.structs import replace

from render.animation import Animator, Trails, animatable_fields, matrices_at, root_of
from render.ecs import ChangeKind, World
from render.scene import (
    Animation,
    Blur,
    Custom,
    EntityData,
    Key,
    LayerData,
    Light,
    Order,
    Particles,
    Scene,
    Shape,
    Track,
)


def moving(field, first, last, ease="linear", loop="repeat", seconds=2.0):
    return Animation(loop, (Track(field, (Key(0.0, first, ease), Key(seconds, last))),))


def animated(animation, filters=(), **components):
    entity = EntityData("e", filters=filters, components={"animation": animation, **components})
    world = World(Scene(layers=(LayerData("main", entities=(entity,)),)))
    return world, Animator(world), world.row("e")


@pytest.mark.parametrize(
    ("ease", "share"),
    [
        ("linear", 0.25),
        ("step", 0),
        ("easeIn", 0.0625),
        ("easeOut", 0.4375),
        ("easeInOut", 0.125),
        ("sine", (1 - math.sqrt(0.5)) / 2),
        ("back", 1 + 2.70158 * (-0.75) ** 3 + 1.70158 * 0.75**2),
        ("bounce", 7.5625 * 0.25**2),
        ("elastic", 2**-2.5 * math.sin(1.75 * 2 * math.pi / 3) + 1),
    ],
)
def test_eases_follow_their_formulas_and_meet_both_keys(ease, share):
    world, animator, row = animated(moving("rotation", 10, 110, ease))
    for time, expected in ((0.5, 10 + 100 * share), (0, 10), (2, 110)):
        animator.apply(time)
        assert world.evaluated["rotation"][row] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("loop", "expected"),
    [("repeat", [25, 0, 75]), ("pingpong", [75, 0, 75]), ("once", [100, 100, 100])],
)
def test_loops(loop, expected):
    world, animator, row = animated(moving("position.1", 0, 100, loop=loop))
    for time, y in zip((2.5, 4, 1e6 + 1.5), expected, strict=True):
        animator.apply(time)
        assert world.evaluated["position"][row] == pytest.approx((0, y), abs=1e-5)
    assert not world.authored["position"][row].any()


def test_a_short_track_waits_for_the_longest_and_keys_may_come_in_any_order():
    short = Track("alpha", (Key(1.0, 0.0), Key(0.5, 1.0)))
    world, animator, row = animated(Animation(tracks=(short, *moving("scale", 1, 3).tracks)))
    for time, alpha in ((0.1, 1), (1.5, 0), (2.75, 0.5)):
        animator.apply(time)
        assert world.evaluated["alpha"][row] == pytest.approx(alpha)
    assert world.evaluated["scale"][row] == pytest.approx((1.75, 1.75))
    assert animator.duration == 2 and animator.timed


def test_components_filters_colours_and_whole_numbers():
    tracks = (
        moving("light.coneSoftness", 0, 1),
        moving("light.color", "#000000", "#ff8000"),
        moving("filters.0.radius", (0, 0), (8, 16)),
        moving("filters.1.uniforms.uAmount", 0, 4),
        moving("order.z_index", 0, 9),
        moving("tint", "#ff0000", "#0000ff00"),
    )
    world, animator, row = animated(
        Animation(tracks=sum((a.tracks for a in tracks), ())),
        (Blur(), Custom(uniforms={"uAmount": 9.0})),
        light=Light(),
        order=Order(),
    )
    animator.apply(0.5)
    assert list(animator.problems()) == []
    assert world.component(row, "light") == Light(cone_softness=0.25, color="#402000")
    assert world.component(row, "filters") == (Blur((2, 4)), Custom(uniforms={"uAmount": 1}))
    assert world.component(row, "order").z_index == 2
    assert world.evaluated["tint"][row] == pytest.approx((0.75, 0, 0.25, 0.75))
    assert world.authored_component(row, "light") == Light()


def test_layers_and_the_scene():
    tracks = moving("camera.zoom", 1, 3).tracks + moving("post.vignette", 0, 1).tracks
    layer = LayerData("main", filters=(Blur(),), animation=moving("filters.0.radius.0", 0, 8))
    world = World(Scene(animation=Animation(tracks=tracks), layers=(layer,)))
    animator = Animator(world)
    animator.apply(1)
    assert (world.settings.camera.zoom, world.settings.post.vignette) == (2, 0.5)
    assert world.layer("main").filters == (Blur((4, 4)),)
    world.set_layer(replace(world.authored_layer("main"), filters=()))
    world.set_settings(replace(world.authored_settings, animation=None))
    animator.apply(1)
    assert world.settings == world.authored_settings
    assert [problem.layer for problem in animator.problems()] == ["main"]


def test_overshoot_stays_in_range():
    world, animator, row = animated(moving("light.intensity", 0, 16, "back"), light=Light())
    animator.apply(1.2)
    assert world.component(row, "light").intensity == 16


def test_edits_are_overlaid_again_and_a_removed_track_restores():
    tracks = moving("position", (0, 0), (8, 8)).tracks + moving("light.radius", 0, 8).tracks
    world, animator, row = animated(Animation(tracks=tracks), light=Light())
    animator.apply(1)
    world.set_authored(row, "position", (50, 60))
    world.set_component(row, "light", Light(intensity=2))
    animator.apply(1)
    assert world.evaluated["position"][row].tolist() == [4, 4]
    assert world.component(row, "light") == Light(4, intensity=2)
    world.set_component(row, "animation", None)
    animator.apply(1)
    assert world.evaluated["position"][row].tolist() == [50, 60]
    assert world.component(row, "light") == Light(intensity=2)
    assert not animator.timed


def test_only_what_moves_is_written():
    world, animator, row = animated(moving("rotation", 0, 90, loop="once"))
    rows = world.create("main", 500, {"animation": moving("rotation", 0, 90, seconds=9.0)})
    animator.apply(3)
    seen = world.revision
    animator.apply(3)
    assert world.revision == seen
    animator.apply(4)
    assert world.revision == seen + 1
    assert sorted(world.journal.since(seen).rows(ChangeKind.FIELD)) == sorted(rows)
    assert world.evaluated["rotation"][row] == 90


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("light.radus", 1, 'did you mean "radius"'),
        ("sprite.size", 1, 'no "sprite"'),
        ("light.flicker.amount", 1, '"light.flicker" is not set'),
        ("light.shadows", 1, "not a number"),
        ("position", (1, 2, 3), "takes 2 numbers"),
        ("position.2", 1, 'no "position.2"'),
        ("tint", "red", "takes a colour"),
        ("alpha", "#ffffff", "takes a number"),
        ("", 1, "there is no"),
    ],
)
def test_bad_tracks_are_reported(field, value, cause):
    world, animator, _ = animated(moving(field, value, value), light=Light())
    seen = world.revision
    animator.apply(1)
    (problem,) = animator.problems()
    assert cause in problem.message and problem.entity == "e"
    assert world.revision == seen


def test_fields_are_listed_from_the_declarations():
    world, _, row = animated(Animation(), (Blur(),), light=Light(), shape=Shape())
    fields = {field.field for field in animatable_fields(root_of(world, row))}
    assert {"position", "tint", "light.coneSoftness", "shape.fill", "filters.0.radius"} <= fields
    assert not {"visible", "name", "light.mode", "filters.0.node"} & fields
    fields = {field.field for field in animatable_fields(world.authored_settings)}
    assert {"camera.position", "post.tint", "ambient.level", "stage.background"} <= fields
    assert not {"stage.size", "plan.schemaVersion"} & fields


def test_past_matrices_follow_animated_ancestors_and_recorded_trails():
    child = EntityData("child", position=(10, 0), components={"particles": Particles()})
    parent = EntityData(
        "p", components={"animation": moving("rotation", 0, 180)}, children=(child,)
    )
    world = World(Scene(layers=(LayerData("main", entities=(parent,)),)))
    row, times = world.row("child"), np.array([0.0, 1.0])
    np.testing.assert_allclose(matrices_at(world, row, times)[4:], [[10, 0], [0, 10]], atol=1e-9)
    trails = Trails()
    for time in (0, 2):
        world.set_evaluated(row, "position", (time * 50, 0))
        trails.record(world, time)
    assert matrices_at(world, row, times)[4].tolist() == [0, 50]
