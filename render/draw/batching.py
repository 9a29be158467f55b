"""Draws quads and triangles. Only neighbours are batched, so the order never changes."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from render.canvas import WHITE, Canvas, Shader, shader, source
from render.canvas.blending import READS_BELOW
from render.draw.atlas import FULL_LEVEL, TILED, Atlas, Ints
from render.draw.drawable import Floats, Material, Quads, Triangles
from render.ecs.placement import multiplied
from render.geometry import Affine, Box
from render.gpu import Sampled
from render.scene.color import Rgba
from render.scene.fields import Blend

_QUAD = np.dtype(
    [("aAxes", "4f4"), ("aOrigin", "2f4"), ("aRegion", "4f4"), ("aPage", "f4"), ("aColor", "4f4")]
)
_VERTEX = np.dtype([("aPosition", "2f4"), ("aUv", "2f4"), ("aColor", "4f4")])
_RECT = np.dtype([("aRect", "4f4")])
_NEAREST_NUDGE = 1 / 256
"""In texels. A pixel centre exactly between two texels then always takes the same one."""
UNIT = Box(0, 0, 1, 1)


class Style(NamedTuple):
    """What is the same for all of a layer."""

    matrix: Affine
    """Onto the canvas's grid."""
    tint: Rgba
    smooth: bool
    mipmaps: bool


class Batcher:
    """Collects quads until something that cannot share their draw comes along."""

    def __init__(self, canvas: Canvas, atlas: Atlas, style: Style, time: float) -> None:
        self._canvas, self._atlas, self._style, self._time = canvas, atlas, style, time
        self._pending: list[Quads] = []
        self._state: tuple[Blend, Material | None] = ("alpha", None)

    def add(self, quads: Quads, blend: Blend, material: Material | None = None) -> None:
        if self._pending and (blend != self._state[0] or material is not self._state[1]):
            self.flush()
        if len(quads.pictures):
            self._state = blend, material
            self._pending.append(quads)

    def flush(self) -> None:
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
        self, quads: Quads, style: Style, blend: Blend, material: Material | None
    ) -> None:
        atlas, pictures = self._atlas, quads.pictures
        sampling = atlas.sampling[pictures]
        smooth = sampling != 0 if style.smooth else sampling > 0
        vector = atlas.vector[pictures]
        any_vector = vector.any()
        levels = None
        if style.mipmaps or any_vector:
            levels = atlas.levels(pictures, _axes(quads, style.matrix), smooth, style.mipmaps)
        regions = atlas.regions(pictures, levels)
        placement, colors, crops = quads.placement, quads.colors, quads.crops
        any_tiled = regions.min() == TILED
        if any_tiled:
            of, regions = self._tiles(quads, regions, levels, style.matrix, material is not None)
            if not len(of):
                return
            placement, smooth, vector = placement[:, of], smooth[of], vector[of]
            colors = None if colors is None else colors[of]
            crops = None if crops is None else crops[:, of]
        records = np.empty((len(regions), 15), np.float32)
        records[:, 6:11] = atlas.uv.take(regions, axis=0)
        if any_vector or any_tiled or crops is not None:
            placement = _fitted(placement, atlas.unit[:, regions], crops, vector, records[:, 6:10])
        records[:, :6] = placement.T
        records[:, 11:] = 1 if colors is None else colors
        tinted = style.tint != WHITE or (colors is not None and colors.min() < 1)
        instances = records.view(_QUAD).reshape(-1)
        states = atlas.texture[regions] * 2 + smooth
        if blend == "none":
            states = states * 2 + vector
        if blend in READS_BELOW:
            cuts: Any = range(len(states) + 1)
        else:
            cuts = [0, *(np.flatnonzero(states[1:] != states[:-1]) + 1).tolist(), len(states)]
        for start, stop in pairwise(cuts):
            canvas, defines = self._canvas, ["TINTED"] * bool(tinted)
            if blend in READS_BELOW:
                on_grid = style.matrix @ Affine(*records[start, :6].tolist())
                canvas = canvas.clipped(on_grid.box(UNIT).grown(1).rounded_out())
            elif blend == "none" and vector[start]:
                defines.append("SPARE_CLEAR")
            program, uniforms = self._program(
                "quad.vert", int(regions[start]), bool(smooth[start]), style, material, defines
            )
            canvas.draw(program, uniforms, blend, instances[start:stop], quads=True)

    def _tiles(
        self, quads: Quads, regions: Ints, levels: Ints | None, matrix: Affine, whole: bool
    ) -> tuple[Ints, Ints]:
        """With each tiled quad replaced by its tiles in view: the quad and region of each."""
        counts = np.ones(len(regions), np.intp)
        found: list[int] = []
        for index in np.flatnonzero(regions == TILED).tolist():
            picture, level = (
                int(quads.pictures[index]),
                FULL_LEVEL if levels is None else int(levels[index]),
            )
            on_grid = matrix @ Affine(*quads.placement[:, index].tolist())
            if whole:
                tiles = [self._atlas.untiled_region(picture, level)]
            elif on_grid.determinant:
                part = on_grid.inverted().box(self._canvas.clip.grown(1))
                if quads.crops is not None:
                    crop = Box(*quads.crops[:, index].tolist())
                    part = Affine.onto(crop).box(part).meet(crop)
                tiles = list(self._atlas.tiles(picture, level, part))
            else:
                tiles = []
            counts[index] = len(tiles)
            found += tiles
        of = np.repeat(np.arange(len(regions)), counts)
        regions = regions[of]
        regions[regions == TILED] = found
        return of, regions

    def _draw_triangles(
        self, part: Triangles, style: Style, blend: Blend, material: Material | None
    ) -> None:
        atlas, picture = self._atlas, np.array([part.picture.id])
        smooth = (part.picture.sampling or ("linear" if style.smooth else "nearest")) == "linear"
        # One level serves the whole mesh: that of its average triangle.
        drawn = _area(part.positions) * abs(style.matrix.determinant)
        side = np.sqrt(drawn / max(_area(part.uvs) * np.prod(part.picture.box.size), 1e-9))
        axes = np.array([[part.picture.box.size[0]], [0], [0], [part.picture.box.size[1]]]) * side
        levels = atlas.levels(picture, axes, smooth, style.mipmaps)
        region = atlas.untiled_region(
            part.picture.id, FULL_LEVEL if levels is None else int(levels[0])
        )
        vertices = np.empty(len(part.positions), _VERTEX)
        vertices["aPosition"], vertices["aUv"], vertices["aColor"] = part[1:4]
        program, uniforms = self._program(
            "triangle.vert", region, smooth, style, material, ["VERTEX_COLORS", "LOCAL_UV"]
        )
        uniforms |= {
            "uRegion": tuple(atlas.uv[region, :4].tolist()),
            "uPage": float(atlas.uv[region, 4]),
        }
        self._canvas.draw(program, uniforms, blend, vertices)

    def _program(
        self,
        vertex: str,
        region: int,
        smooth: bool,
        style: Style,
        material: Material | None,
        defines: list[str],
    ) -> tuple[Shader, dict[str, Any]]:
        texture = self._atlas.textures[self._atlas.texture[region]]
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
            return shader("picture.frag", vertex).defining(*defines), uniforms
        program = Shader(source(vertex), material.fragment, tuple(sorted({*defines, "LOCAL_UV"})))
        return program, {**material.uniforms, **uniforms, "uTime": self._time}


def plane_uniforms(matrix: Affine) -> dict[str, Any]:
    """The uniforms of plane.glsl."""
    return {"uAxes": matrix[:4], "uOrigin": matrix[4:]}


def rect_instances(rects: Any) -> Any:
    """Vertices for rects.vert, from [rectangle, edge]."""
    return np.ascontiguousarray(rects, np.float32).view(_RECT).reshape(-1)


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
        np.hstack([part.placement for part in parts]),
        np.concatenate([part.pictures for part in parts]),
        np.vstack([np.ones((len(p.pictures), 4)) if p.colors is None else p.colors for p in parts]),
        crops,
    )


def _axes(quads: Quads, matrix: Affine) -> Floats:
    """[coefficient, quad]: how long each whole picture's sides are on the grid."""
    a, b, c, d = matrix[:4]
    axes = np.array([[a, c, 0, 0], [b, d, 0, 0], [0, 0, a, c], [0, 0, b, d]]) @ quads.placement[:4]
    if quads.crops is not None:
        axes /= np.maximum(quads.crops[2:] - quads.crops[:2], 1e-9).repeat(2, axis=0)
    return axes  # type: ignore[no-any-return]


def _fitted(
    placement: Floats, unit: Floats, crops: Floats | None, vector: Any, uv: Floats
) -> Floats:
    """Placements cut or grown to what their regions cover. `uv` is cut to the crops."""
    if crops is not None:
        limits = np.where(vector, unit, crops)
        shown = np.vstack([np.maximum(unit[:2], limits[:2]), np.minimum(unit[2:], limits[2:])])
        within = (shown.reshape(2, 2, -1) - unit[:2]) / (unit[2:] - unit[:2])
        uv[:] = (uv[:, :2].T + within * (uv[:, 2:] - uv[:, :2]).T).reshape(4, -1).T
        size = np.maximum(crops[2:] - crops[:2], 1e-9)
        unit = ((shown.reshape(2, 2, -1) - crops[:2]) / size).reshape(4, -1)
    inner = np.zeros((6, unit.shape[1]))
    inner[0], inner[3], inner[4:] = unit[2] - unit[0], unit[3] - unit[1], unit[:2]
    return multiplied(placement, inner)


def _area(points: Floats) -> float:
    first, second = points[1::3] - points[::3], points[2::3] - points[::3]
    return float(np.abs(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]).sum()) / 2
