"""Draws quads and triangles. Only neighbours are batched, so the order never changes."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from render.art.atlas import Atlas
from render.art.drawable import Floats, Material, Quads, Triangles
from render.canvas import WHITE, Canvas, ShaderSource, source
from render.canvas.blending import BACKDROP_BLENDS
from render.canvas.regions import bounding, quad_bounds
from render.draw.gathering import Gathered, Member
from render.draw.mesh_batches import mesh_batch
from render.draw.quad_batches import QuadLook, batch_of
from render.draw.resolving import apart, fit_in_points
from render.ecs.placement import multiplied
from render.geometry import Affine, Box
from render.gpu import Sampled
from render.scene.color import Rgba
from render.scene.fields import Blend

_RECT = np.dtype([("aRect", "4f4")])
_NEAREST_NUDGE = 1 / 256
"""In texels. A pixel centre exactly between two texels then always takes the same one."""
_MIN_POINTS, _LARGEST_POINT = 32, 128
"""Small round sprites are drawn as points: one primitive each, and no clear corners to turn."""
_SPARING_CLEAR = frozenset({"alpha", "add", "multiply", "screen", "erase"})
UNIT = Box(0, 0, 1, 1)


class DrawStyle(NamedTuple):
    """What is the same for all of a layer."""

    matrix: Affine
    """Onto the canvas's grid."""
    tint: Rgba
    smooth: bool
    mipmaps: bool


class Batcher:
    """Collects quads until something that cannot share their draw comes along."""

    def __init__(self, canvas: Canvas, atlas: Atlas, style: DrawStyle, time: float) -> None:
        self._canvas, self._atlas, self._style, self._time = canvas, atlas, style, time
        self._largest_point = min(_LARGEST_POINT, canvas.encoder.device.max_point_size)
        self._pending: list[Quads] = []
        self._state: tuple[Blend, Material | None] = ("alpha", None)
        self._gathered: tuple[Gathered, list[Member]] | None = None

    def gather(self, draw: Gathered, matrix: Affine, tint: Rgba) -> None:
        if self._gathered is None or self._gathered[0].together != draw.together:
            self.flush()
            self._gathered = draw, []
        self._gathered[1].append((draw.row, matrix, tint))

    def add(self, quads: Quads, blend: Blend, material: Material | None = None) -> None:
        if self._gathered:
            self.flush()
        if self._pending and (blend != self._state[0] or material is not self._state[1]):
            self.flush()
        if len(quads.pictures):
            self._state = blend, material
            self._pending.append(quads)

    def flush(self) -> None:
        if self._gathered:
            (draw, members), self._gathered = self._gathered, None
            draw.together(self._canvas, members)
        if self._pending:
            pending, self._pending = self._pending, []
            self._draw_quads(_joined(pending), self._style, *self._state)

    def add_placed(
        self,
        part: Quads | Triangles,
        matrix: Affine,
        color: Floats,
        blend: Blend,
        material: Material | None,
    ) -> None:
        """A part of an entity that has this matrix and colour."""
        if isinstance(part, Quads) and not part.alone:
            placement = multiplied(np.array(matrix)[:, None], part.placement)
            colors = (
                color[None].repeat(len(part.pictures), 0)
                if part.colors is None
                else part.colors * color
            )
            self.add(Quads(placement, part.pictures, colors, part.crops), blend, material)
            return
        self.flush()
        tint = tuple((color * self._style.tint).tolist())
        style = self._style._replace(matrix=self._style.matrix @ matrix, tint=tint)
        if isinstance(part, Triangles):
            self._draw_triangles(part, style, blend, material)
        elif len(part.pictures):
            self._draw_quads(part, style, blend, material)

    def _draw_quads(
        self, part: Quads, style: DrawStyle, blend: Blend, material: Material | None
    ) -> None:
        matrix, clip, tinted = style.matrix, self._canvas.clip, style.tint != WHITE
        look = QuadLook(style.smooth, style.mipmaps, tinted, bool(material), blend == "none")
        batch = batch_of(self._atlas, part, matrix, clip, look)
        quads, cuts = batch.quads, batch.cuts
        points = bool(
            self._largest_point
            and len(quads.regions) >= _MIN_POINTS
            and not (batch.forms or material)
            and blend in _SPARING_CLEAR
            and all(smooth for _, smooth, _ in batch.states.values())
            and fit_in_points(quads, part.placement, matrix, self._largest_point)
        )
        if blend in BACKDROP_BLENDS and cuts:
            boxes = quad_bounds(multiplied(np.array(matrix)[:, None], quads.placed(part)[0]))
            boxes += np.array([[-2], [-2], [2], [2]]) * (quads.uv[:, 5] < 0)
            cuts = sorted({*cuts, *apart(boxes)})
        switches = ["TINTED"] * batch.tinted + ["FORMS"] * batch.forms + ["POINTS"] * points
        vertex = "point.vert" if points else "quad.vert"
        for start, stop in pairwise(cuts):
            canvas, (texture, smooth, fringed) = (
                self._canvas,
                batch.states[quads.regions.item(start)],
            )
            if blend in BACKDROP_BLENDS:
                canvas = canvas.clipped(bounding(boxes[:, start:stop]).grown(1).rounded_out())
            defines = switches + ["SPARE_CLEAR"] * fringed
            program, uniforms = self._program(vertex, texture, smooth, style, material, defines)
            instances = batch.instances[start:stop]
            canvas.draw(program, uniforms, blend, instances, not points, points=points)

    def _draw_triangles(
        self, part: Triangles, style: DrawStyle, blend: Blend, material: Material | None
    ) -> None:
        atlas, batch = self._atlas, mesh_batch(part)
        smooth = (part.picture.sampling or ("linear" if style.smooth else "nearest")) == "linear"
        growth = abs(style.matrix.determinant)
        level = batch.level(atlas, part.picture, growth, style.smooth, style.mipmaps)
        region = atlas.untiled_region(part.picture.id, level)
        rim = part.rim if smooth and blend in _SPARING_CLEAR else None
        defines = ["VERTEX_COLORS", "LOCAL_UV", *["RIM"] * (rim is not None)]
        texture = atlas.facts[region].texture
        program, uniforms = self._program(
            "triangle.vert", texture, smooth, style, material, defines
        )
        uniforms |= {
            "uRegion": tuple(atlas.uv[region, :4].tolist()),
            "uPage": float(atlas.uv[region, 4]),
        }
        self._canvas.draw(program, uniforms, blend, batch.with_rim if rim else batch.vertices)

    def _program(
        self,
        vertex: str,
        texture_index: int,
        smooth: bool,
        style: DrawStyle,
        material: Material | None,
        defines: list[str],
    ) -> tuple[ShaderSource, dict[str, Any]]:
        texture = self._atlas.textures[texture_index]
        assert texture is not None
        nudge = 0 if smooth else _NEAREST_NUDGE
        uniforms = {
            "uPicture": Sampled(texture, smooth),
            "uNudge": (nudge / texture.width, nudge / texture.height),
            "uTint": style.tint,
            **plane_uniforms(style.matrix),
        }
        if texture.kind == "array":
            defines.append("PAGED")
        if material is None:
            return ShaderSource(
                source(vertex), source("picture.frag"), tuple(defines), True
            ), uniforms
        own = material.quad_vertex if vertex == "quad.vert" else ""
        program = ShaderSource(
            own or source(vertex), material.fragment, tuple(sorted({*defines, "LOCAL_UV"})), True
        )
        return program, {**material.uniforms, **uniforms, "uTime": self._time}


def plane_uniforms(matrix: Affine) -> dict[str, Any]:
    """The uniforms of plane.glsl."""
    return {"uAxes": matrix[:4], "uOrigin": matrix[4:]}


def rect_instances(rects: Any) -> Any:
    """Vertices for rects.vert, from [rectangle, edge]."""
    return np.frombuffer(np.ascontiguousarray(rects, np.float32), _RECT)


def _joined(parts: list[Quads]) -> Quads:
    if len(parts) == 1:
        return parts[0]
    crops = None
    if any(part.crops is not None for part in parts):
        whole = np.array(UNIT, float)[:, None]
        crops = np.hstack(
            [whole.repeat(len(p.pictures), 1) if p.crops is None else p.crops for p in parts]
        )
    return Quads(
        np.concatenate([part.placement for part in parts], axis=1),
        np.concatenate([part.pictures for part in parts]),
        np.concatenate(
            [np.ones((len(p.pictures), 4)) if p.colors is None else p.colors for p in parts]
        ),
        crops,
    )
