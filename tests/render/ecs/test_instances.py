"""Instances in a world: their parts, overrides, references and faults."""

import pytest
from msgspec.structs import replace

from render.ecs import ChangeKind, InsertionPoint, JournalCursor, World
from render.runtime import Engine
from render.scene import (
    Blur,
    EntityData,
    Instance,
    LayerData,
    Light,
    Mask,
    MemoryAssets,
    Mesh,
    Particles,
    Scene,
    Shape,
    Sprite,
    ViewTarget,
)
from render.scene.overrides import overridden, with_edit
from render.scene.prefabs import impersonal


def scene_of(*entities, **layer):
    return Scene(layers=(LayerData("a", entities=entities, **layer),))


def instance(key, path="lamp", overrides=None, **fields):
    return EntityData(key, components={"instance": Instance(path, overrides or {})}, **fields)


FLAME = EntityData("flame", position=(0, -5), components={"light": Light(radius=50)})
POST = EntityData("post", filters=(Blur(),), components={"shape": Shape()}, children=(FLAME,))
FLIES = EntityData("flies", components={"particles": Particles(), "mask": Mask("post")})


def engine_of(*entities, **prefabs):
    assets = MemoryAssets({"lamp": scene_of(POST, FLIES)} | prefabs)
    return Engine(assets, World(scene_of(*entities)))


def order(world):
    return world.ids[world.tree.order("a")].tolist()


def messages(engine):
    return [(p.entity, p.message, p.warning) for p in engine.world.instances.problems()]


def test_parts_stand_behind_the_own_children_and_are_not_saved():
    one = instance("one", position=(100, 20), children=(EntityData("own"),))
    engine = engine_of(one, instance("two"))
    assert order(engine.world) == [
        *("one", "one/post", "one/flame", "one/flies", "own"),
        *("two", "two/post", "two/flame", "two/flies"),
    ]
    assert engine.entity("one/flame").world_position == (100, 15)
    assert engine.world.to_scene() == scene_of(one, instance("two"))


def test_any_field_is_overridden():
    overrides = {
        "flame": {"light.color": "#ff0000", "light.shadow_softness": 3, "position.1": 9},
        "post": {"filters.0.radius": [1, 2], "shape": None, "sprite": {"image": "a.png"}},
        "flies": {"visible": False, "game.health": {"points": 3}},
    }
    engine = engine_of(instance("one", overrides=overrides), instance("two"))
    flame, post, flies = (engine.entity(f"one/{key}") for key in overrides)
    assert flame.get(Light) == Light(radius=50, color="#ff0000", shadow_softness=3)
    assert flame.position == (0, 9) and engine.entity("two/flame").position == (0, -5)
    assert post.filters == (Blur(radius=(1, 2)),) and not post.has(Shape)
    assert post.get(Sprite) == Sprite("a.png")
    assert not flies.visible and flies.get("game.health") == {"points": 3}
    assert not messages(engine)


def test_an_edit_overrides_only_what_it_changed_until_that_is_undone():
    light, red = Light(radius=50), Light(radius=50, color="#ff0000")
    fields = with_edit({"alpha": 0.5}, "light", light, red, light)
    assert fields == {"alpha": 0.5, "light.color": "#ff0000"}
    assert with_edit(fields, "light", red, light, light) == {"alpha": 0.5}
    assert with_edit(fields, "light", red, None, light) == {"alpha": 0.5, "light": None}
    added = with_edit(with_edit({}, "light", None, light, None), "light", light, red, None)
    assert overridden([EntityData("e")], {"e": added})[0][0].components == {"light": red}


def test_an_override_that_fits_nothing_is_kept_and_listed():
    overrides = {"gone": {"alpha": 0.5}, "post": {"light.radius": 1}, "flame": {"alpha": 7}}
    engine = engine_of(instance("one", overrides=overrides))
    found = {text.split('"')[1]: warning for _, text, warning in messages(engine)}
    assert found == {"gone": True, "post": True, "flame": False}
    assert engine.entity("one").to_data().components["instance"].overrides == overrides


def test_references_particles_and_views_are_each_instances_own():
    eye = EntityData("eye", components={"view": ViewTarget("v"), "sprite": Sprite("view:v")})
    stray = EntityData("stray", components={"mask": Mask("wall")})
    outward = {"flies": {"mask.entity": "wall"}}
    engine = engine_of(
        *(instance("one"), instance("two"), instance("out", overrides=outward), EntityData("wall")),
        instance("odd", "odd"),
        odd=scene_of(eye, stray),
    )
    masks = [engine.entity(f"{key}/flies").get(Mask).entity for key in ("one", "two", "out")]
    assert masks == ["one/post", "two/post", "wall"]
    assert engine.entity("odd/stray").get(Mask).entity not in engine.world
    assert engine.entity("one/flies").get(Particles) != engine.entity("two/flies").get(Particles)
    eye = engine.entity("odd/eye")
    assert (eye.get(ViewTarget).name, eye.get(Sprite).image) == ("odd/v", "view:odd/v")


@pytest.mark.parametrize(("name", "kind"), [("mesh", Mesh), ("particles", Particles)])
def test_all_that_shows_a_view_of_its_prefab_shows_its_instances(name, kind):
    eye = EntityData("eye", components={"view": ViewTarget("v"), name: kind(image="view:v")})
    shown = engine_of(instance("one", "eye"), eye=scene_of(eye)).entity("one/eye").get(name)
    assert shown.image == "view:one/v"
    assert impersonal(shown, ["one"]) == eye.components[name]


def test_prefabs_nest_and_the_outer_override_wins():
    inner = {"flame": {"light.color": "#00ff00", "alpha": 0.5}}
    gate = scene_of(instance("left", overrides=inner, position=(-9, 0)), instance("right"))
    outer = {"left/flame": {"light.color": "#0000ff"}, "right": {"instance.scene": "dot"}}
    engine = engine_of(instance("g", "gate", outer), gate=gate, dot=scene_of(EntityData("dot")))
    flame = engine.entity("g/left/flame")
    assert (flame.get(Light).color, flame.alpha, flame.world_position) == ("#0000ff", 0.5, (-9, -5))
    assert engine.entity("g/left/flies").get(Mask).entity == "g/left/post"
    assert order(engine.world)[-2:] == ["g/right", "g/right/dot"]


def test_a_nested_override_may_refer_to_a_part_of_its_neighbour():
    gate = scene_of(instance("a", overrides={"flies": {"mask.entity": "b/post"}}), instance("b"))
    engine = engine_of(instance("g", "gate"), gate=gate)
    assert engine.entity("g/a/flies").get(Mask).entity == "g/b/post"


def test_a_layer_of_the_prefab_keeps_its_look():
    engine = engine_of(instance("one", "dim"), dim=scene_of(FLAME, alpha=0.5, offset=(3, 0)))
    flame = engine.entity("one/flame")
    assert (flame.world_position, flame.parent.alpha) == ((3, -5), 0.5)


def test_a_change_of_values_keeps_the_rows_and_touches_no_others():
    engine = engine_of(instance("one"), instance("two"))
    world, flame = engine.world, engine.entity("one/flame")
    cursor = JournalCursor(world.journal, authored_only=True)
    cursor.skip()
    engine.entity("one").update(Instance, overrides={"flame": {"alpha": 0.25}})
    changes = cursor.read()
    assert flame.alpha == 0.25 and ChangeKind.STRUCTURE not in changes
    assert changes.rows(ChangeKind.FIELD).tolist() == [flame.row]
    assert changes.keys(ChangeKind.COMPONENT) == {"instance"}


def test_instances_follow_their_file_and_saved_places_stay_true():
    engine = engine_of(instance("one"), EntityData("x"), instance("two"), EntityData("y"))
    world, before = engine.world, engine.world.to_scene()
    rows = world.rows(["two", "x"])
    block, spots = world.copy(rows), world.spots(rows)
    world.destroy(rows)
    engine.assets.put("lamp", scene_of(replace(POST, children=())))
    engine.advance(0)
    world.insert(block, spots)
    engine.advance(0)
    assert order(world) == ["one", "one/post", "x", "two", "two/post", "y"]
    assert world.to_scene() == before
    world.move(world.row("two"), InsertionPoint(parent="x"))
    engine.entity("one").discard(Instance)
    assert order(world) == ["one", "x", "two", "two/post", "y"]


def test_a_program_creates_and_clones_instances():
    engine = engine_of()
    made = engine.layer("a").create(Instance("lamp"), position=(4, 0))
    copy = made.clone()
    assert engine.entity(f"{copy.id}/flame").world_position == (4, -5)
    made.destroy()
    assert len(engine.world) == 4


def test_a_missing_prefab_is_a_placeholder_until_it_comes():
    one = instance("one", "later", {"flame": {"alpha": 0.5}})
    engine = engine_of(one)
    assert messages(engine) == [("one", "later: no such asset", False)]
    assert engine.entity("one").children[0].has(Shape) and engine.world.to_scene() == scene_of(one)
    engine.assets.put("later", scene_of(FLAME))
    engine.advance(0)
    assert engine.entity("one/flame").alpha == 0.5 and not messages(engine)


def test_a_cycle_is_refused_by_name():
    cycle = {"a": scene_of(instance("x", "b")), "b": scene_of(FLAME, instance("x", "a"))}
    engine = engine_of(instance("one", "a"), instance("two"), **cycle)
    assert messages(engine) == [("one", "a contains itself: a → b → a", False)]
    assert "two/flame" in engine.world


@pytest.mark.parametrize(("levels", "count", "culprit"), [(30, 1, "p5 expands"), (4, 20, "p4 exp")])
def test_too_many_entities_are_refused_before_any_is_made(levels, count, culprit):
    nest = {"p0": scene_of(*(EntityData(str(n)) for n in range(10)))}
    for level in range(1, levels + 1):
        nest[f"p{level}"] = scene_of(*(instance(str(n), f"p{level - 1}") for n in range(10)))
    engine = engine_of(*(instance(f"i{n}", f"p{levels}") for n in range(count)), **nest)
    assert engine.world.capacity < 200 and culprit in messages(engine)[0][1]


def test_a_part_whose_id_is_taken_spoils_only_its_instance():
    engine = engine_of(instance("one"), instance("two"), EntityData("one/post"))
    assert [entity for entity, _, _ in messages(engine)] == ["one"]
    assert "two/post" in engine.world and "one/flame" not in engine.world
