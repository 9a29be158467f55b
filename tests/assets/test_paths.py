import os
import subprocess
import sys

import pytest
from PIL import Image

from assets import (
    AssetLibrary,
    load_scene,
    map_paths,
    path_uses,
    paths,
    rebased,
    relative_path,
    save_scene,
    used_paths,
)
from render.scene import (
    BitmapText,
    Custom,
    EntityData,
    FilterTexture,
    Graph,
    LayerData,
    Look,
    Lut,
    Pass,
    Property,
    Scene,
    Script,
    Sprite,
    Text,
    Tile,
    TileMap,
    Tileset,
)

CHILD = EntityData(
    "child",
    name="name.png",
    components={
        "tileMap": TileMap(tilesets=(Tileset(image="set.png", tiles=(Tile(0, "tile.png"),)),)),
        "text": Text("words.png", font="Arial", font_file="face.ttf"),
        "bitmapText": BitmapText("font.fnt"),
        "script": Script("act.py"),
        "my.game": {"image": "theirs.png"},
    },
)
CUSTOM = Custom(file="a.glsl", textures={"a": "noise.png", "b": FilterTexture("map.png")})
SCENE = Scene(
    looks=(Look("night", filters=(Lut(file="night.cube"), Lut())),),
    properties=(Property("music", "file", "song.ogg"), Property("title", "string", "a.png")),
    layers=(
        LayerData(
            "a",
            filters=(Graph(passes=(Pass(CUSTOM),)),),
            entities=(
                EntityData("e", components={"sprite": Sprite("view:map")}, children=(CHILD,)),
            ),
        ),
    ),
)
USES = {
    "night.cube": "lut",
    "song.ogg": "file",
    "a.glsl": "shader",
    "noise.png": "image",
    "map.png": "image",
    "set.png": "image",
    "tile.png": "image",
    "face.ttf": "font",
    "font.fnt": "bitmapFont",
    "act.py": "script",
}


def test_every_path_is_found_and_nothing_else():
    assert dict(path_uses(SCENE)) == USES


def test_mapping_changes_paths_only_and_keeps_what_is_unchanged():
    moved = map_paths(SCENE, lambda path: f"art/{path}")
    assert used_paths(moved) == {f"art/{path}" for path in USES}
    assert map_paths(moved, lambda path: path.removeprefix("art/")) == SCENE
    assert map_paths(SCENE, str) is SCENE


def test_shared_components_stay_shared():
    sprite = Sprite("a.png")
    entities = [EntityData(name, components={"sprite": sprite}) for name in "ab"]
    first, second = map_paths(entities, str.upper)
    assert first.components["sprite"] is second.components["sprite"]


def test_entities_with_components_that_were_seen_are_not_walked():
    sprite, walked = Sprite("a.png"), []
    crowd = [EntityData(str(n), components={"sprite": sprite}) for n in range(99)]
    child = EntityData("child", components={"sprite": Sprite("b.png")})
    crowd.append(EntityData("parent", components={"sprite": sprite}, children=(child,)))
    assert path_uses(crowd, walked.append) == [("a.png", "image"), ("b.png", "image")]
    assert [each.id for each in walked if isinstance(each, EntityData)] == ["0", "parent", "child"]
    looked_at = {name for name, _ in paths._fields_to_visit(EntityData)}
    assert looked_at == {"filters", "components", "children"}, "teach the short cut a new field"


def test_saving_elsewhere_names_the_same_files(tmp_path):
    sprite = rebased(Sprite("art\\né 城.png"), tmp_path / "a", tmp_path / "b" / "c")
    assert sprite.image == "../../a/art/né 城.png"


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_linked_folders(tmp_path):
    for folder in ("project", "far/away/scenes", "library"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "library" / "a.png").touch()
    (tmp_path / "project" / "art").symlink_to(tmp_path / "library")
    (linked := tmp_path / "project" / "scenes").symlink_to(tmp_path / "far/away/scenes")
    sprite = Sprite("art/a.png")
    assert rebased(sprite, tmp_path / "project", tmp_path).image == "project/art/a.png"
    there = rebased(sprite, tmp_path / "project", linked)
    assert (linked / there.image).is_file()
    assert (tmp_path / rebased(there, linked, tmp_path).image).is_file()


AT_THE_NESTING_LIMIT = """
import sys
usual = sys.getrecursionlimit()
from assets import decode_scene, encode_scene, limits, rebased, used_paths
from render.scene import EntityData, LayerData, Scene, Sprite
assert sys.getrecursionlimit() == usual

entity = EntityData("leaf", components={"sprite": Sprite("a.png")})
for level in range(1, limits.NESTING):
    entity = EntityData(str(level), children=(entity,))
scene = decode_scene(encode_scene(Scene(layers=(LayerData("a", entities=(entity,)),))))
print(*used_paths(rebased(scene, "art", ".")))
"""


def test_a_new_process_moves_a_scene_nested_to_the_limit(pytestconfig):
    command = [sys.executable, "-c", AT_THE_NESTING_LIMIT]
    assert subprocess.check_output(command, cwd=pytestconfig.rootpath).strip() == b"art/a.png"


def test_a_moved_project_finds_its_art(tmp_path):
    before, after = tmp_path / "game", tmp_path / "jeu déplacé 城"
    (before / "art").mkdir(parents=True)
    Image.new("RGBA", (3, 2)).save(before / "art" / "a.png")
    sprite = Sprite(relative_path(before / "art" / "a.png", before / "levels"))
    layer = LayerData("a", entities=(EntityData("e", components={"sprite": sprite}),))
    save_scene(Scene(layers=(layer,)), before / "levels" / "a.scene.json")
    before.rename(after)
    [path] = used_paths(load_scene(after / "levels" / "a.scene.json"))
    assert AssetLibrary(after / "levels").image(path).shape == (2, 3, 4)
