import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from render.ecs import ChangeKind, EntitySnapshot, InsertionPoint, World
from render.scene import Blur, EntityData, LayerData, Mask, Properties, Property, Scene, Sprite


def family():
    grandchild = EntityData("c", position=(1.0, 0.0), tint="#ff000080", filters=(Blur(),))
    child = EntityData("b", position=(10.0, 0.0), alpha=0.5, children=(grandchild,))
    parent = EntityData(
        "a",
        position=(100.0, 50.0),
        rotation=90.0,
        scale=(2.0, 2.0),
        blend="add",
        components={"sprite": Sprite("a.png"), "game.hp": None},
        children=(child, EntityData("d")),
    )
    back = LayerData("back", entities=(parent, EntityData("e")))
    return Scene(layers=(back, LayerData("front", entities=(EntityData("f"),))))


def test_a_scene_comes_back_equal():
    assert World(family()).to_scene() == family()


def test_transform_and_colour_inherit():
    world = World(family())
    row = world.row("c")
    assert world.matrix(row).point(0, 0) == pytest.approx((100, 72))
    opacity = 0.5 * 128 / 255
    assert world.placement().color[row] == pytest.approx((opacity, 0, 0, opacity))
    world.set_authored(world.row("a"), "visible", False)
    assert not world.placement().shown[row]


def test_only_changed_subtrees_are_placed_again():
    world = World(family())
    world.placement()
    seen = world.revision
    world.set_authored(world.row("b"), "position", (5, 5))
    world.placement()
    assert set(world.ids[world.journal.since(seen).rows(ChangeKind.PLACED)]) == {"b", "c"}


def test_equal_writes_are_silent():
    world = World(family())
    seen = world.revision
    world.set_authored(world.row("a"), "rotation", 90)
    world.set_component(world.row("a"), "sprite", Sprite("a.png"))
    world.set_layers(world.authored_layers)
    world.set_settings(world.authored_settings)
    assert world.revision == seen


def test_evaluated_values_are_not_saved():
    world = World(family())
    world.set_evaluated(world.row("e"), "position", (7, 7))
    assert world.matrix(world.row("e"))[4:] == (7, 7)
    assert world.to_scene() == family()


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_non_finite_numbers_are_refused(bad):
    world = World(family())
    with pytest.raises(ValueError, match="position"):
        world.set_authored(world.row("a"), "position", (bad, 0))


def test_cycles_and_repeated_ids_are_refused():
    world = World(family())
    with pytest.raises(ValueError, match="cycle"):
        world.move(world.row("a"), InsertionPoint(parent="c"))
    with pytest.raises(ValueError, match='"e"'):
        world.insert(EntitySnapshot.of([EntityData("e")]), InsertionPoint("front"))
    assert world.to_scene() == family()


@given(st.sets(st.sampled_from("abcdef"), min_size=1), st.booleans())
def test_spots_put_entities_back(ids, destroy):
    world = World(family())
    rows = world.rows(ids)
    spots, block = world.spots(rows), world.copy(rows)
    if destroy:
        world.destroy(rows)
        world.insert(block, spots)
    else:
        world.move(rows, InsertionPoint("front"))
        world.move(rows, spots)
    assert world.to_scene() == family()
    assert world.matrix(world.row("c")).point(0, 0) == pytest.approx((100, 72))


def test_a_copy_refers_to_its_own_members_and_keeps_other_references():
    links = Properties((Property("door", "entity", "hole"), Property("word", "string", "hole")))
    members = (
        EntityData("a", components={"mask": Mask("hole"), "properties": links}),
        EntityData("b", components={"mask": Mask("outside")}),
        EntityData("hole"),
    )
    a, b, hole = EntitySnapshot.of(members).with_fresh_ids().entities()
    assert a.components["mask"].entity == hole.id != "hole"
    assert [item.value for item in a.components["properties"].items] == [hole.id, "hole"]
    assert b.components["mask"].entity == "outside"
