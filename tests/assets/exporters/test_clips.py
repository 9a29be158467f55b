"""Videos, animations, and the stream that feeds their encoders."""

import base64
import shutil
import subprocess
import sys
import threading

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from assets.exporters import Cancelled, OverwriteError, PictureOptions, export_picture
from assets.exporters.clips.apng import write_apng
from assets.exporters.clips.gif import write_gif
from assets.exporters.clips.palette import Palette
from assets.exporters.clips.streaming import Encoding, stream
from assets.exporters.clips.webp import write_webp
from assets.exporters.time_left import TimeLeft
from render import scene as s
from tests.assets.exporters.peers import psnr
from tests.assets.exporters.scenes import box, layer, moving, scene, thing

ORANGE = (230, 120, 30)
SLIDE = {"animation": moving("position", (8, 8), (88, 8))}
SLIDING = scene(
    layer(
        "main",
        thing("patch", 64, 64, box(48, 32, "#e6781e")),
        thing("block", 0, 0, box(16, 16, "#ff0000") | SLIDE),
    )
)
VIDEOS = ["a.mp4", "a.webm", "a.mov"]


def exported(project, name, shown=SLIDING, **options):
    export_picture(project.job(shown), project.root / name, PictureOptions(**options))
    return project.root / name


def video_frames(file):
    with av.open(file) as container:
        packets = list(container.demux(video=0))
        # FFmpeg's own VP9 decoder leaves the alpha out.
        is_webm = file.suffix == ".webm"
        codec = av.CodecContext.create("libvpx-vp9", "r") if is_webm else None
        frames = [f for p in packets for f in (codec.decode(p) if codec else p.decode())]
        return [frame.to_ndarray(format="rgba").astype(int) for frame in frames]


def animation_frames(file):
    return [np.asarray(each.convert("RGBA")) for each in ImageSequence.Iterator(Image.open(file))]


def painted(count=4):
    """A square crosses a still backdrop of many colours."""
    y, x = np.mgrid[:90, :160]
    sky = np.dstack([x + 20, 2 * y + 30, 128 + 60 * np.sin(x / 9 + y / 7), np.full(x.shape, 255)])
    frames = [sky.astype(np.uint8) for _ in range(count)]
    for number, frame in enumerate(frames):
        frame[11:19, 5 + 21 * number :][:, :8] = 255, 224, 0, 255
    return frames


def written(write, tmp_path, frames, transparent=False, lossless=False):
    size = frames[0].shape[1::-1]
    write(tmp_path / "a", Encoding(size, 30, transparent, lossless), frames)
    return animation_frames(tmp_path / "a")


@pytest.mark.parametrize(("name", "codec"), [*zip(VIDEOS, ["h264", "vp9", "prores"], strict=True)])
def test_a_video_lasts_as_long_as_the_animation_and_says_its_colours(project, name, codec):
    file = exported(project, name, fps=5, size=(129, 97))
    with av.open(file) as container:
        frame, context = next(container.decode()), container.streams[0].codec_context
        assert (context.name, container.duration) == (codec, 2 * av.time_base)
        tags = frame.colorspace, frame.color_primaries, frame.color_trc, frame.color_range
        # In H.273, 1 is BT.709 and 13 is sRGB, which ProRes cannot name. The range is limited.
        assert tags == (1, 1, 1 if codec == "prores" else 13, 1)
    frames = video_frames(file)
    assert np.shape(frames) == (10, 98, 130, 4)
    assert np.abs(frames[0][64, 64, :3] - ORANGE).max() <= 4
    assert frames[5][8, 48, 0] > 240 > 100 > frames[0][8, 48, 0]


def test_an_mp4_holds_bt709_values_and_its_index_comes_first(project):
    file = exported(project, "a.mp4", frames=2)
    with av.open(file) as container:
        planes = next(container.decode()).to_ndarray(format="yuv444p")
    luma = np.dot((0.2126, 0.7152, 0.0722), ORANGE)
    blue, red = (ORANGE[2] - luma) / 1.8556, (ORANGE[0] - luma) / 1.5748
    expected = np.array([219 * luma, 224 * blue, 224 * red]) / 255 + (16, 128, 128)
    assert planes[:, 64, 64] == pytest.approx(expected, abs=1.5)
    assert file.read_bytes().index(b"moov") < file.read_bytes().index(b"mdat")


@pytest.mark.parametrize("name", VIDEOS[1:])
def test_a_video_keeps_straight_alpha(project, name):
    veil = scene(layer("main", thing("veil", 64, 48, box(48, 32, "#e6781e80"))))
    frame = video_frames(exported(project, name, veil, frames=2, transparent=True))[1]
    assert np.abs(frame[48, 64] - (*ORANGE, 128)).max() <= 4 and frame[4, 4, 3] <= 1


@pytest.mark.parametrize("name", VIDEOS)
def test_only_an_unchanged_video_is_replaced(project, name):
    exported(project, name, frames=2)
    file = exported(project, name, frames=3)
    file.write_bytes(file.read_bytes().replace(b"Lavf", b"Mine"))
    with pytest.raises(OverwriteError):
        exported(project, name, frames=2)
    assert len(video_frames(file)) == 3


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_browser_plays_them_to_the_end_in_their_colours(project):
    from playwright.sync_api import sync_playwright

    play = """async source => {
        const video = Object.assign(document.createElement("video"), {src: source, muted: true});
        await new Promise((ok, fail) => { video.onended = ok; video.onerror = fail; video.play() });
        const canvas = document.createElement("canvas").getContext("2d");
        canvas.drawImage(video, 0, 0);
        return [video.duration, ...[64, 4].map(x => [...canvas.getImageData(x, 64, 1, 1).data])];
    }"""
    files = [exported(project, x, seconds=0.2, transparent="webm" in x) for x in VIDEOS[:2]]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for file, ground in zip(files, (255, 0), strict=True):
            data = base64.b64encode(file.read_bytes()).decode()
            seconds, patch, beside = page.evaluate(
                play, f"data:video/{file.suffix[1:]};base64,{data}"
            )
            assert seconds == pytest.approx(0.2, abs=0.002) and beside[3] == ground
            # Chromium weighs U by 2 for blue, not by 2.11, which makes 6 of this orange's -52.
            assert (np.abs(np.subtract(patch, (*ORANGE, 255))) <= (2, 2, 8, 0)).all()


@pytest.mark.parametrize("name", [*VIDEOS, "a.gif", "a.webp", "a.apng"])
@pytest.mark.parametrize("last", [0, 3])
def test_cancelling_leaves_no_file_and_no_thread(project, name, last):
    def progress(done, total):
        if done == last:
            raise Cancelled

    job, threads = project.job(SLIDING), threading.active_count()
    job.progress = progress
    with pytest.raises(Cancelled):
        export_picture(job, project.root / "new" / name, PictureOptions(frames=9))
    assert not (project.root / "new").exists() and threading.active_count() == threads


def test_pictures_do_not_load_the_video_library():
    code = "import sys, app.commands.render; sys.exit('av' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_drawing_stays_a_few_frames_ahead_and_stops_when_the_encoder_fails():
    drawn = []

    def encode(frames):
        for number in frames:
            assert len(drawn) - number <= 5
            if number == 40:
                raise OSError("full")

    with pytest.raises(OSError, match="full"):
        stream((drawn.append(n) or n for n in range(1000)), encode)
    assert len(drawn) <= 46


@pytest.mark.parametrize("transparent", [False, True])
def test_a_gif_changes_only_what_moves_and_keeps_small_vivid_things(tmp_path, transparent):
    frames = painted()
    for frame in frames[2:]:
        frame[50:53, 70:73] = 255, 0, 255, 255  # a colour that the first palette cannot know
    shown = written(write_gif, tmp_path, frames, transparent)
    for n in range(3):
        still = (frames[n] == frames[n + 1]).all(axis=2)
        assert np.array_equal(shown[n][still], shown[n + 1][still])
    assert (
        np.abs(shown[3][[51, 14], [71, 70]].astype(int) - frames[3][[51, 14], [71, 70]]).max() < 9
    )


def test_a_noisy_gif_works_out_few_colours_and_keeps_a_flat_one_flat(tmp_path, monkeypatch):
    frame = np.random.default_rng(1).integers(0, 96, (400, 400, 4), np.uint8)
    frame[:100, :, :3], frame[..., 3] = (96, 43, 40), 255
    points, real = [], Palette._worked_out
    monkeypatch.setattr(
        Palette, "_worked_out", lambda own, x: points.append(len(x)) or real(own, x)
    )
    (shown,) = written(write_gif, tmp_path, [frame])
    assert sum(points) < (96 // 4) ** 3 + 400 * 400 // 50  # its cells, and a sample
    assert (shown[:100] == frame[:100]).all()


def test_a_gif_is_nearer_the_truth_than_ffmpegs(tmp_path):
    frames, graph = painted(), av.filter.Graph()
    source = graph.add_buffer(width=160, height=90, format="rgba", time_base=1)
    split, choose, use, sink = map(graph.add, ("split", "palettegen", "paletteuse", "buffersink"))
    source.link_to(split), split.link_to(use), split.link_to(choose, 1)
    choose.link_to(use, 0, 1), use.link_to(sink), graph.configure()
    for number, pixels in enumerate(frames):
        frame = av.VideoFrame.from_ndarray(pixels, "rgba")
        frame.pts = number
        source.push(frame)
    source.push(None)
    theirs = sink.pull().to_ndarray(format="rgba")
    assert psnr(written(write_gif, tmp_path, frames)[0], frames[0]) > psnr(theirs, frames[0])


@pytest.mark.parametrize("transparent", [False, True])
def test_a_gif_of_few_colours_is_exact(tmp_path, transparent):
    random = np.random.default_rng(1)
    colors = np.c_[random.integers(100, 120, (200, 3)), np.full(200, 255)].astype(np.uint8)
    frames = [colors[random.integers(0, top, (9, 14))] for top in (3, 200, 200, 20)]
    assert np.array_equal(written(write_gif, tmp_path, frames, transparent), frames)


@pytest.mark.parametrize("count", [1, 2])
def test_a_gif_cuts_alpha_at_one_half(project, count):
    faint, dense = box(20, 20, "#ff000070"), box(20, 20, "#ff000090")
    veils = scene(layer("main", thing("a", 20, 20, faint), thing("b", 60, 20, dense)))
    frame = animation_frames(exported(project, "a.gif", veils, frames=count, transparent=True))[0]
    assert frame[20, [20, 60, 100], 3].tolist() == [0, 255, 0]


@pytest.mark.parametrize("write", [write_apng, write_webp])
@pytest.mark.parametrize("transparent", [False, True])
def test_lossless_animations_are_exact(tmp_path, write, transparent):
    frames = painted()
    frames[2][30:41, 33:50] = (10, 20, 30, 77 if transparent else 255)
    assert np.array_equal(written(write, tmp_path, frames, transparent, True), frames)


def test_an_animated_webp_is_lossy_unless_asked(tmp_path):
    frames = painted()
    assert 32 < psnr(written(write_webp, tmp_path, frames)[3], frames[3]) < 60


@pytest.mark.parametrize("write", [write_apng, write_webp, write_gif])
def test_equal_frames_become_one_and_no_time_is_lost(tmp_path, write):
    one, other = painted(2)
    written(write, tmp_path, [one] * 10 + [other] * 20)
    lengths = []
    for frame in ImageSequence.Iterator(Image.open(tmp_path / "a")):
        frame.load()
        lengths.append(frame.info["duration"])
    assert lengths == pytest.approx([333, 667], abs=5) and sum(lengths) == 1000


def test_filling_crops_where_the_scale_mode_would_leave_bars(project):
    full = scene(layer("main", thing("all", 64, 48, box(128, 96, "#e6781e"))))
    assert (project.render(full, size=(54, 96), fill=True)[..., :3] == ORANGE).all()


def test_light_on_translucent_art_survives_transparency(project):
    mist = thing("mist", 64, 48, box(60, 40, "#ffffff70") | {"light": s.Light(90, intensity=2)})
    lit = scene(layer("main", mist), ambient=s.Ambient(0.7))
    lit = s.Scene(s.Stage((128, 96)), ambient=lit.ambient, layers=lit.layers)
    clear = project.render(lit, transparent=True) / 255
    assert np.abs(255 * clear[..., :3] * clear[..., 3:] - project.render(lit)[..., :3]).max() < 3


def test_time_left_leaves_the_slow_start_out():
    left = TimeLeft(iter([0, 30, 32, 34]).__next__)
    said = [left.after(done, total) for done, total in ((0, 50), (1, 50), (5, 50), (9, 609))]
    assert said == ["", "", "about 22 s left", "about 5 min left"]
