"""Relief, emission, suns, repeating lights and filmic tone look the same cached and live."""

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from render.ecs import InsertionPoint
from render.scene import Ambient, Flicker, Light, LightMap, Occluder, Post
from render.scene.lighting import Emission
from render.scene.sprites import Relief
from tests.render.random_scenes import Improviser
from tests.render.test_cached_equals_live import play


class LightImproviser(Improviser):
    EDITS = (*Improviser.EDITS, *("shine", "emboss", "high_light", "raise_walls", "grade") * 3)

    def __init__(self, seed, lit):
        super().__init__(seed, lit)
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


@settings(max_examples=6)
@given(seed=seeds, steps=edits)
def test_cached_light_equals_live(gl, seed, steps):
    play(seed, steps, True, LightImproviser)
