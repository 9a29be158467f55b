"""However prefabs, overrides and instances change, caches show what written-out entities would."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from render.ecs import InsertionPoint
from render.scene import EntityData, Instance, LayerData, Light, Mask, Occluder, Scene
from tests.render.random_scenes import Improviser
from tests.render.test_cached_equals_live import play

PREFABS, PARTS = ("inner", "outer"), ("p0", "p1", "p2", "p3")


class PrefabImproviser(Improviser):
    EDITS = (
        *("place", "rewrite", "retouch", "override", "override", "swap") * 2,
        *("add", "move", "nudge", "remove", "refilter", "pan", "plan", "tick", "layer_order"),
    )

    def __init__(self, seed, lit):
        super().__init__(seed, lit)
        for path in PREFABS:
            self.rewrite(path)
        for _ in range(4):
            self.place()

    def _rows(self, most=1, having=None):
        return [row for row in super()._rows(most, having) if not self.world.part_level[row]]

    def _spot(self):
        return InsertionPoint(self.rng.choice(self.world.layer_ids))

    def _near(self):
        return self.rng.uniform(-40, 40), self.rng.uniform(-40, 40)

    def _part(self, key):
        extras = [{}, {"mask": Mask("p0")} if key != "p0" else {}]
        extras += [{"light": Light(60)}, {"occluder": Occluder()}] * self.lit
        components = self._content() | self.rng.choice(extras)
        skew = self.rng.choice([0, self.rng.uniform(-50, 50)])
        return EntityData(key, position=self._near(), components=components, skew=skew)

    def rewrite(self, path=None):
        path = path or self.rng.choice(PREFABS)
        parts = [self._part(key) for key in PARTS[: self.rng.randint(1, 4)]]
        if path == "outer":
            parts.append(
                EntityData("in", "", self._near(), components={"instance": Instance("inner")})
            )
        self.assets.put(path, Scene(layers=(LayerData("a", entities=tuple(parts)),)))

    def retouch(self):
        path = self.rng.choice(PREFABS)
        first, *rest = self.assets.prefab(path).layers[0].entities
        parts = replace(first, position=self._near(), tint=self._color()), *rest
        self.assets.put(path, Scene(layers=(LayerData("a", entities=parts),)))

    def place(self):
        components = {"instance": Instance(self.rng.choice(PREFABS))}
        self.world.create(self._spot(), 1, components, [self._id()], position=self._point())

    def _change(self, **fields):
        for row in self._rows(2, "instance"):
            old = self.world.authored_component(row, "instance")
            self.world.set_component(row, "instance", replace(old, **fields))

    def override(self):
        fields = {"position": self._near(), "tint": self._color(), "visible": False, "mask": None}
        key = self.rng.choice(["", "in/"]) + self.rng.choice(PARTS)
        self._change(overrides={key: dict(self.rng.sample(sorted(fields.items()), 2))})

    def swap(self):
        self._change(scene=self.rng.choice([*PREFABS, "missing"]))


seeds = st.integers(0, 2**32)
edits = st.lists(st.tuples(st.sampled_from(PrefabImproviser.EDITS), seeds), min_size=8, max_size=12)


@pytest.mark.parametrize("lit", [False, True], ids=["unlit", "light and post"])
@settings(max_examples=6)
@given(seed=seeds, steps=edits)
def test_cached_instances_equal_live_entities(gl, lit, seed, steps):
    play(seed, steps, lit, PrefabImproviser)
