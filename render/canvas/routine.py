"""Draws that are the same from frame to frame are worked out once."""

from collections.abc import Callable

from render.canvas.canvas import Canvas, Image
from render.gpu import Pass, Texture
from render.gpu.data import Command


class Routine:
    """Keeps the commands that make one picture of another, and repeats them while both stay put.

    They must depend on nothing else that changes, and give back all that they borrow.
    """

    def __init__(self) -> None:
        self._recorded_for: object = None
        self._commands: list[Command] = []
        self._draw_calls = 0
        self._scratch: set[Texture] = set()

    def run(self, paint: Callable[[Image, Canvas], None], source: Image, canvas: Canvas) -> None:
        """On a canvas without a stencil or a picture above it."""
        encoder, asked = canvas.encoder, (source, canvas.image, canvas.clip, canvas.window)
        if asked != self._recorded_for or not self._scratch.issubset(encoder.pool.idle):
            self._commands = encoder.recorded(lambda: paint(source, canvas))
            passes = [command for command in self._commands if isinstance(command, Pass)]
            self._scratch = {each.target for each in passes} - {canvas.image.texture}
            self._recorded_for, self._draw_calls = asked, sum(len(each.draws) for each in passes)
        encoder.extend(self._commands, self._draw_calls)
