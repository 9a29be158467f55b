"""Shorthand for entities and keyframes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from multiplane.scene import Animation, EntityData, Key, Plan, SegmentDefinition, Sprite, Track

Pair = tuple[float, float]
Components = dict[str, Any]
Entities = tuple[EntityData, ...]
FOOT = (0.5, 1.0)


def entity(
    name: str, x: float = 0, y: float = 0, components: Components | None = None, **fields: Any
) -> EntityData:
    """Its id follows from its name, so that the file is the same each time."""
    position = round(float(x), 1), round(float(y), 1)
    key = name.lower().replace(" ", "-")
    return EntityData(key, name, position, components=components or {}, **fields)


def art(stem: str, anchor: Pair | None = None, **fields: Any) -> Components:
    return {"sprite": Sprite(f"art/{stem}.png", anchor=anchor, **fields)}


def sized(size: float, flipped: bool = False) -> Pair:
    size = round(float(size), 2)
    return -size if flipped else size, size


def moving(seconds: float, loop: Any = "repeat", ease: Any = "linear", **fields: Any) -> Components:
    """Each field passes through its values at even steps."""
    tracks = tuple(
        Track(
            field,
            tuple(
                Key(round(seconds * step / (len(values) - 1), 2), _plain(value), ease)
                for step, value in enumerate(values)
            ),
        )
        for field, values in fields.items()
    )
    return {"animation": Animation(loop, tracks)}


def plan(*boundaries: str) -> Plan:
    """Cached at first, and then live and cached in turn from each of these layers on."""
    strategies = ("RETAINED", "CONTINUOUS")
    starts = enumerate((None, *boundaries))
    return Plan(segments=tuple(SegmentDefinition(strategies[n % 2], at) for n, at in starts))


def _plain(value: ArrayLike) -> Any:
    rounded = np.round(np.asarray(value, float), 2).tolist()
    return tuple(rounded) if isinstance(rounded, list) else rounded
