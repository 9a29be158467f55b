"""Video and sound in the compiled scene, and the files that carry them."""

import json

import av
import numpy as np
import pytest

from assets.exporters.live import compile_scene, model
from assets.exporters.media import BROWSER_FORMATS, MediaFormats, MediaStore
from assets.exporters.output import OutputFolder
from assets.readers.media import read_sound, read_video
from render import scene as s
from tests.assets.exporters.scenes import layer, moving, scene, thing
from tests.assets.media_files import counting, sound_in, tone, write_video, write_wav


def carried(project, kind, name, formats=BROWSER_FORMATS):
    """The record and the file."""
    store, out = MediaStore(project.job(scene()), formats), project.root / "out"
    index = getattr(store, kind)(name)
    assert getattr(store, kind)(f"./{name}") == index
    store.write(OutputFolder(out, out))
    return store.files[index], out / store.files[index].file


def test_the_records_say_when_and_how_loud(project):
    sound = {"sound": s.Sound("beep.wav", 1.5, loop=True, range=300)}
    video = {"video": s.Video("clip.mov", loop=False, start=2)}
    made = scene(
        layer(
            "a",
            thing("fading", components=sound | {"animation": moving("sound.volume", 0, 2)}),
            thing("film", components=video),
            thing("hidden", components={"sound": s.Sound("private.wav")}, visible=False),
            filters=(s.Displacement("clip.mov"),),
        )
    )
    write_wav(project.folder / "private.wav", tone(440, 0.1))
    live = compile_scene(job := project.job(made), BROWSER_FORMATS).scene
    fading, film, hidden = live.layers[0].nodes
    beep, clip = (
        next(i for i, m in enumerate(live.media) if m.name == n) for n in ("beep", "clip")
    )
    track = model.Track(keys=[[0, 0], [2, 2]], loop=0)
    assert fading.sound == model.Sound(
        media=beep, start=1.5, loop=True, volume=0, range=300, tracks={"volume": track}
    )
    shown = live.pictures[film.art[0].frames[0].picture].video
    assert shown == model.Playback(media=clip, start=2, loop=False)
    assert model.Playback(media=clip) in [picture.video for picture in live.pictures]
    assert hidden.sound is None and len(live.media) == 2
    assert '"hidden" is hidden, so it has no sound' in "".join(job.report)


@pytest.mark.parametrize(
    ("name", "codec", "pixels", "expected", "error"),
    [
        ("a.mov", "libx264", "yuv420p", ("mp4", "h264", False), 0),
        ("a.mkv", "libx264", "yuv420p", ("mp4", "h264", False), 0),
        ("a.webm", "libvpx-vp9", "yuva420p", ("webm", "vp9", True), 0),
        ("a.mp4", "libx264", "yuv444p", ("webm", "vp9", False), 2),
        ("a.mov", "png", "rgba", ("webm", "vp9", True), 2),
    ],
)
def test_a_video_keeps_its_frames_and_their_times(project, name, codec, pixels, expected, error):
    stamps, turn = [3, 4, 6, 7, 10, 11], 90 * (name == "a.mov")
    source = write_video(project.folder / name, counting(6), codec, pixels, 25, stamps, turn)
    media, file = carried(project, "video", name)
    assert (media.container, media.codec, media.alpha) == expected
    before, after = read_video(source), read_video(file)
    assert after.times == pytest.approx([(each - 3) / 25 for each in stamps], abs=1e-3)
    for time in before.times:
        assert np.abs(after.frame(time).astype(int) - before.frame(time)).mean() <= error


@pytest.mark.parametrize("target", ["pixi", "godot"])
def test_a_damaged_frame_stops_an_export_that_decodes_it(project, target):
    file = write_video(project.folder / "torn.mov", counting(8), "png", "rgba")
    parts = file.read_bytes().split(b"IHDR")
    parts[5] = bytes(len(parts[5]) - 12) + parts[5][-12:]
    file.write_bytes(b"IHDR".join(parts))
    made = scene(layer("a", thing("film", components={"video": s.Video("torn.mov")})))
    with pytest.raises(s.MultiplaneError, match=r"torn\.mov: it cannot be decoded"):
        project.export(made, target)
    assert not list(project.root.glob("out*"))


def test_a_video_leaves_its_sound_and_its_tags_behind(project):
    with av.open(str(project.folder / "phone.mp4"), "w") as container:
        container.metadata["location"] = "+48.8577+002.2950/"
        video, audio = container.add_stream("libx264", 30), container.add_stream("aac", 48_000)
        video.width, video.height = 32, 16
        for each in counting(6):
            container.mux(video.encode(av.VideoFrame.from_ndarray(each, "rgba")))
        samples = av.AudioFrame.from_ndarray(tone(440, 0.1)[None].astype("f4"), "fltp", "mono")
        samples.sample_rate = 48_000
        container.mux([*audio.encode(samples), *audio.encode(None), *video.encode(None)])
    with av.open(str(carried(project, "video", "phone.mp4")[1])) as container:
        assert [each.type for each in container.streams] == ["video"]
        assert "location" not in container.metadata
    heard = read_sound(project.folder / "phone.mp4").samples / 32768
    for formats, codec in ((BROWSER_FORMATS, "flac"), (MediaFormats(("wav",), ("vp9",)), "wav")):
        media, file = carried(project, "sound", "phone.mp4", formats)
        assert (media.codec, media.duration) == (codec, pytest.approx(6 / 30))
        assert np.array_equal(sound_in(file), heard)


def test_a_sound_that_the_engine_plays_is_copied(project):
    assert carried(project, "sound", "beep.wav")[1].read_bytes() == (
        (project.folder / "beep.wav").read_bytes()
    )


def test_layers_carries_them_as_files_and_data(project):
    bell = {"sound": s.Sound("beep.wav", 1, range=90), "animation": moving("sound.volume", 0, 2)}
    film = {"video": s.Video("clip.mov", size=(64, 32), start=2)}
    main = project.export(
        scene(layer("a", thing("b", 5, 6, bell), thing("f", 70, 50, film))), "layers"
    )
    manifest = json.loads(main.read_text())
    (sound,), (video,), media = manifest["sounds"], manifest["videos"], manifest["media"]
    assert (sound["id"], sound["matrix"][4:], sound["sound"]["range"]) == ("b", [5, 6], 90)
    assert sound["sound"]["tracks"]["volume"]["keys"] == [[0, 0], [2, 2]]
    assert (video["id"], video["video"]["size"], video["video"]["start"]) == ("f", [64, 32], 2)
    assert len(read_sound(main.parent / media[sound["sound"]["media"]]["file"]).samples) == 48
    assert read_video(main.parent / media[video["video"]["media"]]["file"]).size == (32, 16)
    # The frame is a sprite of its own, so no baked picture shows through the video.
    assert [(x["images"], x["sprites"][0]["entity"]) for x in manifest["layers"]] == [([], "f")]
    assert "sound" not in project.report and "first frame" in project.report
