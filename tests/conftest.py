import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from render.ecs import World
from render.gpu import offscreen_context, software_fallback
from render.runtime import Engine
from render.scene import MemoryAssets

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

THOROUGH = (
    "test_random_walk.py",
    "test_soak.py",
    "test_extremes.py",
    "test_plan_property.py",
    "test_filter_panel.py",
    "test_post_presets.py",
    "test_three_js.py",
    "test_the_vulkan_renderers",
    "test_python_games.py",
    "test_the_yardstick_job",
    "away_from_home[sea-chart]",
    "away_from_home[playable]",
    "test_a_models_animation_becomes_a_flipbook",
    "test_videos_are_lit_and_graded",
    "with_post[sea-chart]",
    "test_a_thousand_frames_of_edits",
    "test_games_find_the_same_in_real_maps",
    "test_tiled_draws_the_examples",
    "test_the_live_compiler_takes_every_setting",
    "test_a_setting_reaches_the_files_or_the_report",
    "matches_llvmpipe[dungeon",
    "matches_llvmpipe[playable",
    "matches_llvmpipe[sea-chart",
    "matches_llvmpipe[forest-zink",
    "matches_llvmpipe[forest-softpipe",
    "test_the_main_job_in_a_strict_context",
    "test_the_main_job_on_wayland",
    "test_it_passes_the_smoke_test",
    "test_kills.py",
    "test_tutorial.py",
    "test_vites_development_server",
    "stays_outside_it[place1]",
    "test_the_draw_order_follows_its_keys[True]",
    "away_from_home[reshaped]",
    "away_from_home[depth]",
    "away_from_home[soft_light]",
    "away_from_home[turned]",
    "away_from_home[keyed]",
    "with_post[playable]",
    "matches_the_viewport[corpus]",
    "test_cached_equals_live[unlit]",
    "equal_live_entities[unlit]",
    "edits_pans_and_zooms[post1]",
    "test_a_view_twice_as_large_is_sharp",
    "keeps_up_with_the_clock",
    "test_plain_shapes_stay_sharp",
    "test_pixi.py::test_every_feature_away_from_home[reordered]",
)
"""Parts of the ids of tests that take long. Without them the rest fit into CI's ten minutes."""


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the tests that take longest")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        slow = {item for item in items if any(part in item.nodeid for part in THOROUGH)}
        config.hook.pytest_deselected(items=list(slow))
        items[:] = [item for item in items if item not in slow]


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the folder of third-party sample files, ../shared")
    return SHARED


@pytest.fixture(scope="session")
def corpus(shared):
    return shared / "corpus"


@pytest.fixture(scope="session", autouse=sys.platform == "win32")
def opengl_without_a_driver(request):
    """Windows that tests open skip the program's start, which sees to this."""
    software_fallback.prepare()
    request.getfixturevalue("qapp")
    with offscreen_context():
        pass


@pytest.fixture(autouse=True)
def exact_frames(monkeypatch):
    """Or what a window shows would depend on how busy the machine is."""
    monkeypatch.setattr("editor.viewport.pacing.BUDGET_S", 1e9)


@pytest.fixture(autouse=True)
def no_audio_device(monkeypatch):
    """Android's, which no desktop has: tests make no noise."""
    monkeypatch.setattr("render.sound.speaker.BACKENDS", ("AAUDIO",))


@pytest.fixture
def gl(qapp):
    """An OpenGL context that is current for the whole test."""
    with offscreen_context():
        yield


@pytest.fixture
def open_engine(gl):
    """open_engine(scene, assets): assets are an AssetSource, or a dict of pixels by path."""
    engines = []

    def open_engine(scene, assets=None):
        source = MemoryAssets(assets) if isinstance(assets, dict | None) else assets
        engines.append(Engine(source, World(scene)))
        return engines[-1]

    yield open_engine
    for engine in engines:
        engine.dispose()


@pytest.fixture
def draw(open_engine):
    """draw(scene, assets, time, **view_fields) gives the picture as [row, column, RGBA] bytes."""

    def draw(scene, assets=None, time=0.0, **view_fields):
        engine = open_engine(scene, assets)
        for name, value in view_fields.items():
            setattr(engine.view, name, value)
        return engine.capture(time)

    return draw
