"""The one cache: a part of an endless picture, kept on the GPU and repainted where it changes."""

from collections.abc import Callable, Iterable
from functools import reduce
from operator import le, sub

import numpy as np

from render.canvas.canvas import FULL_SCALE, Canvas, Image, Scale
from render.canvas.encoder import DEEP, Encoder
from render.canvas.regions import MAX_RECTS, merged, tile_mask, tile_rects
from render.canvas.scrolling import RIM, laid, looking_ahead, slid
from render.geometry import NO_RECT, Rect
from render.gpu.data import BYTES_PER_TEXEL, Format

Paint = Callable[[Canvas], None]
"""Replaces every pixel of the canvas's clip."""
_LEAST_NARROWED, _PART_OVERHEAD = 1 << 18, 4096
"""Both in pixels."""


class Surface:
    """A cached window of an endless picture.

    Its owner reports damage, and `image` repaints just that. The pixels must not depend on whether
    they were kept.
    """

    def __init__(
        self,
        scale: Scale = FULL_SCALE,
        format: Format = DEEP,
        lookahead: int = 0,
        essential: bool = False,
        expendable: bool = False,
        sparse: bool = False,
    ) -> None:
        """A pan paints `lookahead` pixels further than needed, so the next ones paint nothing.

        An `essential` surface is kept whatever the budget, and with caching off. An `expendable`
        one leaves half of the budget to the others.
        A `sparse` one draws entities, so even on a GPU it does not join distant damage.
        """
        self.scale, self.format = scale, format
        self.kept: Image | None = None
        self.textures_made = 0
        self.lookahead, self._essential = lookahead, essential
        self.exact = False
        """Whether its next texture is to have no texel to spare."""
        self._share, self._sparse = 0.5 if expendable else 1.0, sparse
        self._dirty: list[Rect] = []
        self._encoder: Encoder | None = None

    def __del__(self) -> None:
        self.release()

    @property
    def bytes(self) -> int:
        return self.kept.texture.bytes if self.kept else 0

    @property
    def extent(self) -> Rect:
        return NO_RECT if self.kept is None else self.kept.rect

    @property
    def stale(self) -> Rect:
        """Holds all that is damaged."""
        return reduce(Rect.union, self._dirty, NO_RECT)

    def shows(self, window: Rect) -> bool:
        """Whether `kept` holds all of a window, and nothing waits to be repainted."""
        return self.kept is not None and not self._dirty and self.kept.rect.contains(window)

    def damage(self, rects: Iterable[Rect]) -> None:
        if not (self.kept and self._encoder):
            return
        whole, dirty = self.kept.rect, self._dirty
        for rect in map(whole.intersect, rects):
            if rect == whole:
                self._dirty = [whole]
                return
            if not rect.empty:
                dirty.append(rect)
        dirty[:] = dict.fromkeys(dirty)
        if len(dirty) > 1 and not (self._sparse or self._encoder.saves_pixels):
            self._dirty = [reduce(Rect.union, dirty)]
        elif len(dirty) > 4 * MAX_RECTS:
            self._dirty = merged(dirty)

    def invalidate(self) -> None:
        if self.kept:
            self.kept, self._dirty = self.kept._replace(rect=NO_RECT), []

    def release(self) -> None:
        if self.kept and self._encoder:
            self._encoder.cache_bytes -= 0 if self._essential else self.bytes
            self._encoder.pool.idle.append(self.kept.texture)
        self.kept, self._dirty = None, []

    def can_keep(self, encoder: Encoder, window: Rect) -> bool:
        if self._essential or (encoder.caching and self.extent.contains(window)):
            return True
        if not encoder.caching:
            return False
        width, height = window.grown(self.lookahead // 2).size
        needed = width * height * BYTES_PER_TEXEL[self.format] - self.bytes
        return (
            max(width, height) <= encoder.device.max_texture_size
            and encoder.cache_bytes + needed <= encoder.cache_budget * self._share
        )

    def image(
        self,
        encoder: Encoder,
        window: Rect,
        paint: Paint,
        needed: Rect | None = None,
        keep: bool = True,
        read: Rect | None = None,
    ) -> Image:
        """The picture, up to date over all of `window`.

        If it is not to be kept, or cannot be, only the `needed` part is painted, on a borrowed
        texture. Either way the image may be passed to `Encoder.give_back` after its last reader.
        Damage outside `read` waits for a call that reads it.
        """
        held = self.kept is not None and self.kept.rect.contains(window)
        if not (keep and ((held and encoder.caching) or self.can_keep(encoder, window))):
            self.release()
            canvas = Canvas.scratch(encoder, needed or window, self.scale, self.format, self.exact)
            if not keep:
                canvas.window = window
            paint(canvas)
            return canvas.image
        if not held:
            self._move(encoder, window)
        assert self.kept is not None
        if self._dirty:
            dirty, self._dirty = self._dirty, []
            if read is not None and encoder.saves_pixels:
                self._dirty = list({part for rect in dirty for part in rect.without(read)})
                dirty = [rect.intersect(read) for rect in dirty]
            for rect in merged(dirty):
                first = encoder.mark()
                paint(Canvas(encoder, self.kept, rect, self.kept.rect))
                if encoder.saves_pixels and rect not in dirty:
                    self._narrow(encoder, first, rect, dirty)
        return self.kept

    def _narrow(self, encoder: Encoder, first: int, rect: Rect, dirty: list[Rect]) -> None:
        """Where one plain draw repainted `rect`, leave out what was only joined to the damage."""
        assert self.kept is not None
        if rect.pixels >= _LEAST_NARROWED and encoder.filled_once(self.kept.texture, first):
            mask = tile_mask(np.array(dirty, float).T, rect)
            parts = tile_rects(mask, rect)
            if sum(part.pixels + _PART_OVERHEAD for part in parts) < rect.pixels:
                encoder.cut_last([self.kept.area(part) for part in parts])

    def _move(self, encoder: Encoder, window: Rect) -> None:
        """Cover another part of the picture, keeping the pixels that both parts share."""
        old, dirty, ahead = self.kept, self._dirty, self.lookahead
        if old and (spare := min(map(sub, old.room.size, window.size))) >= max(ahead / 2, 2 * RIM):
            ahead = min(ahead, spare)  # a window that has grown a little keeps its texture
        size = window.size[0] + ahead, window.size[1] + ahead
        if ahead:
            window, ahead = window.grown(RIM), ahead - 2 * RIM
        shared = window.intersect(self.extent)
        rect = window
        if old and not shared.empty and ahead:
            rect = looking_ahead(window, old.rect, ahead)
            shared = rect.intersect(old.rect)
        fits = old and not (shared.empty or self.exact) and all(map(le, size, old.room.size))
        if old and fits and (moved := slid(encoder, old, rect, shared)):
            self.kept = moved
        else:
            self._copy_over(encoder, size, rect, shared)
        self._dirty = [*rect.without(shared), *(part.intersect(shared) for part in dirty)]

    def _copy_over(self, encoder: Encoder, size: tuple[int, int], rect: Rect, shared: Rect) -> None:
        old = self.kept
        if shared.empty:
            self.release()  # first, so that the same texture serves again
        texture = encoder.take(size, self.format, self.exact)
        moved = laid(texture, rect, shared, self.scale)
        self.textures_made += old is None or old.texture.bytes != texture.bytes
        if old and not shared.empty:
            Canvas(encoder, moved, shared, rect).copy(old)
        self.release()
        self.kept, self._encoder = moved, encoder
        encoder.cache_bytes += 0 if self._essential else self.bytes
