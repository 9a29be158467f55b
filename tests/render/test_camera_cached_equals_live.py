"""Through any dolly, focus and mix of looks, caches show what a fresh frame does."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from render.scene import Ambient, Look, ScreenFog
from tests.render.random_scenes import Improviser
from tests.render.test_cached_equals_live import play


class CameraImproviser(Improviser):
    EDITS = (
        *(edit for edit in Improviser.EDITS if edit != "zoom"),
        *("dolly", "focus", "pull", "pull", "depth") * 3,
        *("origin", "weigh"),
    )

    def __init__(self, seed, lit):
        super().__init__(seed, lit)
        for edit in ("depth", "depth", "depth", "dolly", "focus"):
            getattr(self, edit)()

    def _camera(self, **values):
        self._settings(camera=replace(self.world.authored_settings.camera, **values))

    def dolly(self):
        self._camera(dolly=self.rng.choice([0, -0.4, 0.3, 0.66, 0.9, 1.1]))

    def focus(self):
        focus, aperture = self.rng.choice([0.5, 1, 0.8]), self.rng.choice([0, 3, 8, 70])
        self._camera(focus=focus, aperture=aperture)

    def pull(self):
        self._camera(focus=self.world.settings.camera.focus + self.rng.uniform(-0.04, 0.04))

    def depth(self):
        self.world.set_layer(replace(self._layer(), parallax=(self.rng.choice([0, 0.5, 1.3]), 1)))

    def origin(self):
        stage = self.world.authored_settings.stage
        self._settings(stage=replace(stage, parallax_origin=self._point()))

    def weigh(self):
        night = Look("night", Ambient(0.7), ScreenFog(), weight=self.rng.random())
        self._settings(looks=(night,) * self.lit)


seeds = st.integers(0, 2**32)
edits = st.lists(st.tuples(st.sampled_from(CameraImproviser.EDITS), seeds), min_size=8, max_size=14)


@pytest.mark.parametrize("lit", [False, True], ids=["unlit", "light and post"])
@settings(max_examples=3)
@given(seed=seeds, steps=edits)
def test_cached_equals_live_through_the_lens(gl, lit, seed, steps):
    play(seed, steps, lit, CameraImproviser)
