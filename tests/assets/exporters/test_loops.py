"""`render --loop`: everything comes round, and only what cannot is dissolved."""

import numpy as np
import pytest
from msgspec.structs import replace

from assets import AssetLibrary
from assets.exporters import PictureOptions, export_picture
from assets.exporters.clips.looping import looped
from assets.exporters.clips.retiming import Retiming, animation_length
from render import scene as s
from render.ecs import World
from render.scene.animation import Timeline
from tests.assets.exporters.peers import pixels_of
from tests.assets.exporters.scenes import box, layer, scene, thing

BLOCK = box(16, 16, "#ff0000")
PULSE = """#version 330 core
uniform float uTime;
out vec4 color;
void main() { color = vec4(0.0, uTime / 8.0, 0.0, 1.0); }"""


def keyed(loop, *keys, field="position"):
    return s.Animation(loop, (s.Track(field, tuple(s.Key(*key) for key in keys)),))


def one(components, **settings):
    return scene(layer("main", thing("it", 64, 48, components)), **settings)


def sliding(loop, *keys):
    return one(BLOCK | {"animation": keyed(loop, *((time, (x, 48)) for time, x in keys))})


def flipping(**book):
    return one({"sprite": s.Sprite("tiles.png", grid=s.Grid((8, 8)), flipbook=s.Flipbook(**book))})


def clip(project, shown, seconds=2, fps=10, allow_scripts=False, **options):
    job = project.job(shown)
    job.allow_scripts = allow_scripts
    options = PictureOptions(seconds=seconds, fps=fps, loop=True, **options)
    export_picture(job, project.root / "f" / "%03d.png", options)
    project.report = "\n".join(job.report)
    return np.array([pixels_of(file) for file in sorted((project.root / "f").iterdir())], int)


def block_places(frames):
    """It fails on a ghost, which is not wholly red."""
    columns = [np.flatnonzero((frame[48] == (255, 0, 0, 255)).all(axis=1)) for frame in frames]
    assert min(map(len, columns)) >= 15
    return np.array([each.mean() + 0.5 for each in columns])


TILE = s.Tile(0, frames=(s.TileFrame(0, 0.3), s.TileFrame(1, 0.25)))
TILES = s.TileMap(
    (8, 8),
    tilesets=(s.Tileset(image="tiles.png", tile_size=(8, 8), tiles=(TILE,)),),
    chunks=s.with_cells((), np.array([0]), np.array([0]), np.array([1], np.uint32)),
)
SWING = keyed("pingpong", (0, (20, 48)), (0.9, (100, 48)))
MOVING = {
    **{name: one({"particles": each}) for name, each in s.PARTICLE_PRESETS.items()},
    "burst": one({"particles": s.Particles(duration=0.3, speed=10)}),
    "few particles": one({"particles": s.Particles(max_particles=2, lifespan=9, speed=4)}),
    "trail": one({"particles": s.Particles(speed=10), "animation": SWING}),
    "fog": one({"fog": s.Fog(size=(120, 80), density=1)}, fog=s.ScreenFog(density=1, layers=1)),
    "wisps": one({}, fog=s.ScreenFog(density=1, wisps=1, wisp_size=30)),
    "water": one(BLOCK, filters=(s.Water(level=60),)),
    "shafts": one(box(16, 16, "#ffffff"), filters=(s.LightShafts(origin=(64, 48), radius=90),)),
    "sway": one({"sprite": s.Sprite("tiles.png"), "shader": s.Shader("sway")}),
    "flicker": one({"light": s.Light(flicker=s.Flicker(0.8))}, ambient=s.Ambient(0.9)),
    "flipbook": flipping(fps=7),
    "flipbook back": flipping(fps=9, loop="pingpong"),
    "flipbook once": flipping(loop="once"),
    "tiles": one({"tileMap": TILES}),
    "keys": sliding("repeat", (0, 20), (0.3, 90), (0.7, 20)),
    "keys once": sliding("once", (0, 20), (0.3, 90), (0.7, 20)),
    "camera": one(BLOCK, animation=keyed("repeat", (0, 1), (1.5, 2), field="camera.zoom")),
}


@pytest.mark.parametrize("name", MOVING)
def test_it_comes_round_without_a_dissolve(project, name):
    length = 37 / 25  # no whole number of the particles' steps
    job, numbers = looped(project.job(MOVING[name]), Retiming(0, length, 37), lambda e: e.view)
    with job.engine() as engine:
        first, second = (
            np.array([engine.capture(lap * length + time) for time in (0, 0.12, 0.8)], int)
            for lap in (0, 1)
        )
    assert numbers == range(37) and np.abs(first - second).max() <= 2
    assert np.abs(first - first[0]).max() > 2


def test_a_move_that_ends_elsewhere_runs_there_and_back(project):
    places = block_places(clip(project, sliding("repeat", (0, 20), (2, 100))))
    assert places == pytest.approx(20 + 80 * np.sin(np.pi * np.arange(20) / 20) ** 2, abs=1)
    assert 'there and back; of "it"' in project.report


def test_a_slow_move_is_not_hurried(project):
    places = block_places(clip(project, sliding("pingpong", (0, 20), (10, 100))))
    assert (places[0], places[10]) == pytest.approx((20, 28), abs=1)


def test_a_jump_that_does_not_show_is_kept_beside_one_that_does(project):
    crossing = BLOCK | {"animation": keyed("repeat", (0, (-16, 48)), (2, (144, 48)))}
    falling = box(8, 8, "#00ff00") | {"animation": keyed("once", (0, (9, 9)), (2, (9, 30)))}
    both = scene(layer("main", thing("cloud", 0, 0, crossing), thing("leaf", 0, 0, falling)))
    assert block_places(clip(project, both)[4:17]) == pytest.approx(np.arange(16, 113, 8), abs=1)
    assert "leaf" in project.report and "cloud" not in project.report


def test_a_shader_of_any_time_dissolves_and_the_rest_has_no_ghost(project):
    glow = thing("glow", 20, 80, BLOCK, filters=(s.Custom(fragment=PULSE),))
    frames = clip(
        project,
        scene(layer("main", glow, *sliding("pingpong", (0, 20), (1, 100)).layers[0].entities)),
    )
    green = frames[:, 80, 20, 1]
    assert len(frames) == 20 and abs(green[0] - green[-1]) <= 4  # a frame adds 3.2; a pop is 64
    assert block_places(frames) == pytest.approx(100 - 8 * abs(np.arange(20) - 10), abs=1)


def test_a_clip_is_by_default_the_scenes_loop_range(project):
    ranged = replace(sliding("once", (0, 20), (4, 100)), timeline=Timeline(4, 1, 3))
    places = block_places(clip(project, ranged, seconds=None))
    assert (len(places), places[0], places[10]) == pytest.approx((20, 40, 80), abs=1)


def test_grain_needs_no_dissolve(project):
    frames = clip(project, one(BLOCK, post=s.Post(grain=0.2)), seconds=0.5)
    assert not project.report and (frames[0] != frames[-1]).any()


def test_what_a_script_moves_dissolves(project):
    (project.folder / "game.py").write_text(
        "from multiplane import Script\n"
        "class Game(Script):\n"
        "    def update(self, frame):\n"
        "        self.entity.alpha = max(self.entity.alpha - frame.delta / 5, 0)\n"
    )
    scripted = one(BLOCK | {"script": s.Script("game.py", "Game")})
    red = clip(project, scripted, allow_scripts=True)[:, 48, 64, 0]
    assert np.ptp(red) > 30 and abs(red[0] - red[-1]) <= 6


def test_a_loop_gives_a_ping_pong_time_for_its_way_back():
    there = sliding("pingpong", (0, 20), (1.5, 100))
    world = World(replace(there, animation=keyed("once", (0, 1), (2, 2), field="camera.zoom")))
    assets = AssetLibrary(".")
    assert [animation_length(world, assets, loop) for loop in (False, True)] == [2, 3]
