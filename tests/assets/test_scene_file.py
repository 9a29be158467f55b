import difflib
import json
import math
import re
import shutil
import subprocess
from pathlib import Path
from random import Random
from typing import get_args

import numpy as np
import pytest
from msgspec.structs import replace

from assets import (
    DuplicateIdsError,
    decode_entities,
    decode_scene,
    encode_entities,
    encode_scene,
    limits,
    load_scene,
    save_scene,
    scene_schema,
)
from render.ecs import World
from render.scene import (
    COMPONENTS,
    Blur,
    EntityData,
    Filter,
    LayerData,
    MultiplaneError,
    Order,
    Plan,
    Post,
    Properties,
    Property,
    Scene,
    Sprite,
)
from render.segments import resolve
from tests.assets.random_data import RandomData

EVERYTHING = Path(__file__).parent / "fixtures" / "version2.scene.json"


def scene_of(*entities, **settings):
    return Scene(layers=(LayerData("main", entities=entities),), **settings)


def document(entity=None, **top):
    layers = [{"id": "main", "entities": [{"id": "moon", **(entity or {})}]}]
    return json.dumps({"format": "multiplane", "version": 2, "layers": layers} | top).encode()


def sprites(count):
    return [EntityData(f"e{i}", components={"sprite": Sprite("a.png")}) for i in range(count)]


def changed_lines(before, after):
    lines = (encode_scene(scene).decode().splitlines() for scene in (before, after))
    return [line for line in difflib.ndiff(*lines) if line[0] in "+-"]


@pytest.mark.parametrize("seed", range(60))
def test_any_values_come_back_equal_and_save_to_the_same_bytes(seed):
    scene = RandomData(Random(seed)).scene()
    data = encode_scene(scene)
    assert decode_scene(data) == scene
    assert encode_scene(World(decode_scene(data)).to_scene()) == data
    json.loads(data)


def test_the_version_2_file_opens_and_uses_every_component_and_filter():
    scene = load_scene(EVERYTHING)
    entities = [entity for layer in scene.layers for entity in layer.entities]
    assert {name for entity in entities for name in entity.components} > set(COMPONENTS)
    assert {type(each) for each in scene.filters} == set(get_args(Filter))
    assert json.loads(encode_scene(scene)) == json.loads(EVERYTHING.read_bytes())


def test_a_version_1_file_opens_whole_and_its_lights_reach_every_layer():
    file = EVERYTHING.with_name("version1.scene.json")
    expected, lights = json.loads(file.read_bytes()) | {"version": 2}, 0
    entities = [entity for layer in expected["layers"] for entity in layer.get("entities", ())]
    for entity in entities:
        entities += entity.get("children", ())
        if "light" in entity.get("components", ()):
            entity["components"]["light"]["layers"] = "all"
            lights += 1
    assert lights and json.loads(encode_scene(load_scene(file))) == expected


def test_the_contracts_example_opens(shared):
    scene = load_scene(shared / "design" / "example.scene.json")
    hero = scene.layers[2].entities[0]
    assert hero.components["mygame.health"] == {"points": 3}
    assert hero.children[0].components["light"].radius == 420


def test_defaults_are_left_out_and_numbers_are_shortest():
    entity = EntityData(
        "a",
        position=(100.0, -0.0),
        rotation=0.1 + 0.2,
        scale=(float("1"), np.float64(1)),
        filters=(Blur(radius=(4, 4)),),
        components={"sprite": Sprite("1.0,.png", fill="stretch ".strip(), size=(np.int64(8), 1e3))},
    )
    line = (
        '{"id":"a","position":[100,0],"rotation":0.30000000000000004,"filters":[{"type":"blur"}],'
        '"components":{"sprite":{"image":"1.0,.png","size":[8,1000]}}}'
    )
    assert line in map(str.strip, encode_scene(scene_of(entity)).decode().splitlines())


def test_a_post_override_of_zero_is_saved():
    assert json.loads(encode_scene(Scene(post=Post(vignette=0.0))))["post"] == {"vignette": 0}


def test_foreign_components_are_kept_as_they_are():
    foreign = '{"z":1.0,"a":[null,-0.0,123456789012345678901234567890,"x.y"],"position":[0,0]}'
    data = document({"components": {"my.game": json.loads(foreign), "my.flag": None}})
    saved = encode_scene(World(decode_scene(data)).to_scene()).decode()
    assert f'"my.flag":null,"my.game":{foreign}' in saved


def test_moving_changes_one_line_and_appending_touches_no_other():
    first, second, third = sprites(3)
    before = scene_of(replace(first, children=(second,)))
    moved = scene_of(replace(first, position=(5.0, 5.0), children=(second,)))
    assert [line[0] for line in changed_lines(before, moved)] == ["-", "+"]
    appended = scene_of(replace(first, children=(second,)), third)
    assert [line[0] for line in changed_lines(before, appended)] == ["+"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_keeping_both_sides_of_a_merge_gives_a_scene(tmp_path):
    base, ours, theirs = sprites(3)
    for name, entities in {"base": [base], "ours": [base, ours], "theirs": [base, theirs]}.items():
        save_scene(scene_of(*entities), tmp_path / name)
    merge = ["git", "merge-file", "--union", "ours", "base", "theirs"]
    subprocess.run(merge, cwd=tmp_path, check=True)
    assert load_scene(tmp_path / "ours") == scene_of(base, ours, theirs)


def test_equal_components_are_one_object():
    entities = decode_scene(encode_scene(scene_of(*sprites(50)))).layers[0].entities
    assert len({id(entity.components["sprite"]) for entity in entities}) == 1
    assert len({id(entity.components) for entity in entities}) == 50


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it(encoding):
    data = document({"name": "城", "position": [1, 2]})
    text = json.dumps(json.loads(data), indent="\t", sort_keys=True, ensure_ascii=False)
    assert decode_scene(text.replace("\n", "\r\n").encode(encoding)) == decode_scene(data)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (document({"postion": [1, 2]}), r'entities\[0\].*moon.*"postion".*mean "position"'),
        (document({"components": {"sprit": {}}}), 'moon.*"sprit".*mean "sprite"'),
        (document({"components": {"light": {"radus": 1}}}), 'light.*mean "radius"'),
        (document({"components": {"sprite": {}}}), "sprite: it lacks `image`"),
        (document({"components": []}), "components: expected `object`"),
        (document({"filters": [{"type": "blurr"}]}), 'mean "blur"'),
        (document({"filters": [{"type": "glow", "strenght": 1}]}), 'mean "strength"'),
        (document({"blend": "multipy"}), 'mean "multiply"'),
        (document({"alpha": 2}), "alpha.*<= 1"),
        (document({"tint": "red"}), "tint.*#rrggbb"),
        (document({"rotation": math.nan}), "line 1, column"),
        (document({"rotation": 7}).replace(b"7", b"1e999"), "rotation"),
        (document(plan={"segmnts": []}), 'plan.*mean "segments"'),
        (document(version=3, novelty=1), "version 3 comes from a newer"),
        (document(format="other"), "not a Multiplane scene"),
        (b'{"format": "multiplane"}', "lacks `version`"),
        (b"[]", "expected `object`"),
        (b" ", "empty"),
        (document()[:-9], "stops before its end"),
        (b'{\n"a": 1,\n<<<<<<< HEAD\n', "line 3.*merge conflict"),
        (document({"name": "x"}).replace(b'"x"', b'"\xe9"'), "not UTF-8"),
        (document(layers=[{"id": "hud", "space": "screen"}, {"id": "sky"}]), '"hud".*"sky"'),
        (b'{"layers":[{"entities":' + b'[{"children":' * 5000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_names_the_file_the_place_and_the_cause(data, message):
    with pytest.raises(MultiplaneError, match=f"^my.json: .*{message}"):
        decode_scene(data, "my.json")


@pytest.mark.parametrize(
    "plan",
    [
        {"schemaVersion": 2},
        {"schemaVersion": "1"},
        {"schemaVersion": None},
        {"segments": []},
        {"segments": "RETAINED"},
        {"segments": ["RETAINED"]},
        {"segments": [{}]},
        {"segments": [{"strategy": "retained"}]},
        {"segments": [{"strategy": ["RETAINED"]}]},
        {"segments": [{"strategy": "RETAINED"}, {"strategy": "RETAINED", "startLayerId": {}}]},
        {"segments": [{"strategy": "RETAINED"}, {"strategy": "RETAINED", "startLayerId": "gone"}]},
        7,
    ],
)
def test_an_invalid_plan_opens_and_stays_invalid_when_saved(plan):
    scene = decode_scene(document(plan=plan))
    assert resolve(scene.plan, ["main"]).fault
    assert decode_scene(encode_scene(scene)) == scene


def test_no_plan_is_the_default_plan():
    assert decode_scene(document(plan=None)).plan == Plan()


def test_duplicate_ids_are_reported_and_repaired():
    twice = [{"id": "a", "entities": [{"id": "a"}, {"id": "x", "children": [{"id": "x"}]}]}]
    data = document(layers=[*twice, {"id": "a"}])
    with pytest.raises(DuplicateIdsError, match='entity id "x", layer id "a"'):
        decode_scene(data)
    scene = decode_scene(data, repair_ids=True)
    assert [scene.layers[0].id, scene.layers[0].entities[1].id] == ["a", "x"]
    assert len(World(scene)) == 3


@pytest.mark.parametrize(
    "entity",
    [
        EntityData("a", position=(math.nan, 0.0)),
        EntityData("a", components={"order": Order(depth=math.inf)}),
        EntityData("a", components={"properties": Properties((Property("p", "float", math.nan),))}),
        EntityData("a", components={"my.game": {"x": [np.float32("nan")]}}),
        EntityData("a", components={"my.game": object()}),
        EntityData("a", name="\ud800"),
        EntityData("a", alpha=2.0),
    ],
)
def test_what_would_not_open_again_is_not_saved(entity, tmp_path):
    file = tmp_path / "a.scene.json"
    save_scene(Scene(), file)
    with pytest.raises(MultiplaneError, match=r"a\.scene\.json: not saved"):
        save_scene(scene_of(entity), file)
    assert load_scene(file) == Scene()


def test_nesting_up_to_the_limit_opens():
    entity = EntityData("leaf")
    for level in range(limits.NESTING - 1):
        entity = EntityData(str(level), children=(entity,))
    assert len(World(decode_scene(encode_scene(scene_of(entity))))) == limits.NESTING
    with pytest.raises(MultiplaneError, match="nesting"):
        decode_scene(encode_scene(scene_of(EntityData("top", children=(entity,)))))


def test_too_many_entities_are_refused_before_they_are_read():
    with pytest.raises(MultiplaneError, match="entities, but the limit is 1,000,000"):
        decode_scene(b'{"id":1},' * 1_200_000)


def test_too_large_a_file_is_refused_by_its_size(tmp_path):
    with (tmp_path / "huge.json").open("wb") as stream:
        stream.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(MultiplaneError, match="limit of 256 MB"):
        load_scene(tmp_path / "huge.json")


def test_entities_cross_the_clipboard():
    entities = (RandomData(Random(1)).make(EntityData), *sprites(2))
    assert decode_entities(encode_entities(entities)) == entities
    assert decode_entities(encode_entities(())) == ()
    with pytest.raises(MultiplaneError):
        decode_entities(b"some other text")


def test_the_schema_names_every_component_and_all_its_references_resolve():
    schema = scene_schema()
    definitions = schema["$defs"]
    assert schema["required"] == ["format", "version"]
    assert list(definitions["EntityData"]["properties"]["components"]["properties"]) == [
        *COMPONENTS
    ]
    assert set(re.findall(r'"#/\$defs/(\w+)"', json.dumps(schema))) == set(definitions)


def test_whole_numbers_may_have_a_point_but_no_fraction():
    assert decode_scene(document(version=1.0, stage={"size": [64.0, 32]})).stage.size == (64, 32)
    with pytest.raises(MultiplaneError, match=r"stage\.size\[0\]: expected `int`"):
        decode_scene(document(stage={"size": [64.5, 32]}))


def test_a_scene_of_many_batches_is_written_like_a_small_one():
    name = 'at 1.0, "2.0]'
    many = tuple(EntityData(f"e{n}", name, (n + 1.0, -0.0)) for n in range(9000))
    scene = Scene(layers=(LayerData("a", entities=many),))
    data = encode_scene(scene)
    assert re.findall(rb'"position":\[(\d+),0\]', data) == [b"%d" % n for n in range(1, 9001)]
    assert decode_scene(data) == scene
