import json

import pytest

from assets import load_scene


@pytest.mark.parametrize("version", [1, 2])
def test_lights_and_occluders_of_version_1_still_stand_once(tmp_path, version):
    post = {"id": "post", "components": {"occluder": {}}}
    lamp = {"id": "lamp", "components": {"light": {}}, "children": [post]}
    layers = [{"id": "row", "repeat": [100, 0], "entities": [lamp]}]
    file = tmp_path / "a.scene.json"
    file.write_text(json.dumps({"format": "multiplane", "version": version, "layers": layers}))
    read = load_scene(file).layers[0].entities[0]
    assert read.components["light"].repeats == (version == 2)
    assert read.children[0].components["occluder"].repeats == (version == 2)
