"""Where a view sees the lights, and which of them have settled."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from render.geometry import IDENTITY, NO_RECT, Affine, Box, Rect
from render.lighting.lights import PlacedLight
from render.lighting.world_lights import WorldLights
from render.projection import Plane, Projection
from render.scene.tree import Layer

SETTLING_FRAMES = 30
"""A light that stays as it is for this many drawn frames goes back into the static map."""
_ANCHOR = Layer("anchor")
_SHADOW_FRINGE = 4
"""In pixels: how far past its edge a shadow is smoothed."""


@dataclass(slots=True)
class SeenLight:
    """A light that shines on the world, on the arrangement's grid."""

    light: PlacedLight
    x: float
    y: float
    rect: Rect
    scale: float = 1.0
    """Of its plane against the grid's, which a dolly sets apart."""
    settles_at: int = 0
    """The frame from which it counts as static."""
    moved_at: int = -1
    """The last frame in which its shadows changed."""


@dataclass(slots=True)
class LightChanges:
    """What one frame changed."""

    static: list[SeenLight] = field(default_factory=list)
    """Those that joined or left the static lights."""
    anywhere: list[SeenLight] = field(default_factory=list)
    """Each that changed, as it was and as it is; or once, with a `rect` of all that differs."""
    everything: bool = False


class Arrangement:
    """Its grid is that of a layer without parallax, so a pan of the camera only shifts it."""

    def __init__(self, source: WorldLights, only_plane: int | None = None) -> None:
        self.source, self._only_plane = source, only_plane
        self.anchor = Plane(IDENTITY, 0, 0)
        self.focus = NO_RECT
        """The output, on its grid."""
        self.frame = 0
        self.static: dict[int, SeenLight] = {}
        self.moving: dict[int, SeenLight] = {}
        self.punching: dict[int, SeenLight] = {}
        """All three by row."""
        self._drawn: dict[int, PlacedLight] = {}
        self._projection: Projection | None = None
        self._revision, self._softened = -1, False
        self._origins: dict[int, tuple[float, float, float, float]] = {}
        """Of each plane of the world: its origin and scale on this grid, and its opacity."""

    def update(self, projection: Projection, softened: bool = False) -> LightChanges:
        """In a `softened` map a cone counts all round, since it marks the walls there."""
        source, changes, self.frame = self.source, LightChanges(), self.frame + 1
        edited, self._revision = source.revision != self._revision, source.revision
        shifted: set[int] = set()
        if projection is not self._projection or edited:
            old_matrix, old_origins = self.anchor.matrix, self._origins
            self._follow(projection)
            changes.everything = old_matrix != self.anchor.matrix or not self._drawn
            shifted = {n for n, _ in self._origins.items() ^ old_origins.items()}
        if changes.everything or softened != self._softened:
            self._softened = softened
            changes.everything = bool(self._drawn or source.lights)
            self.static, self.moving, self.punching, self._drawn = {}, {}, {}, {}
        if edited or shifted or changes.everything:
            drawn, self._drawn = self._drawn, source.lights.copy()
            for row, light in self._drawn.items():
                if drawn.pop(row, None) is not light or light.shape.plane in shifted:
                    self._replace(row, light, changes)
            for row in drawn:
                self._replace(row, None, changes)
        for row in [row for row, seen in self.moving.items() if seen.settles_at <= self.frame]:
            self.static[row] = self.moving.pop(row)
            changes.static.append(self.static[row])
        return changes

    def _follow(self, projection: Projection) -> None:
        self._projection, self.anchor = projection, projection.plane(_ANCHOR)
        _, x, y, (across, down) = self.anchor
        self.focus = projection.output.shifted(-x, -y)
        self._origins, own_scale = {}, projection.lens(_ANCHOR).scale
        planes = self.source.planes.layers
        for number in planes.keys() & {light.shape.plane for light in self.source.lights.values()}:
            scale, opacity, _ = projection.lens(layer := planes[number])
            if layer.space == "world" and opacity and self._only_plane in (None, number):
                origin = projection.plane(layer).to_view.shifted(-x - across, -y - down)[4:]
                self._origins[number] = *origin, scale / own_scale, opacity

    def _replace(self, row: int, light: PlacedLight | None, changes: LightChanges) -> None:
        if old := self.static.pop(row, None):
            changes.static.append(old)
        old = old or self.moving.pop(row, None) or self.punching.pop(row, None)
        new = self._seen(light) if light else None
        if new:
            punch = new.light.settings.mode == "glow"
            moved = (
                not old
                or old.light.shape is not new.light.shape
                or old.light.cone != new.light.cone
                or (old.x, old.y, old.scale) != (new.x, new.y, new.scale)
            )
            new.moved_at = self.frame if moved or not old else old.moved_at
            new.settles_at = self.frame + SETTLING_FRAMES
            (self.punching if punch else self.static if changes.everything else self.moving)[
                row
            ] = new
        if old and new and (box := _only_shadows_differ(old, new)):
            a, b, c, d = (each * new.scale for each in self.anchor.matrix[:4])
            rect = Affine(a, b, c, d, new.x, new.y).box(box).grown(_SHADOW_FRINGE).rounded_out()
            changes.anywhere.append(SeenLight(new.light, new.x, new.y, rect.intersect(new.rect)))
        elif old and new and (both := _one_rect(old, new)):
            changes.anywhere.append(SeenLight(new.light, new.x, new.y, both))
        else:
            changes.anywhere += filter(None, (old, new))

    def _seen(self, light: PlacedLight) -> SeenLight | None:
        settings, shape, matrix = light.settings, light.shape, self.anchor.matrix
        origin = self._origins.get(shape.plane)
        if origin is None or (settings.mode == "glow" and not settings.punch) or not light.shining:
            return None
        scale, opacity = origin[2:]
        if opacity < 1:
            red, green, blue = light.tint
            light = light._replace(tint=(red * opacity, green * opacity, blue * opacity))
        across, down = shape.place.real * scale, shape.place.imag * scale
        x = matrix.a * across + matrix.c * down + origin[0]
        y = matrix.b * across + matrix.d * down + origin[1]
        x0, y0, x1, y1 = shape.box(matrix, None if self._softened else light.cone)
        rect = Box(x + x0 * scale, y + y0 * scale, x + x1 * scale, y + y1 * scale).rounded_out()
        return SeenLight(light, x, y, rect, scale)


def _only_shadows_differ(old: SeenLight, new: SeenLight) -> Box | None:
    """Where they do, from the light's place."""
    change = new.light.shape.change
    if change is None or change.before is not old.light.shape:
        return None
    placed_alike = (old.x, old.y, old.scale) == (new.x, new.y, new.scale)
    return (
        change.box
        if placed_alike and old.light == new.light._replace(shape=change.before)
        else None
    )


def _one_rect(old: SeenLight, new: SeenLight) -> Rect | None:
    """Around a light as it was and as it is, if that costs less to repaint than the two."""
    both = old.rect.union(new.rect)
    near = both.pixels <= old.rect.pixels + new.rect.pixels
    return both if near and old.light.audience == new.light.audience else None


def within(lights: Iterable[SeenLight], area: Rect) -> list[SeenLight]:
    """Those that reach into an area."""
    x0, y0, x1, y1 = area
    return [
        seen
        for seen in lights
        if (rect := seen.rect)[0] < x1 and rect[2] > x0 and rect[1] < y1 and rect[3] > y0
    ]
