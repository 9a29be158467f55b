"""A selected light's outline, and the grips for its radius, cone and aim, or a sun's place."""

import math
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainterPath

from editor.target import EditTarget
from editor.viewport.painting import qt_transform
from editor.viewport.tool import Handle, Point, PointerEvent
from editor.viewport.widget import Viewport
from render.ecs.hierarchy import NO_PARENT
from render.geometry import Affine
from render.scene import Light

ICON_RADIUS = 11
RING = QColor(255, 214, 120)
_RING_REACH = 4
"""How near its circle a press must be to take hold of it."""
_FARTHEST_AIM = 120
_ANGLE_STEP = 15
_SKY = 90
"""In the viewport's pixels: a sun's grip lies this far out at the horizon."""


class LightHandles:
    """The outline and handles of one light. Angles are in degrees from the light's direction."""

    def __init__(self, viewport: Viewport, row: int) -> None:
        self._viewport, world = viewport, viewport.document.world
        self._row, self._target = row, EditTarget.entities(world.ids[row])
        self._light: Light = world.component(row, "light")
        own = world.matrix(row)
        self._aim = math.degrees(math.atan2(own.b, own.a))
        self._layer = viewport.layer_matrix(world.tree.layer_of(row))
        self._matrix = self._layer @ Affine.of((own.tx, own.ty), self._aim)
        """A light's radius is in its layer's pixels, whatever its entity's scale."""

    def outline(self) -> QPainterPath:
        light, path = self._light, QPainterPath()
        if light.kind == "sun":
            return self._sun_outline()
        for radius in filter(None, (light.radius, light.radius * light.inner)):
            circle = QRectF(-radius, -radius, 2 * radius, 2 * radius)
            if 0 < light.cone < 360:
                path.moveTo(0, 0)
                path.arcTo(circle, -light.cone / 2, light.cone)
                path.closeSubpath()
            else:
                path.addEllipse(circle)
        if light.cone:
            path.moveTo(0, 0)
            path.lineTo(light.radius, 0)
        return qt_transform(self._matrix).map(path)

    def handles(self) -> Iterator[Handle]:
        light, grip = self._light, partial(Handle, color=RING.name())
        if light.kind == "sun":
            hint = "Drag to place the sun: further out is lower; Shift steps by 15°"
            yield grip(self._at(180, self._sun_distance), self._place_sun, "diamond", hint=hint)
            return
        # However small the light shows, its grips stay clear of its icon.
        radius = max(light.radius, 3 * ICON_RADIUS / max(self._matrix.stretch))
        yield grip(
            self._at(0, radius),
            partial(self._resize, light.radius / radius or 1),
            "square",
            hint="Drag to set the radius",
        )
        half = light.cone / 2 or 180
        hint = "Drag to set the cone; Shift steps by 15°"
        for side in (-1, 1) if half < 180 else (1,):
            yield grip(self._at(side * half, radius), self._open, hint=hint)
        if light.cone or light.area or light.image:
            hint = "Drag to aim the light; Shift steps by 15°"
            along = min(radius * 0.6, _FARTHEST_AIM / max(self._matrix.stretch))
            yield grip(self._at(0, along), self._turn, "diamond", hint=hint)
        if radius == light.radius:
            resize = partial(self._resize, 1)
            yield Handle((0, 0), resize, hint="Drag to set the radius", covers=self._on_ring)

    @property
    def _pixel(self) -> float:
        return 1 / max(self._matrix.stretch)

    @property
    def _sun_distance(self) -> float:
        """The sky is a disc around the icon, with the zenith at the icon's rim."""
        zenith = 2 * ICON_RADIUS
        return (_SKY - (_SKY - zenith) * self._light.elevation / 90) * self._pixel

    def _sun_outline(self) -> QPainterPath:
        """The horizon, and an arrow from the sun along its light."""
        path, sky, head = QPainterPath(), _SKY * self._pixel, 8 * self._pixel
        path.addEllipse(QRectF(-sky, -sky, 2 * sky, 2 * sky))
        path.moveTo(-self._sun_distance, 0)
        path.lineTo(sky, 0)
        path.moveTo(sky - 2 * head, -head)
        path.lineTo(sky, 0)
        path.lineTo(sky - 2 * head, head)
        return qt_transform(self._matrix).map(path)

    def _place_sun(self, pointer: PointerEvent) -> None:
        angle, distance = self._polar(pointer.position)
        share = (_SKY - distance / self._pixel) / (_SKY - 2 * ICON_RADIUS)
        elevation = min(max(_stepped(90 * share, pointer), 1), 90)
        self._aim_at(angle + 180, pointer)
        self._set(pointer, "light.elevation", elevation, f"{elevation}° high")

    def _at(self, angle: float, distance: float) -> Point:
        return (self._matrix @ Affine.of(rotation=angle)).point(distance, 0)

    def _polar(self, position: Point) -> tuple[float, float]:
        x, y = self._matrix.inverted().point(*position)
        return math.degrees(math.atan2(y, x)), math.hypot(x, y)

    def _on_ring(self, position: Point) -> bool:
        angle, distance = self._polar(position)
        near = abs(distance - self._light.radius) * max(self._matrix.stretch) <= _RING_REACH
        return near and abs(angle) <= (self._light.cone / 2 or 180)

    def _resize(self, share: float, pointer: PointerEvent) -> None:
        radius = max(round(self._polar(pointer.position)[1] * share), 1)
        self._set(pointer, "light.radius", radius, f"{radius} px")

    def _open(self, pointer: PointerEvent) -> None:
        cone = max(_stepped(2 * abs(self._polar(pointer.position)[0]), pointer), 1)
        cone = 0 if cone > 350 else cone
        self._set(pointer, "light.cone", cone, f"{cone}°" if cone else "All round")

    def _turn(self, pointer: PointerEvent) -> None:
        self._aim_at(self._polar(pointer.position)[0], pointer)

    def _aim_at(self, angle: float, pointer: PointerEvent) -> None:
        world = self._viewport.document.world
        parent = int(world.tree.parent[self._row])
        outer = Affine() if parent == NO_PARENT else world.matrix(parent)
        if outer.determinant:
            wanted = outer.inverted() @ Affine.of(rotation=self._aim + angle)
            flip = math.copysign(1, world.evaluated["scale"][self._row, 0])
            rotation = _stepped(math.degrees(math.atan2(flip * wanted.b, flip * wanted.a)), pointer)
            self._set(pointer, "rotation", rotation, f"{rotation}°")

    def _set(self, pointer: PointerEvent, path: str, value: int, readout: str) -> None:
        self._viewport.document.set(self._target, path, float(value))
        self._viewport.show_readout(pointer.position, readout)


def _stepped(angle: float, pointer: PointerEvent) -> int:
    step = _ANGLE_STEP if pointer.shift else 1
    return round(angle / step) * step
