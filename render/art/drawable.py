"""What a pipe makes of a component: something with bounds that gives parts to draw.

Everything is in the entity's own space, and colours are premultiplied.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.art.pictures import AnalyticShape, Picture
from render.art.rims import Rim
from render.canvas import Canvas
from render.ecs import World
from render.geometry import NO_BOX, Affine, Box
from render.scene.color import Rgba
from render.scene.fields import Blend

Floats = NDArray[np.floating[Any]]


class Quads(NamedTuple):
    """Textured parallelograms, back to front."""

    placement: Floats
    """[coefficient, quad]: the `Affine` from each picture's unit square."""
    pictures: NDArray[np.integer]
    """Picture ids. The drawable must keep those pictures alive."""
    colors: Floats | None = None
    """[quad, channel]"""
    crops: Floats | None = None
    """[edge, quad]: the part of a bitmap's unit square that each quad shows."""
    blend: Blend | None = None
    alone: bool = False
    """Place them on the GPU, in a draw of their own: fast for many, and shared edges stay exact."""


class Triangles(NamedTuple):
    """A textured mesh with a colour for each vertex."""

    picture: Picture
    positions: Floats
    """[vertex, axis], three vertices to a triangle."""
    uvs: Floats
    colors: Floats
    blend: Blend | None = None
    rim: Rim | None = None
    """With it, the outer edges are antialiased."""


class CustomDraw(NamedTuple):
    """Draws by itself, given the matrix onto the canvas's grid, the tint and the blend."""

    draw: Callable[[Canvas, Affine, Rgba, Blend], None]
    blend: Blend | None = None


Part = Quads | Triangles | CustomDraw
Twin = Callable[[Picture], Picture]
"""Gives a picture of the same shape as another, in other colours."""


class Material(NamedTuple):
    """A fragment shader in place of picture.frag. `LOCAL_UV` is defined for it."""

    fragment: str
    uniforms: Mapping[str, Any]
    timed: bool = False
    """It reads `uTime`."""
    quad_vertex: str = ""
    """A vertex shader in place of quad.vert."""
    overhang: float = 0.0
    """How far it draws to the left and right of a quad, in the quad's widths."""

    def widened(self, box: Box, drawn: Box) -> Box:
        """By as much as any quad in `drawn` may overhang."""
        by = self.overhang * drawn.size[0] if self.overhang and not drawn.empty else 0
        return Box(box.x0 - by, box.y0, box.x1 + by, box.y1)


class Stamp(NamedTuple):
    """One picture on one quad."""

    picture: Picture
    placement: Affine
    """From the picture's unit square."""


class SolidFill(NamedTuple):
    """A rectangle or an ellipse of one colour."""

    form: AnalyticShape
    color: Rgba


class Host(NamedTuple):
    """The entity that a drawable belongs to."""

    world: World
    row: int


class Drawable:
    """What a component draws: one `Stamp`, or whatever parts a subclass gives."""

    bounds: Box = NO_BOX
    """Holds all that it draws."""
    layout: Box | None = None
    """The box that handles and selection use, where it is not `bounds`."""
    stamp: Stamp | None = None
    """Set when it is one quad. Such entities are drawn in bulk, with no Python for each."""
    solid: SolidFill | None = None
    """Set when the stamp is only a form of one colour over `bounds`: then that is drawn instead."""
    blend: Blend | None = None
    """In place of the entity's."""
    timed = False
    """Whether `advance` is to be called."""
    shared = True
    """Entities with equal components may use one object."""
    pickable = True
    normals: Twin | None = None
    """Gives the normal map of each of its pictures, if it has relief."""
    glow: Twin | None = None
    """Gives the colour that each of its pictures emits, if any shines by itself."""
    warning = ""
    """For the user, when it draws something other than what was asked."""
    error = ""
    """A file that it had to do without. The rest is still drawn."""

    def __init__(self, stamp: Stamp | None = None) -> None:
        if stamp is not None:
            self.show(stamp)

    def show(self, stamp: Stamp) -> None:
        self.stamp, self.bounds = stamp, stamp.placement.box(Box(0, 0, 1, 1))

    def parts(self, area: Box) -> Iterable[Part]:
        """Back to front: at least all that reaches into `area`."""
        if self.stamp is not None:
            yield Quads(np.array(self.stamp.placement)[:, None], np.array([self.stamp.picture.id]))

    def parts_at(self, area: Box, scale: float) -> Iterable[Part]:
        """The same at so many pixels for each unit, where fewer quads may look alike."""
        return self.parts(area)

    def advance(self, time: float, host: Host) -> bool | Sequence[Box]:
        """Show another time, in any order. Returns whether, or where, the picture changed.

        It is called whenever the time or the world has changed. A shared drawable gets any host.
        """
        return False

    def differences(self, old: "Drawable") -> Sequence[Box] | None:
        """Where it differs from the drawable that it replaces; None: anywhere."""
        return None


class DrawableStack(Drawable):
    """Several contents on one entity."""

    def __init__(self, members: Sequence[Drawable]) -> None:
        self.members = members
        self.timed = any(member.timed for member in members)
        self.shared = all(member.shared for member in members)
        self.warning = "; ".join(member.warning for member in members if member.warning)
        self.normals = next((member.normals for member in members if member.normals), None)
        self.layout = members[0].layout or members[0].bounds
        self.measure()

    def parts(self, area: Box) -> Iterable[Part]:
        return self._blended(lambda member: member.parts(area))

    def parts_at(self, area: Box, scale: float) -> Iterable[Part]:
        return self._blended(lambda member: member.parts_at(area, scale))

    def advance(self, time: float, host: Host) -> bool:
        changed = [member.advance(time, host) for member in self.members if member.timed]
        self.measure()
        return any(changed)

    def measure(self) -> None:
        self.bounds = reduce(Box.union, (member.bounds for member in self.members))

    def _blended(self, parts_of: Callable[[Drawable], Iterable[Part]]) -> Iterable[Part]:
        for member in self.members:
            for part in parts_of(member):
                yield part._replace(blend=member.blend) if member.blend else part
