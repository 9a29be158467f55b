"""Video as a sprite and as a filter's texture."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assets import AssetLibrary
from assets.readers import read_video
from render.scene import Displacement, EntityData, LayerData, Scene, Sprite, Stage, Video
from tests.assets.media_files import counting, write_video
from tests.render import test_cached_equals_live as general
from tests.render.random_scenes import Improviser, blob

FRAMES = counting(40)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("video") / "a.mov", FRAMES, "png", "rgba")


def staged(filters=(), **components):
    entity = EntityData("it", position=(16, 8), filters=filters, components=components)
    return Scene(stage=Stage((32, 16), "#000000"), layers=(LayerData("a", entities=(entity,)),))


def test_scrubbing_shows_the_frame_of_each_time(open_engine, clip):
    engine = open_engine(staged(video=Video("a.mov")), AssetLibrary(clip.parent))
    for number in (0, 1, 2, 31, 7, 39, 45):
        source = FRAMES[number % 40].astype(float)
        over_black = source[..., :3] * source[..., 3:] / 255
        assert np.abs(engine.capture(number / 30)[..., :3] - over_black).max() <= 1
    assert engine.timed and not engine.problems()


def test_a_filter_samples_the_frame_of_each_time(open_engine, draw, clip):
    art = {"art": blob(1, 32, 16), "a.mov": read_video(clip), "still": FRAMES[25]}
    moving, still = (
        staged((Displacement(path, (4, 4)),), sprite=Sprite("art")) for path in ("a.mov", "still")
    )
    engine, expected = open_engine(moving, art), draw(still, art)
    assert (engine.capture(0) != expected).any() and engine.timed
    assert (engine.capture(25 / 30) == expected).all()


def test_a_damaged_frame_is_a_problem_and_later_ones_still_show(open_engine, clip, tmp_path):
    parts = clip.read_bytes().split(b"IHDR")
    parts[20] = bytes(len(parts[20]) - 12) + parts[20][-12:]
    (tmp_path / "a.mov").write_bytes(b"IHDR".join(parts))
    engine = open_engine(staged(video=Video("a.mov")), AssetLibrary(tmp_path))
    engine.capture(19 / 30)
    assert ["a.mov" in problem.message for problem in engine.problems()] == [True]
    assert engine.capture(1)[4, 4, 0] == FRAMES[30, 4, 4, 0]


def test_a_damaged_frame_that_a_filter_samples_is_a_problem(open_engine, clip, tmp_path):
    parts = clip.read_bytes().split(b"IHDR")
    parts[20] = bytes(len(parts[20]) - 12) + parts[20][-12:]
    (tmp_path / "a.mov").write_bytes(b"IHDR".join(parts))
    made = staged((Displacement("a.mov", (4, 4)),), video=Video("whole.mov", False, start=9))
    (tmp_path / "whole.mov").write_bytes(clip.read_bytes())
    engine = open_engine(made, AssetLibrary(tmp_path))
    before = engine.capture(18 / 30)
    assert not engine.problems() and (engine.capture(19 / 30) == before).all()
    (problem,) = engine.problems()
    assert problem.entity == "it" and "a.mov" in problem.message and problem.warning


@settings(max_examples=2)
@given(seed=general.seeds, lit=st.booleans())
def test_cached_video_equals_live(gl, clip, seed, lit):
    class VideoImproviser(Improviser):
        def __init__(self, seed, lit):
            super().__init__(seed, lit)
            self.assets.put("a.mov", read_video(clip))

        def _content(self):
            video = Video("a.mov", self._chance(0.8), (90, 60), start=self.rng.choice([0, 0.3]))
            return {"video": video} if self._chance(0.5) else super()._content()

        def _filters(self):
            return (Displacement("a.mov", (4, 4)),)

    edits = "tick", "refilter", "tick", "move", "layer_filters", "tick", "pan", "tick"
    general.play(seed, [(edit, seed + n) for n, edit in enumerate(edits)], lit, VideoImproviser)
