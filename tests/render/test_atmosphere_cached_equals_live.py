"""Water, shafts, sway, wisps and grades look the same cached and live, whatever is edited."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from render.scene import (
    Bloom,
    Blur,
    Curves,
    Displacement,
    Fog,
    Graph,
    Levels,
    LightShafts,
    Mix,
    Pass,
    ScreenFog,
    Shader,
    Water,
)
from render.scene.particles import PARTICLE_PRESETS
from tests.render import test_cached_equals_live as general
from tests.render.random_scenes import Improviser


class AtmosphereImproviser(Improviser):
    EDITS = (*Improviser.EDITS, *("refilter", "layer_filters", "weather", "sway", "tick") * 4)

    def __init__(self, seed, lit):
        super().__init__(seed, lit)
        for edit in ("refilter", "layer_filters", "weather", "sway"):
            getattr(self, edit)()

    def _content(self):
        own = [{"fog": Fog(size=(150, 60), wisps=1, wisp_size=60)}]
        own.append({"particles": PARTICLE_PRESETS["fire"]})
        return self.rng.choice(own) if self._chance(0.15) else super()._content()

    def _filters(self):
        water = Water(self._point()[1], 0.7, self._color(), ripple=self.rng.choice([0, 5]))
        follow = self.world.ids[self._rows()[0]] if len(self.world) else ""
        shafts = LightShafts(self._point(), follow, 120, 0.2, 1, streaks=self.rng.choice([0, 0.5]))
        choices = [
            water,
            water,
            Water(-400, 0.5),
            shafts,
            Curves(((0, 0.1), (0.5, 0.6), (1, 0.9))),
            Levels(0.05, 0.95, 0.9),
            Blur(),
            Bloom(0.2, 0.4),
            Displacement("large", (3, 3)),
            Graph((Pass(water, scale=0.5), Pass(Mix(), "original", textures={"uOver": 0}))),
        ]
        return tuple(self.rng.sample(choices, self.rng.choice([0, 1, 1, 2])))

    def weather(self):
        fog = self.rng.choice([None, ScreenFog(wisps=1, wisp_size=80)])
        self._settings(filters=self._filters(), fog=fog)

    def sway(self):
        shader = Shader("sway", sway=self.rng.random(), foot=self.rng.choice([0, 1]))
        self.world.set_component(self._rows(5), "shader", shader)


edit = st.tuples(st.sampled_from(AtmosphereImproviser.EDITS), general.seeds)


@pytest.mark.parametrize("lit", [False, True], ids=["unlit", "light and post"])
@settings(max_examples=3)
@given(seed=general.seeds, steps=st.lists(edit, min_size=8, max_size=12))
def test_cached_atmosphere_equals_live(gl, lit, seed, steps):
    general.play(seed, steps, lit, AtmosphereImproviser)
