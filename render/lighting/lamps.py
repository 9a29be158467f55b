"""Draws lights, however many, in one call."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from render.canvas import Canvas, Image, shader
from render.ecs.rows import Column
from render.geometry import Affine
from render.gpu import Sampled
from render.lighting.edges import Points
from render.lighting.shadows import Mesh

_VERTEX = np.dtype([("aPosition", "2f4"), ("aAway", "2f4"), ("aColor", "3f4"), ("aProfile", "4f4")])
_HALF_CONE = 9
"""Among the numbers of a vertex."""


class Shapes(NamedTuple):
    """Lights, ready to be drawn on one grid."""

    vertices: Column
    switches: tuple[str, ...]

    def add_to(self, canvas: Canvas, unlit: Image | None = None) -> None:
        """Add the light itself, or what it makes of an unlit picture."""
        program, uniforms = shader("light/lamp.frag", "light/lamp.vert"), dict[str, Any]()
        if unlit is not None:
            program = program.defining("LIT")
            uniforms = {"uImage": Sampled(unlit.texture), "uLookup": canvas.lookup(unlit)}
        canvas.draw(program.defining(*self.switches), uniforms, "add", self.vertices)


def shapes(
    lamps: Column, meshes: Sequence[Mesh], colors: Column, matrix: Affine, places: Points
) -> Shapes:
    """`matrix` turns and scales their plane onto the grid, where they stand at `places`."""
    counts = [len(mesh.corners) for mesh in meshes]
    own = np.empty((len(lamps), _VERTEX.itemsize // 4), np.float32)
    own[:, 4:7] = colors / np.array([[mesh.polygons] for mesh in meshes])
    own[:, 7:] = profile = lamps["profile"]
    numbers = own.repeat(counts, axis=0)
    offsets, away = np.concatenate([mesh.corners for mesh in meshes]).T
    pairs = numbers[:, :4].view(np.complex64)
    pairs[:, 0] = turned(offsets, matrix) + places.repeat(counts)
    pairs[:, 1] = away * (lamps["aim"].conj() / lamps["radius"]).repeat(counts)
    inner, falloffs, cones, _ = map(set, profile.T.tolist())
    switches = ["FALLOFF " + ("1" if falloffs == {1} else "2" if falloffs == {2} else "0")]
    switches += ["INNER"] * (inner != {1}) + ["CONE"] * (cones != {0})
    if cones != {0}:
        numbers = _within_cones(numbers, pairs[:, 1])
    return Shapes(numbers.view(_VERTEX)[:, 0], tuple(switches))


def _within_cones(numbers: Column, away: Points) -> Column:
    """Without the triangles that lie wholly beyond one side of a cone of less than 180°."""
    half, corners = numbers[::3, _HALF_CONE, None], away.reshape(-1, 3)
    beyond = corners.real * np.sin(half) <= np.array([[[1]], [[-1]]]) * corners.imag * np.cos(half)
    dark = beyond.all(axis=2).any(axis=0) & (half[:, 0] > 0) & (half[:, 0] < np.pi / 2)
    return numbers.compress(~dark.repeat(3), axis=0)


def add_glow(
    canvas: Canvas,
    lamps: Column,
    meshes: Sequence[Mesh],
    colors: Column,
    matrix: Affine,
    places: Points,
) -> None:
    """As `shapes`, onto a picture."""
    if canvas.transmittance or canvas.clip.empty:
        return
    glow = shapes(lamps, meshes, colors, matrix, places)
    if len(meshes) == sum(mesh.polygons for mesh in meshes):
        glow.add_to(canvas)
        return
    # In bytes, the faint shares of a soft light would each be rounded away.
    gathered = Canvas.scratch(canvas.encoder, canvas.clip, format="rgba16f")
    gathered.clear()
    glow.add_to(gathered)
    canvas.draw_image(gathered.image, "add")
    canvas.encoder.give_back(gathered.image.texture)


def turned(points: Points, matrix: Affine) -> Points:
    """Through the matrix, without its shift."""
    return points.real * complex(matrix.a, matrix.b) + points.imag * complex(matrix.c, matrix.d)
