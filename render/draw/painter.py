"""Executes instruction sets for one view, and keeps that view's pictures of groups."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise, product

import numpy as np

from render.canvas import FULL_SCALE, WHITE, Canvas, shader
from render.canvas.regions import covering
from render.draw.batching import UNIT, Batcher, Style, plane_uniforms, rect_instances
from render.draw.blits import blit
from render.draw.content import Content, Damage
from render.draw.drawable import Quads, Special
from render.draw.instructions import ALPHA, EDGE, Group, InstructionSet, LayerContent
from render.draw.items import FIGURE
from render.ecs.rows import Rows, as_index
from render.filters import FilterChain, FilterContext, inline_material
from render.geometry import Affine, Box, Rect
from render.scene.fields import BLENDS, Blend
from render.scene.filters import Filter

MOST_REPEATS = 4096
"""Copies of a repeating layer in view; past that, the view is too far out to tell them apart."""
_REPEATING = "repeating"
"""In place of one copy's shift: the chain filters all copies of a layer together."""


@dataclass
class _Kept:
    chain: FilterChain
    style: Style
    """With which the chain's input was painted."""


class Painter:
    def __init__(self, content: Content) -> None:
        self.content = content
        self.time = 0.0
        self.quads_drawn = 0
        self.unfiltered: tuple[str, frozenset[str]] | None = None
        self._kept: dict[InstructionSet, dict[Hashable, _Kept]] = {}
        self._retirements_seen = 0

    def chain_of(self, content: InstructionSet) -> FilterChain | None:
        """The chain that last filtered a group's or layer's content in this view."""
        return next((kept.chain for kept in self._kept.get(content, {}).values()), None)

    def forget(self) -> None:
        self._kept.clear()

    def drop_dead(self) -> None:
        """Release the pictures of groups and layers that are gone."""
        if self._retirements_seen != self.content.retirements:
            self._retirements_seen = self.content.retirements
            self._kept = {key: kept for key, kept in self._kept.items() if self.content.holds(key)}

    def damage(self, damage: Damage) -> None:
        assert isinstance(damage.target, InstructionSet)
        for copy, kept in self._kept.get(damage.target, {}).items():
            if copy == _REPEATING:
                kept.chain.invalidate()
            else:
                window = kept.chain.input_extent
                kept.chain.damage(covering(damage.boxes, kept.style.matrix, damage.margin, window))

    def draw_layer(
        self, canvas: Canvas, layer: LayerContent, run: int, style: Style, frame: Box
    ) -> None:
        """One run of a layer. `frame` is the camera's, on the canvas's grid."""
        content, repeating = layer.content, any(layer.layer.repeat)
        if not len(content.rows):
            return
        if not layer.filters:
            self._kept.pop(content, None)
            self._draw_repeated(canvas, layer, style, *layer.runs[run][:2])
            return
        filters = () if self._bypassed("layers", layer.layer.id) else layer.filters
        self._draw_filtered(
            canvas, content, _REPEATING if repeating else None, filters, style,
            layer.layer.blend, None if repeating else _on_grid(content, style), frame,
            lambda inner, scaled: self._draw_repeated(inner, layer, scaled, 0, len(content.rows)),
        )  # fmt: skip

    def covers(
        self, content: InstructionSet, style: Style, rect: Rect, start: int, stop: int
    ) -> int | None:
        """The frontmost slot that hides all of `rect`."""
        items, colors = self.content.items, self.content.world.placement().color
        for slot in reversed(content.blankets if style.tint[3] == 1 else ()):
            row = content.rows[slot]
            if (
                start <= slot < stop
                and colors[row, 3] == 1
                and not math.isnan(items.bounds[0, row])
            ):
                on_grid = style.matrix @ Affine(*items.quad[:, row].tolist())
                soft = self.content.resources.atlas.pictures[int(items.picture[row])].soft
                solid = on_grid.box(UNIT).grown(-EDGE if soft else 0.45)
                if on_grid.upright and solid.meet(Box(*rect)) == Box(*rect):
                    return slot
        return None

    def draw_alone(self, canvas: Canvas, row: int, style: Style) -> None:
        """An entity and its descendants, without its own filters."""
        if group := self.content.groups.get(row):
            self._draw_set(canvas, group.content, style, None)
            return
        tree, groups = self.content.world.tree, self.content.groups
        holders = [above for above in tree.ancestors(row) if above in groups]
        content = self.content.layers[tree.layer_of(row) or ""].content
        if holders:
            content = groups[max(holders, key=tree.depth.__getitem__)].content
        slots = np.flatnonzero(np.isin(content.rows, tree.subtree(row)))
        if len(slots):
            self._draw_set(canvas, content, style, None, int(slots[0]), int(slots[-1]) + 1)

    def _bypassed(self, kind: str, name: str) -> bool:
        return (
            self.unfiltered is not None
            and kind == self.unfiltered[0]
            and name in self.unfiltered[1]
        )

    def _filters_of(self, group: Group) -> tuple[Filter, ...]:
        bypassed = self.unfiltered and self._bypassed("entities", self.content.world.ids[group.row])
        return () if bypassed else group.filters

    def _draw_repeated(
        self, canvas: Canvas, layer: LayerContent, style: Style, start: int, stop: int
    ) -> None:
        if not any(layer.layer.repeat):
            self._draw_set(canvas, layer.content, style, None, start, stop)
            return
        area = style.matrix.inverted().box(canvas.clip.grown(math.ceil(layer.content.margin)))
        for x, y in repeats(layer, area):
            moved = style._replace(matrix=style.matrix @ Affine(tx=x, ty=y))
            self._draw_set(canvas, layer.content, moved, (x, y), start, stop)

    def _draw_set(
        self, canvas: Canvas, content: InstructionSet, style: Style, copy: Hashable,
        start: int = 0, stop: int | None = None,
    ) -> None:  # fmt: skip
        if canvas.clip.empty:
            return
        count = len(content.rows)
        stop = count if stop is None else stop
        area = style.matrix.inverted().box(Box(*canvas.clip).grown(content.margin))
        slots = content.culler.find(area)
        if content.blankets:
            start = self.covers(content, style, canvas.clip, start, stop) or start
        if start > 0 or stop < count:
            slots = slots[slice(*np.searchsorted(slots, (start, stop)))]
        while len(slots) and slots[0] in content.blankets:
            if not self._blit(canvas, content.rows[slots[0]], style):
                break
            slots = slots[1:]
        if not len(slots):
            return
        first, last = int(slots[0]), int(slots[-1]) + 1
        if content.batches is None and content.margin < EDGE and len(slots) > 0.95 * (last - first):
            slots = np.arange(first, last)  # a few needless quads cost less than picking the rest
        batcher = Batcher(canvas, self.content.resources.atlas, style, self.time)
        cuts = [0, len(slots)]
        if content.batches is not None:
            cuts[1:1] = (np.flatnonzero(np.diff(content.batches[slots])) + 1).tolist()
        for first, last in pairwise(cuts):
            slot = int(slots[first])
            row, blend = int(content.rows[slot]), BLENDS[content.blends[slot]]
            if slot in content.groups:
                self._draw_group(canvas, batcher, content.groups[slot], style, copy, blend)
            elif self.content.items.kind[row] == FIGURE:
                self._draw_figure(canvas, batcher, row, style, area, blend)
            else:
                batcher.add(self._stamps(content.rows[as_index(slots[first:last])]), blend)
        batcher.flush()

    def _blit(self, canvas: Canvas, row: int, style: Style) -> bool:
        items = self.content.items
        if style.tint != WHITE or self.content.world.placement().color[row].min() < 1:
            return False
        picture = self.content.resources.atlas.pictures[int(items.picture[row])]
        copied = blit(canvas, picture, style.matrix @ Affine(*items.quad[:, row].tolist()))
        self.quads_drawn += copied
        return copied

    def _stamps(self, rows: Rows) -> Quads:
        items, colors, at = self.content.items, self.content.world.placement().color, as_index(rows)
        self.quads_drawn += len(rows)
        if isinstance(at, slice):
            quads, tints = items.quad[:, at], colors[at]
        else:
            quads, tints = items.quad.take(rows, axis=1), colors.take(rows, axis=0)
        return Quads(
            quads, items.picture[at], tints if items.color is None else tints * items.color[at]
        )

    def _draw_figure(
        self, canvas: Canvas, batcher: Batcher, row: int, style: Style, area: Box, blend: Blend
    ) -> None:
        world, items = self.content.world, self.content.items
        drawable, matrix, color = (
            items.drawable(row),
            world.matrix(row),
            world.placement().color[row],
        )
        if drawable is None or not matrix.determinant:
            return
        scale = max((style.matrix @ matrix).stretch)
        for part in drawable.parts_at(matrix.inverted().box(area), scale):
            if isinstance(part, Special):
                batcher.flush()
                tint = tuple((color * style.tint).tolist())
                part.draw(canvas, style.matrix @ matrix, tint, part.blend or blend)
            else:
                self.quads_drawn += len(part.pictures) if isinstance(part, Quads) else 0
                batcher.add_placed(
                    part, matrix, color, part.blend or blend, items.materials.get(row)
                )

    def _draw_group(
        self,
        canvas: Canvas,
        batcher: Batcher,
        group: Group,
        style: Style,
        copy: Hashable,
        blend: Blend,
    ) -> None:
        content = group.content
        lone_stamp = (
            len(content.rows) == 1 and content.batches is None and content.blends[0] == ALPHA
        )
        inlinable = lone_stamp and not (group.clip or group.mask) and blend == "alpha"
        if inlinable and (material := inline_material(self._filters_of(group))):
            batcher.add(self._stamps(content.rows), blend, material)
            return
        batcher.flush()
        if group.clip is None:
            self._draw_masked(canvas, group, style, copy, blend)
            return
        matrix = style.matrix @ self.content.world.matrix(group.row)
        box = matrix.box(group.clip)
        if matrix.upright:
            inside = canvas.clipped(Rect(*(math.ceil(round(edge, 3) - 0.5) for edge in box)))
            self._draw_masked(inside, group, style, copy, blend)
            return
        outer = canvas.clipped(box.grown(1).rounded_out())
        inner = replace(outer, stencil=outer.stencil + 1)
        outline = (
            shader("solid.frag", "rects.vert"),
            plane_uniforms(matrix),
            "alpha",
            rect_instances([group.clip]),
        )
        outer.draw(*outline, quads=True, stencil_step=1)  # type: ignore[arg-type]
        self._draw_masked(inner, group, style, copy, blend)
        inner.draw(*outline, quads=True, stencil_step=-1)  # type: ignore[arg-type]

    def _draw_masked(
        self, canvas: Canvas, group: Group, style: Style, copy: Hashable, blend: Blend
    ) -> None:
        margin = group.content.margin + group.facts.margin
        canvas = canvas.clipped(style.matrix.box(group.bounds).grown(margin).rounded_out())
        if canvas.clip.empty:
            return
        if group.mask is None:
            self._draw_inside(canvas, group, style, copy, blend)
            return
        picture, mask = (Canvas.scratch(canvas.encoder, canvas.clip) for _ in range(2))
        for scratch in (picture, mask):
            scratch.window = canvas.window
            scratch.clear()
        self._draw_inside(picture, group, style, copy, "alpha")
        self._draw_set(mask, group.mask, style._replace(tint=WHITE), (group.row, copy))
        picture.draw_image(
            mask.image, "erase" if group.inverted_mask else ("0", "srcAlpha", "0", "srcAlpha")
        )
        canvas.draw_image(picture.image, blend)
        canvas.encoder.give_back(picture.image.texture)
        canvas.encoder.give_back(mask.image.texture)

    def _draw_inside(
        self, canvas: Canvas, group: Group, style: Style, copy: Hashable, blend: Blend
    ) -> None:
        content = group.content
        # Only plain blending is the same through a texture, so only that is cached.
        if not (
            group.filters or (group.cached and canvas.encoder.caching and content.mode == ALPHA)
        ):
            self._draw_set(canvas, content, style, copy)
            return
        self._draw_filtered(
            canvas, content, copy, self._filters_of(group), style,
            blend if group.isolated else "alpha",
            _on_grid(content, style), style.matrix.box(content.extent),
            lambda inner, scaled: self._draw_set(inner, content, scaled, copy),
        )  # fmt: skip

    def _draw_filtered(
        self, canvas: Canvas, content: InstructionSet, copy: Hashable, filters: tuple[Filter, ...],
        style: Style, blend: Blend, bounds: Rect | None, frame: Box,
        draw: Callable[[Canvas, Style], None],
    ) -> None:  # fmt: skip
        copies = self._kept.setdefault(content, {})
        if copy not in copies:
            if len(copies) >= 64:
                del copies[next(iter(copies))]
            copies[copy] = _Kept(FilterChain(), style)
        kept = copies[copy]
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
                    inner.at_full_scale(), style._replace(matrix=matrix, smooth=True, mipmaps=True)
                )

        context = FilterContext(
            self.content.resources, style.matrix, bounds, frame, self.time, entity=content.depth > 0
        )
        kept.chain.configure(filters, context)
        kept.chain.draw(canvas, paint, blend)


def repeats(layer: LayerContent, area: Box) -> Iterator[tuple[float, float]]:
    """The shifts of the layer's copies that reach into an area, in drawing order."""
    extent = layer.content.extent
    if extent.empty:
        return
    steps = [
        range(
            math.ceil((area[i] - extent[i + 2]) / step),
            math.floor((area[i + 2] - extent[i]) / step) + 1,
        )
        if step
        else range(1)
        for i, step in enumerate(max(side, 1.0) if side else 0 for side in layer.layer.repeat)
    ]
    across, down = (max(side, 1.0) for side in layer.layer.repeat)
    for row, column in islice(
        product(steps[1][:MOST_REPEATS], steps[0][:MOST_REPEATS]), MOST_REPEATS
    ):
        yield column * across, row * down


def _on_grid(content: InstructionSet, style: Style) -> Rect:
    return style.matrix.box(content.extent).grown(max(content.margin, EDGE)).rounded_out()
