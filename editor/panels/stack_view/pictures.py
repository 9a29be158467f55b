"""A picture of each layer alone, and one of the whole shot."""

import math
from time import perf_counter

from msgspec.structs import replace
from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from editor.context import Editor
from editor.images import to_qimage
from editor.throttle import delayed
from render.scene import Look
from render.scene.looks import NO_FOG
from render.view import View, Window

SHOT = ""
"""In place of a layer's id: what the camera sees."""
_LONGEST_SIDE = 1024
_MAX_PIXELS = 12_000_000
"""Of all pictures together."""
_SLICE_S = 0.08
_CLEAR_AIR = Look("pane", fog=NO_FOG)


class PanePictures(QObject):
    """Draws the pictures a few at a time, so that input gets its turn. Old ones show meanwhile."""

    def __init__(self, editor: Editor, parent: QObject) -> None:
        super().__init__(parent)
        self.images: dict[str, QImage] = {}
        self.waiting: list[str] = []
        self._editor = editor
        self._drawn_from: object = None
        self._timer = delayed(self, 0, self._draw_some)

    def follow(self) -> None:
        """Have them drawn again if the scene has changed."""
        document, world = self._editor.document, self._editor.document.world
        lit = self._editor.viewport.pictures.effects["light"]
        state = world.revision, document.assets.revision, document.time, lit
        if state != self._drawn_from:
            self._drawn_from = state
            wanted = [*(layer.id for layer in world.layers if layer.visible), SHOT]
            self.images = {key: self.images[key] for key in wanted if key in self.images}
            # Those that have waited longest go first, so that a stream of edits reaches all.
            self.waiting = list(
                dict.fromkeys([*filter(wanted.__contains__, self.waiting), *wanted])
            )
            self._timer.start(0)

    def stop(self) -> None:
        self._timer.stop()

    def _draw_some(self) -> None:
        self.follow()
        document, started = self._editor.document, perf_counter()
        with self._editor.drawing() as engine:
            while engine and self.waiting and perf_counter() - started < _SLICE_S:
                key = self.waiting.pop(0)
                image = to_qimage(engine.capture(document.time, self._view(key)))
                self.images[key] = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
            if engine and self.waiting:
                self._timer.start(0)
        self._editor.viewport.update()

    def _view(self, key: str) -> View:
        world = self._editor.document.world
        width, height = world.settings.stage.size
        layers = [layer.id for layer in world.layers if layer.visible]
        share = _MAX_PIXELS / (len(layers) + 1) / (width * height)
        scale = min(_LONGEST_SIDE / max(width, height), math.sqrt(share))
        size = max(round(width * scale), 1), max(round(height * scale), 1)
        view = View(world, size, Window(scale=scale), cache=False)
        view.light = self._editor.viewport.pictures.effects["light"]
        if key != SHOT:
            # The stack shows the dolly itself, as the part of each pane that the camera sees.
            view.camera, view.look = replace(world.settings.camera, dolly=0.0), _CLEAR_AIR
            view.only_layers, view.transparent = frozenset([key]), key != layers[0]
            view.post = view.scene_filters = False
        return view
