"""Lights a run of layers that was flattened unlit."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from render.canvas import Canvas, Image, Paint, Surface, shader
from render.geometry import Rect
from render.gpu.data import Factors
from render.lighting.illumination import Illumination
from render.scene.fields import Blend

_THROUGH: Factors = ("0", "src", "0", "srcAlpha")


class LitRun:
    def __init__(self, illumination: Illumination, shadows: bool, base: bool, plain: bool) -> None:
        self._illumination, self._shadows, self._base = illumination, shadows, base
        self._unlit, self._lit = Surface(), Surface()
        """The second is under the static lights alone."""
        self._transmittance = None if base or plain else Surface()

    def damage(self, rects: Iterable[Rect]) -> None:
        """The unlit picture changed here."""
        rects = list(rects)
        for surface in (self._unlit, self._lit, self._transmittance):
            if surface is not None:
                surface.damage(rects)

    def relight(self, rects: Iterable[Rect]) -> None:
        """The static light changed here."""
        self._lit.damage(rects)

    def draw(self, canvas: Canvas, paint: Paint) -> None:
        """`paint` gives the unlit colour or, on a `transmittance` canvas, what shows through."""
        encoder, direct, window = canvas.encoder, self._illumination.direct, canvas.window
        if self._lit.extent.contains(window):
            window = self._lit.extent  # all that is damaged in it will be painted
        unlit = self._unlit.image(encoder, window, paint, canvas.clip)
        blend: Blend = "none" if self._base else "alpha"
        if self._transmittance is not None:
            through = self._transmittance.image(
                encoder, window, lambda own: paint(replace(own, transmittance=True)), canvas.clip
            )
            canvas.draw_image(through, _THROUGH)
            encoder.give_back(through.texture)
            blend = "add"
        if self._base and direct and self._unlit.kept and self._lit.can_keep(encoder, window):
            canvas.copy(self._lit.image(encoder, window, partial(self._light, unlit, "none")))
        else:
            self._lit.release()
            self._light(unlit, blend, canvas)
        if direct:
            self._illumination.add_moving(canvas, unlit, self._shadows)
        encoder.give_back(unlit.texture)

    def _light(self, unlit: Image, blend: Blend, canvas: Canvas) -> None:
        illumination = self._illumination
        illumination.draw(
            canvas, shader("light/lit.frag"), canvas.reading(unlit), blend, self._shadows,
            moving=not illumination.direct,
        )  # fmt: skip
