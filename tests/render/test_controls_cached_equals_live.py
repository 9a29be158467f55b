"""Controls look the same cached and live, whatever is edited."""

from hypothesis import given, settings
from hypothesis import strategies as st

from render.scene import Bar, Button, ScrollArea, Skin, TextInput
from render.scene.controls import Editing
from tests.render import test_cached_equals_live as general
from tests.render.random_scenes import Improviser


class ControlImproviser(Improviser):
    EDITS = (*Improviser.EDITS, *("control", "scroll") * 12)

    def __init__(self, seed, lit):
        super().__init__(seed, lit)
        for edit in ("control", "control", "control", "scroll"):
            getattr(self, edit)()

    def control(self):
        rng, skin = self.rng, self.rng.choice([Skin(self._color()), Skin(image="tiles")])
        look = {"skin": skin, "size": (rng.uniform(30, 90), 30)}
        values = {
            "button": Button(state=rng.choice(["hover", "pressed", "focus"]), **look),
            "bar": Bar(rng.random(), **look),
            "textInput": TextInput("A long name", editing=Editing(rng.randrange(12)), **look),
        }
        self.world.set_component(self._rows(3), *rng.choice(list(values.items())))

    def scroll(self):
        rows = self.world.store("scrollArea").rows()
        area = ScrollArea(size=(70, 50), offset=(0, self.rng.uniform(0, 40)))
        rows = rows if len(rows) and self._chance(0.7) else self._rows(5)
        self.world.set_component(rows, "scrollArea", area)


edit = st.tuples(st.sampled_from(ControlImproviser.EDITS), general.seeds)


@settings(max_examples=3)
@given(seed=general.seeds, steps=st.lists(edit, min_size=6, max_size=8))
def test_cached_controls_equal_live(gl, seed, steps):
    general.play(seed, steps, False, ControlImproviser)
