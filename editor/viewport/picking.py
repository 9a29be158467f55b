"""What is where in the viewport. Boxes are arrays of [entity, edge], in the widget's pixels."""

from typing import TYPE_CHECKING

import numpy as np

from editor.edits.transforms import as_column
from editor.viewport.tool import Point
from render.ecs import World
from render.ecs.hierarchy import NO_PARENT
from render.ecs.placement import multiplied
from render.ecs.rows import Column, Rows, as_rows
from render.geometry import NO_BOX, Affine, Box
from render.scene import Camera, Marker
from render.scene.controls import CONTROLS
from render.scene.lens import lens_for

if TYPE_CHECKING:
    from editor.viewport.widget import Viewport


class Picker:
    """Hit tests and bounding boxes of the current document's entities, in widget pixels."""

    def __init__(self, viewport: "Viewport") -> None:
        self._viewport = viewport
        self._seen: tuple[object, set[str]] = None, set()
        """The ids of the layers that show, after what they were worked out from."""

    @property
    def _world(self) -> World:
        return self._viewport.document.world

    def at(self, position: Point) -> list[str]:
        """What a click may select, in the order in which clicking through finds it.

        Icons come first, then pictures by their visible pixels, from the front. A group stands
        before its members, unless the selection is inside it already, and so does an instance.
        """
        viewport, world = self._viewport, self._world
        icons = [overlay.pick(position) for overlay in reversed(viewport.shown_overlays())]
        rows = as_rows([*world.rows(filter(None, icons)), *viewport.pictures.pick(position)])
        selected = viewport.document.selection.rows
        entered = set(world.tree.ancestors(int(selected[0]))) if len(selected) else set()
        for prefab in viewport.document.open_prefabs[-1:]:
            groups = world.rows(prefab.group_ids).tolist()
            entered.update(groups, world.tree.ancestors(groups[0]))
        found: list[int] = []
        for row in self.pickable(rows).tolist():
            above = [each for each in world.tree.ancestors(row) if each not in entered]
            found += [*(each for each in reversed(above) if _is_whole(world, each)), row]
        return [world.ids[row] for row in dict.fromkeys(found)]

    def pickable(self, rows: Rows) -> Rows:
        """While a prefab is edited in place, only its entities are."""
        for prefab in self._viewport.document.open_prefabs[-1:]:
            rows = rows[np.isin(rows, prefab.rows())]
        return self.unlocked(self.shown(rows))

    def shown(self, rows: Rows) -> Rows:
        """Those that are not hidden, nor in a layer that the camera has dollied past."""
        world = self._world
        camera = world.settings.camera if self._viewport.pictures.effects["parallax"] else Camera()
        if self._seen[0] != (camera, world.layers):
            seen = {x.id for x in world.layers if x.visible and lens_for(camera, x).opacity}
            self._seen = (camera, world.layers), seen
        rows = self._in_layers(rows, set(self._viewport.pictures.only_layers or self._seen[1]))
        return rows[world.placement().shown[rows]]

    def unlocked(self, rows: Rows) -> Rows:
        """Those that are neither locked nor under something locked."""
        world = self._world
        rows = self._in_layers(rows, {layer.id for layer in world.layers if not layer.locked})
        locked = np.flatnonzero(world.authored["locked"] & world.alive)
        return rows[~np.isin(rows, world.tree.with_descendants(locked))] if len(locked) else rows

    def art_in(self, layer_ids: set[str], space: Affine | None = None) -> Column:
        """The boxes of the visible pictures in these layers."""
        rows = self._in_layers(self.shown(np.flatnonzero(self._world.alive)), layer_ids)
        boxes = self.boxes(rows, space)
        return np.compress((boxes[:, :2] < boxes[:, 2:]).all(axis=1), boxes, axis=0)

    def _in_layers(self, rows: Rows, layer_ids: set[str]) -> Rows:
        tree = self._world.tree
        wanted = np.array([key in layer_ids for key in tree.layer_keys], bool)
        return np.compress(wanted[tree.slot[rows]], rows)

    def reaching(self, area: Box, rows: Rows | None = None) -> tuple[Rows, Column]:
        """The visible entities, of `rows` or of all, that intersect the area, and their boxes."""
        rows = self.shown(np.flatnonzero(self._world.alive) if rows is None else rows)
        boxes = self.boxes(rows)
        meets = (boxes[:, :2] <= area[2:]).all(axis=1) & (boxes[:, 2:] >= area[:2]).all(axis=1)
        return rows[meets], boxes[meets]

    def enclosed(self, area: Box) -> Rows:
        """What box selection finds: the topmost entities that lie wholly inside."""
        world = self._world
        rows, boxes = self.reaching(area)
        inside = np.zeros(world.capacity, bool)
        inside[rows] = (boxes[:, :2] >= area[:2]).all(axis=1) & (boxes[:, 2:] <= area[2:]).all(
            axis=1
        )
        above = world.tree.parent[np.flatnonzero(~inside & world.alive & world.placement().shown)]
        while len(above := above[above != NO_PARENT]):
            inside[above] = False
            above = world.tree.parent[above]
        return world.topmost(self.pickable(np.flatnonzero(inside & (world.part_level == 0))))

    def boxes(self, rows: Rows, space: Affine | None = None) -> Column:
        """The box of what each entity draws, or else its origin. `space` is applied last."""
        matrices = self.matrices(rows)
        if space is not None:
            matrices = multiplied(as_column(space), matrices)
        own = self.own_boxes(rows).T
        middle, half = (own[:2] + own[2:]) / 2, (own[2:] - own[:2]) / 2
        middle = matrices[:2] * middle[0] + matrices[2:4] * middle[1] + matrices[4:]
        half = np.abs(matrices[:2]) * half[0] + np.abs(matrices[2:4]) * half[1]
        return np.concatenate([middle - half, middle + half]).T

    def subtree_boxes(self, roots: Rows, space: Affine | None = None) -> Column:
        """The box of each root with its descendants. A group's origin does not count."""
        world = self._world
        sizes = world.tree.size[roots]
        if sizes.max(initial=1) == 1:
            return self.boxes(roots, space)
        rows = world.tree.with_descendants(roots)
        rows = rows[np.lexsort((world.tree.index[rows], world.tree.slot[rows]))]
        boxes = self.boxes(rows, space)
        boxes[(world.tree.size[rows] > 1) & (boxes[:, :2] == boxes[:, 2:]).all(axis=1)] = NO_BOX
        order = np.lexsort((world.tree.index[roots], world.tree.slot[roots]))
        starts, joined = np.cumsum(sizes[order]) - sizes[order], np.empty((len(roots), 4))
        joined[order, :2] = np.minimum.reduceat(boxes[:, :2], starts)
        joined[order, 2:] = np.maximum.reduceat(boxes[:, 2:], starts)
        return joined

    def joined_box(self, rows: Rows, space: Affine | None = None) -> Box:
        if not len(rows):
            return NO_BOX
        edges = self.subtree_boxes(self._world.topmost(rows), space).T
        return Box(*edges[:2].min(axis=1).tolist(), *edges[2:].max(axis=1).tolist())

    def own_boxes(self, rows: Rows) -> Column:
        """In each entity's own space. One with no picture has a point at its origin."""
        boxes = self._viewport.pictures.bounds(rows)
        boxes[~(boxes[:, 0] <= boxes[:, 2])] = 0
        if markers := self._world.stores.get("marker"):
            for at in np.flatnonzero(markers.present[rows] & ~boxes.any(axis=1)).tolist():
                boxes[at] = marker_box(markers.evaluated[rows[at]])
        return boxes

    def layer_matrices(self, rows: Rows) -> Column:
        """[coefficient, entity] from each one's layer to the widget."""
        world, slots = self._world, self._world.tree.slot[rows]
        table = np.zeros((6, len(world.tree.layer_keys)))
        for slot in np.flatnonzero(np.bincount(slots)).tolist():
            table[:, slot] = self._viewport.layer_matrix(world.tree.layer_keys[slot])
        return table[:, slots]

    def matrices(self, rows: Rows) -> Column:
        """[coefficient, entity] from each one's own space to the widget."""
        if not len(rows):
            return np.empty((6, 0))
        return multiplied(self.layer_matrices(rows), self._world.placement().matrix[:, rows])


def is_group(world: World, row: int) -> bool:
    """Whether it only holds others, perhaps with filters or a clip, and can be given more."""
    is_instance = world.component(row, "instance") is not None
    return _is_whole(world, row) and not is_instance and bool(world.part_level[row] <= 0)


def _is_whole(world: World, row: int) -> bool:
    """Whether a click on something in it means all of it."""
    if world.component(row, "instance") is not None:
        return True
    shown_as = ("sprite", "shape", "text", "bitmapText", "mesh", "tileMap", "light", "marker")
    has_picture = any(
        world.component(row, name) for name in (*shown_as, "video", "model", *CONTROLS)
    )
    return bool(world.tree.size[row] > 1) and not has_picture


def marker_box(marker: Marker) -> Box:
    if marker.kind in ("rect", "ellipse"):
        (width, height), (x, y) = marker.size, marker.anchor
        return Box(-x * width, -y * height, (1 - x) * width, (1 - y) * height)
    xs, ys = zip(*(marker.kind != "point" and marker.points) or [(0.0, 0.0)], strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))
