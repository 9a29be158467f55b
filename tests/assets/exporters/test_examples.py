from importlib import import_module

import pytest

import resources
from assets import decode_scene, encode_scene
from assets.exporters import Job
from render.scene import Plan
from tests.assets.exporters.scenes import EXAMPLES


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_its_scripts_scene_and_plays_between_its_caches(qapp, name):
    job = Job.open(resources.ROOT / "examples" / name / f"{name}.scene.json")
    made = import_module(f"scripts.examples.{name.replace('-', '_')}").scene()
    assert decode_scene(encode_scene(made), name) == job.scene
    with job.engine() as engine:
        engine.view.size = 160, 90
        assert (engine.capture(0) != engine.capture(0.2)).any()
        segments = engine.renderer.diagnostics(engine.view).segments
    assert not job.report
    if job.scene.plan != Plan():
        assert [segment.strategy for segment in segments[:2]] == ["RETAINED", "CONTINUOUS"]
        assert {segment.build for segment in segments} == {1, None}
