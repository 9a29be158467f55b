import pytest

from assets.importers import read_plan
from render.scene import MultiplaneError, Plan, SegmentDefinition
from tests.assets import samples


def test_a_style_is_its_empty_layers(imported):
    result = imported("style.json", samples.STYLE)
    assert [(x.id, x.type, x.source, x.source_layer, x.visible) for x in result.scene.layers] == [
        ("land", "background", "", "", True),
        ("road", "line", "osm", "roads", True),
        ("casing", "line", "osm", "roads", False),
    ]
    assert "The map itself is not drawn" in result.report[0]


def test_a_plan_file(tmp_path):
    file = tmp_path / "plan.json"
    file.write_text('{"schemaVersion": 1, "segments": [{"strategy": "CONTINUOUS"}]}')
    assert read_plan(file) == Plan(1, (SegmentDefinition("CONTINUOUS"),))
    file.write_text(samples.STYLE)
    with pytest.raises(MultiplaneError, match=r"plan\.json: not a segment plan"):
        read_plan(file)
