"""The engines that draw the open documents, and the views that they are given."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QOpenGLContext

from editor.document import Document
from render.geometry import Affine
from render.scene import Problem

if TYPE_CHECKING:
    from editor.viewport.widget import Viewport


class Pictures:
    def __init__(self, viewport: "Viewport") -> None:
        self._viewport = viewport
        self._engines: dict[Document, Any] = {}

    @contextmanager
    def current(self) -> Iterator[bool]:
        """Whether there is a context. If so, it is current."""
        viewport = self._viewport
        if viewport.isValid() and QOpenGLContext.currentContext() is not viewport.context():
            viewport.makeCurrent()
        yield viewport.isValid()

    def adopt_context(self) -> None:
        self._engines.clear()

    def size(self) -> tuple[int, int]:
        ratio = self._viewport.devicePixelRatioF()
        width, height = (int(side * ratio + 0.5) for side in self._viewport.extent)
        return width, height

    def engine(self, document: Document) -> Any:
        from render.pipeline import Engine

        if document not in self._engines:
            self._engines[document] = Engine(document.assets, document.world)
        return self._engines[document]

    def layer_matrix(self, layer_id: str | None) -> Affine:
        return self._viewport.stage_matrix()

    def draw(self) -> None: ...

    def problems(self) -> Sequence[Problem]:
        return ()

    def release(self, document: Document) -> None:
        if engine := self._engines.pop(document, None):
            with self.current():
                engine.dispose()
