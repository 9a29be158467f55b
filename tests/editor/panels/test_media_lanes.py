"""Video and sound in the editor: added, shown on the timeline, moved, and heard."""

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

from app import registry
from app.actions.placing import place
from editor.drops import DraggedAsset
from editor.panels.timeline import DOCK
from render.scene import Animation, Key, Sound, Track, Video
from render.sound import Speaker
from tests.assets.media_files import counting, tone, write_video, write_wav
from tests.editor.fixtures import saved
from tests.editor.panels.test_timeline import drag, spot, timeline

__all__ = ["timeline"]


@pytest.fixture(autouse=True)
def only_the_timeline(monkeypatch):
    monkeypatch.setattr(registry, "PANELS", [DOCK])


@pytest.fixture
def sheet(timeline, hand, document, monkeypatch, qtbot):
    """With a selected sound: a second of tone, and a second of silence."""
    file = write_wav(document.folder / "beep.wav", np.pad(tone(440, 1), (0, 48_000)))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(file)], ""))
    hand.editor.trigger("add.sound")
    qtbot.waitUntil(lambda: [lane.duration for lane in timeline.sheet.media] == [2])
    return timeline.sheet


def test_a_clip_shows_its_waveform_and_moves_with_its_video_in_one_step(sheet, document):
    fading = Animation("once", (Track("sound.volume", (Key(0, 1), Key(1, 0))),))
    document.set(document.target, "animation", fading)
    document.set(document.target, "video", Video("absent.mov", start=0.25))
    document.flush()
    levels = sheet.media[0].levels(np.array([0, 0.25, 0.5, 1.1, 1.5]))
    assert levels == pytest.approx([0.3, 0.2, 0, 0], abs=1e-3)
    before = saved(document)
    drag(sheet, spot(sheet, 0.5, 1), spot(sheet, 0.8, 1), spot(sheet, 1, 1))
    assert document.get(document.target, "sound") == Sound("beep.wav", 0.5)
    assert document.get(document.target, "video.start") == 0.75
    document.history.undo()
    assert saved(document) == before


@pytest.mark.parametrize("action", ["time.preview", "play.play"])
def test_preview_and_play_reach_the_speaker(sheet, hand, monkeypatch, qtbot, action):
    followed, follow = [], Speaker.follow
    monkeypatch.setattr(Speaker, "follow", lambda *call: followed.append(call) or follow(*call))
    hand.editor.trigger(action)
    qtbot.waitUntil(lambda: bool(followed) and followed[-1][1] > 0.03)
    assert [voice.gains for voice in followed[-1][2].values()] == [(1, 1)]
    hand.editor.trigger(action.replace("play.play", "play.stop"))


def test_a_dropped_video_is_added_and_a_damaged_one_refused(hand, document, qtbot):
    file = write_video(document.folder / "clip.mov", counting(2), "png", "rgba")
    place(hand.editor, [DraggedAsset(str(file))])
    assert [document.get(document.target, kind) for kind in ("video", "sound")] == [
        Video("clip.mov"),
        None,
    ]
    file.with_stem("bad").write_bytes(file.read_bytes()[:99])
    with qtbot.waitSignal(hand.editor.message) as said:
        place(hand.editor, [DraggedAsset(str(file.with_stem("bad")))])
    assert "bad.mov: not video or sound" in said.args[0] and len(document.history) == 1
