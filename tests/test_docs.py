"""The manual's links lead somewhere, and its examples work."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path
from types import ModuleType

import pytest
from click.testing import CliRunner
from PIL import Image

import resources
from app.cli import cli
from assets import load_scene
from assets.checking import scene_problems
from assets.post_presets import read_preset
from render import Engine, World, offscreen_context
from render.scene import LayerData, Light, Look, Scene, Stage
from tests.assets import samples

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md")])
FENCE = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")


def blocks(page, language):
    """Each is padded to start at its own line, which tracebacks then show."""
    text = (DOCS / page).read_text("utf-8")
    found = [each for each in FENCE.finditer(text) if each[1] == language]
    assert found
    return ["\n" * text.count("\n", 0, each.start(2)) + each[2] for each in found]


def run_python(page, names):
    for block in blocks(page, "python"):
        exec(compile(block, DOCS / page, "exec"), names)


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    broken = []
    for link in set(re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert not broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_a_page_names_exist(page):
    packages = "app|assets|benchmarks|editor|history|render|resources|scripts|tests"
    named = re.findall(rf"`((?:{packages})/[\w./-]*)`", prose(page))
    assert [name for name in named if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("page", ["python-api.md", "extending.md"])
def test_a_page_that_is_one_program_runs(qapp, tmp_path, monkeypatch, page):
    program = ModuleType("example")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "example", program)
    assert any("\nassert " in block for block in blocks(page, "python"))
    run_python(page, vars(program))


def scene_text(settings="", **entity):
    layers = [{"id": "a", "entities": [{"id": "e", **entity}]}]
    rest = json.dumps({"format": "multiplane", "version": 1, "layers": layers})
    return f"{{{settings},{rest[1:]}" if settings else rest


@pytest.fixture
def files(tmp_path, monkeypatch):
    """The working folder, with every file that an example starts from."""
    monkeypatch.chdir(tmp_path)
    forest = resources.ROOT / "examples" / "forest" / "forest.scene.json"
    looks = [{"name": look.name} for look in load_scene(forest).looks]
    small = scene_text(f'"stage": {{"size": [16, 9]}}, "looks": {json.dumps(looks)}')
    texts = {
        "forest.scene.json": small,
        "map.scene.json": small,
        "levels/cave.scene.json": small,
        "plan.json": '{"segments": [{"strategy": "CONTINUOUS"}]}',
        "maps/town.tmx": samples.TMX,
        "world.ldtk": samples.LDTK.replace('"Hill"', '"Cave"'),
    }
    for name, text in texts.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, "utf-8")
    Image.new("RGBA", (20, 20), "red").save("set.png")
    shutil.copy("set.png", "maps")
    return tmp_path


@pytest.mark.parametrize("page", ["import.md", "export.md"])
def test_the_commands_run(qapp, files, page):
    for line in filter(None, "".join(blocks(page, "sh")).splitlines()):
        result = CliRunner().invoke(cli, shlex.split(line)[1:])
        assert result.exit_code == 0, f"{line}\n{result.output}"


@pytest.mark.parametrize(
    ("page", "made"),
    [
        ("import.md", "scenes/cave.scene.json"),
        ("export.md", "map/map.tmx"),
        ("scene-format.md", "archive/cave.scene.json"),
    ],
)
def test_the_python_for_files_runs(qapp, files, page, made):
    run_python(page, {})
    assert (files / made).exists()


def test_the_python_for_light_runs(qapp):
    scene = Scene(Stage((16, 9)), looks=(Look("night"),), layers=(LayerData("ground"),))
    with offscreen_context(), Engine(world=World(scene)) as engine:
        engine.layer("ground").create(Light())
        run_python("light-and-post.md", names := {"engine": engine})
    assert names["corners"].shape[1] == 2


def test_the_parts_of_scenes_have_no_problems(qapp, tmp_path):
    [animation], [shape] = blocks("animation.md", "json"), blocks("content.md", "json")
    [shader], [custom] = blocks("content.md", "glsl"), blocks("filters.md", "glsl")
    chain, graph = blocks("filters.md", "json")
    post, preset, looks = blocks("light-and-post.md", "json")
    components = {
        "animation": json.loads(animation),
        "shape": json.loads(shape),
        "light": {},
        "shader": {"kind": "custom", "fragment": shader, "uniforms": {"uDepth": 0.3}},
    }
    filters = [json.loads(graph), {"type": "custom", "fragment": custom.lstrip()}]
    file = tmp_path / "example.json"
    file.write_text(scene_text(f"{chain},{post},{looks}", components=components, filters=filters))
    assert scene_problems(file) == []
    file.write_text(preset)
    assert read_preset(file).post.preset == "noir"
    file.write_text(*blocks("scene-format.md", "json"))
    assert len(load_scene(file).layers[0].entities) == 2
