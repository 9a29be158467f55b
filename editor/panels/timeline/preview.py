"""Lets the editor's time run, while the scene can still be edited."""

from dataclasses import replace

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from editor.actions import Action
from editor.context import Editor
from editor.edits import keys
from render.animation import duration_of
from render.sound import Speaker, voices_of
from render.view import View

TICK_MS = 16


class AnimationPreview(QObject):
    """An editor service that advances the document's time by the wall clock, in its loop range.

    The scene's sounds are heard meanwhile.
    """

    toggled = Signal(bool)

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor, self._clock, self._start = editor, QElapsedTimer(), 0.0
        self._speaker = Speaker()
        self._timer = QTimer(self)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        editor.document_changed.connect(self.pause)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
            return
        self._start = self._starting_time()
        self._clock.start()
        self._timer.start(TICK_MS)
        self._announce()

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self._speaker.stop()
            self._announce()

    def seek(self, time: float) -> None:
        self.pause()
        self._editor.document.set_time(max(time, 0.0))

    def _tick(self) -> None:
        if self._editor.viewport.takeover:
            self.pause()
            return
        time = self._start + self._clock.elapsed() / 1000
        if loop := self._loop_range():
            time = loop[0] + (time - loop[0]) % (loop[1] - loop[0])
        document = self._editor.document
        document.set_time(round(time, 3))
        self._speaker.follow(time, voices_of(View(document.world), document.assets))

    def _starting_time(self) -> float:
        """Outside the loop range, or once the selection's motion is over, it starts again."""
        document = self._editor.document
        if loop := self._loop_range():
            return document.time if loop[0] <= document.time < loop[1] else loop[0]
        animation = keys.animation_of(
            document, replace(document.target, ids=document.target.ids[:1])
        )
        over = animation.loop == "once" and 0 < duration_of(animation) <= document.time
        return 0.0 if over else document.time

    def _loop_range(self) -> tuple[float, float] | None:
        return self._editor.document.world.authored_settings.timeline.loop_range

    def _announce(self) -> None:
        self.toggled.emit(self.playing)
        self._editor.refresh_actions()


ACTIONS = [
    Action(
        "time.preview",
        "Preview Animation",
        lambda e: e.service(AnimationPreview).toggle(),
        "Play",
        "K",
        "mdi6.animation-play-outline",
        checked=lambda e: e.service(AnimationPreview).playing,
        section="time",
        help="Let keyframes, flipbooks, particles, video and sound run while you edit.",
    ),
    Action(
        "time.rewind",
        "Rewind",
        lambda e: e.service(AnimationPreview).seek(0),
        "Play",
        "Shift+K",
        "mdi6.skip-previous",
        section="time",
        help="Go back to time 0.",
    ),
]
