"""`update` and `merge` on the command line."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec.structs import replace
from PIL import Image

from app.cli import cli
from assets import load_scene, save_scene
from assets.merging.imprint import scene_in
from render.ecs import InsertionPoint, World
from render.scene import Layer, Light, Occluder, Plan, SegmentDefinition
from tests.assets.merging.test_merge import painted, tiles_of

SCENE = "scenes/town.scene.json"


def run(*arguments, code=0):
    result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


class Town:
    """A Tiled map to change and save, and the scene that is imported from it."""

    def __init__(self):
        Path("maps").mkdir()
        for name in ("grass", "stone"):
            Image.new("RGB", (16, 8), "green").save(f"maps/{name}.png")
        self.tilesets = [
            {"firstgid": first, "name": name, "image": f"{name}.png"}
            | {"tilewidth": 8, "tileheight": 8}
            for first, name in ((1, "grass"), (3, "stone"))
        ]
        self.objects = [{"id": n, "gid": 1, "x": 8 * n, "y": 16} for n in (1, 2, 3)]
        self.ground = {"id": 1, "name": "Ground", "type": "tilelayer", "data": [1, 3, 0, 0]}
        self.things = {"id": 2, "name": "Things", "type": "objectgroup", "objects": self.objects}
        self.layers = [self.ground, self.things]
        self.save()
        run("import", "maps/town.tmj", "-o", SCENE)
        self.world = World(load_scene(SCENE))

    def save(self):
        size = {"width": 4, "height": 1, "tilewidth": 8, "tileheight": 8}
        text = json.dumps(size | {"tilesets": self.tilesets, "layers": self.layers})
        Path("maps/town.tmj").write_text(text)

    def update(self, *command):
        save_scene(self.world.to_scene(), SCENE)
        self.save()
        said = run(*command or ("update", SCENE))
        self.world = World(load_scene(SCENE))
        return said

    def entity(self, key):
        return self.world.copy(self.world.row(key)).entities()[0]

    def paint(self, cells):
        tile_map = painted(self.entity("Ground").components["tileMap"], cells)
        self.world.set_component(self.world.row("Ground"), "tileMap", tile_map)

    def tiles(self):
        found = tiles_of(self.entity("Ground").components["tileMap"])
        return {x: (Path(image).stem, tile) for (x, _), (image, tile, _) in found.items()}


@pytest.fixture
def town(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    return Town()


def test_importing_twice_gives_the_same_bytes_and_nothing_new_leaves_the_file_alone(town):
    run("import", "maps/town.tmj", "-o", "scenes/again.scene.json")
    assert Path("scenes/again.scene.json").read_bytes() == Path(SCENE).read_bytes()
    before = Path(SCENE).stat().st_mtime_ns
    assert "Nothing new" in run("update", SCENE)
    assert Path(SCENE).stat().st_mtime_ns == before


def test_an_untouched_scene_becomes_a_fresh_import(town):
    town.objects[0]["y"], town.ground["data"] = 99, [4, 0, 0, 1]
    town.layers.insert(0, {"id": 3, "name": "Sky", "type": "imagelayer", "image": "stone.png"})
    town.update("import", "maps/town.tmj", "-o", SCENE)
    run("import", "maps/town.tmj", "-o", "scenes/fresh.scene.json")
    assert Path("scenes/fresh.scene.json").read_bytes() == Path(SCENE).read_bytes()


def test_renaming_and_reordering_layers_keeps_the_users_work(town):
    world = town.world
    world.set_layer(replace(world.authored_layer("Ground"), parallax=(0.5, 0.5)))
    world.set_component(world.row("Ground"), "occluder", Occluder())
    town.ground["name"], town.things["name"] = "Things", "object"
    town.layers[:] = [town.things, town.ground, town.ground | {"id": 3, "name": "Ground"}]
    for _ in range(2):
        assert "the scene" not in town.update()
        layers = [(x.id, x.name, x.parallax[0]) for x in town.world.authored_layers]
        assert layers == [
            ("Things", "object", 1),
            ("Ground", "Things", 0.5),
            ("Ground-2", "Ground", 1),
        ]
        assert set(town.entity("Ground").components) == {"tileMap", "occluder"}
        assert len(town.world) == 5
        assert "object-1" in town.world


def test_both_paint_while_a_tileset_grows(town):
    town.paint({(2, 0): 4, (0, 0): 2})
    Image.new("RGB", (32, 8)).save("maps/grass.png")
    town.tilesets[1]["firstgid"], town.ground["data"] = 5, [3, 5, 0, 4]
    assert "cells 0,0" in town.update()
    assert town.tiles() == {0: ("grass", 1), 1: ("stone", 0), 2: ("stone", 1), 3: ("grass", 3)}


def test_the_users_field_wins_and_is_listed_once(town):
    town.world.set_authored(town.world.row("object-1"), "position", (1, 2))
    town.objects[0] |= {"x": 50, "rotation": 90}
    assert 'entity "object-1": position (not taken: [50.0,16.0])' in town.update()
    assert (town.entity("object-1").position, town.entity("object-1").rotation) == ((1, 2), 90)
    assert "object-1" not in town.update()


def test_what_hangs_on_a_removed_object_stays_where_it_was(town):
    world = town.world
    world.set_component(world.row("object-1"), "light", Light())
    world.create(InsertionPoint(parent="object-2"), ids=["lamp"], components={"light": Light()})
    town.layers.remove(town.things)
    said = town.update()
    assert town.entity("object-1").components == {"light": Light()}
    assert town.entity("object-2").components == {}
    assert town.world.matrix(town.world.row("lamp")).point(0, 0) == (16, 16)
    assert "object-3" not in town.world
    assert all(f'"{key}"' in said for key in ("object-1", "object-2", "Things"))


def test_a_layer_that_comes_back_or_is_made_anew_finds_the_users_work(town):
    town.world.set_component(town.world.row("Ground"), "occluder", Occluder())
    for layers in ([], [town.ground], [town.ground | {"id": 8}]):
        town.layers = layers
        town.update()
        assert town.world.layer_ids == ("Ground",)
        assert set(town.entity("Ground").components) == {"occluder", *["tileMap"] * len(layers)}


def test_what_the_user_deleted_stays_deleted_and_the_plan_stays_valid(town):
    world = town.world
    world.destroy(world.row("object-1"))
    world.set_layer(Layer("mine"))
    starts = SegmentDefinition("RETAINED"), SegmentDefinition("CONTINUOUS", "Things")
    world.set_settings(replace(world.authored_settings, plan=Plan(segments=starts)))
    town.update()
    assert "object-1" not in town.world
    town.layers.remove(town.things)
    town.update()
    assert town.world.authored_settings.plan.segments[1].start_layer_id == "mine"


def test_a_scene_without_a_source_is_linked_and_then_follows_it(town):
    town.world.set_settings(replace(town.world.authored_settings, source=None))
    town.world.destroy(town.world.row("object-3"))
    before = town.world.to_scene()
    save_scene(before, SCENE)
    Path(SCENE).write_text(Path(SCENE).read_text().replace('"version":2', '"version":1'))
    assert "--source" in run("update", SCENE, code=1)
    assert "--source" in run("import", "maps/town.tmj", "-o", SCENE, code=1)
    assert '"object-3": only in' in run("update", SCENE, "--source", "maps/town.tmj")
    town.world = World(load_scene(SCENE))
    assert replace(town.world.to_scene(), source=None) == before
    town.objects[0]["x"] = 77
    town.update()
    assert (town.entity("object-1").position, "object-3" in town.world) == ((77, 16), False)


def test_a_missing_source_changes_nothing_and_can_be_found_again(town):
    before = Path(SCENE).read_bytes()
    shutil.move("maps", "moved")
    assert "town.tmj: no such file" in run("update", SCENE, code=1)
    assert Path(SCENE).read_bytes() == before
    run("update", SCENE, "--source", "moved/town.tmj")
    assert run("check", SCENE) == ""


@pytest.mark.parametrize("target", ["bundle", "layers", "pixi", "tiled"])
def test_exports_do_not_tell_where_the_source_is(town, target):
    Path("secret").mkdir()
    town.tilesets[:] = [each | {"image": f"../maps/{each['image']}"} for each in town.tilesets]
    town.save()
    shutil.move("maps/town.tmj", "secret")
    run("update", SCENE, "--source", "secret/town.tmj")
    run("export", SCENE, "--to", target, "-o", "out")
    assert not any(b"secret" in f.read_bytes() for f in Path("out").rglob("*") if f.is_file())
    if target == "bundle":
        assert "grass.png" not in repr(scene_in(load_scene("out/scene.json").source.taken))
        assert run("check", "out/scene.json") == ""
        assert "Nothing new" in run("update", "out/scene.json", "--source", "secret/town.tmj")


def test_an_ldtk_level_and_its_layers_can_be_renamed(corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(corpus / "ldtk" / "samples", tmp_path / "samples"))
    file = Path("WorldMap_Free_layout.ldtk")
    project = json.loads(file.read_bytes())
    level = project["levels"][1]
    run("import", str(file), "--level", level["identifier"], "-o", SCENE)
    before = World(load_scene(SCENE))
    level["identifier"] = "Other"
    for layer in level["layerInstances"]:
        layer["__identifier"] += "_new"
    file.write_text(json.dumps(project))
    run("update", SCENE)
    after = World(load_scene(SCENE))
    assert (after.layer_ids, after.ids.tolist()) == (before.layer_ids, before.ids.tolist())
    assert after.authored_layers[-1].name.endswith("_new")


def test_two_branches_that_took_different_changes_of_the_source_merge(town):
    shutil.copy(SCENE, "scenes/base")
    town.objects[0]["x"] = 70
    town.update()
    shutil.copy(SCENE, "scenes/theirs")
    town.world = World(load_scene("scenes/base"))
    town.objects[0]["x"], town.objects[1]["x"] = 8, 80
    town.update()
    assert run("merge", "scenes/base", SCENE, "scenes/theirs") == ""
    town.world, town.objects[0]["x"] = World(load_scene(SCENE)), 71
    assert "the scene" not in town.update()
    assert [town.entity(f"object-{n}").position[0] for n in (1, 2)] == [71, 80]


def test_a_conflict_is_listed_and_exits_with_1(town):
    for name, x in (("ours", 1), ("theirs", 2)):
        town.world.set_authored(town.world.row("object-1"), "position", (x, 0))
        town.world.set_layer(Layer(name))
        save_scene(town.world.to_scene(), name)
    said = run("merge", SCENE, "ours", "theirs", "--name", "town", code=1)
    assert said.startswith('town: entity "object-1": position')
    world = World(load_scene("ours"))
    assert (world.value(world.row("object-1"), "position"), len(world.layers)) == ((1, 0), 4)


def test_an_empty_base_merges_and_a_damaged_side_changes_nothing(town):
    before = Path(SCENE).read_bytes()
    Path("empty").touch()
    Path("damaged").write_bytes(b"<<<<<<< HEAD\n" + before)
    assert run("merge", "empty", SCENE, SCENE) == ""
    assert "damaged" in run("merge", "empty", SCENE, "damaged", code=1)
    assert Path(SCENE).read_bytes() == before
