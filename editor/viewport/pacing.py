"""Keeps a window answering: what would miss 30 frames a second is drawn smaller while it moves."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication

from editor.throttle import delayed
from render.runtime import Engine

BUDGET_S = 0.022
"""For a frame. The rest of a thirtieth of a second is left to Qt."""
REST_MS = 150
DRAFTS = 1, 2, 4
"""Few, since each size has caches of its own to fill."""
_LEAST_DRAWING_S = 0.008
"""Where Python takes the whole budget, a picture that takes this long is not worth shrinking."""
_SLACK = 1.3
_SLOW_FRAMES, _QUICK_FRAMES = 2, 8
"""So many in a row change the size. One slow frame may only be drawing ahead of a pan."""


@dataclass(slots=True)
class _Pace:
    draft: int = 1
    was_late: bool = False
    slow_frames: int = 0
    quick_frames: int = 0


class FramePacer(QObject):
    """Sets `View.draft` by what frames cost, and asks for the exact one once all stands still."""

    def __init__(self, parent: QObject, request_frame: Callable[[], None]) -> None:
        super().__init__(parent)
        self.enabled = True
        self._request_frame = request_frame
        self._paces: dict[str, _Pace] = {}
        self._seen: Mapping[str, object] = {}
        self._draft, self._hurried = 1, False
        self._moving = delayed(self, REST_MS, self._rest)

    @contextmanager
    def frame(self, engine: Engine, motions: Mapping[str, object]) -> Iterator[None]:
        """Around the drawing of a frame. `motions` has a value for each thing that can move.

        The first that differs from the last frame's names the gesture. Each has its own pace.
        """
        gesture = next((name for name in motions if motions[name] != self._seen.get(name)), None)
        self._seen, before = motions, self._draft
        if gesture:
            pace = self._paces.setdefault(gesture, _Pace())
            self._draft = pace.draft if self.enabled and self._is_moving() else 1
            self._hurried = self.enabled and pace.was_late and self._moving.isActive()
        for view in engine.views:
            view.draft = self._draft
        renderer = engine.renderer
        started, waited = perf_counter(), renderer.encoder.submit_seconds
        renderer.encoder.hurried = self._hurried
        try:
            yield
        finally:
            renderer.encoder.hurried = False
        if gesture:
            sent = perf_counter()
            renderer.device.finish()
            submitting = renderer.encoder.submit_seconds - waited
            pace.was_late |= perf_counter() - started > BUDGET_S
            if self._draft == before == pace.draft:  # another size begins with empty caches
                _adapt(pace, sent - started - submitting, perf_counter() - sent + submitting)
            self._moving.start()

    def _is_moving(self) -> bool:
        return self._moving.isActive() or QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton

    def _rest(self) -> None:
        if self._draft > 1 or self._hurried:
            self._draft, self._hurried = 1, False
            self._request_frame()


def _adapt(pace: _Pace, fixed: float, drawing: float) -> None:
    """Both in seconds. Only `drawing` shrinks with the picture."""
    draft, room = pace.draft, max(BUDGET_S - fixed, _LEAST_DRAWING_S)
    needed = draft * math.sqrt(drawing / room)
    if needed > DRAFTS[1]:  # the coarsest is blurry, and saves less than its size suggests
        needed = max(needed / _SLACK, DRAFTS[1])
    fitting = next((each for each in DRAFTS if needed <= each), DRAFTS[-1])
    pace.slow_frames = pace.slow_frames + 1 if fitting > draft else 0
    pace.quick_frames = pace.quick_frames + 1 if fitting < draft else 0
    if pace.slow_frames >= _SLOW_FRAMES or pace.quick_frames >= _QUICK_FRAMES:
        pace.draft, pace.slow_frames, pace.quick_frames = fitting, 0, 0
