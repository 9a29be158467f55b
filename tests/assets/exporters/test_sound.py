"""Exported sound against the mix in numpy."""

import av
import numpy as np
import pytest

from assets import AssetLibrary, load_scene
from assets.exporters import PictureOptions, export_picture
from assets.exporters.clips.retiming import animation_length
from assets.readers import read_sound, read_video
from render.ecs import World
from render.scene import Animation, Key, MultiplaneError, Scene, Script, Sound, Stage, Track, Video
from render.scene import EntityData as Entity
from render.scene import LayerData as Layer
from tests.assets.media_files import RATE, counting, sound_in, tone, write_video, write_wav

TIMES = np.arange(RATE) / RATE
LOW, HIGH = tone(200, 0.25), tone(700, 0.3)
SCRIPT = """from multiplane import Script
class Beeper(Script):
    def update(self, frame):
        if round(frame.time * 60) == 31:
            self.engine.sounds.play("high.wav", 0.5)
"""


def staged(*entities):
    return Scene(stage=Stage((32, 16), "#c86428"), layers=(Layer("a", entities=entities),))


def heard(name, sound, **fields):
    return Entity(name, components={"sound": sound, **fields.pop("more", {})}, **fields)


def placed(samples, start):
    return np.pad(samples, (round(start * RATE), RATE))[:RATE, None]


@pytest.fixture
def export(project):
    write_wav(project.folder / "low.wav", LOW), write_wav(project.folder / "high.wav", HIGH)

    def export(scene, name="out.mov", scripts=False, **options):
        job = project.job(scene)
        job.allow_scripts = scripts
        export_picture(job, project.root / name, PictureOptions(seconds=1, fps=10, **options))
        return project.root / name

    return export


@pytest.mark.parametrize("name, noise", [("a.mov", 1e-4), ("a.mp4", 0.01), ("a.webm", 0.01)])
def test_clips_volume_tracks_and_distance_are_mixed(export, name, noise):
    rising = Animation("once", (Track("sound.volume", (Key(0, 0), Key(1, 1))),))
    scene = staged(
        heard("music", Sound("low.wav", loop=True), more={"animation": rising}),
        heard("far", Sound("high.wav", 0.123, 1.5, range=100), position=(16 + 30, 8 + 40)),
        heard("hidden", Sound("high.wav"), visible=False),
    )
    expected = (np.tile(LOW, 4) * TIMES)[:, None] + placed(HIGH, 0.123) * 1.5 * 0.5 * (0.7, 1)
    file = export(scene, name)
    assert np.std(sound_in(file)[:RATE] - expected) < noise
    # Read back, the clip has its colour, and its sound spans its frames exactly.
    assert np.abs(read_video(file).frame(0.5)[8, 8] - np.array((200, 100, 40, 255))).max() <= 2
    assert np.std(read_sound(file).samples / 32768 - expected) < noise


def test_a_script_is_heard_from_the_step_in_which_it_plays(export, project):
    (project.folder / "beeper.py").write_text(SCRIPT)
    scene = staged(Entity("it", components={"script": Script("beeper.py")}))
    assert np.abs(sound_in(export(scene, scripts=True)) - placed(HIGH, 31 / 60) / 2).max() < 1e-4
    with av.open(str(export(scene))) as unscripted:
        assert not unscripted.streams.audio


def test_a_late_clip_and_a_loop_have_the_sound_of_their_time(export):
    scene = staged(heard("it", Sound("high.wav", 0.4), more={"video": Video("clip.mov", False)}))
    assert np.abs(sound_in(export(scene, time=0.5)) - placed(HIGH[4800:], 0)).max() < 1e-4
    assert np.abs(sound_in(export(scene, loop=True)) - placed(HIGH, 0.4)).max() < 1e-4


def test_in_a_loop_a_sound_rings_on_into_the_start(export):
    made = staged(heard("bell", Sound("high.wav", 0.9)), heard("hum", Sound("low.wav", loop=True)))
    expected = np.roll(placed(HIGH, 0), round(0.9 * RATE)) + np.tile(LOW, 4)[:, None]
    assert np.abs(sound_in(export(made, loop=True)) - expected).max() < 2e-4


def test_in_a_loop_longer_music_fades_into_its_beginning(export, project):
    write_wav(project.folder / "music.wav", music := tone(200.3, 2))
    turn = np.pi / 2 * np.minimum(2 * TIMES, 1)
    expected = music[:RATE] * np.sin(turn) + music[RATE:] * np.cos(turn)
    found = sound_in(export(staged(heard("it", Sound("music.wav"))), loop=True))
    assert np.abs(found - expected[:, None]).max() < 0.01  # the gains glide once a frame


def test_a_looped_video_stays_with_its_sound(export, project):
    write_video(project.folder / "long.mov", counting(15), "png", "rgba", 10)
    for loop in (False, True):
        film = Entity("it", position=(16, 8), components={"video": Video("long.mov", loop)})
        found = read_video(export(staged(film), loop=True))
        greys = [found.frame(number / 10)[8, 4, 0] for number in range(5)]
        assert greys == pytest.approx(20 + 5 * np.arange(5), abs=1)


def test_a_clip_lasts_until_its_videos_and_sounds_have_ended(export, project):
    def length(*entities):
        return animation_length(World(staged(*entities)), AssetLibrary(project.folder))

    film = Entity("film", components={"video": Video("clip.mov", start=1)})
    assert length(film) == pytest.approx(1 + 2 / 30)
    assert length(film, heard("it", Sound("high.wav", 2))) == pytest.approx(2.3)
    assert length(heard("it", Sound("high.wav"))) == 4
    assert length(heard("it", Sound("high.wav", 9, loop=True))) == 4
    assert length(heard("it", Sound("high.wav", 9), visible=False)) == 4


def test_a_missing_sound_stops_an_export(export):
    with pytest.raises(MultiplaneError, match=r'entity "it": .*absent\.wav: no such file'):
        export(staged(heard("it", Sound("absent.wav"))))


def test_a_bundle_carries_video_and_sound_from_outside_its_folder(project):
    for name in ("clip.mov", "beep.wav"):
        (project.folder / name).rename(project.root / name)
    entity = heard("it", Sound("../beep.wav"), more={"video": Video("../clip.mov")})
    main = project.export(staged(entity), "bundle")
    carried, files = load_scene(main).layers[0].entities[0].components, AssetLibrary(main.parent)
    assert files.video(carried["video"].file).size == (32, 16)
    assert len(files.sound(carried["sound"].file).samples) == 48
    assert not any(carried[kind].file.startswith("..") for kind in carried)
