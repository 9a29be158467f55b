"""Relief, emission, suns, repeating lights and filmic tone look the same cached and live."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from render.animation import Animator
from render.ecs import InsertionPoint, World
from render.pipeline import View
from render.runtime import Engine
from render.scene import Ambient, Flicker, Light, LightMap, Occluder, Post
from render.scene.lighting import Emission
from render.scene.sprites import Relief
from tests.render.random_scenes import Improviser, premultiplied_pixels


class LightImproviser(Improviser):
    EDITS = (*Improviser.EDITS, *("shine", "emboss", "high_light", "raise_walls", "grade") * 3)

    def __init__(self, seed):
        super().__init__(seed, lit=True)
        for edit in ("shine", "shine", "emboss", "emboss", "high_light", "raise_walls", "grade"):
            getattr(self, edit)()

    def shine(self):
        choices = [None, Emission(), Emission(), Emission(1.5), Emission(0.8, "large")]
        for row in self._rows(4):
            self.world.set_component(row, "emission", self.rng.choice(choices))

    def emboss(self):
        choose = self.rng.choice
        for name in ("sprite", "tileMap"):
            for row in self._rows(4, name):
                art = self.world.authored_component(row, name)
                relief = Relief(choose([2, 9]), gloss=choose([0, 0.3]))
                own = {"normal_map": choose([None, "auto", "auto", "tiles"]), "relief": relief}
                if name == "tileMap":
                    own = {"tilesets": tuple(replace(each, **own) for each in art.tilesets)}
                self.world.set_component(row, name, replace(art, **own))

    def high_light(self):
        choose = self.rng.choice
        kinds = [{"kind": "sun"}, {"kind": "sun"}, {"image": "small"}, {"flicker": Flicker()}]
        light = Light(
            120,
            intensity=0.5,
            shadow_softness=choose([0, 8]),
            shadow_strength=choose([1, 0.5]),
            layers=choose([None, "all"]),
            **choose(kinds),
        )
        spot = InsertionPoint(choose(self.world.layer_ids))
        place = {"position": self._point(), "rotation": self.rng.uniform(0, 360)}
        self.world.create(spot, 1, {"light": light}, [self._id()], **place)

    def raise_walls(self):
        for row in self._rows(3):
            size = self.rng.choice([None, (30, 12)])
            self.world.set_component(
                row, "occluder", Occluder(size, height=self.rng.uniform(5, 70))
            )

    def grade(self):
        choose = self.rng.choice
        post = Post(glow=choose([0, 0.3]), tone_map=choose(["clip", "filmic"]), exposure=-0.2)
        light_map = LightMap(choose([False, False, True]), softness=4)
        self._settings(post=post, ambient=Ambient(0.7), light_map=light_map)


seeds = st.integers(0, 2**32)
edits = st.lists(st.tuples(st.sampled_from(LightImproviser.EDITS), seeds), min_size=8, max_size=12)


def play(seed, steps):
    scene = LightImproviser(seed)
    with Engine(scene.assets, scene.world) as engine, Engine(scene.assets) as reference:
        for index, (edit, edit_seed) in enumerate([("rest", 0), *steps]):
            scene.apply(edit, edit_seed)
            for name, value in scene.view_fields.items():
                setattr(engine.view, name, value)
            engine.frame(scene.time)
            cached = premultiplied_pixels(engine.renderer, engine.view, scene.time)
            fresh = World(scene.world.to_scene())
            Animator(fresh).apply(scene.time)
            view = View(fresh, cache=False, **scene.view_fields)
            live = premultiplied_pixels(reference.renderer, view, scene.time)
            reference.renderer.forget(fresh)
            assert np.abs(cached - live).max() <= 8, f"after step {index}, {edit}"


@settings(max_examples=6)
@given(seed=seeds, steps=edits)
def test_cached_light_equals_live(gl, seed, steps):
    play(seed, steps)
