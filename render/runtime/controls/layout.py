"""Moves pinned entities with the edges of the view, and scrolled ones with their area."""

from render.draw.control_boxes import scrolled
from render.ecs import World
from render.ecs.hierarchy import NO_PARENT
from render.geometry import Box
from render.projection import Pair, Projection
from render.scene.controls import Pin
from render.view import View


class Layout:
    """Keeps one world's shifts in step with its `pin` and `scrollArea` components."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._rows: dict[str, tuple[int, list[int]]] = {}

    def arrange(self, view: View | None) -> None:
        world = self._world
        if "pin" not in world.stores and "scrollArea" not in world.stores:
            return
        shifts: dict[int, Pair] = {}
        for row in self._having("scrollArea"):
            x, y = scrolled(world.component(row, "scrollArea"))
            if x or y:  # by whole pixels, which keeps letters sharp
                shifts |= dict.fromkeys(world.tree.children(row).tolist(), (-round(x), -round(y)))
        if (pinned := self._having("pin")) and view is not None and view.window is None:
            for row, (x, y) in self._pin(pinned, view).items():
                left, top = shifts.get(row, (0, 0))
                shifts[row] = left + x, top + y
        world.set_shifts(shifts)

    def _pin(self, rows: list[int], view: View) -> dict[int, Pair]:
        world, tree = self._world, self._world.tree
        projection = Projection(view)
        seen, stage = _seen(view, projection), projection.stage.size
        if seen == (0, 0, *stage):
            return {}

        def moved(row: int, axis: int) -> float:
            pin: Pin = world.component(row, "pin")
            share, scale = pin.to[axis], projection.scale[axis]
            return round((seen[axis] + share * (seen.size[axis] - stage[axis])) * scale) / scale

        shifts = {}
        for row in rows:
            layer = tree.layer_of(row)
            if layer is None or world.layer(layer).space != "screen":
                continue
            x, y = moved(row, 0), moved(row, 1)
            above = next((r for r in tree.ancestors(row) if world.component(r, "pin")), None)
            if above is not None:
                x, y = x - moved(above, 0), y - moved(above, 1)
            if (parent := int(tree.parent[row])) != NO_PARENT and world.matrix(parent).determinant:
                x, y = world.matrix(parent)._replace(tx=0, ty=0).inverted().point(x, y)
            shifts[row] = x, y
        return shifts

    def _having(self, name: str) -> list[int]:
        if (store := self._world.stores.get(name)) is None:
            return []
        if name not in self._rows or self._rows[name][0] != store.revision:
            self._rows[name] = store.revision, store.rows().tolist()
        return self._rows[name][1]


def _seen(view: View, projection: Projection) -> Box:
    """The part of the stage's plane that the whole view shows, whichever tile of it is drawn."""
    (width, height), (across, down) = projection.stage_size, projection.scale
    size = view.size or projection.stage.size
    x, y = max(width - size[0] / across, 0) / 2, max(height - size[1] / down, 0) / 2
    return Box(x, y, width - x, height - y)
