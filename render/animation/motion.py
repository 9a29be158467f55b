"""Where an entity was at earlier times, so that particles can stay where they were born."""

from bisect import bisect_left
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from render.animation.binding import BARE_ENTITY, bind
from render.animation.curves import Curves
from render.animation.fields import Parts
from render.ecs import Column, World
from render.ecs.placement import TRANSFORM_FIELDS, local_matrices, multiplied
from render.scene import Animation


class Trails:
    """The ways of emitters that scripts move, which no formula gives.

    Call `record` after each fixed step, and `clear` when the steps start over or stop.
    """

    of: WeakKeyDictionary[World, "Trails"] = WeakKeyDictionary()

    def __init__(self) -> None:
        self._ways: dict[str, tuple[list[float], list[Column]]] = {}

    def record(self, world: World, time: float) -> None:
        store, ways = world.stores.get("particles"), {}
        Trails.of[world] = self
        for row in store.rows().tolist() if store else ():
            times, matrices = ways[world.ids[row]] = self._ways.get(world.ids[row], ([], []))
            times.append(time)
            matrices.append(world.placement().matrix[:, row].copy())
            emitter = world.component(row, "particles")
            spent = bisect_left(times, time - emitter.lifespan - emitter.lifespan_variance) - 2
            del times[: max(spent, 0)], matrices[: max(spent, 0)]
        self._ways = ways

    def clear(self) -> None:
        self._ways = {}

    def matrices(self, entity_id: str, times: Column) -> Column | None:
        if entity_id not in self._ways:
            return None
        known, matrices = self._ways[entity_id]
        return np.array([np.interp(times, known, lane) for lane in np.transpose(matrices)])


def matrices_at(world: World, row: int, times: Column) -> Column | None:
    """[coefficient, time]: the entity's matrix in its layer. None if nothing moves it."""
    trails = Trails.of.get(world)
    if trails and (recorded := trails.matrices(world.ids[row], times)) is not None:
        return recorded
    lineage = sorted([row, *world.tree.ancestors(row)], key=world.tree.depth.__getitem__)
    tracks = [_transform_tracks(world.authored_component(r, "animation")) for r in lineage]
    if not any(tracks):
        return None
    matrices = None
    for member, own in zip(lineage, tracks, strict=True):
        fields: dict[Any, Column] = {
            name: world.evaluated[name][member].reshape(1, -1).repeat(len(times), 0)
            for name in TRANSFORM_FIELDS
        }
        for (name, *lane), curves in own:
            fields[name][:, [*map(int, lane)] or slice(None)] = curves.at(times)
        position, rotation, scale, skew = fields.values()
        local = local_matrices(position, rotation[:, 0], scale, skew[:, 0])
        matrices = local if matrices is None else multiplied(matrices, local)
    return matrices


@lru_cache(maxsize=256)
def _transform_tracks(animation: Animation | None) -> list[tuple[Parts, Curves]]:
    tracks = bind(animation, BARE_ENTITY).tracks
    return [(f.parts, Curves([curve])) for f, curve in tracks if f.parts[0] in TRANSFORM_FIELDS]
