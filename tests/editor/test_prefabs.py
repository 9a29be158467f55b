"""Making, overriding, editing and unpacking prefabs, with undo and the files on disk."""

from contextlib import suppress
from random import Random

import pytest
from msgspec.structs import replace

from app.trust import ScriptTrust
from assets import AssetLibrary, load_scene, save_scene
from assets.prefabs import expanded
from editor.edits import EditError, entities, layers, prefabs
from editor.target import EditTarget
from render.ecs import InsertionPoint
from render.scene import Instance, Light, Mask, Particles, Script, Sprite
from tests.editor.fixtures import saved

of = EditTarget.entities


@pytest.fixture
def file(art):
    return art / "parts" / "hero.scene.json"


@pytest.fixture
def pair(document, file):
    """The hero with its hat as a prefab in a folder of its own, and a second instance."""
    one = prefabs.make(document, ["hero"], file)
    return one, entities.duplicate(document, [one])[0]


def parts_in(file):
    return load_scene(file).layers[0].entities


def overrides(document, instance_id):
    return document.get(of(instance_id), "instance").overrides


def test_making_one_keeps_the_place_the_art_and_the_references(document, file):
    document.set(of("hat"), "mask", Mask("rock1"))
    document.set(of("hill"), "mask", Mask("hero"))
    before, place = saved(document), document.world.matrix(document.world.row("hat"))
    one = prefabs.make(document, ["hero"], file)
    assert document.world.matrix(document.world.row(f"{one}/hat")) == place
    assert parts_in(file)[0].components["sprite"].image == "../disc.png"
    assert document.get(of(f"{one}/hero"), "sprite.image") == "disc.png"
    assert document.get_all(of([f"{one}/hat", "hill"]), "mask.entity") == ["rock1", f"{one}/hero"]
    assert b"disc.png" not in saved(document)
    document.history.undo()
    assert saved(document) == before


def test_an_edit_of_a_part_is_an_override_to_revert_or_apply(document, pair, file):
    one, two = pair
    document.set(of([f"{one}/hat", "hill"]), "shape.fill", "#ff0000")
    document.set(of(f"{one}/hero"), "sprite.image", "parts/other.png")
    document.set(of(f"{one}/hat"), "position.0", 7)
    assert overrides(document, one) == {
        "hat": {"shape.fill": "#ff0000", "position": [7, -24]},
        "hero": {"sprite.image": "parts/other.png"},
    }
    assert document.get(of("hill"), "shape.fill") == "#ff0000"
    prefabs.revert(document, [one], ("hat", "position").__eq__)
    on_disk = load_scene(file)
    prefabs.apply(document, [one])
    assert overrides(document, one) == {}
    assert document.get(of(f"{two}/hat"), "shape.fill") == "#ff0000"
    assert document.get(of(f"{two}/hat"), "position") == (0, -24)
    assert parts_in(file)[0].components["sprite"].image == "other.png"
    document.history.undo()
    assert load_scene(file) == on_disk and len(overrides(document, one)) == 2


def test_a_parts_own_seed_and_references_are_not_taken_for_overrides(document, file):
    document.set(of("hat"), "particles", Particles())
    document.set(of("hat"), "mask", Mask("hero"))
    one = prefabs.make(document, ["hero"], file)
    hat = of(f"{one}/hat")
    document.set(hat, "particles.speed", 3)
    document.set(hat, "mask.invert", True)
    assert overrides(document, one) == {"hat": {"particles.speed": 3, "mask.invert": True}}
    document.set(hat, "particles.seed", 5)
    assert document.get(hat, "particles.seed") == 5


def test_saving_elsewhere_keeps_the_files_that_overrides_name(document, pair, art):
    one, _ = pair
    document.set(of(f"{one}/hat"), "sprite", Sprite("disc.png"))
    document.relocate(art / "parts")
    assert document.get(of(one), "instance") == Instance(
        "hero.scene.json", {"hat": {"sprite": {"image": "../disc.png"}}}
    )
    assert set(document.get_all(of([f"{one}/hat", f"{one}/hero"]), "sprite.image")) == {
        "../disc.png"
    }


def test_the_structure_of_an_instance_is_the_prefabs(document, pair):
    hat, before = f"{pair[0]}/hat", saved(document)
    for edit in (
        lambda: entities.delete(document, [hat]),
        lambda: entities.duplicate(document, [hat]),
        lambda: entities.group(document, [hat]),
        lambda: entities.ungroup(document, pair),
        lambda: entities.move(document, ["hill"], InsertionPoint(parent=hat)),
    ):
        with pytest.raises(EditError, match=r"belongs to parts/hero\.scene\.json"):
            edit()
    assert saved(document) == before and hat in document.world


def test_editing_in_place_is_saved_to_the_prefab_and_undone_there(document, pair, file):
    (one, two), history = pair, document.history
    start, scene, on_disk = history.position, saved(document), load_scene(file)
    prefabs.open_in_place(document, one)
    lamp = entities.add(document, {"light": Light()}, position=(170, 100))
    entities.delete(document, [f"{one}/hat"])
    assert f"{two}/hat" not in document.world and saved(document) == scene
    assert document.get(of(f"{two}/{lamp}"), "position") == (10, -20)
    with pytest.raises(EditError, match="Finish editing"):
        layers.delete(document, ["actors"])
    prefabs.close(document)
    end, edited = history.position, load_scene(file)
    assert f"{one}/{lamp}" in document.world and saved(document) == scene
    history.jump(start)
    assert load_scene(file) == on_disk and f"{two}/hat" in document.world
    history.jump(end)
    assert load_scene(file) == edited and not document.open_prefabs


def test_a_prefab_that_someone_else_changed_is_not_overwritten(document, pair, file):
    one, _ = pair
    document.set(of(f"{one}/hat"), "alpha", 0.5)
    prefabs.apply(document, [one])
    applied = document.history.position
    prefabs.open_in_place(document, one)
    theirs = replace(load_scene(file), properties=(), looks=(), filters=(), layers=())
    save_scene(theirs, file)
    document.set(of(f"{one}/hat"), "alpha", 0.25)
    assert "changed by another program" in document.open_prefabs[0].trouble
    document.history.jump(applied)
    with pytest.raises(EditError, match="has changed since"):
        document.history.undo()
    document.history.undo()
    assert load_scene(file) == theirs and overrides(document, one) == {"hat": {"alpha": 0.5}}


def test_nesting_and_unpacking(document, pair, file, art):
    one, two = pair
    both = prefabs.make(document, pair, art / "both.scene.json")
    document.set(of(f"{both}/{two}/hat"), "alpha", 0.5)
    assert overrides(document, both) == {f"{two}/hat": {"alpha": 0.5}}
    before = saved(document)
    prefabs.unpack(document, [both])
    assert overrides(document, f"{both}/{two}") == {"hat": {"alpha": 0.5}}
    prefabs.unpack(document, [f"{both}/{two}"])
    assert document.get(of(f"{both}/{two}/hat"), "alpha") == 0.5 and b"disc.png" in saved(document)
    for _ in range(2):
        document.history.jump(len(document.history))
        document.history.jump(len(document.history) - 2)
        assert saved(document) == before
    prefabs.open_in_place(document, both)
    prefabs.open_in_place(document, f"{both}/{one}")
    document.set(of(f"{both}/{one}/hat"), "rotation", 30)
    assert parts_in(file)[0].children[0].rotation == 30
    assert document.get(of(f"{both}/{two}/hat"), "rotation") == 30
    with pytest.raises(EditError, match=r"both\.scene\.json would contain itself"):
        entities.add(document, {"instance": Instance("both.scene.json")})
    assert [part.children for part in parts_in(art / "both.scene.json")] == [(), ()]


def test_a_prefab_is_not_made_of_itself(document, pair, file):
    on_disk = file.read_bytes()
    with pytest.raises(EditError, match="would contain itself"):
        prefabs.make(document, [*pair, "hill"], file)
    assert file.read_bytes() == on_disk


def test_instances_follow_the_disk_and_undo_still_works(document, pair, file, qtbot):
    one, two = pair
    document.set(of(f"{two}/hat"), "alpha", 0.5)
    entities.add(document, name="Last")
    before = saved(document)
    entities.delete(document, [two])
    document.select([f"{one}/hat"])
    scene = load_scene(file)
    bare = replace(scene.layers[0], entities=(replace(parts_in(file)[0], children=()),))
    save_scene(replace(scene, layers=(bare,)), file)
    qtbot.waitUntil(lambda: f"{one}/hat" not in document.world)
    assert not document.selection
    document.history.undo()
    assert saved(document) == before
    assert [problem.entity for problem in document.instances.problems()] == [two]
    document.history.jump(0)
    assert "hat" in document.world


def test_scripts_of_prefabs_and_overrides_need_trust(document, file, art, settings):
    document.set(of("hat"), "script", Script("hat.py"))
    one = prefabs.make(document, ["hero"], file)
    document.set(of(f"{one}/hero"), "script", Script("hero.py"))
    prefabs.open_in_place(document, one)
    assert ScriptTrust(settings, document).untrusted() == [art / "hat.py", art / "hero.py"]


@pytest.mark.parametrize("seed", range(3))
def test_any_edits_leave_the_parts_true_and_can_be_undone(document, pair, file, art, seed):
    rng, world, history = Random(seed), document.world, document.history
    prefabs.make(
        document, [entities.duplicate(document, pair[:1])[0], "hill"], art / "b.scene.json"
    )

    def state():
        return saved(document), load_scene(file), load_scene(art / "b.scene.json")

    def some(having=None):
        rows = world.store(having).rows() if having else world.alive.nonzero()[0]
        rows = rows[world.part_level[rows] == 0] if having else rows
        rows = sorted(rows, key=lambda row: (world.tree.slot[row], world.tree.index[row]))
        return rng.sample(list(world.ids[rows]), min(len(rows), rng.randint(1, 2)))

    def add_instance():
        path = rng.choice(["parts/hero.scene.json", "b.scene.json"])
        entities.add(document, {"instance": Instance(path)})

    edits = [
        add_instance,
        lambda: entities.add(document, {"particles": Particles()}),
        lambda: document.set(of(some()), "alpha", rng.random()),
        lambda: document.set(of(some()), "mask", Mask(some()[0])),
        lambda: entities.delete(document, some()[:1]),
        lambda: entities.duplicate(document, some()),
        lambda: entities.group(document, some()),
        lambda: entities.reorder(document, some(), rng.choice(["front", "back"])),
        lambda: entities.move(document, some(), InsertionPoint(parent=some()[0])),
        lambda: prefabs.apply(document, some("instance")),
        lambda: prefabs.unpack(document, some("instance")[:1]),
        lambda: [prefabs.open_in_place(document, each) for each in some("instance")[:1]],
        lambda: document.open_prefabs and prefabs.close(document),
        lambda: history.position > start and history.undo(),
        history.redo,
    ]
    start, first = history.position, state()
    for _ in range(60):
        with suppress(EditError):
            rng.choice(edits)()
        if not document.open_prefabs:
            fresh = expanded(world.to_scene(), AssetLibrary(art))
            assert everything_in(world) == everything_in(fresh)
    end, last = history.position, state()
    history.jump(start)
    assert state() == first
    history.jump(end)
    assert state() == last


def everything_in(world):
    rows = [row for layer in world.layer_ids for row in world.tree.order(layer)]
    return [world.copy(row).entities() for row in rows]
