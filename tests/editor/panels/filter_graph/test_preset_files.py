from editor.panels.filter_graph.presets import file_for, read_presets
from render.scene import Blur

TEXT = """{"format": "multiplane.filters", "version": 1.0,
"name": "Bué", "filters": [{"type": "blur"}]}"""


def test_a_preset_is_read_as_people_save_it_or_refused_by_name(tmp_path):
    (tmp_path / "A.FILTERS.JSON").write_bytes(TEXT.encode("utf-8-sig"))
    (tmp_path / "latin.filters.json").write_bytes(TEXT.encode("latin-1"))
    [preset], [fault] = read_presets(tmp_path)
    assert (preset.name, preset.filters) == ("Bué", (Blur(),))
    assert "latin.filters.json" in fault


def test_no_preset_gets_the_name_of_a_windows_device(tmp_path):
    names = [file_for(name, tmp_path).name for name in ("Aux", "COM1", "Cone")]
    assert names == ["aux-.filters.json", "com1-.filters.json", "cone.filters.json"]
