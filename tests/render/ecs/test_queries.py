import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from render import ComponentType, Engine, EngineError
from render.ecs import ChangeKind
from render.scene import Data, Light, Marker
from render.scene.fields import Point


class Body(Data, frozen=True):
    velocity: Point = (0.0, 0.0)
    mass: float = 1.0
    hits: int = 0
    asleep: bool = False
    label: str = ""


@pytest.fixture(autouse=True)
def _body(engine):
    engine.add_component(ComponentType("t.body", Body))


@pytest.fixture(params=["consecutive", "scattered"])
def bodies(request, engine, layer):
    for index in range(4):
        layer.create(Body((index, 1), label=str(index)), position=(10 * index, 0))
        if request.param == "scattered":
            layer.create(position=(-1, -1))
    return engine.query(Body)


def test_a_query_stays_current(engine, layer):
    query = engine.query(Body, without=[Light])
    assert len(query) == 0
    first, second = layer.create(Body()), layer.create()
    second.set(Body())
    assert list(query) == [first, second]
    first.set(Light())
    assert list(query) == [second]
    second.remove_from_parent()
    assert list(query) == []
    first.discard(Light)
    layer.add(second)
    first.destroy()
    assert list(query) == [second]


def test_a_query_may_be_limited_to_a_layer(engine, layer):
    layer.create(Body())
    inside = engine.add_layer("other").create(Body())
    assert list(engine.query(Body, layer="other")) == [inside]


def test_reading_gives_arrays_that_cannot_be_written(bodies):
    assert bodies.read("position")[:, 0].tolist() == [0, 10, 20, 30]
    assert bodies.read(Body, "velocity").tolist() == [[0, 1], [1, 1], [2, 1], [3, 1]]
    assert [bodies.read(Body, f).dtype.kind for f in ("mass", "hits", "asleep")] == ["f", "i", "b"]
    with pytest.raises(ValueError, match="read-only"):
        bodies.read("position")[0] = 1
    with pytest.raises(EngineError, match="velocity, mass"):
        bodies.read(Body, "label")


def test_consecutive_rows_are_views_of_the_columns(engine, layer):
    layer.create_many(100, Body())
    with engine.query(Body).write("position") as position:
        assert np.shares_memory(position, engine.world.evaluated["position"])


def test_writing_marks_just_those_rows_changed(engine, bodies):
    world, before = engine.world, engine.world.revision
    bodies.read("position")
    assert world.revision == before
    with bodies.write("position") as position:
        position += bodies.read(Body, "velocity")
    changed = world.journal.since(before).rows(ChangeKind.FIELD, "position")
    assert changed.tolist() == bodies.rows.tolist()
    assert [each.world_position for each in bodies] == [(11 * n, 1) for n in range(4)]
    assert all(each.position == (-1, -1) for each in engine.query(without=[Body]))


def test_handles_and_arrays_see_each_others_writes(bodies):
    second = list(bodies)[1]
    with bodies.write(Body, "mass") as mass, bodies.write("rotation") as rotation:
        mass *= 3
        rotation += 5
    assert second.get(Body) == Body((1, 1), 3, label="1")
    second.update(Body, hits=2)
    second.rotation = 90
    assert bodies.read(Body, "hits").tolist() == [0, 2, 0, 0]
    assert bodies.read(Body, "mass").tolist() == [3] * 4
    assert bodies.read("rotation").tolist() == [5, 90, 5, 5]


def test_setting_the_saved_value_again_resets_what_systems_wrote(bodies):
    first = next(iter(bodies))
    saved = first.get(Body)
    with bodies.write(Body, "mass") as mass:
        mass[:] = 9
    first.set(saved)
    assert bodies.read(Body, "mass").tolist() == [1, 9, 9, 9]


def test_what_systems_wrote_outlives_a_journal_that_overflows(engine, bodies):
    with bodies.write(Body, "mass") as mass:
        mass[:] = 9
    for _ in range(5000):
        engine.world.touch(bodies._rows, "alpha")
    assert bodies.read(Body, "mass").tolist() == [9] * 4


def test_a_built_in_components_numbers_reach_the_renderer(engine, layer):
    lights = layer.create_many(3, Light(radius=10))
    with lights.write(Light, "radius") as radius:
        radius *= [1, 2, 3]
    assert [engine.world.component(row, "light").radius for row in lights.rows] == [10, 20, 30]


def test_bulk_create_set_and_destroy(engine, layer):
    batch = layer.create_many(1000, Body(), position=np.arange(2000).reshape(-1, 2))
    batch.set(Marker(), alpha=0.5, rotation=np.arange(1000))
    batch.update(Body, mass=np.arange(1000), velocity=(2, 3))
    batch.where(batch.read("rotation") >= 10).destroy()
    last = layer.children[-1].to_data()
    assert len(batch) == len(engine.query(Marker)) == len(engine.world) == 10
    assert (last.position, last.rotation, last.alpha) == ((18, 19), 9, 0.5)
    assert last.components["t.body"] == Body((2, 3), 9)
    batch.discard(Marker)
    assert len(engine.query(Marker)) == 0


def test_a_batch_never_reaches_reused_rows(layer):
    old = layer.create_many(3)
    old.destroy()
    new = layer.create_many(3)
    old.set(alpha=0)
    old.destroy()
    assert len(old) == 0 and new.read("alpha").tolist() == [1, 1, 1]


def test_inside_a_write_entities_may_be_destroyed_but_not_created(layer, bodies):
    with bodies.write("position") as position:
        position += 1
        bodies.where(position[:, 0] > 15).destroy()
        with pytest.raises(EngineError, match="inside"):
            layer.create()
    assert bodies.read("position").tolist() == [[1, 1], [11, 1]]


def test_a_component_that_some_lack_cannot_be_read(engine, layer):
    layer.create(Body())
    layer.create()
    with pytest.raises(EngineError, match="not all"):
        engine.query().read(Body, "mass")


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from("cdwhqx"), st.integers(0, 99)), max_size=30))
def test_queries_agree_with_a_dictionary(steps):
    with Engine() as engine:
        engine.add_component(ComponentType("t.body", Body))
        layer, model = engine.add_layer("main"), {}
        queries = engine.query(Body), engine.query(Body)
        for action, number in steps:
            chosen = list(model)[number % len(model)] if model else None
            if action == "c":
                model |= {each: [0, 1] for each in layer.create_many(number % 40, Body())}
            elif action == "x":
                layer.create()
            elif action == "d" and chosen:
                chosen.destroy()
                del model[chosen]
            elif action == "h" and chosen:
                chosen.rotation = number
                chosen.update(Body, mass=number)
                model[chosen] = [number, number]
            elif action in "wq":
                query = queries[action == "q"]
                with query.write("rotation") as rotation, query.write(Body, "mass") as mass:
                    rotation += mass
                    mass += 1
                model = {each: [r + m, m + 1] for each, (r, m) in model.items()}
            for query in queries:
                cells = np.column_stack([query.read("rotation"), query.read(Body, "mass")])
                assert dict(zip(query, cells.tolist(), strict=True)) == model
