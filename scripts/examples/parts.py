"""Shorthand for entities and keyframes."""

import numpy as np

from multiplane.scene import Animation, EntityData, Key, Plan, SegmentDefinition, Sprite, Track

FOOT = (0.5, 1.0)


def entity(name, x=0, y=0, components=None, **fields):
    """Its id follows from its name, so that the file is the same each time."""
    position = round(float(x), 1), round(float(y), 1)
    key = name.lower().replace(" ", "-")
    return EntityData(key, name, position, components=components or {}, **fields)


def art(stem, anchor=None, **fields):
    return {"sprite": Sprite(f"art/{stem}.png", anchor=anchor, **fields)}


def sized(size, flipped=False):
    size = round(float(size), 2)
    return -size if flipped else size, size


def moving(seconds, loop="repeat", ease="linear", **fields):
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


def plan(*boundaries):
    """Cached at first, and then live and cached in turn from each of these layers on."""
    strategies = ("RETAINED", "CONTINUOUS")
    starts = enumerate((None, *boundaries))
    return Plan(segments=tuple(SegmentDefinition(strategies[n % 2], at) for n, at in starts))


def _plain(value):
    rounded = np.round(np.asarray(value, float), 2).tolist()
    return tuple(rounded) if isinstance(rounded, list) else rounded
