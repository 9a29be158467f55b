import math
import random
import weakref
from contextlib import suppress

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from editor.commands.layers import PlannedSegment, segments_of
from editor.document import Document
from editor.edits import MIXED, EditError, entities, layers, transforms
from editor.target import SCENE, EditTarget
from render.ecs import ChangeKind, InsertionPoint
from render.geometry import Affine
from render.scene import AssetPending, Blur, Light, Mask, Plan, Property
from tests.editor.fixtures import saved

HERO, ROCKS = EditTarget.entities("hero"), EditTarget.entities(["rock1", "rock2"])


def order(document, layer):
    return document.world.ids[document.world.tree.order(layer)].tolist()


def matrix(document, entity_id):
    return document.world.matrix(document.world.row(entity_id))


def test_any_value_by_its_path(document):
    before = saved(document)
    document.set(HERO, "light", Light())
    document.set(HERO, "light.coneSoftness", np.float64(0.5))
    document.set(ROCKS, "position.1", 7)
    document.update(EditTarget.layers("far"), "filters", lambda chain: (*chain, Blur()))
    document.set(EditTarget.layers("far"), "filters.0.radius", [1, 2])
    document.set(SCENE, "camera.zoom", 2)
    document.set(HERO, ("game.health",), {"points": 3})
    assert document.get(HERO, "light") == Light(cone_softness=0.5)
    assert document.get(ROCKS, "position") is MIXED and document.get(ROCKS, "position.1") == 7
    assert document.get_all(ROCKS, "position") == [(50, 7), (260, 7)]
    assert document.world.layer("far").filters == (Blur(radius=(1.0, 2.0)),)
    assert document.get(HERO, ("game.health", "points")) == 3
    assert document.get(HERO, "filters") == ()
    assert document.history.undo_labels[-2] == "Set camera zoom of Scene"
    document.history.jump(0)
    assert saved(document) == before


@pytest.mark.parametrize(
    ("target", "path", "value"),
    [
        (HERO, "rotation", math.nan),
        (HERO, "position.0", math.inf),
        (ROCKS, "position", np.array([[0, 0], [0, math.nan]])),
        (HERO, "alpha", 1.5),
        (HERO, "tint", "red"),
        (HERO, "name", "\ud800"),
        (HERO, "sprite.size", (math.nan, 1)),
        (HERO, "sprite.colour", 1),
        (HERO, "light", Light(intensity=17)),
        (HERO, "filters", (Blur(radius=(-1, 0)),)),
        (HERO, ("game.health",), {"points": math.nan}),
        (EditTarget.layers("far"), "parallax", (math.inf, 1)),
        (EditTarget.layers("far"), "id", "other"),
        (SCENE, "post.vignette", math.nan),
        (SCENE, "properties", (Property("a", "float", math.inf),)),
    ],
)
def test_a_bad_value_never_gets_in(document, target, path, value):
    before = saved(document)
    with pytest.raises(EditError):
        document.set(target, path, value)
    assert saved(document) == before and len(document.history) == 0


def test_panels_hear_once_of_many_edits(document):
    at_once, gathered = [], []
    document.changed.connect(at_once.append)
    document.refreshed.connect(gathered.append)
    for x in range(5):
        document.set(HERO, "position.0", x)
    document.flush()
    assert len(at_once) == 5 and [c.keys(ChangeKind.FIELD) for c in gathered] == [{"position"}]


def test_undoing_a_delete_restores_place_and_selection(document):
    document.select(["rock1", "hat"])
    entities.delete(document, document.selection.ids)
    assert order(document, "mid") == ["rock2"] and not document.selection
    document.history.undo()
    assert order(document, "mid") == ["rock1", "rock2"]
    assert document.selection.ids == ("rock1", "hat")
    assert document.world.ids[document.selection.rows].tolist() == ["rock1", "hat"]


def test_reparenting_keeps_the_world_position(document):
    document.set(HERO, "rotation", 30)
    document.set(HERO, "scale", (-2, 2))
    document.set(EditTarget.layers("mid"), "offset", (5, 0))
    entities.move(document, ["rock1"], InsertionPoint(parent="hat"))
    assert order(document, "actors") == ["hero", "hat", "rock1"]
    assert matrix(document, "rock1") == pytest.approx(Affine.of((55, 150)), abs=1e-6)
    with pytest.raises(EditError, match="cycle"):
        entities.move(document, ["hero"], InsertionPoint(parent="rock1"))


def test_a_half_turn_stays_a_rotation_and_a_mirror_a_flip(document):
    transforms.place(document, ["rock1"], transforms.as_column(Affine.of(rotation=180)))
    transforms.place(document, ["rock2"], transforms.as_column(Affine.of(scale=(-1, 1))))
    assert document.get_all(ROCKS, "rotation") == [180, 0]
    assert document.get_all(ROCKS, "scale") == [(1, 1), (-1, 1)]


def test_duplicates_stand_in_front_of_their_originals_with_their_own_masks(document):
    document.set(HERO, "mask", Mask("hat"))
    first, second, hero = entities.duplicate(document, ["rock1", "rock2", "hero"])
    assert order(document, "mid") == ["rock1", first, "rock2", second]
    assert document.get(EditTarget.entities(hero), "mask.entity") == order(document, "actors")[3]


def test_group_and_ungroup(document):
    before = saved(document)
    group = entities.group(document, ROCKS.ids)
    assert order(document, "mid") == [group, "rock1", "rock2"]
    assert document.get_all(ROCKS, "position") == [(-105, 0), (105, 0)]
    entities.ungroup(document, [group])
    assert saved(document) == before and document.selection.ids == ROCKS.ids


def test_reorder(document):
    third = entities.add(document, spot=InsertionPoint("mid"))
    entities.reorder(document, ["rock1"], "forward")
    assert order(document, "mid") == ["rock2", "rock1", third]
    entities.reorder(document, [third], "back")
    entities.reorder(document, [third], "backward")
    assert order(document, "mid") == [third, "rock2", "rock1"] and len(document.history) == 3


def test_boundaries_follow_the_layers(document):
    layers.move(document, ["mid"], None)
    assert segments_of(document.world) == [
        ("RETAINED", ("far",)),
        ("CONTINUOUS", ("actors", "mid")),
    ]
    layers.delete(document, ["actors"])
    assert document.world.settings.plan.segments[1].start_layer_id == "mid"
    layers.delete(document, ["far"])
    assert segments_of(document.world) == [("CONTINUOUS", ("mid",))]
    document.history.jump(0)
    document.set(EditTarget.layers("far"), "space", "screen")
    assert segments_of(document.world) == [
        ("RETAINED", ("mid",)),
        ("CONTINUOUS", ("actors", "far")),
    ]


def test_an_invalid_plan_is_left_for_the_user_to_mend(document):
    broken = Plan(segments=())
    document.world.set_settings(replace(document.world.settings, plan=broken))
    layers.add(document)
    assert document.world.settings.plan == broken


@pytest.mark.parametrize("seed", range(6))
def test_random_edits_keep_the_plan_valid_and_undo_to_the_same_bytes(document, seed):
    chance, world = random.Random(seed), document.world

    def some(ids):
        return chance.sample(ids, min(len(ids), chance.randint(1, 3)))

    def edit():
        ids, keys = some(world.ids[world.alive].tolist()), [layer.id for layer in world.layers]
        choices = [lambda: layers.add(document), lambda: entities.add(document, rotation=40)]
        if keys:
            cut, mixed = chance.randrange(len(keys)), chance.sample(keys, len(keys))
            parts = [
                PlannedSegment("RETAINED", mixed[:cut]),
                PlannedSegment("CONTINUOUS", mixed[cut:]),
            ]
            choices += [
                lambda: layers.arrange(document, parts),
                lambda: layers.delete(document, some(keys)[:1]),
                lambda: layers.duplicate(document, some(keys)[:1]),
                lambda: layers.move(document, some(keys), chance.choice([None, *keys])),
                lambda: document.set(EditTarget.layers(some(keys)), "space", "screen"),
            ]
        if ids:
            choices += [
                lambda: entities.delete(document, ids[:1]),
                lambda: entities.duplicate(document, ids),
                lambda: entities.group(document, ids),
                lambda: entities.ungroup(document, ids),
                lambda: entities.reorder(document, ids, chance.choice(["forward", "back"])),
                lambda: entities.move(document, ids, InsertionPoint(chance.choice(keys))),
                lambda: document.set(EditTarget.entities(ids), "scale", (-1, chance.random() + 1)),
            ]
        chance.choice(choices)()

    states = {0: saved(document)}
    for _ in range(50):
        with document.transaction("Several"):
            for _ in range(chance.randint(1, 3)):
                edit()
        states[document.history.position] = saved(document)
        assert segments_of(world) is not None
    for position in chance.sample(list(states), len(states)):
        document.history.jump(position)
        assert saved(document) == states[position]


def test_the_editor_passes_on_the_current_documents_signals(editor, document):
    heard = []
    editor.selection_changed.connect(lambda: heard.append(editor.document.target))
    document.select(["hero"])
    editor.remove_document(document)
    document.select(["hat"])
    assert heard == [HERO] and editor.documents == [editor.document]


def test_closing_lets_go_of_the_art_without_a_collection(qapp, tmp_path):
    Image.new("RGBA", (2, 2)).save(tmp_path / "a.png")
    document = Document(folder=tmp_path)
    with suppress(AssetPending):
        document.assets.image("a.png")
    document.assets.wait()
    pixels = weakref.ref(document.assets.image("a.png"))
    assert pixels() is not None
    document.close()
    assert pixels() is None
