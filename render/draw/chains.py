"""One view's filter chains, with the pictures that they keep of groups and layers."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from render.canvas import FULL_SCALE, Canvas, Encoder
from render.canvas.regions import covering
from render.draw.batching import DrawStyle
from render.draw.damage_tracker import Damage, DamageTracker
from render.draw.instructions import InstructionSet
from render.filters import FilterChain, FilterContext
from render.geometry import Affine
from render.scene.fields import Blend
from render.scene.filters import Filter

ALL_COPIES = "all copies"
"""In place of one copy's shift: the chain filters all copies as one picture."""
_MAX_COPIES = 64
_CROWDED = 0.75
"""The share of the caches' budget past which chains that are not being drawn give way."""


@dataclass
class _Kept:
    chain: FilterChain
    style: DrawStyle
    """With which the chain's input was painted."""
    drawn_in: int = 0


class FilterChainCache:
    """One view's filter chains, by the instruction set that each one filters."""

    def __init__(self, content: DamageTracker) -> None:
        self._content = content
        self._kept: dict[InstructionSet, dict[Hashable, _Kept]] = {}
        self._retirements_seen = 0
        self._frame = 0
        self._grew = False

    def forget(self, content: InstructionSet | None = None) -> None:
        if content is None:
            self._kept.clear()
        else:
            self._kept.pop(content, None)

    def begin_frame(self, encoder: Encoder) -> None:
        """Release the pictures of what is gone and, when memory is short, of what is at rest."""
        if self._retirements_seen != self._content.retirements:
            self._retirements_seen = self._content.retirements
            exists = self._content.has_set
            self._kept = {key: kept for key, kept in self._kept.items() if exists(key)}
        if self._grew and encoder.cache_bytes > _CROWDED * encoder.cache_budget:
            self._kept = {
                key: copies
                for key, copies in self._kept.items()
                if key.depth == 0 or any(kept.drawn_in == self._frame for kept in copies.values())
            }
        self._frame, self._grew = self._frame + 1, False

    def damage(self, damage: Damage) -> None:
        assert isinstance(damage.target, InstructionSet)
        for copy, kept in self._kept.get(damage.target, {}).items():
            if copy == ALL_COPIES:
                kept.chain.invalidate()
            else:
                window = kept.chain.input_extent
                kept.chain.damage(covering(damage.boxes, kept.style.matrix, damage.margin, window))

    def draw(
        self,
        canvas: Canvas,
        content: InstructionSet,
        copy: Hashable,
        filters: tuple[Filter, ...],
        context: FilterContext,
        style: DrawStyle,
        blend: Blend,
        draw: Callable[[Canvas, DrawStyle], None],
    ) -> None:
        """`draw` gives the chain's input. `copy` tells apart the places where one set shows."""
        copies = self._kept.setdefault(content, {})
        if copy not in copies:
            if len(copies) >= _MAX_COPIES:
                del copies[next(iter(copies))]
            copies[copy], self._grew = _Kept(FilterChain(), style), True
        kept = copies[copy]
        kept.drawn_in = self._frame
        if kept.style != style:
            kept.style = style
            kept.chain.invalidate()

        def paint(inner: Canvas) -> None:
            inner.clear()
            if inner.image.scale == FULL_SCALE:
                draw(inner, style)
            else:
                matrix = Affine.of(scale=inner.image.scale) @ style.matrix
                draw(
                    inner.at_full_scale(), DrawStyle(matrix, style.tint, smooth=True, mipmaps=True)
                )

        kept.chain.configure(filters, context)
        kept.chain.draw(canvas, paint, blend)
