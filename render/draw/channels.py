"""Painters of what shines and of relief: the same draws as for the colour, in the same order.

An entity that has nothing to say in a channel only covers what is below it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator

import numpy as np
from msgspec.structs import replace

from render.art.drawable import (
    Drawable,
    DrawableStack,
    Floats,
    Material,
    Part,
    Quads,
    Triangles,
    Twin,
)
from render.canvas import Canvas, shader, source
from render.canvas.blending import FACTORS, TRANSMITTANCE
from render.draw.batching import Batcher, DrawStyle
from render.draw.instructions import Group, InstructionSet, LayerContent
from render.draw.painter import Painter
from render.draw.repeating import Steps
from render.ecs.rows import Column, Rows, distinct_objects
from render.geometry import Affine, Box, Rect
from render.scene.fields import Blend
from render.scene.filters import Filter
from render.scene.lighting import BRIGHTEST

_DRAWING: frozenset[Blend] = frozenset({"alpha", "add", "screen", "none"})
"""The modes that put an entity's own colour into the picture."""
_HIDING: frozenset[Blend] = frozenset({"alpha", "erase", "none"})
_RECOLORING_SHADERS = ("flash", "chroma", "custom")


class ChannelPainter(Painter, ABC):
    """Paints one channel on a clear canvas. The view's painter of `colors` draws the covers."""

    covering: frozenset[Blend]
    """The modes in which an entity counts at all."""
    moving_filters = frozenset({"blur", "displacement", "pixelate"})
    """The filters that act on it: those that add no colour of their own."""

    def __init__(self, colors: Painter) -> None:
        super().__init__(colors.content)
        self._colors = colors

    @property
    def colors(self) -> Painter:
        return self._colors

    @property
    @abstractmethod
    def rows(self) -> Rows:
        """The world's entities that have something to say in it."""

    @abstractmethod
    def has(self, rows: Rows | int) -> Column:
        """Whether each of these is among them."""

    def draw_layer(
        self, canvas: Canvas, layer: LayerContent, run: int, style: DrawStyle, frame: Box
    ) -> None:
        self.time, self.unfiltered = self.colors.time, self.colors.unfiltered
        if not layer.filters:
            super().draw_layer(canvas, layer, run, style, frame)
            return

        def draw(painter: Painter, onto: Canvas, _: Blend) -> None:
            Painter.draw_layer(painter, onto, layer, run, style, frame)

        rows = self.content.world.tree.order(layer.layer.id)
        self._draw_isolated(canvas, rows, layer.layer.blend, draw)

    def _one_share(self, rows: Rows) -> float | None:
        """The factor by which the colour of these entities gives the channel, if there is one."""
        return None

    def _draw_isolated(
        self,
        canvas: Canvas,
        rows: Rows,
        blend: Blend,
        draw: Callable[[Painter, Canvas, Blend], None],
    ) -> None:
        """What is blended as one picture: its colour covers, and its channel is added to that."""
        if canvas.clip.empty or blend not in self.covering:
            return
        draw(self.colors, replace(canvas, blending=TRANSMITTANCE), blend)
        if blend not in _DRAWING or not self.has(rows).any():
            return
        own, share = Canvas.scratch(canvas.encoder, canvas.clip), self._one_share(rows)
        own.clear()
        draw(self if share is None else self.colors, own, "alpha")
        if share not in (None, 1):
            own.draw(shader("solid.frag"), {"uColor": (share, share, share, 1.0)}, "multiply")
        canvas.draw_image(own.image, "add")
        canvas.encoder.give_back(own.image.texture)

    def _draw_group(
        self,
        canvas: Canvas,
        batcher: Batcher,
        group: Group,
        style: DrawStyle,
        copy: Hashable,
        blend: Blend,
    ) -> None:
        def draw(painter: Painter, onto: Canvas, mode: Blend) -> None:
            own = painter._batcher(onto, style)
            Painter._draw_group(painter, onto, own, group, style, copy, mode)
            own.flush()

        batcher.flush()
        if group.isolated:
            rows = self.content.world.tree.subtree(group.row)
            self._draw_isolated(canvas.clipped(self._reach(group, style)), rows, blend, draw)
        else:
            draw(self, canvas, blend)

    def _draw_joined(
        self, canvas: Canvas, group: Group, steps: Steps, style: DrawStyle, blend: Blend
    ) -> None:
        def draw(painter: Painter, onto: Canvas, mode: Blend) -> None:
            Painter._draw_joined(painter, onto, group, steps, style, mode)

        if group.isolated:
            self._draw_isolated(canvas, self.content.world.tree.subtree(group.row), blend, draw)
        else:
            draw(self, canvas, blend)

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
        if not (kept := tuple(filter(self._keeps, filters))):
            draw(canvas, style)
            return
        # The channel's own picture is cached, so its chains keep nothing.
        canvas = replace(canvas, window=canvas.clip)
        super()._draw_filtered(
            canvas, content, copy, kept, style, "alpha", bounds, frame, draw, steps
        )
        self.chains.forget()

    def _keeps(self, step: Filter) -> bool:
        return step.__struct_config__.tag in self.moving_filters

    def _inlined(self, group: Group, blend: Blend) -> None:
        return None

    def _blit(self, canvas: Canvas, row: int, style: DrawStyle) -> bool:
        return False

    def _draw_custom(
        self, canvas: Canvas, batcher: Batcher, row: int, style: DrawStyle, area: Box, blend: Blend
    ) -> None:
        if self.has(row) and blend in _DRAWING:
            super()._draw_custom(canvas, batcher, row, style, area, blend)
        elif blend in self.covering:
            batcher.flush()
            cover = replace(canvas, blending=TRANSMITTANCE)
            own = self.colors._batcher(cover, style)
            self.colors._draw_custom(cover, own, row, style, area, blend)
            own.flush()

    def _twin_ids(self, twin: Twin, pictures: Column) -> Column:
        known = self.content.resources.atlas.pictures
        different, which = np.unique(pictures, return_inverse=True)
        return np.array([twin(known[each]).id for each in different.tolist()], np.intp)[which]

    def _twinned(self, quads: Quads, twins: Column) -> Quads:
        """`twins` has a `Twin` or None for each quad."""
        pictures, (first, which) = quads.pictures.copy(), distinct_objects(twins)
        alike = np.split(which.argsort(), np.bincount(which).cumsum()[:-1])
        for twin, own in zip(twins[first], alike, strict=True):
            if twin is not None:
                pictures[own] = self._twin_ids(twin, pictures[own])
        return quads._replace(pictures=pictures)

    def _twinned_part(self, part: Part, twin: Twin) -> Part:
        if isinstance(part, Quads):
            return part._replace(pictures=self._twin_ids(twin, part.pictures))
        return part._replace(picture=twin(part.picture)) if isinstance(part, Triangles) else part


class EmissionPainter(ChannelPainter):
    """The part of the colour that comes from entities that shine.

    If `weighted`, it is multiplied by their amounts and images, over `BRIGHTEST`.
    """

    covering = frozenset(FACTORS)
    moving_filters = ChannelPainter.moving_filters | {"water"}

    def __init__(self, colors: Painter, weighted: bool) -> None:
        super().__init__(colors)
        self._weighted, self._emitters = weighted, colors.content.items.emitters

    @property
    def rows(self) -> Rows:
        return self._emitters.rows

    def has(self, rows: Rows | int) -> Column:
        return np.asarray(self._emitters.amount[rows] > 0)

    def _shares(self, rows: Rows | int) -> Column:
        return self._emitters.amount[rows] / BRIGHTEST if self._weighted else self.has(rows)

    def _one_share(self, rows: Rows) -> float | None:
        rows = rows[self.content.items.kind[rows] > 0]
        if not len(rows) or (self._weighted and self._emitters.masks[rows].any()):
            return None
        shares = self._shares(rows)
        return float(shares[0]) if (shares == shares[0]).all() else None

    def _stamps(self, rows: Rows, blend: Blend) -> Quads:
        quads = super()._stamps(rows, blend)
        if blend == "multiply":
            return quads
        assert quads.colors is not None
        colors = quads.colors.copy()
        colors[:, :3] *= self._shares(rows)[:, None]
        quads, masks = quads._replace(colors=colors), self._emitters.masks[rows]
        return self._twinned(quads, masks) if self._weighted and masks.any() else quads

    def _coloring(self, row: int) -> tuple[Floats, Material | None]:
        (color, material), share = super()._coloring(row), float(self._shares(row))
        if material is None:
            return color * (share, share, share, 1), None
        # A shader may add colour of its own, so its result is what is dimmed.
        fragment = material.fragment.replace('"compose.glsl"', '"light/dimming.glsl"')
        uniforms = {**material.uniforms, "uEmitted": share}
        return color, material._replace(fragment=fragment, uniforms=uniforms)

    def _parts(self, row: int, drawable: Drawable, area: Box, scale: float) -> Iterable[Part]:
        parts, mask = drawable.parts_at(area, scale), self._emitters.masks[row]
        return (self._twinned_part(p, mask) for p in parts) if self._weighted and mask else parts


class ReliefPainter(ChannelPainter):
    """Normals on the grid, as light/normals.glsl writes and reads them."""

    covering = _HIDING

    @property
    def rows(self) -> Rows:
        return self.content.items.relief_rows

    def has(self, rows: Rows | int) -> Column:
        return np.asarray(self.content.items.relief[rows])

    def _batcher(self, canvas: Canvas, style: DrawStyle) -> Batcher:
        style = style._replace(tint=(style.tint[3],) * 4)
        return _ReliefBatcher(canvas, self.content.resources.atlas, style, self.time)

    def _stamps(self, rows: Rows, blend: Blend) -> Quads:
        quads, own = super()._stamps(rows, blend), self.has(rows)
        assert quads.colors is not None
        colors = quads.colors[:, 3:].repeat(4, axis=1)
        colors[:, 0] *= own
        if not own.any():
            return quads._replace(colors=colors)
        built = self.content.items.built[rows]
        first, which = distinct_objects(built)
        twins = np.array([each.drawable.normals for each in built[first]], object)[which]
        return self._twinned(quads._replace(colors=colors), twins)

    def _coloring(self, row: int) -> tuple[Floats, Material | None]:
        color, material = super()._coloring(row)
        if material and self.content.world.component(row, "shader").kind not in _RECOLORING_SHADERS:
            return color[3:].repeat(4), material._replace(fragment=_turning(material.fragment))
        return color[3:].repeat(4), None

    def _parts(self, row: int, drawable: Drawable, area: Box, scale: float) -> Iterator[Part]:
        for member in drawable.members if isinstance(drawable, DrawableStack) else [drawable]:
            for part in member.parts_at(area, scale) if member.normals else ():
                assert member.normals is not None
                if isinstance(part, Triangles):
                    part = part._replace(colors=part.colors[:, 3:].repeat(4, axis=1))
                yield self._twinned_part(part, member.normals)


def _turning(fragment: str) -> str:
    return "#define NORMALS\n" + fragment


class _ReliefBatcher(Batcher):
    """Draws twins as normals, and leaves out what hides nothing."""

    _material = Material(_turning(source("light/relief.frag")), {})

    def add(self, quads: Quads, blend: Blend, material: Material | None = None) -> None:
        if blend in _HIDING:
            super().add(quads, blend, material or self._material)

    def add_placed(
        self,
        part: Quads | Triangles,
        matrix: Affine,
        color: Floats,
        blend: Blend,
        material: Material | None,
    ) -> None:
        if blend in _HIDING:
            super().add_placed(part, matrix, color, blend, material or self._material)
