import codecs

import pytest

from assets.post_presets import PostPreset, PresetFolder, read_preset, write_preset
from render.scene import MultiplaneError, Post

MINE = PostPreset(name="Мой", post=Post("noir", vignette=0.0, tint=(1.0, 0.5, 0.25)))


def test_a_preset_reads_back_also_as_other_editors_save_it(tmp_path):
    file = tmp_path / "mine.post.json"
    write_preset(file, MINE)
    assert read_preset(file) == MINE
    file.write_bytes(codecs.BOM_UTF8 + file.read_bytes().replace(b"\n", b"\r\n"))
    assert read_preset(file) == MINE


def test_the_shelf_takes_a_name_in_capitals_and_a_version_with_a_point(tmp_path):
    file = tmp_path / "MINE.POST.JSON"
    file.write_text('{"version": 1.0, "name": "a", "post": {}}')
    assert PresetFolder(tmp_path).read() == ({file: PostPreset(name="a", post=Post())}, [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ('{"name": "a", "post": {"vignete": 1}}', 'did you mean "vignette"'),
        ('{"name": "a", "post": {"vignette": 7}}', "post.vignette"),
        ('{"format": "multiplane", "version": 1}', "format"),
        (" " * 2_000_000, "limit of 1 MB"),
        ('{"version": 2, "name": "a", "post": {}}', "version"),
    ],
    ids=["empty", "misspelt", "out of range", "a scene", "huge", "newer"],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, text, cause):
    file = tmp_path / "bad.post.json"
    file.write_text(text)
    with pytest.raises(MultiplaneError, match=rf"bad\.post\.json.*{cause}"):
        read_preset(file)


def test_the_shelf_replaces_nothing_and_outlives_a_damaged_file(tmp_path):
    shelf = PresetFolder(tmp_path / "presets")
    assert shelf.read() == ({}, [])
    for post in (Post("noir"), Post("retro"), Post("noir")):
        shelf.add("Mine", post)
    (tmp_path / "presets" / "torn.post.json").write_text('{"name": ')
    presets, problems = shelf.read()
    assert [(p.name, p.post.preset) for p in presets.values()] == [
        ("Mine", "noir"),
        ("Mine 2", "retro"),
    ]
    assert ["torn.post.json" in problem for problem in problems] == [True]
