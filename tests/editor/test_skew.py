"""A skew keeps a shape wherever an uneven scale would change it."""

import math

import numpy as np
import pytest

from assets import decode_scene, encode_scene
from editor.edits import entities, transforms
from editor.target import EditTarget
from render.animation import Animator
from render.ecs import InsertionPoint, World
from render.geometry import Affine
from render.runtime import Engine
from render.scene import Animation, EntityData, Key, LayerData, Scene, Track


def world_of(*entities):
    return World(Scene(layers=(LayerData("a", entities=entities),)))


def test_it_turns_the_y_axis_alone_and_is_saved():
    world = world_of(EntityData("e", rotation=20, scale=(2, 3), skew=25))
    world = World(decode_scene(encode_scene(world.to_scene())))
    x, y = math.radians(20), math.radians(20 + 90 + 25)
    axes = 2 * math.cos(x), 2 * math.sin(x), 3 * math.cos(y), 3 * math.sin(y)
    assert world.matrix(0)[:4] == pytest.approx(axes)


def test_it_is_keyframed():
    leaning = Animation(tracks=(Track("skew", (Key(0, 0), Key(1, 60))),))
    world = world_of(EntityData("e", components={"animation": leaning}))
    Animator(world).apply(0.5)
    assert world.matrix(0)[2:4] == pytest.approx((-0.5, math.sqrt(3) / 2))


@pytest.mark.parametrize("scale", [(1, 1), (-2, 1), (1, -2), (-1, -3)])
@pytest.mark.parametrize("outer", [(3, 1), (-3, 1), (0.5, -4)])
def test_attach_keeps_the_shape(scale, outer):
    parent = EntityData("p", rotation=10, scale=outer, skew=-15)
    with Engine(world=world_of(parent, EntityData("c", "", (5, 6), 45, scale))) as engine:
        child = engine.entity("c")
        before = child.world_matrix
        engine.entity("p").attach(child)
        assert child.world_matrix == pytest.approx(before) and child.skew


def test_regrouping_and_stretching_keep_the_shape(document):
    world, rock = document.world, EditTarget.entities("rock1")
    document.set(EditTarget.entities("rock2"), "scale", (3, 1))
    document.set(rock, "rotation", 45)
    row = world.row("rock1")
    before = world.matrix(row)
    entities.move(document, rock.ids, InsertionPoint(parent="rock2"))
    assert world.matrix(row) == pytest.approx(before, abs=1e-6)
    entities.move(document, rock.ids, InsertionPoint("mid"))
    assert document.get(rock, "skew") == pytest.approx(0, abs=1e-6)
    stretched = Affine.of(scale=(2, 1)) @ before
    transforms.place(document, rock.ids, np.array(stretched)[:, None])
    assert world.matrix(row) == pytest.approx(stretched, abs=1e-6)
