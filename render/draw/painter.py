"""Executes instruction sets for one view."""

import math
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from render.art.drawable import CustomDraw, Drawable, Floats, Material, Part, Quads
from render.canvas import WHITE, Canvas, shader
from render.draw.batching import Batcher, DrawStyle, plane_uniforms, rect_instances
from render.draw.blits import blit
from render.draw.chains import ALL_COPIES, FilterChainCache
from render.draw.damage_tracker import DamageTracker
from render.draw.gathering import Gathered
from render.draw.instructions import EDGE, Group, InstructionSet, LayerContent
from render.draw.kinds import ALPHA, DrawKind
from render.draw.opaque import opaque_part
from render.draw.periods import crowded_axes, draw_tiled
from render.draw.repeating import (
    Steps,
    copies_of,
    endless,
    entry_copies,
    runs_into_copies,
    spread_out,
    steps_of,
)
from render.ecs.rows import Rows, as_index
from render.filters import OPEN, FilterContext, inline_material
from render.geometry import Affine, Box, Rect
from render.gpu import Sampled
from render.scene.fields import BLENDS, Blend
from render.scene.filters import Filter

_MAX_COPIED = 256
"""Up to this many sprites are copied in bulk; more are culled copy by copy."""


class Painter:
    """Records the draws of instruction sets on a canvas. It keeps one view's filter caches."""

    def __init__(self, content: DamageTracker) -> None:
        self.content = content
        self.time = 0.0
        self.quads_drawn = 0
        self.unfiltered: tuple[str, frozenset[str]] | None = None
        self.chains = FilterChainCache(content)

    @property
    def colors(self) -> "Painter":
        """The view's painter of colours, where this one paints another channel."""
        return self

    def draw_layer(
        self, canvas: Canvas, layer: LayerContent, run: int, style: DrawStyle, frame: Box
    ) -> None:
        """One run of a layer. `frame` is the camera's, on the canvas's grid."""
        content, repeating = layer.content, any(layer.layer.repeat)
        if not (len(content.rows) or layer.facts.framed):
            return
        if not layer.filters:
            self.chains.forget(content)
            self._draw_repeated(canvas, layer, style, *layer.runs[run][:2])
            return
        filters = () if self._bypassed("layers", layer.layer.id) else layer.filters
        self._draw_filtered(
            canvas,
            content,
            ALL_COPIES if repeating else None,
            filters,
            style,
            layer.layer.blend,
            None if repeating else _on_grid(content, style),
            frame,
            lambda inner, scaled: self._draw_repeated(inner, layer, scaled, 0, len(content.rows)),
            layer.layer.repeat,
        )

    def draw_alone(self, canvas: Canvas, row: int, style: DrawStyle) -> None:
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
        self, canvas: Canvas, layer: LayerContent, style: DrawStyle, start: int, stop: int
    ) -> None:
        if not any(layer.layer.repeat):
            self._draw_set(canvas, layer.content, style, None, start, stop)
            return
        content, steps = layer.content, steps_of(layer)
        if content.extent.empty or canvas.clip.empty:
            return
        draw = partial(self._draw_copies, content, steps)
        if any(axes := crowded_axes(content, steps, style.matrix)):
            draw_tiled(canvas, content, steps, style, axes, draw)
        else:
            draw(canvas, style)

    def _draw_copies(
        self, content: InstructionSet, steps: Steps, canvas: Canvas, style: DrawStyle
    ) -> None:
        area = style.matrix.inverted().box(canvas.clip.grown(math.ceil(content.margin)))
        count = len(content.rows)
        few = count <= _MAX_COPIED and not content.opaque_quads
        if count and content.batches is None and (few or spread_out(content, steps)):
            slots, by = entry_copies(content.culler.boxes, content.extent, steps, area)
            blend = BLENDS[content.blends[0]]
            placement, pictures, colors = self._stamps(content.rows, blend)[:3]
            placement = placement.take(slots, axis=1)
            placement[4:] += by
            quads = Quads(
                placement,
                pictures.take(slots),
                None if colors is None else colors.take(slots, axis=0),
            )
            batcher = self._batcher(canvas, style)
            batcher.add(quads, blend)
            batcher.flush()
            return
        copies = copies_of(content, steps, area).T.tolist()
        joined = [
            slot
            for slot, group in content.groups.items()
            if runs_into_copies(group, steps) and BLENDS[content.blends[slot]] != "none"
        ]
        for before, slot in pairwise([-1, *joined, count]):
            for x, y in copies if before + 1 < slot else ():
                moved = style._replace(matrix=style.matrix @ Affine(tx=x, ty=y))
                self._draw_set(canvas, content, moved, (x, y), before + 1, slot)
            if slot < count:
                blend = BLENDS[content.blends[slot]]
                self._draw_joined(canvas, content.groups[slot], steps, style, blend)

    def _draw_joined(
        self, canvas: Canvas, group: Group, steps: Steps, style: DrawStyle, blend: Blend
    ) -> None:
        """All copies of a group as one picture, so that its filters leave no seams."""
        content, draw = group.content, partial(self._draw_copies, group.content, steps)
        if not group.isolated:
            draw(canvas, style)
            return
        band = style.matrix.box(endless(group.bounds, steps))
        canvas = canvas.clipped(band.grown(content.margin + group.facts.margin).rounded_out())
        filters = self._filters_of(group)
        self._draw_filtered(
            canvas, content, ALL_COPIES, filters, style, blend, None, band, draw, steps
        )

    def _draw_set(
        self,
        canvas: Canvas,
        content: InstructionSet,
        style: DrawStyle,
        copy: Hashable,
        start: int = 0,
        stop: int | None = None,
    ) -> None:
        if canvas.clip.empty:
            return
        count = len(content.rows)
        stop = count if stop is None else stop
        area = style.matrix.inverted().box(Box(*canvas.clip).grown(content.margin))
        slots = content.culler.find(area)
        if start > 0 or stop < count:
            slots = slots[slice(*slots.searchsorted((start, stop)).tolist())]
        if content.opaque_quads and len(slots) > 1:
            slots = self._unhidden(content, slots, style, canvas.clip)
        while len(slots) and slots.item(0) in content.opaque_quads:
            if not self._blit(canvas, content.rows[slots[0]], style):
                break
            slots = slots[1:]
        if not len(slots):
            return
        first, last = slots.item(0), slots.item(-1) + 1
        nearly_all = 0.95 * (last - first) < len(slots) < last - first
        if nearly_all and content.batches is None and content.margin < EDGE:
            slots = np.arange(first, last)  # a few needless quads cost less than picking the rest
        batcher = self._batcher(canvas, style)
        cuts = [0, len(slots)]
        if content.batches is not None and len(slots) > 1:
            batches = content.batches.take(slots)
            cuts[1:1] = [at + 1 for at in (batches[1:] != batches[:-1]).nonzero()[0].tolist()]
        for first, last in pairwise(cuts):
            slot = slots.item(first)
            row, blend = content.rows.item(slot), BLENDS[content.blends.item(slot)]
            if slot in content.groups:
                self._draw_group(canvas, batcher, content.groups[slot], style, copy, blend)
            elif self.content.items.kind.item(row) == DrawKind.CUSTOM:
                self._draw_custom(canvas, batcher, row, style, area, blend)
            else:
                batcher.add(self._stamps(content.rows.take(slots[first:last]), blend), blend)
        batcher.flush()

    def _unhidden(self, content: InstructionSet, slots: Rows, style: DrawStyle, clip: Rect) -> Rows:
        """The slots from the frontmost one that is opaque all over the clip."""
        first, last, matrix = slots.item(0), slots.item(-1), style.matrix
        for slot in reversed(content.opaque_quads if style.tint[3] == 1 and matrix.upright else ()):
            part = first < slot <= last and opaque_part(self.content, content, slot)
            if part and part.on_grid(matrix, 0).contains(clip):
                return slots[slots.searchsorted(slot) :]
        return slots

    def _blit(self, canvas: Canvas, row: int, style: DrawStyle) -> bool:
        items = self.content.items
        if style.tint != WHITE or min(self.content.world.placement().color[row].tolist()) < 1:
            return False
        picture = self.content.resources.atlas.pictures[int(items.picture[row])]
        copied = blit(canvas, picture, style.matrix @ Affine(*items.quad[:, row].tolist()))
        self.quads_drawn += copied
        return copied

    def _batcher(self, canvas: Canvas, style: DrawStyle) -> Batcher:
        return Batcher(canvas, self.content.resources.atlas, style, self.time)

    def _stamps(self, rows: Rows, blend: Blend) -> Quads:
        items, colors = self.content.items, self.content.world.placement().color
        at = as_index(rows) if len(rows) > _MAX_COPIED else rows
        self.quads_drawn += len(rows)
        if isinstance(at, slice):
            quads, tints = items.quad[:, at], colors[at]
        else:
            quads, tints = items.quad.take(rows, axis=1), colors.take(rows, axis=0)
        if items.color is not None:
            tints = tints * (items.color.take(rows, axis=0) if at is rows else items.color[at])
        return Quads(quads, items.picture[at], tints)

    def _draw_custom(
        self, canvas: Canvas, batcher: Batcher, row: int, style: DrawStyle, area: Box, blend: Blend
    ) -> None:
        drawable, matrix = self.content.items.drawable(row), self.content.world.matrix(row)
        if drawable is None or not matrix.determinant:
            return
        scale, (color, material) = max((style.matrix @ matrix).stretch), self._coloring(row)
        area = matrix.inverted().box(area)
        if material:
            area = material.widened(area, drawable.bounds)
        for part in self._parts(row, drawable, area, scale):
            if isinstance(part, CustomDraw):
                tint = tuple((color * style.tint).tolist())
                if isinstance(part.draw, Gathered):
                    batcher.gather(part.draw, style.matrix @ matrix, tint)
                    continue
                batcher.flush()
                part.draw(canvas, style.matrix @ matrix, tint, part.blend or blend)
            else:
                self.quads_drawn += len(part.pictures) if isinstance(part, Quads) else 0
                batcher.add_placed(part, matrix, color, part.blend or blend, material)

    def _coloring(self, row: int) -> tuple[Floats, Material | None]:
        return self.content.world.placement().color[row], self.content.items.materials.get(row)

    def _parts(self, row: int, drawable: Drawable, area: Box, scale: float) -> Iterable[Part]:
        return drawable.parts_at(area, scale)

    def _inlined(self, group: Group, blend: Blend) -> Material | None:
        """For a group of one stamp, whose filters can be applied while that is drawn."""
        content = group.content
        lone_stamp = (
            len(content.rows) == 1 and content.batches is None and content.blends[0] == ALPHA
        )
        inlinable = lone_stamp and not (group.clip or group.mask) and blend == "alpha"
        return inline_material(self._filters_of(group)) if inlinable else None

    def _reach(self, group: Group, style: DrawStyle) -> Rect:
        margin = group.content.margin + group.facts.margin
        return style.matrix.box(group.bounds).grown(margin).rounded_out()

    def _draw_group(
        self,
        canvas: Canvas,
        batcher: Batcher,
        group: Group,
        style: DrawStyle,
        copy: Hashable,
        blend: Blend,
    ) -> None:
        if material := self._inlined(group, blend):
            batcher.add(self._stamps(group.content.rows, blend), blend, material)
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
        program, uniforms = shader("solid.frag", "rects.vert"), plane_uniforms(matrix)
        outline = rect_instances([group.clip])
        outer.draw(program, uniforms, "alpha", outline, quads=True, stencil_step=1)
        self._draw_masked(inner, group, style, copy, blend)
        inner.draw(program, uniforms, "alpha", outline, quads=True, stencil_step=-1)

    def _draw_masked(
        self, canvas: Canvas, group: Group, style: DrawStyle, copy: Hashable, blend: Blend
    ) -> None:
        canvas = canvas.clipped(self._reach(group, style))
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
        self.colors._draw_set(mask, group.mask, style._replace(tint=WHITE), (group.row, copy))
        uniforms = {"uMask": Sampled(mask.image.texture), "uMaskLookup": canvas.lookup(mask.image)}
        program = shader("masked.frag").defining(*["INVERTED"] * group.inverted_mask)
        canvas.draw(program, uniforms | canvas.reading(picture.image), blend)
        canvas.encoder.give_back(picture.image.texture)
        canvas.encoder.give_back(mask.image.texture)

    def _draw_inside(
        self, canvas: Canvas, group: Group, style: DrawStyle, copy: Hashable, blend: Blend
    ) -> None:
        content = group.content
        # Only plain blending is the same through a texture, so only that is cached.
        if not (
            group.filters or (group.cached and canvas.encoder.caching and content.mode == ALPHA)
        ):
            self._draw_set(canvas, content, style, copy)
            return
        self._draw_filtered(
            canvas,
            content,
            copy,
            self._filters_of(group),
            style,
            blend if group.isolated else "alpha",
            _on_grid(content, style),
            style.matrix.box(content.extent),
            lambda inner, scaled: self._draw_set(inner, content, scaled, copy),
        )

    def _draw_filtered(
        self,
        canvas: Canvas,
        content: InstructionSet,
        copy: Hashable,
        filters: tuple[Filter, ...],
        style: DrawStyle,
        blend: Blend,
        bounds: Rect | None,
        frame: Box,
        draw: Callable[[Canvas, DrawStyle], None],
        steps: Steps | None = None,
    ) -> None:
        """With `steps`, the input is all copies of the content."""
        resources, entity = self.content.resources, content.depth > 0
        edges, extent = self.content.edges.of(content), content.extent
        if steps and any(steps):
            edges = edges._replace(box=endless(edges.box, steps).intersect(OPEN))
            extent = endless(extent, steps)
        context = FilterContext(
            resources, style.matrix, bounds, frame, self.time, entity, edges, extent
        )
        self.chains.draw(canvas, content, copy, filters, context, style, blend, draw)


def _on_grid(content: InstructionSet, style: DrawStyle) -> Rect:
    return style.matrix.box(content.extent).grown(max(content.margin, EDGE)).rounded_out()
