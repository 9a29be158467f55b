"""Godot's movie writer records the exported scene's sound, which is compared with the formula."""

import re
import subprocess

import av
import numpy as np
import pytest

from render import scene as s
from tests.assets.exporters.godot_peer import godot_command
from tests.assets.exporters.scenes import layer, moving, scene, thing
from tests.assets.media_files import RATE, sound_in, tone, write_wav

WINDOW = RATE // 10


def write_packed(file, samples, codec):
    with av.open(str(file), "w") as container:
        stream = container.add_stream(codec, RATE, {"strict": "-2"}, layout="stereo")
        frame = av.AudioFrame.from_ndarray(np.float32([samples, samples]), "fltp", "stereo")
        frame.rate, frame.pts = RATE, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])


def amplitudes(heard, hertz):
    """[tenth of a second, ear]"""
    windows = heard[: len(heard) // WINDOW * WINDOW].reshape(-1, WINDOW, 2)
    return 2 * np.abs(np.fft.rfft(windows, axis=1)[:, hertz // 10]) / WINDOW


def test_sounds_start_loop_fade_and_pan(project, tmp_path):
    write_wav(project.folder / "once.wav", np.column_stack([tone(400, 0.5), tone(400, 0.5) / 2]))
    write_wav(project.folder / "near.wav", tone(700, 0.3, 22_050), 22_050)
    for name, hertz, codec in (
        ("a.ogg", 1000, "vorbis"),
        ("a.mp3", 1500, "mp3"),
        ("a.flac", 2000, "flac"),
    ):
        write_packed(project.folder / name, tone(hertz, 0.8 if codec == "vorbis" else 3), codec)

    def sound(file, x=0, y=0, animation=None, visible=True, **fields):
        parts = {"sound": s.Sound(file, **fields)} | ({"animation": animation} if animation else {})
        return thing(f"{file} {visible}", x, y, parts, visible=visible)

    made = scene(
        layer(
            "main",
            sound("once.wav", start=0.6, volume=0.5),
            sound("once.wav", loop=True, visible=False),
            sound("a.ogg", volume=0.25, loop=True),
            sound("a.mp3", animation=moving("sound.volume", 0, 0.5)),
            sound("a.flac", volume=0.25, start=1),
        ),
        layer(
            "far",
            sound(
                "near.wav", 0, 58, moving("position.0", 24, 104), loop=True, range=120, volume=0.5
            ),
            parallax=(0.5, 0.5),
        ),
        camera=s.Camera(zoom=2),
    )
    folder = project.export(made, "godot").parent
    kinds = {file.read_text().split('"')[1] for file in folder.glob("sounds/*")}
    assert kinds == {"AudioStreamWAV", "AudioStreamOggVorbis", "AudioStreamMP3"}
    command = godot_command(folder)
    command += ["--write-movie", tmp_path / "movie.png", "--quit-after", "115"]
    done = subprocess.run(command, capture_output=True, text=True)
    # Godot complains of any sound that still plays when it quits.
    assert not re.search(r"ERROR(?!: \d+ resources still in use at exit)", done.stderr)
    heard = sound_in(tmp_path / "movie.wav")
    time = (np.arange(19)[:, None] + 0.5) / 10
    x = 2 * (40 * time - 40)
    gains = {
        400: (np.abs(time - 0.85) < 0.25) * [0.5, 0.25],
        700: 0.5 * (1 - np.hypot(x, 20) / 120) * np.minimum(1 + x / 120 * [-1, 1], 1),
        1000: 0.25,
        1500: time / 4,
        2000: 0.25 * (time > 1),
    }
    for hertz, gain in gains.items():
        expected = 0.4 * gain * np.ones((19, 2))
        # Godot mixes in blocks, so a window in which a sound begins or ends may lack a little.
        assert amplitudes(heard, hertz) == pytest.approx(expected, abs=0.02), hertz
