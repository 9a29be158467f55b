"""The entities that shine by themselves."""

from collections.abc import Callable, Set

import numpy as np

from render.art.drawable import Drawable
from render.art.resources import Resources
from render.art.twins import Twins, optional_bitmap
from render.ecs import ChangeKind, Changes, World
from render.ecs.rows import NO_ROWS, Column, Rows, as_rows, grown, union
from render.scene.sources import Rgba8


class Emitters:
    """A world's `emission` components and glowing models as columns. Empty until there is one."""

    def __init__(
        self, world: World, resources: Resources, drawable: Callable[[int], Drawable | None]
    ) -> None:
        self._world, self._resources, self._drawable = world, resources, drawable
        self.rows = NO_ROWS
        """Those that shine."""
        self.amount: Column = np.empty(0, np.float32)
        """By row; 0 for the rest."""
        self.masks: Column = np.empty(0, object)
        """By row: what dims each picture by the emission's image, or None."""
        self.errors: dict[int, str] = {}
        self.peak = 0.0
        """The greatest amount."""
        self._paths: dict[int, str] = {}
        self._loaded: dict[str, tuple[Twins | None, str]] = {}

    def update(self, changes: Changes, changed_paths: Set[str], rebuilt: Rows) -> Rows:
        """Returns the rows that shine differently. The `rebuilt` ones have a new drawable."""
        world = self._world
        if world.stores.keys().isdisjoint(("emission", "model")) and not len(self.amount):
            return NO_ROWS
        store = world.store("emission")
        if world.capacity > len(self.amount):
            self.amount = grown(self.amount, world.capacity)
            self.masks = grown(self.masks, world.capacity, None)
        edited = [changes.rows(ChangeKind.COMPONENT, "emission", "model")]
        if "model" in world.stores:
            edited.append(world.store("model").among(rebuilt))
        if changes.everything:
            edited += store.rows(), self.rows, as_rows(sorted(self._paths))
        if stale := self._loaded.keys() & changed_paths:
            self._loaded = {path: self._loaded[path] for path in self._loaded.keys() - stale}
            edited.append(as_rows(sorted(row for row, p in self._paths.items() if p in stale)))
        if not len(rows := union(edited)):
            return rows
        for row in rows.tolist():
            self._read(row)
        self._loaded = {path: self._loaded[path] for path in set(self._paths.values())}
        self.rows, self.peak = np.flatnonzero(self.amount), float(self.amount.max())
        return rows

    def _read(self, row: int) -> None:
        emission = self._world.component(row, "emission")
        self.amount[row], self.masks[row] = emission.amount if emission else 0, None
        self._paths.pop(row, None)
        self.errors.pop(row, None)
        if not emission and (drawable := self._drawable(row)) and drawable.glow:
            self.amount[row], self.masks[row] = 1, drawable.glow
        if not (emission and (path := emission.image)):
            return
        if path not in self._loaded:
            image, error = optional_bitmap(self._resources, path, as_data=True)
            self._loaded[path] = Twins(self._resources, _dimmed, image) if image else None, error
        self._paths[row], (self.masks[row], error) = path, self._loaded[path]
        if self.masks[row] is None:
            self.amount[row] = 0
        if error:
            self.errors[row] = error


def _dimmed(art: Rgba8, mask: Rgba8 | None) -> Rgba8:
    assert mask is not None
    share = mask[..., :3].max(axis=2) * (mask[..., 3] / np.float32(255 * 255))
    pixels = art.copy()
    pixels[..., :3] = np.rint(art[..., :3] * share[..., None])
    return pixels
