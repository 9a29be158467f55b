"""Moving an entity's origin under its picture, which stays where it is."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from editor.commands.checks import EditError
from editor.document import Document
from editor.edits.transforms import TransformEdit
from editor.target import EditTarget, entity_title
from render.ecs.placement import local_matrices
from render.ecs.rows import as_rows
from render.geometry import Affine, Box
from render.scene.controls import CONTROLS

Point = tuple[float, float]
TIED_TO_THE_ORIGIN = ("light", "particles", "fog", "tileMap")
ANCHORED = ("sprite", "video", "shape", "text", "bitmapText", "marker", *CONTROLS)


class PivotMove:
    """Moves an entity's origin while its picture and children stay in place.

    It keeps the starting state, so a drag can call `to` with one point after another.
    """

    def __init__(self, document: Document, row: int, picture: Box) -> None:
        """`picture` is the box of what the entity draws, in its local space."""
        world = document.world
        self._document, self._picture = document, picture
        self._target, self._title = EditTarget.entities(world.ids[row]), entity_title(world, row)
        self._entity = TransformEdit(document, as_rows(row), shown=True)
        self._children = TransformEdit(document, world.tree.children(row), shown=True)
        self._components = {
            name: store.authored[row] for name, store in world.stores.items() if store.present[row]
        }

    def to(self, point: Point) -> None:
        """Put the origin at `point`, given in the entity's local space as it was at the start."""
        if tied := next((name for name in TIED_TO_THE_ORIGIN if name in self._components), None):
            raise EditError(f"Its {tied} is tied to its origin. Group it to give it another pivot.")
        document = self._document
        with document.transaction(f"Move pivot of {self._title}"):
            local = Affine(*local_matrices(*self._entity.start.values())[:, 0].tolist())
            self._entity.pose("", position=local.points([point]).round(6))
            self._children.pose("", position=self._children.start["position"] - np.round(point, 6))
            for name, value in self._components.items():
                if "." not in name and (shifted := self._shifted(name, value, point)) is not value:
                    document.set(self._target, name, shifted)

    def _shifted(self, name: str, value: Any, by: Point) -> Any:
        def back(point: Point) -> Point:
            return _tidy((point[0] - by[0], point[1] - by[1]))

        changes: dict[str, Any] = {
            field: tuple(map(back, getattr(value, field)))
            for field in ("points", "vertices")
            if getattr(value, field, None)
        }
        if name == "shape" and value.path:
            changes["path"] = tuple(
                replace(step, to=back(step.to), controls=tuple(map(back, step.controls)))
                for step in value.path
            )
        if name == "clip":
            changes["rect"] = (*back(value.rect[:2]), *value.rect[2:])
        size = getattr(value, "size", None) or self._picture.size
        if name in ANCHORED and min(size) > 0:
            anchor = value.anchor or -np.divide(self._picture[:2], size)
            changes["anchor"] = _tidy(np.add(anchor, np.divide(by, size)))
        return replace(value, **changes) if changes else value


def _tidy(point: Any) -> Point:
    return round(float(point[0]), 6) + 0.0, round(float(point[1]), 6) + 0.0
