"""Scrolls areas by the wheel, by their bars, and by dragging their content."""

import math
from dataclasses import dataclass

from render.draw.control_boxes import box_of, scroll_range, scrolled, thumb_of
from render.geometry import Box
from render.projection import Pair
from render.runtime.controls.events import ancestry, announce, control_of, nearest_with, show
from render.runtime.entity import Entity
from render.runtime.pointer import Pointer, PointerEvent
from render.scene.controls import ScrollArea

NOTCH = 48.0
"""Pixels for a notch of the wheel."""
SLOP = 8.0
"""A press that moves less than this is still a click."""


@dataclass
class _Drag:
    entity: Entity
    grabbed: Pair
    offset: Pair
    gain: Pair = (-1.0, -1.0)
    """How far the offset moves for each pixel of the pointer."""
    begun: bool = False


class Scrolling:
    """Hears the pointer at its root, and changes the offsets of scroll areas."""

    def __init__(self, pointer: Pointer) -> None:
        self._drags: dict[int, _Drag] = {}
        pointer.on("wheel", self._wheel)
        pointer.on("down", self._grab)
        pointer.on("move", self._drag)
        pointer.on("up", self._drop, capture=True)
        pointer.on("cancel", self._drop, capture=True)

    def _wheel(self, event: PointerEvent) -> None:
        """An area that is at its end passes the wheel to the one around it."""
        x, y = (-NOTCH * notches for notches in event.wheel)
        for entity in ancestry(event.target):
            if area := control_of(entity, "scrollArea"):
                by = (x, y) if scroll_range(area, 1) else (x or y, 0)
                if _scroll(entity, scrolled(area, *by)):
                    return

    def _grab(self, event: PointerEvent) -> None:
        entity = nearest_with("scrollArea", event.target)
        if entity is None or event.button != "left" or nearest_with("textInput", event.target):
            return
        area: ScrollArea = control_of(entity, "scrollArea")
        at = event.local_to(entity)
        drag = self._drags[event.pointer_id] = _Drag(entity, at, scrolled(area))
        for axis in (0, 1):
            thumb = thumb_of(area, axis)
            if thumb and at[1 - axis] >= thumb[1 - axis] and thumb.size[axis] < area.size[axis]:
                gain = scroll_range(area, axis) / (area.size[axis] - thumb.size[axis])
                drag.gain, drag.begun = (0.0, gain) if axis else (gain, 0.0), True
                if not thumb[axis] <= at[axis] < thumb[axis + 2]:  # the thumb comes to the pointer
                    drag.grabbed = (thumb.x0 + thumb.x1) / 2, (thumb.y0 + thumb.y1) / 2
                self._drag(event)

    def _drag(self, event: PointerEvent) -> None:
        drag = self._drags.get(event.pointer_id)
        if drag is None or not drag.entity.in_world:
            return
        area, at = control_of(drag.entity, "scrollArea"), event.local_to(drag.entity)
        if area is None:
            return
        moves = [(at[i] - drag.grabbed[i]) * bool(scroll_range(area, i)) for i in (0, 1)]
        drag.begun = drag.begun or math.hypot(*moves) > SLOP
        if drag.begun:
            event.pointer.capture(drag.entity)  # so that the release presses no button inside
            by = (drag.offset[i] + moves[i] * drag.gain[i] - area.offset[i] for i in (0, 1))
            _scroll(drag.entity, scrolled(area, *by))

    def _drop(self, event: PointerEvent) -> None:
        if event.button == "left":
            self._drags.pop(event.pointer_id, None)


def reveal(entity: Entity, box: Box) -> None:
    """Scroll the nearest area around the entity until this box of its space is in view."""
    outer = nearest_with("scrollArea", entity.parent)
    if outer is not None and outer.world_matrix.determinant:
        area = control_of(outer, "scrollArea")
        inner, room = (outer.world_matrix.inverted() @ entity.world_matrix).box(box), box_of(area)
        by = (min(max(inner[i + 2] - room[i + 2], 0), inner[i] - room[i]) for i in (0, 1))
        _scroll(outer, scrolled(area, *by))


def _scroll(entity: Entity, offset: Pair) -> bool:
    """Returns whether it moved."""
    if offset == scrolled(control_of(entity, "scrollArea")):
        return False
    show(entity, "scrollArea", offset=offset)
    announce("scroll", entity, offset)
    return True
