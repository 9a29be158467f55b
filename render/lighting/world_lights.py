"""A world's lights, occluders and shadow geometry. It knows no view."""

from functools import partial
from typing import NamedTuple

import numpy as np

from render.art.drawable import DrawableStack
from render.art.resources import Pipe
from render.canvas import Canvas
from render.draw.culling import Culler
from render.draw.damage_tracker import DamageTracker
from render.draw.reasons import RedrawReason
from render.ecs import ChangeKind, JournalCursor, World
from render.ecs.rows import NO_ROWS, Column, Rows, as_rows, objects, union
from render.geometry import NO_BOX, Affine, Box
from render.lighting import table
from render.lighting.drawable_watcher import DrawableWatcher
from render.lighting.fans import outline
from render.lighting.fog import fog_pipe
from render.lighting.glow import GlowDrawable, glow_pipe
from render.lighting.lamps import add_glow
from render.lighting.occluders import Occluders, meeting_pairs
from render.lighting.parallax_groups import ParallaxGroups
from render.lighting.shadows import Mesh, Work, cast, open_mesh, shadow_boxes
from render.lighting.sweep import sweep, within_reach
from render.lighting.table import LAMP, Mode
from render.scene.color import Rgba
from render.scene.fields import NEGLIGIBLE, Blend
from render.scene.tree import Layer


class Lights(NamedTuple):
    """Replaced, never changed, so that a view can compare it with what it drew."""

    rows: Rows
    """In ascending order."""
    lamps: Column
    changed_at: Rows
    """The revision in which each last changed, or its shadows did."""


NO_LIGHTS = Lights(NO_ROWS, np.empty(0, LAMP), NO_ROWS)
_UNBUILT = objects([None])


class WorldLights:
    def __init__(self, world: World) -> None:
        self.pipes: dict[str, Pipe] = {"fog": fog_pipe, "light": glow_pipe}
        """For glow lights and fog entities, which are content."""
        self.revision = 0
        """Grows when any view's light may look different."""
        self.timed = False
        """Whether time alone changes a light."""
        self.lights = NO_LIGHTS
        self.planes = ParallaxGroups(world)
        self.work = Work()
        """Since the start."""
        self._world = world
        self._meshes: Column = np.empty(0, object)
        """None until a view needs it, so a light that is out of sight costs nothing."""
        self._glow_rows = NO_ROWS
        self._cursor = JournalCursor(world.journal)
        self._synced = False
        self._content_seen, self._time = -1, 0.0

    def sync(self, content: DamageTracker, time: float) -> None:
        """Every frame, after `content.sync`."""
        world, ticked = self._world, self.timed and time != self._time
        self._content, self._time = content, time
        if "light" not in world.stores:
            return
        stale = self._cursor.behind or self._content_seen != content.revision
        if self._synced and not (stale or ticked):
            return
        if not self._synced:
            self._cursor.reset()
            self._occluders, self._redrawn = (
                Occluders(content, self.planes),
                DrawableWatcher(content),
            )
            self._meshes[:] = None
        changes = self._cursor.read()
        self._synced = False  # should anything below fail, the next frame reads the world afresh
        relayered = self.planes.sync(changes)
        edited = changes.rows(ChangeKind.COMPONENT, "light")
        if changes.everything or len(edited) or len(self.lights.rows):
            before, store = self.revision, world.store("light")
            moved = len(store.among(changes.rows(ChangeKind.PLACED)))
            if changes.everything or len(edited) or moved or relayered or ticked:
                self._read(store.rows() if changes.everything else edited, changes.everything)
            self.revision += relayered
            reason = (
                RedrawReason.CONTENT if len(edited) or moved or not ticked else RedrawReason.TIME
            )
            reason = RedrawReason.SHADOW if self._follow_occluders() else reason
            self._attach_glows(content, before, reason)
        self._synced, self._content_seen = True, content.revision

    @property
    def edge_count(self) -> int:
        return self._occluders.edge_count if self._synced else 0

    def meshes(self, chosen: Rows, shadows: bool = True) -> list[Mesh]:
        """For these indices of `lights`. Those that are out of date are built together."""
        rows, lamps, _ = self.lights
        if not shadows:
            return list(map(open_mesh, lamps.take(chosen)))
        if len(stale := chosen[np.equal(self._meshes[chosen], _UNBUILT)]):
            casting = lamps["shadows"][stale] > 0
            if not casting.all():
                self._meshes[stale[~casting]] = objects(self.meshes(stale[~casting], shadows=False))
            if len(stale := stale[casting]):
                self._meshes[stale] = objects(
                    cast(lamps.take(stale), rows[stale], self._occluders, self.work)
                )
        return list(self._meshes[chosen])

    def visibility(self, layer: Layer, x: float, y: float, reach: float) -> Column:
        """[corner, axis]: the polygon that a light at a point of a layer would fill.

        Where nothing is in the way, it runs a little outside the circle of its reach.
        """
        self._survey()
        place = complex(x, y) + complex(*layer.offset)
        box = np.array(Box(place.real, place.imag, place.real, place.imag).grown(reach))[:, None]
        pairs = self._occluders.near(box, as_rows(self.planes.of_layer(layer)), as_rows(-1))
        sight = self._occluders.seen_from(np.array([place]), *pairs)
        corners = outline(sweep(within_reach(sight, np.array([reach])), 1)) * reach
        return np.stack([corners.real + x, corners.imag + y], axis=1)

    def occluder_edges(self, layer: Layer, area: Box, row: int | None = None) -> Column:
        """[edge, end, axis]: all that lights meet in a part of a layer, or one entity's."""
        self._survey()
        in_plane = Affine().shifted(*layer.offset).box(area)
        edges = self._occluders.edges_in(in_plane, self.planes.of_layer(layer), row)
        return np.asarray(np.stack([edges.real, edges.imag], axis=2) - layer.offset)

    def _survey(self) -> None:
        """Bring the occluders up to date, which `sync` leaves undone while there is no light."""
        self._world.store("light")
        self._content.sync(self._time)
        self.sync(self._content, self._time)
        self._occluders.sync()

    def _read(self, edited: Rows, everything: bool) -> None:
        (rows, old, changed_at), store = self.lights, self._world.store("light")
        meshes = self._meshes
        if everything or len(edited):
            now = store.rows() if everything else np.union1d(store.among(rows), store.among(edited))
            if not np.array_equal(now, rows):
                at = indices_in(rows, now)
                old = np.append(old, np.zeros(1, LAMP))[at]
                changed_at, meshes = (
                    np.append(changed_at, 0)[at],
                    np.append(meshes, _UNBUILT)[at],
                )
                rows = now
        lamps = table.copied(old)
        edited = store.among(edited)
        table.declare(lamps, rows.searchsorted(edited), self._world, edited)
        table.place(lamps, rows, self.planes, self._time)
        changed, reshaped = table.differences(old, lamps)
        if changed.any() or rows is not self.lights.rows:
            self.revision += 1
            meshes[reshaped] = None
            self.lights = Lights(rows, lamps, np.where(changed, self.revision, changed_at))
            self._meshes = meshes
            self.timed = bool((lamps["flicker"][:, 0] * lamps["flicker"][:, 1]).any())
            glow_rows = rows[lamps["mode"] != Mode.ILLUMINATE]
            if not np.array_equal(glow_rows, self._glow_rows):
                self._glow_rows = glow_rows

    def _follow_occluders(self) -> bool:
        """Returns whether any light's shadows changed."""
        changes, (rows, lamps, changed_at) = self._occluders.sync(), self.lights
        if not changes.size:
            return False
        light, change = meeting_pairs(shadow_boxes(lamps), Culler(changes[:4]))
        place, box = lamps["place"][light], changes[:, change]
        nearest = np.clip(place.real, box[0], box[2]) + 1j * np.clip(place.imag, box[1], box[3])
        within = np.abs(nearest - place) < table.extent(lamps)[light] + lamps["softness"][light]
        light = light[within & (box[4] == lamps["plane"][light]) & (lamps["shadows"][light] > 0)]
        if len(light):
            self.revision += 1
            self._meshes[light] = None
            self.lights = Lights(rows, lamps, changed_at.copy())
            self.lights.changed_at[light] = self.revision
        return bool(len(light))

    def _attach_glows(self, content: DamageTracker, before: int, reason: RedrawReason) -> None:
        """Tell the drawables of glows that changed, or are new, how far they reach."""
        if not len(self._glow_rows):
            return
        world, (rows, lamps, changed_at) = self._world, self.lights
        changed = self._glow_rows[changed_at[rows.searchsorted(self._glow_rows)] > before]
        attached = []
        for row in union([changed, self._redrawn.since_last(self._glow_rows)]).tolist():
            lamp, matrix = lamps[rows.searchsorted(row)], world.matrix(row)
            drawable = content.items.drawable(row)
            members = drawable.members if isinstance(drawable, DrawableStack) else [drawable]
            # Nothing comes after a screen layer for a punch to wait for.
            plane = self.planes.layers.get(int(lamp["plane"]))
            in_place = lamp["mode"] == Mode.GLOW or (plane and plane.space == "screen")
            bounds = NO_BOX
            if in_place and lamp["reach"] and abs(matrix.determinant) > NEGLIGIBLE:
                around = Box(matrix.tx, matrix.ty, matrix.tx, matrix.ty).grown(lamp["reach"])
                bounds = matrix.inverted().box(around)
            for glow in (member for member in members if isinstance(member, GlowDrawable)):
                if not (bounds.empty and glow.bounds.empty):
                    attached.append(row)
                glow.attach(bounds, partial(self._draw_glow, row))
        if attached:
            content.repaint(as_rows(attached), reason)

    def _draw_glow(
        self, row: int, canvas: Canvas, matrix: Affine, tint: Rgba, blend: Blend
    ) -> None:
        chosen = as_rows(int(self.lights.rows.searchsorted(row)))
        lamps, from_plane = (
            self.lights.lamps.take(chosen),
            matrix @ self._world.matrix(row).inverted(),
        )
        reach = matrix.box(Box(0, 0, 0, 0)).grown(lamps["reach"][0] * max(from_plane.stretch))
        add_glow(
            canvas.clipped(reach.rounded_out()), lamps, self.meshes(chosen),
            lamps["power"] * tint[:3], from_plane, np.array([complex(matrix.tx, matrix.ty)]),
        )  # fmt: skip


def indices_in(known: Rows, rows: Rows) -> Rows:
    """Where each of the rows is among the sorted `known` ones, or `len(known)` if it is not."""
    at = known.searchsorted(rows)
    return np.where(np.append(known, -1)[at] == rows, at, len(known))
