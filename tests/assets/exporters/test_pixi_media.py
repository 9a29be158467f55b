"""Video and sound in Chromium: frames against `render`, and sound against the mix in numpy."""

import numpy as np

from render import scene as s
from tests.assets.exporters.peers import psnr
from tests.assets.exporters.scenes import DISC, layer, moving, scene, thing
from tests.assets.media_files import RATE, counting, tone, write_video, write_wav

QUANTUM = 768
"""The samples between two frames. Web Audio stops only at multiples of 128."""
RECORD = """
    const context = new OfflineAudioContext(2, 48000, 48000);
    scene.sounds.output = context.destination;
    for (let at = 0; at < 48000; at += QUANTUM)
        context.suspend(at / 48000).then(() => {
            const time = context.currentTime + 0.1;
            scene.update(time);
            EACH_FRAME;
            context.resume();
        });
    const heard = await context.startRendering();
    return [0, 1].map((ear) => [...heard.getChannelData(ear)]);
""".replace("QUANTUM", str(QUANTUM))
TIMES = np.arange(RATE) / RATE + 0.1


def recorded(game, each_frame=""):
    """One second from the scene's time 0.1, as [sample, left or right]."""
    return np.transpose(game.run(RECORD.replace("EACH_FRAME", each_frame)))


def placed(samples, start):
    return np.interp(TIMES, start + np.arange(len(samples)) / RATE, samples, 0, 0)[:, None]


def films(project):
    frames = counting(30, (64, 48))
    frames[:, 30:, :20, :3] = 40, 90, 200
    write_video(project.folder / "a.mp4", frames[..., ::-1, :, :], "libx264", "yuv420p", turn=90)
    write_video(project.folder / "b.webm", frames, "libvpx-vp9", "yuva420p", 24)
    write_video(project.folder / "d.webm", frames, "libvpx-vp9", "yuv420p")
    write_video(project.folder / "c.mov", frames, "png", "rgba", 10)


def test_videos_are_lit_and_graded_at_any_time(project, browser):
    films(project)
    made = scene(
        layer("wall", thing("w", 64, 48, {"sprite": s.Sprite("tiles.png", size=(160, 120))}),
              filters=(s.Displacement("b.webm", (6, 6)),)),
        layer(
            "films",
            thing("turned", 24, 40, {"video": s.Video("a.mp4")}),
            thing("clear", 84, 26, {"video": s.Video("b.webm", start=0.5)}, tint="#c0ffc0"),
            thing("small", 90, 76, {"video": s.Video("c.mov", False, (32, 24))}, rotation=10),
            thing("untagged", 30, 96, {"video": s.Video("d.webm")}),
            thing("lamp", 60, 40, {"light": s.Light(120, "#ffe0c0", 1.5)}),
        ),
        ambient=s.Ambient(0.5),
        post=s.Post("adventure"),
    )  # fmt: skip
    folder = project.export(made, "pixi").parent
    with browser.game(folder) as game:
        for time in (0.7, 7.25, 0.2, 2):
            game.run(f"await scene.seek({time})")
            expected = project.render(made, time=time, camera=(70, 45), post=True)
            assert psnr(game.picture(time, (70, 45)), expected) >= 35
    assert psnr(browser.show(folder, "camera=70,45&time=2"), expected) >= 35


def test_a_video_has_the_very_frame_at_rest_and_keeps_up_with_the_clock(project, browser):
    write_video(project.folder / "a.webm", counting(40), "libvpx-vp9", "yuv420p", lossless="1")
    made = scene(layer("a", thing("film", 16, 8, {"video": s.Video("a.webm")})))
    with browser.game(project.export(made, "pixi").parent) as game:
        for number in (1, 2, 29, 7, 39, 41, 0):
            game.run(f"await scene.seek({number / 30})")
            assert round((game.picture(number / 30)[8, 4, 0] - 20) / 5) == number % 40
        # At twice the speed, and past the end of the loop.
        lags = game.run("""
            const { gl } = app.renderer, pixel = new Uint8Array(4), lags = [];
            for (let began = performance.now(), time = 0; time < 3; ) {
                await new Promise(requestAnimationFrame);
                scene.update((time = (performance.now() - began) / 500));
                app.render();
                gl.readPixels(4, 88, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
                lags.push((time * 30 - (pixel[0] - 20) / 5 + 20) % 40 - 20);
            }
            return lags;
        """)
        assert np.median(np.abs(lags)) < 6  # one that stood still would be 10 frames off


def test_sound_has_its_start_its_volume_track_and_its_distance(project, browser):
    low, high, left = tone(200, 0.25), tone(700, 0.3), tone(330, 0.2)
    write_wav(project.folder / "low.wav", low)
    write_wav(project.folder / "high.wav", high)
    write_wav(project.folder / "left.wav", np.c_[tone(330, 0.2, 96_000), np.zeros(19_200)], 96_000)
    rising = {"animation": moving("sound.volume", 0, 1)}
    made = scene(
        layer(
            "near",
            thing("hum", components={"sound": s.Sound("low.wav", loop=True)} | rising),
            thing("left", components={"sound": s.Sound("left.wav", 0.75)}),
        ),
        layer("far", thing("bell", 104, 88, {"sound": s.Sound("high.wav", 0.323, 1.5, range=100)}),
              parallax=(0.5, 0.5)),
        layer("off", thing("mute", components={"sound": s.Sound("high.wav", 0.2)}), visible=False),
        camera=s.Camera((84, 48)),
    )  # fmt: skip
    hum = placed(np.tile(low, 5), 0) * TIMES[:, None] / 2
    # The bell is seen at (30, 40) from the middle.
    expected = hum + placed(high, 0.323) * 1.5 * 0.5 * (0.7, 1) + placed(left, 0.75) * (1, 0)
    with browser.game(project.export(made, "pixi").parent) as game:
        assert np.std(recorded(game) - expected) < 0.004
        game.run("await scene.seek(0)")
        heard = recorded(game, "if (time > 0.4) scene.destroy(), (scene.update = () => {})")
        assert np.abs(heard[TIMES < 0.4]).max() > 0.2 and not heard[TIMES > 0.5].any()


def test_sound_waits_for_a_gesture_and_rests_with_the_clock(project, browser):
    write_wav(project.folder / "low.wav", tone(200, 0.25))
    made = scene(
        layer("a", thing("hum", components=DISC | {"sound": s.Sound("low.wav", loop=True)}))
    )
    with browser.game(project.export(made, "pixi").parent) as game:
        game.run("""
            scene.update(0.01);
            const { context } = scene.sounds.output, samples = new Float32Array(2048);
            window.context = context;
            await context.suspend(); // as a browser has it before the first gesture
            const meter = (scene.sounds.output = new AnalyserNode(context));
            meter.connect(context.destination);
            let time = 0.01;
            // Whether the sound comes, or goes, within two seconds.
            window.turns = async (loud, step) => {
                for (let frame = 0; frame < 100; frame++) {
                    if (step) scene.update((time += step));
                    await new Promise((done) => setTimeout(done, 20));
                    meter.getFloatTimeDomainData(samples);
                    if (Math.max(...samples) > 0.3 === loud) return true;
                }
            };
        """)
        assert game.run("await turns(false, 0.02); return context.state") == "suspended"
        game.page.mouse.click(5, 5)
        assert game.run("return turns(true, 0.02)") and game.run("return turns(false, 0)")
        game.run("scene.destroy()")
        game.page.wait_for_function("context.state === 'closed'", timeout=5000)
