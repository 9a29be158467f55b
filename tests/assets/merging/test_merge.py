"""Three-way merges of scenes. Edits are made on a scene's plain data, as a branch would."""

import random

import numpy as np
import pytest
from msgspec.structs import replace

from assets import decode_scene, encode_scene
from assets.merging import merge_scenes
from assets.merging.order import merge_order
from assets.merging.trees import TreeMerger
from render.ecs import EntitySnapshot, InsertionPoint, World
from render.scene import (
    Animation,
    Blur,
    EntityData,
    Haze,
    Key,
    Layer,
    LayerData,
    Light,
    Mask,
    Mesh,
    Plan,
    Scene,
    SegmentDefinition,
    TileMap,
    Tileset,
    Track,
    with_cells,
)
from render.scene.structure import Instance
from render.scene.tile_grid import filled_cells
from render.scene.tiles import FLIP_X, TILE_ID
from render.segments import resolve
from tests.assets.random_data import RandomData


def scene(**layers):
    return Scene(layers=tuple(LayerData(key, entities=tuple(held)) for key, held in layers.items()))


def thing(key, *children, position=(0.0, 0.0), **components):
    return EntityData(key, position=position, components=components, children=children)


def merged_part(base, ours, theirs):
    """Of one component, with the places of the conflicts."""
    sides = (scene(main=[thing("it", **({"part": x} if x else {}))]) for x in (base, ours, theirs))
    result, conflicts = merge_scenes(*sides)
    return result.layers[0].entities[0].components.get("part"), [c.path[2:] for c in conflicts]


def painted(tile_map, cells):
    (columns, rows), values = np.array(list(cells)).T, np.array(list(cells.values()), np.uint32)
    return replace(tile_map, chunks=with_cells(tile_map.chunks, columns, rows, values))


def tiles_of(tile_map):
    """{(column, row): (image, tile, flags)}"""
    found = {}
    for column, row, value in zip(
        *(a.tolist() for a in filled_cells(tile_map.chunks)), strict=True
    ):
        earlier = [each for each in tile_map.tilesets if each.first_id <= value & TILE_ID]
        tileset = max(earlier, key=lambda each: each.first_id)
        found[column, row] = tileset.image, (value & TILE_ID) - tileset.first_id, value & ~TILE_ID
    return found


def parents(of):
    found, waiting = {}, [(("layer", x.id), e) for x in of.layers for e in x.entities]
    for parent, entity in waiting:
        assert entity.id not in found
        found[entity.id] = parent
        waiting += [(entity.id, child) for child in entity.children]
    return found


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        ("ab", "abX", "abY", "abXY"),
        ("ab", "Xab", "aYb", "XaYb"),
        ("abc", "cab", "abcY", "cabY"),
        ("abcdef", "bcadef", "abcfde", "bcafde"),
        ("abc", "ac", "abYc", "aYc"),
        ("a", "aX", "aYX", "aYX"),
    ],
)
def test_orders_merge(base, ours, theirs, expected):
    assert merge_order(base, ours, theirs, set(expected)) == (list(expected), [])


def test_one_thing_moved_to_two_places_is_a_conflict():
    assert merge_order("abcde", "bcade", "bcdea", set("abcde")) == (list("bcade"), ["a"])


def test_fields_merge_and_ours_wins_where_both_changed_one():
    ours, theirs = Light(radius=5.0, color="#ff0000"), Light(radius=7.0, intensity=0.5)
    assert merged_part(Light(), ours, theirs) == (replace(ours, intensity=0.5), [("radius",)])


def test_overrides_merge_by_part_and_field():
    base = Instance("a.scene.json", {"lamp": {"alpha": 0.5}})
    ours = replace(base, overrides={"lamp": {"alpha": 0.5, "light.color": "#ff0000"}})
    theirs = replace(base, overrides={"lamp": {}, "post": {"rotation": 3}})
    expected = {"lamp": {"light.color": "#ff0000"}, "post": {"rotation": 3}}
    assert merged_part(base, ours, theirs) == (replace(base, overrides=expected), [])


def test_keys_merge_by_time():
    def keyed(*times):
        return Animation(tracks=(Track("alpha", tuple(Key(t, t) for t in times)),))

    assert merged_part(keyed(0, 9), keyed(0, 5, 9), keyed(0, 2, 9)) == (keyed(0, 2, 5, 9), [])


def test_filters_merge_by_type():
    base = Scene(filters=(Blur(),))
    ours, theirs = Scene(filters=(Haze(), Blur())), Scene(filters=(Blur(quality=3),))
    assert merge_scenes(base, ours, theirs) == (Scene(filters=(Haze(), Blur(quality=3))), [])


def test_fields_that_must_agree_stay_ours():
    corners = ((0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0))
    base = Mesh(vertices=corners, uvs=corners, indices=(0, 1, 2))
    ours = replace(base, vertices=corners[:3], uvs=corners[:3])
    assert merged_part(base, ours, replace(base, indices=(1, 2, 3))) == (ours, [()])


def test_cells_merge_one_by_one():
    base = painted(TileMap(tilesets=(Tileset(image="a"),)), {(0, 0): 1, (1, 0): 1, (2, 0): 1})
    ours = painted(base, {(0, 0): 2, (2, 0): 3, (-40, 5): 4})
    theirs = painted(base, {(1, 0): 0, (2, 0): 5, (3, 0): 6})
    expected = painted(ours, {(1, 0): 0, (3, 0): 6})
    assert merged_part(base, ours, theirs) == (expected, [("chunks",)])


def test_cells_keep_their_tiles_when_tilesets_are_renumbered_added_or_removed():
    a, b, c = Tileset(1, image="a"), Tileset(11, image="b"), Tileset(21, image="c")
    base = painted(TileMap(tilesets=(a, b, c)), {(0, 0): 12, (9, 9): 21})
    ours = replace(base, tilesets=(a, b, c, Tileset(31, image="mine")))
    ours = painted(ours, {(1, 0): 13 | FLIP_X, (2, 0): 33, (3, 0): 22})
    theirs = TileMap(tilesets=(a, replace(b, first_id=21), Tileset(31, image="other")))
    theirs = painted(theirs, {(0, 0): 22, (4, 0): 15, (5, 0): 31})
    result, conflicts = merged_part(base, ours, theirs)
    assert not conflicts
    assert tiles_of(result) == {
        (0, 0): ("b", 1, 0),
        (1, 0): ("b", 2, FLIP_X),
        (2, 0): ("mine", 2, 0),
        (3, 0): ("c", 1, 0),
        (4, 0): ("a", 14, 0),
        (5, 0): ("other", 0, 0),
    }


def test_what_they_add_to_a_layer_that_we_removed_lands_nowhere_else():
    base = scene(gone=[], kept=[thing("moved")])
    ours, theirs = scene(kept=[thing("moved")]), scene(gone=[thing("new"), thing("moved")], kept=[])
    result, conflicts = merge_scenes(base, ours, theirs)
    assert result == ours
    assert {each.owner for each in conflicts} == {'entity "new"', 'entity "moved"'}


def test_a_layer_that_they_removed_stays_for_what_we_added():
    ours = scene(main=[thing("old"), thing("new")])
    result, [conflict] = merge_scenes(scene(main=[thing("old")]), ours, scene())
    assert (result, conflict.owner) == (scene(main=[thing("new")]), 'layer "main"')


def test_an_entity_that_they_removed_stays_for_our_new_mask():
    base = scene(main=[thing("a"), thing("hole")])
    ours = scene(main=[thing("a", mask=Mask("hole")), thing("hole")])
    result, conflicts = merge_scenes(base, ours, scene(main=[thing("a")]))
    assert (result, len(conflicts)) == (ours, 1)


def test_two_moves_make_no_cycle():
    base, ours = scene(main=[thing("a"), thing("b")]), scene(main=[thing("a", thing("b"))])
    result, conflicts = merge_scenes(base, ours, scene(main=[thing("b", thing("a"))]))
    assert (result, len(conflicts)) == (ours, 1)


def test_our_position_keeps_our_parent():
    base = scene(main=[thing("group"), thing("a")])
    ours = scene(main=[thing("group"), thing("a", position=(5.0, 5.0))])
    theirs = scene(main=[thing("group", thing("a", position=(-90.0, 0.0)))])
    assert merge_scenes(base, ours, theirs).scene == ours


def test_a_segment_whose_first_layer_is_removed_starts_at_the_next():
    def planned(start):
        return Plan(
            segments=(SegmentDefinition("RETAINED"), SegmentDefinition("CONTINUOUS", start))
        )

    base = scene(a=[], b=[], c=[])
    result, _ = merge_scenes(base, replace(base, plan=planned("b")), scene(a=[], c=[]))
    assert result.plan == planned("c")


def _start():
    tile_map = painted(TileMap(tilesets=(Tileset(image="a"),)), {(x, 0): 1 for x in range(40)})
    groups = {
        f"l{n}": [thing(f"e{n}{k}", thing(f"e{n}{k}c"), light=Light()) for k in range(4)]
        for n in range(3)
    }
    return scene(**groups, tiles=[thing("map", tileMap=tile_map)])


def _edit(rng, tag, subjects, cells, rearranges):
    """A function that makes one random edit of a world, to one of `subjects` or of `cells`."""
    key, other, layer = rng.choice(subjects), rng.choice(subjects), f"l{rng.randrange(3)}"
    number, cell = rng.random(), rng.choice(cells)

    def add_layer(world):
        layers = list(world.authored_layers)
        layers.insert(int(number * len(layers)), Layer(tag))
        world.set_layers(layers)
        world.create(tag, ids=[tag])

    def paint(world):
        tile_map = world.authored_component(world.row("map"), "tileMap")
        world.set_component(world.row("map"), "tileMap", painted(tile_map, {cell: int(number * 9)}))

    def remove_layer(world):
        world.set_layers([each for each in world.authored_layers if each.id != layer])

    block = EntitySnapshot.of([thing(tag)])
    edits = [
        add_layer,
        paint,
        lambda w: w.insert(block, InsertionPoint(layer)),
        lambda w: w.insert(block, InsertionPoint(parent=key)),
        lambda w: w.set_authored(w.row(key), "position", (number, 1)),
        lambda w: w.set_component(w.row(key), "light", Light(radius=1 + number)),
        lambda w: w.move(w.row(key), InsertionPoint(layer)),
        lambda w: w.move(w.row(key), InsertionPoint(parent=other)),
        lambda w: w.destroy(w.row(key)),
    ]
    return rng.choice([*edits, *[remove_layer] * rearranges])


def _after(start, edits):
    world = World(start)
    for edit in edits:
        try:
            edit(world)
        except (KeyError, ValueError):  # its subject has gone, or it would be its own parent
            continue
    return world.to_scene()


def _content(of):
    """All but the order of siblings and layers, where either side's may come first."""
    flat = [entity for layer in of.layers for entity in layer.entities]
    for entity in flat:
        flat += entity.children
    values = {entity.id: replace(entity, children=()) for entity in flat}
    return sorted(layer.id for layer in of.layers), parents(of), values


@pytest.mark.parametrize("first_seed", (0, 40))
def test_independent_edits_always_merge(first_seed):
    start = _start()
    for seed in range(first_seed, first_seed + 40):
        rng = random.Random(seed)
        roots = [key for key in parents(start) if len(key) == 3 and key != "map"]
        rng.shuffle(roots)
        edits = [
            [
                _edit(rng, f"new{side}{n}", subjects, [(x, 0) for x in range(side, 60, 2)], False)
                for n in range(8)
            ]
            for side in (0, 1)
            for subjects in [[key + end for key in roots[side::2] for end in ("", "c")]]
        ]
        ours, theirs = (_after(start, each) for each in edits)
        result, conflicts = merge_scenes(start, ours, theirs)
        assert conflicts == [], seed
        assert _content(result) == _content(_after(ours, edits[1])), seed


def test_any_edits_give_a_scene_that_opens_with_each_entity_under_a_parent_that_it_had():
    start = _start()
    starts = SegmentDefinition("RETAINED"), SegmentDefinition("CONTINUOUS", "tiles")
    start = replace(start, plan=Plan(segments=starts))
    subjects, disputes = sorted(parents(start))[:6], 0
    for seed in range(120):
        rng = random.Random(seed)
        ours, theirs = (
            _after(start, [_edit(rng, f"n{side}{n}", subjects, [(0, 0)], True) for n in range(8)])
            for side in (0, 1)
        )
        result, conflicts = merge_scenes(start, ours, theirs)
        assert decode_scene(encode_scene(result)) == result, seed
        faults = [resolve(s.plan, [x.id for x in s.layers]).fault for s in (result, ours, theirs)]
        assert not faults[0] or any(faults[1:]), seed
        before, our, their, after = map(parents, (start, ours, theirs, result))
        assert all(parent in (our.get(k), their.get(k)) for k, parent in after.items()), seed
        assert our.keys() - before.keys() <= after.keys(), seed
        assert conflicts or their.keys() - before.keys() <= after.keys(), seed
        disputes += bool(conflicts)
    assert disputes > 60


def test_scenes_with_every_declared_field_merge_into_one_that_opens():
    for seed in range(60):
        base, ours, theirs = (RandomData(random.Random(3 * seed + n)).scene() for n in range(3))
        base, ours, theirs = (replace(each, source=None) for each in (base, ours, theirs))
        decode_scene(encode_scene(merge_scenes(base, ours, theirs).scene))
        assert merge_scenes(base, ours, base) == merge_scenes(base, ours, ours) == (ours, [])


def test_what_neither_side_touched_is_taken_whole():
    def side(position, *more):
        still = thing("still", thing("leaf"))
        return scene(main=[thing("group", still, thing("moved", position=position), *more)])

    sides = side((0, 0)), side((1, 0)), side((0, 0), thing("new"))
    merger = TreeMerger([each.layers for each in sides], [])
    assert merger.layers() == side((1, 0), thing("new")).layers
    assert {name for _, name in merger.nodes} == {"main", "group", "moved", "new"}
