"""The way that a keyed position takes, with handles on its keys."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from editor import theme
from editor.edits import keys
from editor.edits.key_shapes import Side, corner_toggled, path_handle, tidy, with_handle
from editor.overlays.shot import axis_locked, world_held_still
from editor.target import SCENE, EditTarget
from editor.viewport.painting import OVERLAY_DARK, OVERLAY_LIGHT, pen, polygon, qt_transform
from editor.viewport.tool import Handle, Overlay, Point, PointerEvent
from render.animation.binding import BARE_ENTITY, bind
from render.animation.curves import Curves
from render.ecs.hierarchy import NO_PARENT
from render.geometry import Affine
from render.scene import Animation, Ease, Key, Track

MAX_PATHS, MAX_HANDLED_KEYS = 16, 64
_DOTS_A_SECOND, _MAX_POINTS = 10, 1000
_SHORTEST_ARM = 12
"""A nearer handle would hide its key."""
_SIDES: tuple[Side, ...] = ("path_in", "path_out")
_EVEN: tuple[Ease, ...] = ("linear",)
_KEY_HINT = "Drag to move this key. Double-click to round it, or to make it a corner."
_ARM_HINT = "Drag to bend the path. Alt leaves the other side as it is."


class _Way(NamedTuple):
    keys: list[Key]
    line: Any
    dots: Any
    """At equal times, so that they show the pace."""


class _Path(NamedTuple):
    target: EditTarget
    track: int
    way: _Way
    layer: str | None
    to_layer: Affine
    to_widget: Affine


class MotionPaths(Overlay):
    """Shows and edits the paths of the selected entities, or with no selection the camera's."""

    id, title, icon = "motion_paths", "Motion Paths", "mdi6.vector-curve"

    def paint(self, painter: QPainter) -> None:
        paths = self._paths()
        for path in paths:
            to_widget = qt_transform(path.to_widget)
            line, dots = to_widget.map(path.way.line), to_widget.map(path.way.dots)
            for color, grown in ((OVERLAY_DARK, 1.5), (theme.color("guide"), 0)):
                painter.setPen(pen(color, 1.2 + grown))
                painter.drawPolyline(line)
                painter.setPen(pen(color, 4 + grown))
                painter.drawPoints(dots)
        painter.setPen(pen(OVERLAY_LIGHT))
        for path in _handled(paths):
            for _, _, key, end in _arms(path):
                painter.drawLine(QLineF(*key, *end))

    def handles(self) -> Iterator[Handle]:
        for path in _handled(self._paths()):
            for at, key in enumerate(path.way.keys):
                yield Handle(
                    path.to_widget.point(*_place(key)),
                    partial(self._move_key, path, at),
                    "diamond",
                    hint=_KEY_HINT,
                    color=theme.color("guide").name(),
                    double_click=partial(
                        self._change, path, partial(corner_toggled, at=at), "Round key"
                    ),
                )
            for at, side, _, end in _arms(path):
                bend = partial(self._bend, path, at, side)
                yield Handle(end, bend, hint=_ARM_HINT, color=OVERLAY_LIGHT.name())

    def _paths(self) -> list[_Path]:
        document, viewport = self.document, self.viewport
        world, selection = document.world, document.selection
        if selection.layers or len(selection) > MAX_PATHS:
            return []
        if not selection:
            found = _way_in(world.authored_settings.animation, "camera.position")
            if found is None or viewport.options.through_camera:
                return []
            return [_Path(SCENE, *found, None, Affine(), viewport.layer_matrix(None))]
        paths = []
        for entity_id, row in zip(selection.ids, selection.rows.tolist(), strict=True):
            if found := _way_in(world.authored_component(row, "animation"), "position"):
                layer, parent = world.tree.layer_of(row), int(world.tree.parent[row])
                to_layer = Affine() if parent == NO_PARENT else world.matrix(parent)
                to_widget = viewport.layer_matrix(layer) @ to_layer
                if to_widget.a * to_widget.d != to_widget.b * to_widget.c:
                    target = EditTarget.entities(entity_id)
                    paths.append(_Path(target, *found, layer, to_layer, to_widget))
        return paths

    def _move_key(self, path: _Path, at: int, pointer: PointerEvent) -> None:
        start = path.to_widget.point(*_place(path.way.keys[at]))
        to = self.viewport.snap(axis_locked(start, pointer), path.layer, pointer.ctrl)
        value = tidy(path.to_layer.inverted().point(*to))
        self._change(
            path, lambda k: [*k[:at], replace(k[at], value=value), *k[at + 1 :]], "Move key"
        )
        self.viewport.show_readout(pointer.position, "{:g}, {:g}".format(*value))

    def _bend(self, path: _Path, at: int, side: Side, pointer: PointerEvent) -> None:
        end = path.to_widget.inverted().point(*pointer.position)
        offset = np.subtract(end, _place(path.way.keys[at])).round(1)
        bend = partial(with_handle, at=at, side=side, offset=offset, smooth=not pointer.alt)
        self._change(path, bend, "Bend path")

    def _change(self, path: _Path, change: Callable[[list[Key]], list[Key]], label: str) -> None:
        """Always from the keys as the drag found them."""
        changed = change(path.way.keys)
        with world_held_still(self.viewport):
            keys.change_track(self.document, path.target, path.track, lambda _: changed, label)


def _handled(paths: list[_Path]) -> list[_Path]:
    return paths if sum(len(path.way.keys) for path in paths) <= MAX_HANDLED_KEYS else []


def _arms(path: _Path) -> Iterator[tuple[int, Side, Point, Point]]:
    """Each path handle: its key, its side, and both ends of its arm in the widget."""
    for at, key in enumerate(path.way.keys):
        for side in _SIDES:
            if (offset := path_handle(path.way.keys, at, side)) is not None:
                x, y = _place(key)
                ends = (path.to_widget.point(x + i, y + j) for i, j in ((0, 0), offset.tolist()))
                start, end = ends
                if math.dist(start, end) >= _SHORTEST_ARM:
                    yield at, side, start, end


def _place(key: Key) -> Point:
    """One number stands for both."""
    value: Any = key.value
    return value if isinstance(value, tuple) else (value, value)


def _way_in(animation: Animation | None, field: str) -> tuple[int, _Way] | None:
    for index, track in reversed(list(enumerate(animation.tracks if animation else ()))):
        if track.field == field:
            return (index, way) if (way := _way_of(track)) else None
    return None


@lru_cache(maxsize=2 * MAX_PATHS)
def _way_of(track: Track) -> _Way | None:
    """None if the track is broken, or stands still."""
    ordered = keys.in_order(track.keys)
    paced = Animation("once", (Track("position", track.keys),))
    bound = bind(paced, BARE_ENTITY)
    if not bound.duration:
        return None
    curve, count = bound.tracks[0][1], len(ordered)
    even = curve._replace(times=tuple(range(count)), eases=_EVEN * count, period=count)
    pieces = max(min(32, _MAX_POINTS // count), 1)
    line = Curves([even]).at(np.arange((count - 1) * pieces + 1) / pieces)
    first, last = curve.times[0], curve.times[-1]
    times = np.arange(first, last, max(1 / _DOTS_A_SECOND, (last - first) / _MAX_POINTS))
    dots = Curves([curve]).at(np.append(times, last))
    return _Way(ordered, polygon(line.tolist()), polygon(dots.tolist()))
