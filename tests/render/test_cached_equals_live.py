"""No plan, and no sequence of edits, changes the picture."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assets.prefabs import written_out
from render.ecs import World
from render.pipeline import View
from render.post.presets import resolved
from render.runtime import Engine
from tests.render.random_scenes import Improviser, premultiplied_pixels

seeds = st.integers(0, 2**32)
edits = st.lists(st.tuples(st.sampled_from(Improviser.EDITS), seeds), min_size=12, max_size=24)


def check_snapshot(snapshot, world):
    assert [layer.layer_id for layer in snapshot.style_layers] == list(world.layer_ids)
    assert [layer.layer_index for layer in snapshot.style_layers] == list(
        range(snapshot.style_layer_count)
    )
    assert snapshot.valid == snapshot.coverage_complete
    if snapshot.valid:
        assert [
            layer for segment in snapshot.segments for layer in segment.layers
        ] == snapshot.style_layers
    for segment in snapshot.segments:
        assert (
            segment.layer_count
            == len(segment.layers)
            == segment.end_exclusive - segment.begin_index
        )
        assert segment.strategy == "RETAINED" or (segment.texture_bytes, segment.build) == (0, None)


def play(seed, steps, lit, improviser=Improviser):
    """After each edit, compare with a world that is read afresh and drawn without caches."""
    scene = improviser(seed, lit)
    with Engine(scene.assets, scene.world) as engine, Engine(scene.assets) as reference:
        for each in (engine, reference):  # half of the scenes are repainted as on a GPU
            each.renderer.encoder.saves_pixels = seed % 2 == 0
        for index, (edit, edit_seed) in enumerate([("rest", 0), *steps]):
            scene.apply(edit, edit_seed)
            for name, value in scene.view_fields.items():
                setattr(engine.view, name, value)
            engine.frame(scene.time)
            cached = premultiplied_pixels(engine.renderer, engine.view, scene.time)
            fresh = World(written_out(scene.world.to_scene(), scene.assets)[0])
            with Engine(scene.assets, fresh) as clock:
                clock.advance(scene.time)
                view = View(fresh, cache=False, **scene.view_fields)
                live = premultiplied_pixels(reference.renderer, view, scene.time)
            reference.renderer.forget(fresh)
            differing = np.abs(cached - live).max(axis=2) > 4
            stepped = resolved(scene.world.settings.post).posterize
            assert differing.mean() <= (0.001 if stepped else 0), f"after step {index}, {edit}"
            check_snapshot(engine.renderer.diagnostics(engine.view), scene.world)


@pytest.mark.parametrize("lit", [False, True], ids=["unlit", "light and post"])
@settings(max_examples=25)
@given(seed=seeds, steps=edits)
def test_cached_equals_live(gl, lit, seed, steps):
    play(seed, steps, lit)
