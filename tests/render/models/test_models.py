"""A model among the scene's other things."""

import numpy as np
import pytest
from msgspec.structs import replace

from assets.readers import read_model
from render.art.models import motion
from render.art.models.pose import pose_of
from render.scene import Animation, ColorMatrix, Key, Light, Model, Occluder, Stage, Track
from scripts.examples.gltf import GltfWriter, turns
from scripts.examples.windmill import write_windmill
from tests.render import test_cached_equals_live as general
from tests.render.lighting.reference import (
    GREY,
    box_corners,
    contribution,
    entity,
    error,
    night,
    pixel_centres,
    visibility,
)
from tests.render.models.samples import card, one_card, sampler, textured
from tests.render.random_scenes import Improviser
from tests.render.scenes import color_at, scene

CARD = Model("model", 40)
LAMP = Light(radius=150.0, falloff=1.0, height=60.0)


@pytest.fixture
def art(tmp_path):
    return lambda gltf: {"model": read_model(gltf.save(tmp_path / "model.glb"))}


def sliding(art):
    """A white card that goes one unit to the right in two seconds."""
    gltf = one_card()
    gltf.animation("slide", (0, "translation", [0, 2], [(0, 0, 0), (1, 0, 0)]))
    return art(gltf)


@pytest.mark.parametrize("zoom", [1, 50])
def test_edges_are_smooth_and_stay_sharp_when_enlarged(draw, art, zoom):
    model = Model("model", 30 / zoom, (0.0, 0.0, 20.0))
    cover = draw(scene(entity("it", 32, 24, model=model, scale=(zoom, zoom))), art(one_card()))
    cover = cover[..., 0] / 255
    assert cover.sum() == pytest.approx(30 * 30, rel=0.01)
    assert 80 < ((cover > 0.05) & (cover < 0.95)).sum() < 2 * 120


def test_a_fine_texture_is_averaged_in_a_small_picture(draw, art):
    gltf, stripes = GltfWriter(), np.indices((512, 512))[1] % 2 * 255
    card(gltf, textured(gltf, stripes, {"magFilter": 9728}))
    picture = draw(scene(entity("it", 32, 24, model=Model("model", 21))), art(gltf))
    assert np.abs(picture[16:32, 24:40, :3] - 127.5).max() < 2


@pytest.mark.parametrize(
    ("fields", "time", "left"),
    [
        ({}, 0.5, 15),
        ({}, 2.5, 15),
        ({"loop": False}, 9, 30),
        ({"speed": -1.0}, 0.5, 25),
        ({"speed": 0.0, "time": 2.0}, 0.5, 30),
        ({"period": 3.0, "speed": 0.5}, 1.5, 20),
        ({"animation": ""}, 0.5, 10),
    ],
)
def test_the_moment_of_the_animation(draw, art, fields, time, left):
    model = Model("model", 20, **{"animation": "slide"} | fields)
    picture = draw(scene(entity("it", 20, 24, model=model)), sliding(art), time)
    assert np.flatnonzero(picture[24, :, 0] > 127)[[0, -1]].tolist() == [left, left + 19]


def test_its_rotation_takes_keys(draw, art):
    keys = Key(0, (0, 0, 0)), Key(2, (0, 120, 0))
    turning = Animation("once", (Track("model.rotation", keys),))
    picture = draw(scene(entity("it", 32, 24, model=CARD, animation=turning)), art(one_card()), 1)
    assert picture[24, :, 0].sum() / 255 == pytest.approx(40 * np.cos(np.radians(60)), abs=0.4)


def test_it_is_drawn_again_only_when_it_changes_and_old_pictures_go(open_engine, art):
    model = Model("model", 20, animation="slide", loop=False)
    engine = open_engine(scene(entity("it", 20, 24, model=model)), sliding(art))
    device, held = engine.renderer.device, []
    for time in np.linspace(0, 2, 30):
        engine.capture(time)
        held.append(device.counts["textures"].live + device.counts["buffers"].live)
    assert held[-1] <= held[9]
    before = device.submissions
    engine.entity("it").position = 25, 20
    engine.capture(5)
    assert device.submissions == before + 1


def test_its_normals_take_the_light(draw, art):
    turned = replace(CARD, rotation=(-25.0, 35.0, 0.0))
    stage = Stage((128, 96), "#000000")
    made = night(
        entity("it", 64, 48, model=turned), entity("lamp", 110, 70, light=LAMP), stage=stage
    )
    x, y = np.radians([25, 35])
    normal = np.sin(y), -np.sin(x) * np.cos(y), np.cos(x) * np.cos(y)
    slope = (110 + 70j - pixel_centres()) / LAMP.height
    factor = normal[2] + normal[0] * slope.real + normal[1] * slope.imag
    expected = 255 * contribution(LAMP, 110, 70) * factor[..., None]
    assert error(draw(made, art(one_card()))[40:56, 56:72], expected[40:56, 56:72]) < 4


def test_what_it_emits_shines_in_the_dark_until_it_is_removed(open_engine, art):
    gltf = one_card()
    card(gltf, gltf.material((1, 1, 1), emissiveFactor=[1, 0.2159, 0]), translation=(1, 0, 0))
    engine = open_engine(night(entity("it", 40, 48, model=CARD)), art(gltf))
    picture = engine.capture(0)
    assert error(picture[48, [40, 80]], np.array([(0, 0, 0), (255, 128, 0)])) <= 2
    engine.world.set_component(engine.world.rows(["it"]), "model", None)
    assert not engine.capture(0)[..., :3].any()


def test_its_shadow_follows_its_outline(open_engine, art):
    it = entity("it", 50, 48, model=Model("model", 20, animation="slide"), occluder=Occluder())
    engine = open_engine(night(it, entity("lamp", 10, 30, light=LAMP)), sliding(art))
    for time in (0, 1.5):
        x = 50 + 10 * time
        seen = visibility(10, 30, [(box_corners(x, 48, 20, 20), False)], doubt=1.5)
        expected = GREY * contribution(LAMP, 10, 30) * seen
        expected[36:60, int(x) - 12 : int(x) + 12] = np.nan
        assert error(engine.capture(time), expected) < 4


def test_filters_apply_and_a_click_finds_its_pixels(open_engine, art):
    gltf, pixels = GltfWriter(), [[(255, 0, 0, 255), (255, 0, 0, 0)]]
    card(gltf, textured(gltf, pixels, {"magFilter": 9728}, alphaMode="MASK"))
    swap = ColorMatrix(matrix=tuple(np.eye(4, 5)[[1, 0, 2, 3]].ravel().tolist()))
    engine = open_engine(scene(entity("it", 32, 24, model=CARD, filters=(swap,))), art(gltf))
    assert color_at(engine.capture(0), 20, 24) == "#00ff00"
    assert [len(list(engine.renderer.pick(engine.view, x, 24))) for x in (5, 20, 44)] == [0, 1, 0]


def test_an_unknown_animation_is_named(open_engine, art):
    model = Model("model", animation="run")
    (problem,) = open_engine(scene(entity("it", model=model)), sliding(art)).problems()
    assert (
        problem.warning and problem.message == 'model: there is no animation "run"; it has "slide"'
    )


@pytest.mark.parametrize(("seed", "lit"), [(1, False), (2, True)])
def test_cached_equals_live(gl, tmp_path, seed, lit):
    models = {
        "all": read_model(sampler().save(tmp_path / "all.glb")),
        "turn": read_model(write_windmill(tmp_path / "mill.glb")),
    }

    class ModelImproviser(Improviser):
        def __init__(self, seed, lit):
            super().__init__(seed, lit)
            for name, data in models.items():
                self.assets.put(name, data)

        def remodel(self):
            name, rows = self.rng.choice(list(models)), self._rows(2)
            rotation = 10.0, self.rng.uniform(-60, 60), 0.0
            model = Model(name, 25, rotation, shading=0.5, animation=self.rng.choice(["", name]))
            for other in ("sprite", "shape"):
                self.world.set_component(rows, other, None)
            self.world.set_component(rows, "model", model)
            self.world.set_component(rows[:1], "occluder", Occluder())

    others = np.random.default_rng(seed).choice(Improviser.EDITS, 2).tolist()
    edits = [edit for other in others for edit in ("remodel", "tick", other)]
    general.play(
        seed, [(edit, seed * 99 + n) for n, edit in enumerate(edits)], lit, ModelImproviser
    )


def test_channels_with_the_same_times_are_sampled_together(art, monkeypatch):
    gltf = one_card()
    nodes = [gltf.add("nodes") for _ in range(8)]
    gltf.animation("fan", *((n, "rotation", [0, 2], turns(2, 0, 10 * n)) for n in nodes))
    calls, sampled = [], motion._sampled
    monkeypatch.setattr(motion, "_sampled", lambda *given: calls.append(1) or sampled(*given))
    matrices = motion.node_matrices(art(gltf)["model"], "fan", 0.5)[nodes]
    angles = np.degrees(np.arctan2(matrices[:, 1, 0], matrices[:, 0, 0]))
    assert angles == pytest.approx(10 * np.array(nodes) / 4, abs=1e-3)
    assert len(calls) == 1


def test_poses_share_their_indices(art):
    data, model = sliding(art)["model"], Model("model", animation="slide")
    first, second = (pose_of(data, model, moment).parts[0] for moment in (0, 1))
    assert first.indices is second.indices
