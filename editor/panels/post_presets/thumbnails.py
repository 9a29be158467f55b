"""Small pictures of the scene under each post, drawn when they are looked at and the user rests."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage

from editor.context import Editor
from editor.images import to_qimage
from editor.panels.post_presets.looks import Looks
from editor.throttle import delayed
from render.ecs import ChangeKind, Changes
from render.scene import Look, Post
from render.view import View, Window

REST_MS = 300
_OVERSAMPLING = 2
"""Grain and scanlines are finer than a thumbnail's pixels, and would look coarse at its size."""
Size = tuple[int, int]


class PresetThumbnails(QObject):
    """Renders the scene under each post preset, while the user is idle.

    One view draws them all, so the layers are drawn once and each preset costs only its pass.
    """

    changed = Signal()
    """Ask again for those that show."""

    def __init__(self, editor: Editor, parent: QObject) -> None:
        super().__init__(parent)
        self._editor = editor
        self._view: View | None = None
        self._images: dict[Post, QImage] = {}
        self._fresh: dict[Post, Size] = {}
        self._wanted: dict[Post, Size] = {}
        self._rest = delayed(self, REST_MS, self._rested)
        self._work = delayed(self, 0, self._draw)
        self._rest.start()
        self.drawn = 0
        editor.changed.connect(self._follow_edits)
        editor.document_changed.connect(self._forget)
        for signal in (editor.assets_changed, editor.time_changed, editor.service(Looks).changed):
            signal.connect(self._expire)

    def image(self, post: Post, size: Size) -> QImage | None:
        """The latest that fits in so many device pixels. A better one may follow."""
        if self._fresh.get(post) != size and not self._rest.isActive():
            self._wanted[post] = size
            self._work.start()
        return self._images.get(post)

    def _follow_edits(self, changes: Changes) -> None:
        only_settings = not any(
            kind in changes for kind in ChangeKind if kind is not ChangeKind.SETTINGS
        )
        if changes.everything or not only_settings or changes.keys(ChangeKind.SETTINGS) != {"post"}:
            self._expire()

    def _rested(self) -> None:
        self.changed.emit()

    def _expire(self) -> None:
        self._fresh.clear()
        self._wanted.clear()
        self._rest.start()

    def _forget(self) -> None:
        self._view, self._images = None, {}
        self._expire()
        self.changed.emit()

    def _draw(self) -> None:
        """One at a time, so that input gets its turn in between."""
        editor, document = self._editor, self._editor.document
        if not self._wanted:
            return
        if document.history.gesture or editor.service(Looks).blending or editor.viewport.takeover:
            self._wanted.clear()
            self._rest.start()
            return
        post = next(iter(self._wanted))
        size, (width, height) = self._wanted.pop(post), document.world.settings.stage.size
        scale = _OVERSAMPLING * min(size[0] / width, size[1] / height)
        view = self._view = self._view or View(document.world)
        view.size = max(int(width * scale), 1), max(int(height * scale), 1)
        view.window, view.look = Window(scale=scale), Look("thumbnail", post=post)
        with editor.drawing() as engine:
            if engine is None:
                self._expire()
                return
            pixels = engine.capture(document.time, view)
        self._images[post] = to_qimage(pixels).scaled(
            *size, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        self._fresh[post] = size
        self.drawn += 1
        self._work.start()
        self.changed.emit()
