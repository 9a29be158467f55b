"""What is where in the viewport."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from editor.viewport.widget import Viewport


class Picker:
    def __init__(self, viewport: "Viewport") -> None:
        self._viewport = viewport
