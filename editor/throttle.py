"""Calling something later, or soon but not often."""

from collections.abc import Callable

from PySide6.QtCore import QElapsedTimer, QObject, QTimer


def delayed(parent: QObject, delay_ms: int, call: Callable[[], object]) -> QTimer:
    """A timer that calls once, so long after its latest `start`."""
    timer = QTimer(parent)
    timer.setSingleShot(True)
    timer.setInterval(delay_ms)
    timer.timeout.connect(call)
    return timer


class Throttle(QObject):
    """Any number of requests give one call from the event loop, at most once in each interval."""

    def __init__(self, parent: QObject, interval_ms: int, call: Callable[[], object]) -> None:
        super().__init__(parent)
        self._interval_ms, self._call = interval_ms, call
        self._since_call = QElapsedTimer()
        self._timer = delayed(self, 0, self._fire)

    def request(self, *_: object) -> None:
        if not self._timer.isActive():
            waited = self._since_call.elapsed() if self._since_call.isValid() else self._interval_ms
            self._timer.start(max(self._interval_ms - waited, 0))

    def flush(self) -> None:
        """Make a waiting call now."""
        if self._timer.isActive():
            self._timer.stop()
            self._fire()

    def stop(self) -> None:
        self._timer.stop()

    def _fire(self) -> None:
        self._since_call.start()
        self._call()
