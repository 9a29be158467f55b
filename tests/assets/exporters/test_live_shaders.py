"""The compiler's passes and materials, run as GLSL ES, against the renderer."""

from contextlib import contextmanager

import numpy as np
import pytest
from msgspec.structs import replace

from assets.exporters.live import compile_scene
from render import scene as s
from render.draw.pipes.particles import ParticleDrawable
from render.geometry import EVERYWHERE, Box
from render.pipeline import View, Window
from render.scene.particles import PARTICLE_PRESETS
from render.scene.post import PRESETS
from tests.assets.exporters.live_scenes import FILTERS, PULSE, WALL
from tests.assets.exporters.reference_player import ReferencePlayer
from tests.assets.exporters.scenes import DISC, layer, moving, scene, thing

FRAME = Box(0, 0, 128, 96)
WIDE = {"sprite": replace(WALL["sprite"], size=(512, 384))}
BACKDROP = layer("wall", thing("wall", 64, 48, WIDE), thing("disc", 50, 30))


@contextmanager
def playing(project, made):
    compiled = compile_scene(job := project.job(made))
    assert not job.report
    with job.engine() as engine:
        yield ReferencePlayer(compiled, engine.renderer.device), engine


def drawn(engine, time, area=FRAME, **switches):
    """Premultiplied floats."""
    engine.advance(time)
    size = tuple(map(int, area.size))
    view = View(engine.world, size, Window(area.x0, area.y0), cache=False, **switches)
    pixels = engine.renderer.capture(view, time).astype(np.float32) / 255
    pixels[..., :3] *= pixels[..., 3:]
    return pixels


def decibels(found, expected):
    return -10 * np.log10(np.mean((found.clip(0, 1) - expected)[..., :3] ** 2) + 1e-12)


@pytest.mark.parametrize("name", FILTERS)
def test_passes_give_the_renderers_filter(project, name):
    with playing(project, scene(BACKDROP, filters=(FILTERS[name],))) as (player, engine):
        chain = player.scene.looks[0].filters
        area = FRAME.grown(min(int(chain.padding) + 1, 128))
        plain = drawn(engine, 1.3, area, scene_filters=False)
        assert decibels(player.filtered(chain, 1.3, plain, area, FRAME), drawn(engine, 1.3)) > 42


def test_a_keyframed_blur_changes_its_passes(project):
    tracks = moving("filters.0.radius", (0, 0), (12, 12), "sine", "pingpong")
    made = scene(BACKDROP, filters=(s.Blur(),), animation=tracks)
    with playing(project, made) as (player, engine):
        chain, area = player.scene.looks[0].filters, FRAME.grown(40)
        for time in (0.3, 1.1, 2.5, 7.4):
            plain = drawn(engine, time, area, scene_filters=False)
            assert (
                decibels(player.filtered(chain, time, plain, area, FRAME), drawn(engine, time)) > 42
            )


def test_the_cameras_blur_goes_by_its_radius(project):
    with playing(project, scene(BACKDROP, camera=s.Camera(focus=2, aperture=7.3))) as (
        player,
        engine,
    ):
        chain, area = player.scene.defocus[player.scene.layers[0].defocus], FRAME.grown(40)
        sharp = drawn(engine, 0, area, camera=s.Camera())
        assert decibels(player.filtered(chain, 7.3, sharp, area, FRAME), drawn(engine, 0)) > 42


@pytest.mark.parametrize("preset", [name for name in PRESETS if name != "neutral"])
def test_passes_give_the_renderers_post(project, preset):
    post = s.Post(preset, lens=0.2 * (preset == "dream"), posterize=0)
    with playing(project, scene(BACKDROP, post=post)) as (player, engine):
        plain = drawn(engine, 0.7, post=False)
        found = player.filtered(player.scene.looks[0].post, 0.7, plain, FRAME, FRAME)
        assert decibels(found, drawn(engine, 0.7)) > 42


@pytest.mark.parametrize("tracks", [None, moving("fog.density", 0.2, 0.9, loop="pingpong")])
def test_fog_drifts_for_ever(project, tracks):
    fog = s.ScreenFog(density=0.9, wisps=0.7, wisp_size=40, ground=0.5, speed=np.pi / 6)
    with playing(project, scene(fog=fog, animation=tracks)) as (player, engine):
        for time in (0, 2.6, 100.3):
            found = player.shade(player.scene.looks[0].fog, time, (128, 96))
            assert decibels(found, drawn(engine, time, transparent=True)) > 42


def test_a_bank_of_fog_fills_its_box(project):
    bank = thing("mist", 0, 0, {"fog": s.Fog(size=(100, 40), density=0.9, wisps=0.5, wisp_size=20)})
    with playing(project, scene(layer("air", bank))) as (player, engine):
        (patch,) = player.scene.layers[0].nodes[0].art
        box = Box(*patch.box).rounded_out()
        found = player.shade(patch.material, 4.2, box.size)
        assert decibels(found, drawn(engine, 4.2, box, transparent=True)) > 40


@pytest.mark.parametrize(
    "shader",
    [
        *(s.Shader(kind, scale=6) for kind in ("flash", "dissolve", "chroma", "wave")),
        s.Shader("sway", sway=0.25),
        s.Shader("custom", fragment=PULSE),
    ],
    ids=lambda shader: shader.kind,
)
def test_sprite_shaders_give_the_renderers_picture(project, shader):
    made = scene(layer("main", thing("disc", 40, 30, DISC | {"shader": shader})))
    compiled = compile_scene(project.job(made))
    with playing(project, made) as (player, engine):
        (sprite,) = player.scene.layers[0].nodes[0].art
        art = compiled.cut(sprite.frames[0]).astype(np.float32) / 255
        art[..., :3] *= art[..., 3:]
        a, _, _, d, x, y = sprite.frames[0].matrix
        box = Box.of(40 + x, 30 + y, 24 * a, 24 * d).rounded_out()
        found = player.shade(sprite.material, 0.9, box.size, uPicture=art)
        assert decibels(found, drawn(engine, 0.9, box, transparent=True)) > 42


@pytest.mark.parametrize("name", [*PARTICLE_PRESETS, "burst", "looped", "moved"])
def test_particles_are_the_editors_own(project, name):
    plain = s.Particles(max_particles=24, speed_variance=30, end_rotation=90, seed=5, area=(9, 9))
    settings = PARTICLE_PRESETS | {
        "burst": replace(plain, duration=0.5, lifespan=30, max_particles=600),
        "looped": replace(plain, period=3),
    }
    components = {"particles": settings.get(name, plain)}
    if name == "moved":
        components["animation"] = moving("position", (0, 0), (80, 20), "sine", "pingpong")
    with playing(project, scene(layer("main", thing("dust", 0, 0, components)))) as (
        player,
        engine,
    ):
        (emitter,) = player.scene.layers[0].nodes[0].art
        for time in (0.45, 20.2):
            engine.advance(time)
            (own,) = engine.renderer.draw_order(engine.world, "main", time)
            assert isinstance(own.drawable, ParticleDrawable)
            (quads,) = own.drawable.parts(EVERYWHERE)
            a, b, c, d, x, y = quads.placement
            expected = np.column_stack([x, y, x + a + c, y + b + d, quads.colors])
            found = player.particles(emitter, time)
            assert found.shape == expected.shape
            assert np.abs(found - expected)[:, :4].max() < 0.5
            assert np.abs(found - expected)[:, 4:].max() < 0.04
