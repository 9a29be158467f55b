"""The manual's links lead somewhere, and its examples work."""

import json
import re
import shlex
import sys
from types import ModuleType

import pytest
from click.testing import CliRunner
from PIL import Image

from app.cli import cli
from assets.checking import scene_problems
from assets.post_presets import read_preset
from multiplane import Engine, World, load_scene, offscreen_context
from multiplane.scene import LayerData, Light, Look, Scene, Stage
from tests.manual import DOCS, FENCE, ROOT, blocks, scene_text, write_sample_files

PAGES = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md")])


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


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    readme, shown = prose(ROOT / "README.md"), "".join(map(prose, PAGES))
    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name})" not in readme] == []
    pictures = [*DOCS.glob("*.png"), *DOCS.glob("*.webp")]
    assert [each.name for each in pictures if f"{each.name})" not in shown] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_a_page_names_exist(page):
    packages = "multiplane|app|assets|benchmarks|editor|history|render|resources|scripts|tests"
    named = re.findall(rf"`((?:{packages})/[\w./-]*)`", prose(page))
    assert [name for name in named if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("page", ["python-api.md", "extending.md", "prefabs.md", "controls.md"])
def test_a_page_that_is_one_program_runs(qapp, tmp_path, monkeypatch, page):
    program = ModuleType("example")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "example", program)
    assert any("\nassert " in block for block in blocks(page, "python"))
    run_python(page, vars(program))


@pytest.fixture
def files(tmp_path, monkeypatch):
    """The working folder, with every file that an example starts from."""
    monkeypatch.chdir(tmp_path)
    write_sample_files()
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
    sprite, emission, post, preset, looks = blocks("light-and-post.md", "json")
    components = {
        "animation": json.loads(animation),
        "shape": json.loads(shape),
        "light": {},
        **json.loads(f"{{{sprite},{emission}}}"),
        "shader": {"kind": "custom", "fragment": shader, "uniforms": {"uDepth": 0.3}},
    }
    filters = [json.loads(graph), {"type": "custom", "fragment": custom.lstrip()}]
    (tmp_path / "art").mkdir()
    for name in ("rock", "cabin-windows"):
        Image.new("RGBA", (4, 4), "white").save(tmp_path / f"art/{name}.png")
    file = tmp_path / "example.json"
    file.write_text(scene_text(f"{chain},{post},{looks}", components=components, filters=filters))
    assert scene_problems(file) == []
    file.write_text(preset)
    assert read_preset(file).post.preset == "noir"
    file.write_text(*blocks("scene-format.md", "json"))
    assert len(load_scene(file).layers[0].entities) == 2
