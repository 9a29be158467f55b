import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from app.cli import cli
from assets import load_scene
from tests.app.test_cli import write_scene
from tests.assets import samples


@pytest.fixture
def run(tmp_path, monkeypatch, qapp):
    """On a console that has a Western code page."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner("cp1252").invoke(cli, words, catch_exceptions=False)


def test_import_replaces_a_file_only_when_forced_and_never_its_own_sources(run):
    Image.new("RGB", (20, 20)).save("set.png")
    Path("a.tmx").write_text(samples.TMX)
    write_scene(Path("a.json"), {"id": "hours of work"})
    refused = run("import", "a.tmx", "-o", "a.json")
    assert refused.exit_code == 1 and "a.json" in refused.stderr and "--force" in refused.stderr
    assert load_scene("a.json").layers[0].entities[0].id == "hours of work"
    codes = [run("import", "a.tmx", "-o", to, "--force").exit_code for to in ("a.tmx", "set.png")]
    assert codes == [1, 1]
    assert run("import", "a.tmx", "-o", "a.json", "--force").exit_code == 0
    assert "hours of work" not in Path("a.json").read_text()


@pytest.mark.parametrize("name", ["Früh日", "🌲"])
def test_output_for_programs_is_utf8(run, name):
    write_scene(Path("a.json"), layer={"id": name}, stage={"size": [8, 8]})
    snapshot = json.loads(run("diagnose", "a.json").stdout_bytes.decode())
    assert snapshot["segments"][0]["resolvedStartLayerId"] == name
    write_scene(Path("a.json"), {"id": name}, {"id": name})
    assert name in run("check", "a.json").stdout_bytes.decode()
