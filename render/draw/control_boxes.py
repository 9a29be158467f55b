"""Where a control and its parts lie in its entity's space, for drawing and for input alike."""

from render.ecs import World
from render.geometry import Box
from render.scene.controls import Control, ScrollArea

GUTTER = 12.0
"""The width of a scroll bar."""
_SHORTEST_THUMB = 28.0


def box_of(control: Control) -> Box:
    (width, height), (across, down) = control.size, control.anchor
    return Box.of(-across * width, -down * height, width, height)


def clip_of(world: World, row: int) -> Box | None:
    """Outside it, neither the entity nor its descendants show."""
    clip, area = world.component(row, "clip"), world.component(row, "scrollArea")
    box = Box.of(*clip.rect) if clip else None
    return box_of(area).intersect(box or box_of(area)) if area else box


def scroll_range(area: ScrollArea, axis: int) -> float:
    return max(area.content[axis] - area.size[axis], 0.0)


def scrolled(area: ScrollArea, x: float = 0.0, y: float = 0.0) -> tuple[float, float]:
    """Its offset after moving by so much, kept within its content."""
    return (
        min(max(area.offset[0] + x, 0.0), scroll_range(area, 0)),
        min(max(area.offset[1] + y, 0.0), scroll_range(area, 1)),
    )


def thumb_of(area: ScrollArea, axis: int) -> Box | None:
    """The handle of the bar that scrolls along an axis. None if all the content fits."""
    if not (reach := scroll_range(area, axis)):
        return None
    box, side = box_of(area), area.size[axis]
    length = min(max(side * side / area.content[axis], _SHORTEST_THUMB), side)
    start = box[axis] + (side - length) * scrolled(area)[axis] / reach
    if axis:
        return Box.of(box.x1 - GUTTER, start, GUTTER, length)
    return Box.of(start, box.y1 - GUTTER, length, GUTTER)
