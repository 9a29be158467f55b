"""What is heard in play: the speaker's blocks, and sounds from scripts."""

import threading

import numpy as np
import pytest

from render import Engine
from render.scene import AssetError, MemoryAssets
from render.scene.media import Recording
from render.sound import Speaker, mix, speaker
from render.sound.mixer import Voice
from render.sound.sounds import MAX_PLAYING

RAMP = np.arange(24_000, dtype=np.int16).repeat(2).reshape(-1, 2)
"""Half a second, in which each sample is its own number."""


@pytest.fixture
def engine():
    with Engine(MemoryAssets({"ramp": Recording.of(RAMP)})) as engine:
        yield engine


def heard(engine, device, blocks, time, count=480):
    engine.advance(time)
    device.follow(time, engine.sounds.voices())
    return (blocks.send(count)[:, 0] * 32768).round().tolist()


def test_uneven_frames_lose_no_sample_and_a_jump_is_followed(engine):
    device = Speaker()
    next(blocks := device.blocks())
    assert not any(heard(engine, device, blocks, 0.02, 4800))
    engine.sounds.play("ramp", loop=True)
    parts = [heard(engine, device, blocks, time) for time in (0.03, 0.03, 0.08)]
    assert np.concatenate(parts).tolist() == list(range(1440))
    heard(engine, device, blocks, 10.12)
    assert heard(engine, device, blocks, 10.13)[0] == 0.11 * 48_000
    assert [blocks.send(24_000).any() for _ in range(3)] == [True, True, False]  # no more frames
    device.stop()


def test_gains_glide_in_each_ear_while_loops_wrap_and_other_voices_begin_and_end():
    short, steps = Recording.of(RAMP[:7] * np.int16([900, -500])), np.arange(20)
    loop, once = Voice(short, 0, True, (1, 0.5)), Voice(short, 105, False, (0.25, 2))
    before = {"loop": loop, "mute": loop._replace(gains=(0, 0))}
    block = mix(before, before | {"loop": loop._replace(gains=(0, 1)), "once": once}, 100, 20)
    glide = np.column_stack([1 - steps / 20, 0.5 + steps / 40])
    expected = short.samples[(100 + steps) % 7] * glide
    expected[5:12] += short.samples * np.array([0.25, 2])
    assert block * 32768 == pytest.approx(expected, abs=0.01)


def test_a_script_stops_what_it_plays_and_cannot_pile_up_sounds(engine):
    music, shot = engine.sounds.play("ramp", 0.5, loop=True), engine.sounds.play("ramp")
    engine.advance(0.6)
    assert (music.playing, shot.playing) == (True, False)
    for _ in range(2 * MAX_PLAYING):
        engine.sounds.play("ramp")
    assert music.playing and len(engine.sounds.voices()) == MAX_PLAYING
    engine.sounds.stop()
    assert not (engine.sounds.voices() or engine.sounds.timed)
    with pytest.raises(AssetError, match="absent"):
        engine.sounds.play("absent")


def test_a_device_asks_for_blocks_on_its_own_thread(engine, monkeypatch):
    asked, device = threading.Event(), Speaker()
    monkeypatch.setattr(speaker, "BACKENDS", ("NULL",))
    monkeypatch.setattr(speaker, "mix", lambda *arguments: asked.set() or mix(*arguments))
    engine.sounds.play("ramp")
    device.follow(0, engine.sounds.voices())
    assert asked.wait(5)
    device.stop()
