"""A plane's unlit picture on the lattice, from which sources take their colours."""

from functools import partial

import numpy as np

from render.canvas import CLEAR, Canvas, Encoder, Image, Surface
from render.canvas.regions import Boxes, covering, transformed
from render.draw.batching import DrawStyle
from render.draw.channels import EmissionPainter
from render.draw.damage_tracker import ALL, DamageTracker
from render.draw.instructions import LayerContent
from render.draw.painter import Painter
from render.ecs.rows import Rows
from render.geometry import Affine, Box, Rect
from render.lighting.bounce.lattice import ART_TEXELS, Lattice
from render.lighting.parallax_groups import ParallaxGroups
from render.scene.color import Rgba, premultiplied

_BARE_WALL = 0.5, 0.5, 0.5, 1.0
"""Where nothing is drawn."""
_TO_TEXELS = Affine.of(scale=(ART_TEXELS, ART_TEXELS))


class PlaneArt:
    """The colour and the emission of all layers of one plane, repainted when they are needed."""

    def __init__(
        self, content: DamageTracker, planes: ParallaxGroups, plane: int, lattice: Lattice
    ) -> None:
        self._content, self._planes, self._plane, self._lattice = content, planes, plane, lattice
        self._painter = Painter(content)
        self._color, self._emission = Surface(), Surface()
        self._layers: dict[LayerContent, Affine] = {}
        """Each with its matrix onto cells."""
        self._damage_seen, self._layout_seen = content.revision, -1

    def update(self, area: Rect, time: float) -> Boxes:
        """Returns where it changed, in cells."""
        content, self._painter.time = self._content, time
        found, self._damage_seen = content.damage_since(self._damage_seen), content.revision
        if found is None or self._layout_seen != content.layout_revision:
            self._layout_seen = content.layout_revision
            self._layers = {
                layer: self._lattice.from_plane() @ Affine().shifted(*layer.layer.offset)
                for layer in content.layers.values()
                if layer.layer.visible and self._planes.of_layer(layer.layer) == self._plane
            }
            changes = ALL
        else:
            parts = [
                transformed(boxes, self._layers[target], (margin + 1) / ART_TEXELS)
                for target, boxes, margin, _ in found
                if isinstance(target, LayerContent) and target in self._layers
            ]
            changes = np.hstack([np.empty((4, 0)), *parts])
        rects = covering(changes, _TO_TEXELS, 0, area.scaled(ART_TEXELS, ART_TEXELS))
        self._color.damage(rects)
        self._emission.damage(rects)
        return changes

    def emissive_rows(self) -> Rows:
        """The entities of this plane that shine and are shown."""
        rows = self._content.items.emitters.rows
        return rows[self._planes.place(rows)[0] == self._plane] if len(rows) else rows

    def boxes_of(self, rows: Rows) -> Boxes:
        """In cells. They are endless along an axis in which their layer repeats."""
        tree, parts = self._content.world.tree, [np.empty((4, 0))]
        for layer, to_cells in self._layers.items() if len(rows) else ():
            own = rows[tree.slot[rows] == tree.slot_of(layer.layer.id)]
            boxes = transformed(self._content.items.bounds[:, own], to_cells)
            parts.append(np.where(np.tile(layer.layer.repeat, 2)[:, None] != 0, ALL, boxes))
        return np.hstack(parts)

    def color(self, encoder: Encoder, area: Rect) -> Image:
        paint = partial(self._paint, self._painter, _BARE_WALL)
        return self._color.image(encoder, area.scaled(ART_TEXELS, ART_TEXELS), paint)

    def emission(self, encoder: Encoder, area: Rect) -> Image:
        """The colour times its amount of emission, over `BRIGHTEST`."""
        paint = partial(self._paint, EmissionPainter(self._painter, weighted=True), CLEAR)
        return self._emission.image(encoder, area.scaled(ART_TEXELS, ART_TEXELS), paint)

    def _paint(self, painter: Painter, ground: Rgba, canvas: Canvas) -> None:
        canvas.clear(ground)
        encoder, stage = canvas.encoder, Box(0, 0, *self._content.world.settings.stage.size)
        caching, encoder.caching = encoder.caching, False  # filters would keep a second picture
        for layer, to_cells in self._layers.items():
            matrix, tint = _TO_TEXELS @ to_cells, premultiplied(layer.layer.tint, layer.layer.alpha)
            style = DrawStyle(matrix, tint, smooth=True, mipmaps=True)
            for run in range(len(layer.runs)):
                painter.draw_layer(canvas, layer, run, style, matrix.box(stage))
        self._painter.chains.forget()
        encoder.caching = caching
