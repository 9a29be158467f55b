"""A world's lights and occluders. It knows no view."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import product

import numpy as np
from msgspec import structs

from render.art.drawable import DrawableStack
from render.art.resources import Pipe
from render.canvas import Canvas
from render.draw.culling import Culler
from render.draw.damage_tracker import DamageTracker
from render.draw.gathering import Gathered, Member
from render.draw.reasons import RedrawReason
from render.ecs import ChangeKind, Changes, JournalCursor, World
from render.ecs.rows import NO_ROWS, Column, as_rows
from render.geometry import NO_BOX, Affine, Box
from render.lighting.casters import ShadowWork, find_casters, find_sun_casters, shadow_boxes
from render.lighting.drawable_watcher import DrawableWatcher
from render.lighting.fog import fog_pipe
from render.lighting.glow import GlowDrawable, glow_pipe
from render.lighting.light_batch import LightBatch
from render.lighting.light_images import LightImages
from render.lighting.lights import (
    WITHOUT_END,
    Audience,
    LightShape,
    PlacedLight,
    ShadowChange,
    flicker_phase,
)
from render.lighting.occluders import Occluders, meeting_pairs
from render.lighting.parallax_groups import ParallaxGroups
from render.lighting.sweep import polygon, sweep, within_reach
from render.scene.color import premultiplied
from render.scene.fields import NEGLIGIBLE
from render.scene.lighting import Light
from render.scene.tree import Layer

_FEW_PAIRS = 32
_LOWEST_SUN, _HIGHEST_SUN = 1e-3, 90 - 1e-6
_EVEN = {
    "mode": "illuminate",
    "inner": 1.0,
    "falloff": 2.0,
    "cone": 0.0,
    "area": None,
    "image": None,
}
"""What makes a point light shine as evenly as a sun does, within its radius."""


class WorldLights:
    """Follows a world's lights, and finds each one's shadow casters when a view first needs them.

    A light keeps its casters until it moves, or an occluder within its reach changes.
    """

    def __init__(self, world: World) -> None:
        self.pipes: dict[str, Pipe] = {"fog": fog_pipe, "light": glow_pipe}
        """For glow lights and fog entities, which are content."""
        self.revision = 0
        """Grows when any view's light may look different."""
        self.lights: dict[int, PlacedLight] = {}
        """By row."""
        self.audiences: frozenset[Audience] = frozenset()
        """Of the lights that illuminate, also of those that are out just now."""
        self.planes = ParallaxGroups(world)
        self.work = ShadowWork()
        """Since the start."""
        self.occluder_revision = 0
        self._bouncing = False
        """Whether occluders matter even where no light reaches them."""
        self._world = world
        self._flickering: list[int] = []
        self._glow_rows = NO_ROWS
        self._changed: set[int] = set()
        self._cursor = JournalCursor(world.journal)
        self._synced = False
        self._content_seen, self._time = -1, 0.0
        self._images: LightImages
        self.overbright = False
        """Whether an emission makes anything brighter than it was painted."""

    @property
    def timed(self) -> bool:
        """Whether time alone changes a light."""
        return bool(self._flickering)

    @property
    def edge_count(self) -> int:
        return self._occluders.edge_count if self._synced else 0

    def sync(self, content: DamageTracker, time: float) -> None:
        """Every frame, after `content.sync`."""
        ticked = bool(self._flickering) and time != self._time
        self._content, self._time = content, time
        self.overbright = content.items.emitters.peak > 1
        if self._world.stores.keys().isdisjoint(("light", "model")):
            return
        reloaded = self._synced and bool(self._images.reload())
        stale = self._cursor.behind or self._content_seen != content.revision or reloaded
        if self._synced and not (stale or ticked):
            return
        if not self._synced:
            self._cursor.reset()
            self._occluders, self._redrawn = (
                Occluders(content, self.planes),
                DrawableWatcher(content),
            )
            self.lights, self._images = {}, LightImages(content.resources)
        changes = self._cursor.read()
        if (
            changes.only(ChangeKind.SETTINGS)
            and self._content_seen == content.revision
            and not (ticked or reloaded)
        ):
            return
        self._synced = False  # should anything below fail, the next frame reads the world afresh
        relayered = self.planes.sync(changes)
        edited = self._follow_lights(changes, relayered or reloaded)
        if ticked:
            for row in self._flickering:
                self._put(row, self.lights[row].at_time(time))
        if self.lights or self._bouncing:
            reason = RedrawReason.TIME if ticked and not edited else RedrawReason.CONTENT
            self._attach_glows(RedrawReason.SHADOW if self._follow_occluders() else reason)
        elif "model" in self._world.stores:  # tracing one draws, which an overlay must not do later
            self._occluders.sync()
        self.revision += bool(relayered or self._changed)
        self._changed.clear()
        self._synced, self._content_seen = True, content.revision

    def find_casters(self, lights: Iterable[PlacedLight]) -> None:
        """For those of these lights that lack them, all together."""
        shapes = [
            shape
            for light in lights
            if (shape := light.shape).eyes is None and shape.softness is not None
        ]
        for sun in (shape for shape in shapes if shape.slant):
            find_sun_casters(sun, self._occluders, self.work)
        if points := [shape for shape in shapes if not shape.slant]:
            find_casters(points, self._occluders, self.work)

    def visibility(self, layer: Layer, x: float, y: float, reach: float) -> Column:
        """[corner, axis]: the polygon that a light at a point of a layer would fill.

        Where nothing is in the way, it runs a little outside the circle of its reach.
        """
        self._survey()
        place = complex(x, y) + complex(*layer.offset)
        box = np.array(Box(place.real, place.imag, place.real, place.imag).grown(reach))[:, None]
        pairs = self._occluders.near(box, as_rows(self.planes.of_layer(layer)), as_rows(-1))
        sight = self._occluders.seen_from(np.array([place]), pairs)
        corners = polygon(sweep(within_reach(sight, np.array([reach])), 1)) * reach
        return np.stack([corners.real + x, corners.imag + y], axis=1)

    def occluder_edges(self, layer: Layer, area: Box, row: int | None = None) -> Column:
        """[edge, end, axis]: all that lights meet in a part of a layer, or one entity's."""
        self._survey()
        in_plane = Affine().shifted(*layer.offset).box(area)
        edges = self._occluders.edges_in(in_plane, self.planes.of_layer(layer), row)
        return np.asarray(np.stack([edges.real, edges.imag], axis=2) - layer.offset)

    def for_bounce(self) -> tuple[DamageTracker, Occluders]:
        """Both stay up to date from now on, with or without lights."""
        if not self._bouncing:
            self._bouncing = True
            self._survey()
        return self._content, self._occluders

    def _survey(self) -> None:
        """Bring the occluders up to date, which `sync` leaves undone while there is no light."""
        self._world.store("light")
        self._content.sync(self._time)
        self.sync(self._content, self._time)
        self._occluders.sync()

    def _put(self, row: int, light: PlacedLight) -> None:
        if light != self.lights.get(row):
            self.lights[row] = light
            self._changed.add(row)

    def _follow_lights(self, changes: Changes, every: bool) -> bool:
        """Returns whether any light was edited or moved."""
        store = self._world.store("light")
        if changes.everything or every:
            edited = rows = {*store.rows().tolist(), *self.lights}
        else:
            edited = set(changes.rows(ChangeKind.COMPONENT, "light").tolist())
            rows = edited.union(store.among(changes.rows(ChangeKind.PLACED)).tolist())
        for row in rows:
            if store.present.item(row):
                self._put(row, self._placed(row, row in edited))
            elif self.lights.pop(row, None):
                self._changed.add(row)
        if edited or (rows and ChangeKind.STRUCTURE in changes):
            lights = self.lights.items()
            self._flickering = [row for row, light in lights if light.flickers]
            self.audiences = frozenset(
                light.audience for _, light in lights if light.settings.mode == "illuminate"
            )
            glows = sorted(row for row, light in lights if light.settings.mode == "glow")
            if glows != self._glow_rows.tolist():
                self._glow_rows = as_rows(glows)
        return bool(rows)

    def _placed(self, row: int, edited: bool) -> PlacedLight:
        """A light's radius does not scale with its entity, but its strip does."""
        world, old = self._world, self.lights.get(row)
        settings = world.component(row, "light")
        plane, (a, b, c, d, x, y), tint = self.planes.entity(row)
        length, layers = math.hypot(a, b), settings.layers
        aim, slant = complex(a, b) / length if 0 < length < math.inf else 1 + 0j, 0j
        repeats = self.planes.repeating and settings.repeats
        across, down = self.planes.steps(row).tolist() if repeats else (0.0, 0.0)
        if settings.kind == "sun":
            settings, slant = _as_sun(settings, aim)
            x = y = across = down = 0.0
        width, height = settings.area or (0.0, 0.0)
        shape = LightShape(
            row,
            plane,
            complex(x, y),
            settings.radius if settings.radius > NEGLIGIBLE else 0.0,
            complex(a, b) * width if width >= height else complex(c, d) * height,
            settings.samples if width or height else 1,
            settings.shadow_softness if settings.shadows else None,
            settings.height,
            slant,
            (across, down),
        )
        if old and old.shape.geometry == shape.geometry:
            shape = old.shape
        if not math.isfinite(x + y + abs(shape.span)):
            tint = (0.0, 0.0, 0.0)
        return PlacedLight(
            settings,
            shape,
            aim,
            (a, b, c, d),
            plane if layers is None else "all" if layers == "all" else frozenset(layers),
            premultiplied(settings.color, settings.intensity)[:3],
            tint,
            old.phase if old and not edited else flicker_phase(world.ids[row]),
            self._images.texture(settings.image) if settings.image else None,
        ).at_time(self._time)

    def _follow_occluders(self) -> bool:
        """Returns whether any light's shadows changed."""
        changes = self._occluders.sync()
        if not changes.size:
            return False
        self.occluder_revision += 1
        self.revision += self._bouncing
        shapes = [each.shape for each in self.lights.values() if each.shape.softness is not None]
        if not shapes:
            return False
        stale: dict[LightShape, Box] = {}
        for shape, (x0, y0, x1, y1, plane) in _near(shapes, changes):
            x, y, (across, down) = shape.place.real, shape.place.imag, shape.steps
            distance = math.hypot(
                0 if across else max(x0 - x, 0, x - x1), 0 if down else max(y0 - y, 0, y - y1)
            )
            if plane == shape.plane and distance < shape.reach + (shape.softness or 0):
                stale[shape] = stale.get(shape, NO_BOX).union(Box(x0, y0, x1, y1))
        for shape, box in stale.items():
            fresh, shape.change = replace(shape, eyes=None), None
            if self._occluders.only_moved and (shadow := shape.shadow_of(box)):
                fresh.change = ShadowChange(shape, shadow)
            self._put(shape.row, self.lights[shape.row]._replace(shape=fresh))
        return bool(stale)

    def _attach_glows(self, reason: RedrawReason) -> None:
        """Tell the drawables of glows that changed, or are new, how far they reach."""
        if not len(self._glow_rows):
            return
        attached = []
        for row in self._changed.union(self._redrawn.since_last(self._glow_rows).tolist()):
            light = self.lights.get(row)
            if light is None or light.settings.mode != "glow":
                continue
            matrix, drawable = self._world.matrix(row), self._content.items.drawable(row)
            members = drawable.members if isinstance(drawable, DrawableStack) else [drawable]
            # Nothing comes after a screen layer for a punch to wait for.
            plane = self.planes.layers.get(light.shape.plane)
            in_place = not light.settings.punch or (plane and plane.space == "screen")
            bounds = NO_BOX
            if in_place and light.shining and abs(matrix.determinant) > NEGLIGIBLE:
                around = Box(matrix.tx, matrix.ty, matrix.tx, matrix.ty).grown(light.shape.reach)
                bounds = matrix.inverted().box(around)
            for glow in members:
                if isinstance(glow, GlowDrawable):
                    if not (bounds.empty and glow.bounds.empty):
                        attached.append(row)
                    glow.attach(bounds, Gathered(self._draw_glows, row))
        if attached:
            self._content.repaint(as_rows(sorted(attached)), reason)

    def _draw_glows(self, canvas: Canvas, glows: list[Member]) -> None:
        """They are neighbours in one layer, so one matrix leads from their plane to the grid."""
        if not canvas.transmittance:
            lights = [self.lights[row] for row, _, _ in glows]
            self.find_casters(lights)
            batch = LightBatch(glows[0][1] @ Affine(*lights[0].axes).inverted())
            for light, (_, matrix, tint) in zip(lights, glows, strict=True):
                batch.add(light, matrix.tx, matrix.ty, tint[:3])
            batch.draw(canvas)


def _near(shapes: list[LightShape], changes: Column) -> Iterable[tuple[LightShape, list[float]]]:
    """At least each pair of a light and a change within its reach. A hidden piece has no place."""
    if len(shapes) * changes.shape[1] <= _FEW_PAIRS:
        return product(shapes, [each for each in changes.T.tolist() if each[0] <= each[2]])
    copies = np.array([shape.copies_reach for shape in shapes]).T
    boxes = shadow_boxes(shapes) + np.vstack([-copies, copies])
    light, change = meeting_pairs(boxes, Culler(changes[:4]))
    return zip([shapes[n] for n in light.tolist()], changes.T[change].tolist(), strict=True)


def _as_sun(light: Light, aim: complex) -> tuple[Light, complex]:
    """The settings that draw a sun, and its shadow for each pixel of height."""
    elevation = math.radians(min(max(light.elevation, _LOWEST_SUN), _HIGHEST_SUN))
    return structs.replace(light, radius=WITHOUT_END, **_EVEN), aim / math.tan(elevation)
