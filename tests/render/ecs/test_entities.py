import math

import numpy as np
import pytest

from render import ComponentType, Engine, EngineError, MultiplaneError, StaleEntityError, World
from render.ecs import placement
from render.scene import Blur, Data, EntityData, LayerData, Light, Mask, Scene


class Health(Data, frozen=True):
    points: int = 3


def test_an_entitys_world_follows_from_its_ancestry(engine, layer):
    parent = engine.create()
    child = parent.create()
    assert (parent.world, child.world, child.layer) == (None, None, None)
    layer.add(parent)
    assert (child.world, child.layer, child.parent) == (engine.world, layer, parent)
    parent.remove_from_parent()
    assert child.alive and child.world is None and child.parent is parent


def test_add_keeps_the_local_transform(layer):
    parent = layer.create(position=(100, 50), rotation=90, scale=(2, 2))
    child = layer.create(position=(10, 0))
    parent.add(child)
    assert child.position == (10, 0)
    assert child.world_position == pytest.approx((100, 70))


@pytest.mark.parametrize("scale", [(1, 1), (-1, 3), (2, -1), (-2, -2)])
def test_attach_keeps_the_world_transform(engine, layer, scale):
    shifted = engine.add_layer("shifted", offset=(7, -9))
    parent = shifted.create(position=(100, 50), rotation=35, scale=(2, -2))
    child = layer.create(position=(10, 20), rotation=20, scale=scale)
    cos, sin = math.cos(math.radians(20)), math.sin(math.radians(20))
    parent.attach(child)
    expected = cos * scale[0], sin * scale[0], -sin * scale[1], cos * scale[1], 10, 20
    assert child.parent is parent
    assert tuple(child.world_matrix) == pytest.approx(expected)
    assert (child.scale[0] < 0) == (scale[0] < 0)


def test_attach_under_a_flat_parent_is_refused(layer):
    flat, child = layer.create(scale=(0, 1)), layer.create()
    with pytest.raises(EngineError, match="scale of 0"):
        flat.attach(child)
    assert child.parent is None


def test_remove_and_clear_keep_children_alive(layer):
    parent = layer.create()
    first, second, third = (parent.create() for _ in range(3))
    parent.remove(second)
    assert parent.children == [first, third]
    with pytest.raises(EngineError, match="not a child"):
        parent.remove(second)
    parent.clear()
    parent.clear()
    assert parent.children == []
    assert [(each.alive, each.world) for each in (first, second, third)] == [(True, None)] * 3


def test_creating_from_a_subtree_binds_all_of_it(engine, layer):
    data = EntityData("a", children=(EntityData("b", children=(EntityData("c", name="leaf"),)),))
    root = layer.create_from(data)
    leaf = engine.entity("c")
    assert leaf is root.children[0].children[0] is engine.find("leaf")
    assert leaf.world is engine.world and root.to_data() == data
    with pytest.raises(EngineError, match="two entities"):
        layer.create_from(data)
    assert layer.create_from(data, fresh_ids=True).id != "a" and len(engine.world) == 6


def test_a_clone_has_its_own_ids_and_mask(layer):
    original = layer.create(Mask("hole"), position=(3, 4))
    original.create(id="hole")
    copy = original.clone()
    assert layer.children == [original, copy] and copy.position == (3, 4)
    assert copy.get(Mask).entity == copy.children[0].id != "hole"


def test_a_cycle_is_refused(layer):
    root = layer.create(position=(5, 5))
    leaf = root.create().create()
    for parent in (leaf, root):
        for adopt in (parent.add, parent.attach):
            with pytest.raises(EngineError, match="cycle"):
                adopt(root)
    assert root.parent is None and root.position == (5, 5)


@pytest.mark.parametrize("through_handle", [True, False])
def test_a_stale_handle_never_reaches_a_reused_row(engine, layer, through_handle):
    parent = layer.create()
    old = parent.create()
    row = old.row
    parent.destroy() if through_handle else engine.world.destroy(parent.row)
    layer.create()
    new = layer.create(position=(1, 2))
    assert new.row == row and not old.alive
    for use in (
        lambda: old.position,
        lambda: setattr(old, "position", (9, 9)),
        lambda: old.set(Light()),
        lambda: old.create(),
        lambda: layer.add(old),
        lambda: old.on("click", print),
    ):
        with pytest.raises(StaleEntityError):
            use()
    old.destroy()
    assert new.position == (1, 2) and not new.has(Light)


def test_an_entity_moves_between_worlds_with_its_handles(engine, layer):
    log = []
    engine.add_component(ComponentType("t.health", Health, lambda e, _: lambda: log.append(e)))
    other = engine.add_world()
    parent = layer.create(position=(4, 5))
    child = parent.create(Health(7))
    with engine.query(Health).write(Health, "points") as points:
        points += 1
    engine.add_layer("main", other).add(parent)
    assert child.world is other and child.parent is parent and len(engine.world) == 0
    assert (child.get(Health), parent.position, log) == (Health(8), (4, 5), [])
    assert list(engine.query(Health, world=other)) == [child]


def test_an_entity_of_another_engine_is_refused(layer):
    with Engine() as other, pytest.raises(EngineError, match="another engine"):
        layer.add(other.create())


def test_a_removed_world_keeps_its_entities(engine):
    other = engine.add_world()
    entity = engine.add_layer("main", other).create()
    engine.remove_world(other)
    assert not entity.alive and len(other) == 1 and engine.worlds == (engine.world,)
    with pytest.raises(EngineError):
        engine.remove_world(engine.world)


def test_writes_are_saved_outside_a_frame_only(engine, layer):
    entity = layer.create()
    entity.position, entity.tint, entity.filters = (1, 2), "#ff0000", (Blur(),)
    engine.add_system(lambda frame: entity.move(10, 0))
    engine.advance(0)
    saved = entity.to_data()
    assert entity.position == entity.world_position == (11, 2)
    assert (saved.position, saved.tint, saved.filters) == ((1, 2), "#ff0000", (Blur(),))
    entity.position = 1, 2
    assert entity.world_position == (1, 2)


@pytest.mark.parametrize(("field", "value"), [("position", (math.nan, 0)), ("alpha", 2)])
def test_a_bad_number_is_refused_in_a_frame(engine, layer, field, value):
    entity = layer.create()
    engine.add_system(lambda frame: setattr(entity, field, value))
    with pytest.raises(ValueError, match=field):
        engine.advance(0)
    assert (entity.position, entity.alpha) == ((0, 0), 1)


def test_a_deep_chain_works_out_its_own_matrices_at_once(engine, layer, monkeypatch):
    root = link = layer.create()
    for _ in range(20):
        link = link.create(position=(1, 0))
    counts, real = [], placement.local_matrices
    engine.world.placement()
    monkeypatch.setattr(
        placement, "local_matrices", lambda *fields: counts.append(len(fields[0])) or real(*fields)
    )
    root.rotation = 90
    assert link.world_position == pytest.approx((0, 20))
    assert counts == [21]


def test_a_name_must_be_a_string(engine, layer):
    entity = layer.create(name="lamp")

    def rename(*_):
        with pytest.raises(ValueError, match="name must be a string, not 5"):
            entity.name = 5
        entity.name += "!"

    rename()
    engine.add_system(rename)
    engine.advance(0)
    with pytest.raises(ValueError, match="name must be a string, not None"):
        layer.create(name=None)
    assert [child.name for child in layer.children] == ["lamp!!"]


def test_a_bad_setting_is_refused_where_it_is_given(engine, layer):
    entity = layer.create(Light(radius=np.float32(5)))
    for give in (
        lambda: layer.create(Light(color="red")),
        lambda: entity.update(Light, radius=-1),
        lambda: setattr(entity, "filters", [Blur(radius=(math.nan, 1))]),
        lambda: layer.update(alpha=2),
        lambda: engine.add_layer("other", blend="plaid"),
    ):
        with pytest.raises(ValueError, match=r"at `\$\."):
            give()
    layer.update(parallax=[0.5, 1])
    assert (entity.get(Light), layer.settings.parallax) == (Light(radius=5), (0.5, 1))


def test_many_writes_in_a_frame_are_one_journal_entry(engine, layer):
    entities = list(layer.create_many(500))
    engine.add_system(lambda frame: [entity.move(1, 0) for entity in entities])
    before = engine.world.revision
    engine.advance(0)
    assert engine.world.revision == before + 1


def test_set_up_and_clean_up_follow_presence(engine, layer):
    log = []

    def setup(entity, health):
        log.append(("up", entity.name, health.points))
        return lambda: log.append(("down", entity.name))

    engine.add_component(ComponentType("t.health", Health, setup))
    first, second = layer.create(Health(1), name="a"), layer.create(name="b")
    first.update(Health, points=5)
    second.set(Health(2))
    first.discard(Health)
    layer.create().add(second)
    second.parent.destroy()
    assert log == [("up", "a", 1), ("up", "b", 2), ("down", "a"), ("down", "b")]


def test_edits_made_on_the_world_are_set_up_by_the_next_frame(engine):
    log = []
    engine.add_component(ComponentType("t.health", Health, lambda e, h: lambda: log.append(h)))
    rows = engine.world.create("main", 2, {"t.health": Health(4)})
    engine.advance(0)
    engine.world.destroy(rows)
    engine.world.create("main", 2, {"t.health": Health(5)})
    engine.advance(0)
    assert log == [Health(4)] * 2
    engine.dispose()
    assert log[2:] == [Health(5)] * 2


def scene_with(value):
    entity = EntityData("e", components={"t.health": value})
    return Scene(layers=(LayerData("main", entities=(entity,)),))


def test_a_files_component_gets_its_type_and_is_saved_as_it_was():
    with Engine(world=World(scene_with({"points": 9}))) as engine:
        engine.add_component(ComponentType("t.health", Health))
        assert engine.entity("e").get(Health) == Health(9)
        assert engine.world.to_scene() == scene_with({"points": 9})


def test_a_files_component_that_does_not_fit_names_its_entity():
    with (
        Engine(world=World(scene_with({"points": "many"}))) as engine,
        pytest.raises(MultiplaneError, match=r'entity "e": t\.health: .*points'),
    ):
        engine.add_component(ComponentType("t.health", Health))


def test_component_names_are_checked(engine, layer):
    with pytest.raises(EngineError, match="dot"):
        engine.add_component(ComponentType("health", Health))
    with pytest.raises(EngineError, match="no component"):
        layer.create(Health())
    with pytest.raises(EngineError, match="no component"):
        engine.query("sprit")


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("tint", "#f00", "a colour such as"),
        ("tint", "red", "a colour such as"),
        ("blend", "ad", 'did you mean "add"'),
        ("position", (1, 2, 3), "position must"),
        ("position", (0, math.nan), "position must"),
        ("alpha", 2, "from 0 to 1"),
    ],
)
def test_a_bad_field_is_refused_in_a_frame_and_outside(engine, layer, field, value, cause):
    entity = layer.create()
    before = getattr(entity, field)
    engine.add_system(lambda frame: setattr(entity, field, value))
    for attempt in (
        lambda: setattr(entity, field, value),
        lambda: layer.create(**{field: value}),
        lambda: layer.create_many(5, **{field: value}),
        lambda: engine.advance(0),
    ):
        with pytest.raises(ValueError, match=cause):
            attempt()
    assert getattr(entity, field) == before and len(engine.world) == 1


def test_a_misspelt_field_gets_a_suggestion(layer):
    with pytest.raises(ValueError, match='did you mean "position"'):
        layer.create(positon=(1, 2))


def test_a_component_that_is_set_by_name_must_fit_it(engine, layer):
    engine.add_component(ComponentType("test.health", Health))
    entity = layer.create()
    entity.set({"radius": 5}, "light")
    for value, name in [(Mask(), "light"), ({"points": "many"}, "test.health")]:
        with pytest.raises(ValueError, match=f"^{name}: "):
            entity.set(value, name)
    assert entity.get(Light) == Light(radius=5) and not entity.has(Health)


def test_a_plain_move_carries_descendants_through_turned_parents(layer):
    top = layer.create(rotation=90, scale=(2, 2))
    middle = top.create(position=(10, 0), rotation=90)
    leaf = middle.create(position=(1, 0))
    axes = leaf.world_matrix[:4]
    top.position, middle.position = (100, 50), (20, 0)
    assert leaf.world_position == pytest.approx((98, 90)) and leaf.world_matrix[:4] == axes
