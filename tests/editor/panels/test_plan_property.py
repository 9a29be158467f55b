"""Whatever is done through the document, the plan stays valid and never changes the picture."""

from contextlib import suppress

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from editor.document import Document
from editor.edits import EditError, entities, layers
from editor.panels.segment_plan import edits
from editor.target import SCENE, EditTarget
from render.ecs import InsertionPoint, World
from render.pipeline import View, Window
from render.runtime import Engine
from render.scene import Blur, LayerData, MemoryAssets, Plan, Scene, SegmentDefinition, Stage
from tests.editor.fixtures import saved
from tests.render.scenes import WHITE, block
from tests.render.test_cached_equals_live import check_snapshot

picks = st.integers(0, 99)
several = st.lists(picks, min_size=1, max_size=3)
places = st.tuples(st.integers(-20, 160), st.integers(-20, 120))
colors = st.sampled_from(["#ff4020", "#20c060a0", "#4060ff80", "#ffffff"])
blends = st.sampled_from(["alpha", "add", "multiply", "screen"])
entity_values = st.one_of(
    st.tuples(st.just("position"), places),
    st.tuples(st.just("rotation"), st.sampled_from([0, 90, 180])),
    st.tuples(st.just("tint"), colors),
    st.tuples(st.just("visible"), st.booleans()),
)
layer_values = st.one_of(
    st.tuples(st.just("visible"), st.booleans()),
    st.tuples(st.just("name"), st.text(max_size=3)),
    st.tuples(st.just("alpha"), st.sampled_from([0.4, 1])),
    st.tuples(st.just("blend"), blends),
    st.tuples(st.just("space"), st.sampled_from(["world", "screen"])),
    st.tuples(st.just("parallax"), st.sampled_from([(0.5, 0.5), (1, 1), (1.5, 1)])),
    st.tuples(st.just("filters"), st.sampled_from([(), (Blur(radius=(2, 2)),)])),
)
with_layers = precondition(lambda self: self.world.layer_ids)
with_entities = precondition(lambda self: len(self.world))


def start_scene():
    tints = "#804020", "#20c060a0", "#4060ff80", "#c0c040c0"
    stack = tuple(
        LayerData(key, entities=(block(25 * at, 15 * at, 70, 60, tints[at]),))
        for at, key in enumerate("abcd")
    )
    strategies = ("RETAINED", None), ("CONTINUOUS", "b"), ("RETAINED", "c")
    plan = Plan(segments=tuple(SegmentDefinition(*each) for each in strategies))
    return Scene(stage=Stage((160, 120), "#202028"), layers=stack, plan=plan)


class Editing(RuleBasedStateMachine):
    def __init__(self, engine, reference):
        super().__init__()
        self.document = Document(start_scene())
        self.world, self.first_bytes = self.document.world, saved(self.document)
        self.renderer, self.reference, self.view = (
            engine.renderer,
            reference.renderer,
            View(self.world),
        )

    def teardown(self):
        self.document.history.jump(0)
        assert saved(self.document) == self.first_bytes
        self.renderer.forget(self.world)
        self.document.close()

    def layer_ids(self, numbers):
        ids = self.world.layer_ids
        return list(dict.fromkeys(ids[number % len(ids)] for number in numbers))

    def entity(self, number):
        ids = [
            key for x in self.world.layer_ids for key in self.world.ids[self.world.tree.order(x)]
        ]
        return ids[number % len(ids)]

    @property
    def segments(self):
        return edits.segments_drawn(self.world)

    @rule(at=places, tint=colors)
    def add_entity(self, at, tint):
        entities.add(self.document, block(0, 0, 40, 30).components, position=at, tint=tint)

    @with_entities
    @rule(number=picks, change=entity_values)
    def edit_entity(self, number, change):
        self.document.set(EditTarget.entities(self.entity(number)), *change)

    @with_entities
    @rule(number=picks, layer=st.none() | picks)
    def move_or_delete_entity(self, number, layer):
        if layer is None:
            entities.delete(self.document, [self.entity(number)])
        else:
            entities.move(
                self.document, [self.entity(number)], InsertionPoint(*self.layer_ids([layer]))
            )

    @with_layers
    @rule(numbers=several, change=layer_values)
    def edit_layers(self, numbers, change):
        self.document.set(EditTarget.layers(self.layer_ids(numbers)), *change)

    @with_layers
    @rule(number=picks, edit=st.sampled_from([layers.duplicate, layers.delete, edits.isolate]))
    def restructure(self, number, edit):
        edit(self.document, self.layer_ids([number]))

    @with_layers
    @rule(numbers=several, segment=picks, place=st.none() | picks)
    def drag_layers(self, numbers, segment, place):
        ids, segments = self.layer_ids(numbers), self.segments
        with suppress(EditError):  # as behind a screen layer
            if place is None:
                edits.move_apart(self.document, ids, segment % (len(segments) + 1))
            else:
                index = segment % len(segments)
                edits.move_into(
                    self.document, ids, index, place % (len(segments[index].layers) + 1)
                )

    @with_layers
    @rule(number=picks, how=st.sampled_from(["split", "merge", "switch"]), forward=st.booleans())
    def edit_plan(self, number, how, forward):
        order, index = self.world.layer_ids, number % len(self.segments)
        arguments = {
            "split": self.layer_ids([number]),
            "merge": (index, forward),
            "switch": (index,),
        }
        with suppress(EditError):
            getattr(edits, how)(self.document, *arguments[how])
        assert self.world.layer_ids == order

    @rule(steps=st.integers(-3, 3))
    def undo_or_redo(self, steps):
        history = self.document.history
        history.jump(min(max(history.position + steps, 0), len(history)))

    @rule(at=places, zoom=st.sampled_from([1, 1, 2]))
    def move_camera(self, at, zoom):
        self.document.set(SCENE, "camera.position", at)
        self.document.set(SCENE, "camera.zoom", zoom)

    @rule(size=st.sampled_from([(160, 120), (200, 90), (97, 131)]), corner=st.none() | places)
    def resize_or_pan(self, size, corner):
        self.view.size, self.view.window = size, corner and Window(*corner)

    @invariant()
    def cached_equals_live(self):
        fresh = World(self.world.to_scene())
        live = self.reference.capture(View(fresh, self.view.size, self.view.window, cache=False))
        self.reference.forget(fresh)
        assert np.abs(self.renderer.capture(self.view).astype(int) - live).max() <= 4
        snapshot = self.renderer.diagnostics(self.view)
        assert snapshot.valid
        assert all(segment.layer_count for segment in snapshot.segments)
        check_snapshot(snapshot, self.world)


def test_no_sequence_of_edits_breaks_the_plan_or_the_picture(gl):
    engines = [Engine(MemoryAssets(WHITE)) for _ in range(2)]
    try:
        amount = settings(max_examples=15, stateful_step_count=30)
        run_state_machine_as_test(lambda: Editing(*engines), settings=amount)
    finally:
        for engine in engines:
            engine.dispose()
