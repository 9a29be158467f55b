"""Video frames against their source, sounds against their samples, and bad files."""

import random
import threading
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from assets import limits
from assets.readers import read_sound, read_video, videos
from render.scene import AssetError
from tests.assets.media_files import RATE, counting, tone, write_video, write_wav

FRAMES = counting(40)
NTSC = Fraction(30_000, 1001)
OPEN_GOP = {"crf": "8", "x264-params": "keyint=9:b-adapt=0:open-gop=1"}
FORMATS = {
    "b-frames.mp4": ("libx264", "yuv420p", {"crf": "8", "x264-params": "keyint=9:b-adapt=0"}),
    "open-gop.mkv": ("libx264", "yuv420p", OPEN_GOP),
    "open-gop.mp4": ("libx264", "yuv420p", OPEN_GOP),
    "alpha.webm": ("libvpx-vp9", "yuva420p", {"lossless": "1", "g": "9", "deadline": "realtime"}),
    "prores.mov": ("prores_aw", "yuva444p10le", {"profile": "4"}),
}  # fmt: skip


def lossless(file, frames=FRAMES, **options):
    return write_video(file, frames, "png", "rgba", **options)


def number_of(pixels):
    return round((int(pixels[4, 4, 1]) - 20) / 5)


@pytest.mark.parametrize("name", FORMATS)
def test_every_frame_equals_its_source_in_any_order(tmp_path, name):
    codec, pixels, options = FORMATS[name]
    video = read_video(write_video(tmp_path / name, FRAMES, codec, pixels, NTSC, **options))
    assert (video.size, video.duration) == ((32, 16), pytest.approx(40 / NTSC))
    channels = 4 if "yuva" in pixels else 3
    for number in [*range(45), *random.Random(1).sample(range(40), 40), 40_017]:
        error = video.frame(float(number / NTSC)).astype(int) - FRAMES[number % 40]
        assert np.abs(error[:, [4, 27], :channels]).max() <= 2, number


def test_uneven_frames_a_late_start_and_the_end(tmp_path):
    video = read_video(lossless(tmp_path / "a.mov", FRAMES[:4], rate=10, stamps=[0, 1, 7, 8]))
    times = 0, 2.09, 2.1, 2.69, 2.7, 2.8, 99
    assert [number_of(video.frame(t, 2, False)) for t in times] == [0, 0, 1, 1, 2, 3, 3]
    assert video.frame(0.2) is video.frame(0.6)


def test_a_phones_video_stands_upright(tmp_path):
    video = read_video(lossless(tmp_path / "a.mov", FRAMES[:2], turn=-90))
    assert video.size == (16, 32)
    assert (video.first_frame == np.rot90(FRAMES[0], -1)).all()


def test_playing_decodes_each_frame_once_and_only_a_few_ahead(tmp_path, monkeypatch):
    video, decoded, seeks = read_video(lossless(tmp_path / "a.mov")), [], []
    pixels, frames_from, is_ahead = videos._Decoder.pixels, videos._frames_from, threading.Event()

    def noted(decoder, number):
        decoded.append(number)
        if number == 20 + videos.AHEAD_FRAMES:
            is_ahead.set()
        return pixels(decoder, number)

    monkeypatch.setattr(videos._Decoder, "pixels", noted)
    monkeypatch.setattr(videos, "_frames_from", lambda *at: seeks.append(at) or frames_from(*at))
    for tick in range(42):
        video.frame(tick / 60)
    assert is_ahead.wait(5)
    assert (decoded, len(seeks)) == (list(range(1, 21 + videos.AHEAD_FRAMES)), 1)


@pytest.fixture
def seeks(monkeypatch):
    noted, frames_from = [], videos._frames_from
    monkeypatch.setattr(videos, "_frames_from", lambda *at: noted.append(at) or frames_from(*at))
    return noted


def play_copies(video, count, ticks=range(20, 30)):
    """Each is one frame behind the one before."""
    for tick in ticks:
        shown = [number_of(video.frame(tick / 30, copy / 30, False)) for copy in range(count)]
        assert shown == [tick - copy for copy in range(count)]


def test_many_copies_out_of_step_each_seek_once(tmp_path, seeks):
    play_copies(read_video(lossless(tmp_path / "a.mov")), 16)
    assert len(seeks) == 1 + 16


def test_copies_past_the_memory_leave_the_others_playing(tmp_path, seeks, monkeypatch):
    monkeypatch.setattr(videos, "PLAYHEADS_BYTES", 0)
    monkeypatch.setattr(videos, "AHEAD_BYTES", 0)
    video, most = read_video(lossless(tmp_path / "a.mov")), videos.MIN_PLAYHEADS
    play_copies(video, most + 1)
    assert len(seeks) <= 1 + most + 2 * 10  # two copies share one playhead
    assert [len(each._frames) <= 2 for each in video._playheads.values()] == [True] * most


def test_a_video_that_does_not_loop_is_not_read_ahead_from_its_start(tmp_path, seeks):
    video = read_video(lossless(tmp_path / "a.mov"))
    play_copies(video, 1, range(30, 40))
    video._playheads[0, False]._worker.shutdown()
    assert len(seeks) == 1 + 1


def test_a_playing_video_is_not_held_open_so_windows_can_replace_it(tmp_path, monkeypatch):
    file, streams, open_file = lossless(tmp_path / "a.mov"), [], Path.open

    def noted(path, *arguments):
        streams.append(open_file(path, *arguments))
        return streams[-1]

    monkeypatch.setattr(Path, "open", noted)
    video = read_video(file)
    assert number_of(video.frame(1)) == 30  # after a jump, no thread reads ahead
    assert streams and all(stream.closed for stream in streams)


def test_a_video_that_is_deleted_as_it_plays_keeps_its_last_frame(tmp_path, capfd):
    frames = counting(12, (512, 256))
    frames[:, 8:] = np.random.default_rng(0).integers(0, 256, frames[:, 8:].shape)
    video = read_video(file := write_video(tmp_path / "a.mov", frames, "rawvideo", "rgba"))
    assert number_of(video.frame(1 / 30)) == 1
    file.unlink()
    assert number_of(video.frame(11 / 30)) == 1
    assert "a.mov" in video.damage and not capfd.readouterr().err


def test_mono_at_another_rate_is_as_loud_and_as_high_in_both_ears(tmp_path):
    sound = read_sound(write_wav(tmp_path / "a.wav", tone(440, 0.2, 22_050), 22_050))
    assert len(sound.samples) == 0.2 * RATE
    assert np.abs(sound.samples / 32768 - tone(440, 0.2)[:, None])[99:-99].max() < 1e-3


@pytest.mark.parametrize("read", [read_video, read_sound])
@pytest.mark.parametrize(
    "content",
    [
        "",
        "not media " * 99,
        "ffconcat version 1.0\nfile real.mov\nfile real.wav\n",
        "ffconcat version 1.0\nfile real.wav\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nreal.mov\n#EXT-X-ENDLIST\n",
    ],
    ids=["empty", "text", "list of videos", "list of sounds", "playlist"],
)
def test_junk_and_lists_of_other_files_are_refused(tmp_path, monkeypatch, read, content):
    monkeypatch.chdir(tmp_path)
    lossless(tmp_path / "real.mov", FRAMES[:1]), write_wav(tmp_path / "real.wav", tone(440, 0.1))
    (tmp_path / "bad.mp4").write_text(content)
    with pytest.raises(AssetError, match=r"bad\.mp4: not video or sound"):
        read(tmp_path / "bad.mp4")


def test_the_wrong_kind_and_too_much_are_named(tmp_path, monkeypatch):
    video, sound = lossless(tmp_path / "a.mov"), write_wav(tmp_path / "a.wav", tone(440, 0.1))
    for limit, read, file, cause in [
        ("LAYERS", read_video, sound, "holds no video"),
        ("LAYERS", read_sound, video, "holds no sound"),
        ("VIDEO_FRAMES", read_video, video, "frames or more"),
        ("VIDEO_PIXELS", read_video, video, "pixels in a frame"),
        ("SOUND_MINUTES", read_sound, sound, "longer than the limit"),
    ]:
        monkeypatch.setattr(limits, limit, 0)
        with pytest.raises(AssetError, match=f"{file.name}: .*{cause}"):
            read(file)
