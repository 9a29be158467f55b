"""Keyframes, as the tracks of AnimationPlayers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from assets.exporters.godot.tscn import Node, PathTo, Raw, Resource, built, script
from assets.exporters.live import model
from assets.exporters.records import camel_name

_JUMP = 1e-4
"""Godot holds one key at a time, so a jump takes this many seconds."""
_DISCRETE = 1
_STEPS = 24
Timing = tuple[float, float | None]


class Animations:
    """Gives a node one player for each length and loop among its tracks."""

    def __init__(self) -> None:
        self._animations: dict[tuple[Node, Timing], Resource] = {}

    def bind(
        self,
        node: Node,
        property: str,
        record: model.Animated | model.Mesh,
        fields: str,
        convert: Callable[..., Any] = float,
    ) -> None:
        """Sets a property from the numbers of some fields, and keys it as they are keyed."""
        still = {
            camel_name(name): np.ravel(getattr(record, name)).tolist() for name in fields.split()
        }
        node.values[property] = convert(*(each for part in still.values() for each in part))
        if not still.keys().isdisjoint(record.tracks):
            self.key(node, property, [record.tracks.get(n, v) for n, v in still.items()], convert)

    def key(
        self,
        node: Node,
        property: str,
        parts: Sequence[model.Track | list[float]],
        convert: Callable[..., Any],
    ) -> None:
        times, rows, timing = sampled(parts)
        self._add(node, property, timing, times, [convert(*row) for row in rows], 0)

    def switch(
        self, node: Node, property: str, times: list[float], values: list[Any], timing: Timing
    ) -> None:
        """Each value holds from its time on."""
        node.values[property] = values[0]
        if any(value != values[0] for value in values):
            self._add(node, property, timing, times, values, _DISCRETE)

    def _add(
        self,
        node: Node,
        property: str,
        timing: Timing,
        times: list[float],
        values: list[Any],
        update: int,
    ) -> None:
        if (node, timing) not in self._animations:
            self._animations[node, timing] = _player(node, timing)
        animation = self._animations[node, timing].values
        track = f"tracks/{sum(name.endswith('/type') for name in animation)}"
        animation |= {
            f"{track}/type": "value",
            f"{track}/path": PathTo(node, node, property),
            f"{track}/loop_wrap": False,
            f"{track}/keys": {
                "times": built("PackedFloat32Array", *times),
                "transitions": built("PackedFloat32Array", *[1] * len(times)),
                "update": update,
                "values": values,
            },
        }


def sampled(
    parts: Sequence[model.Track | list[float]], count: int = 0
) -> tuple[list[float], list[list[float]], Timing]:
    """The numbers of all parts at each time at which any has a key, or at `count` even times."""
    tracks = [part for part in parts if isinstance(part, model.Track)]
    longest = max(tracks, key=lambda track: track.keys[-1][0])
    end = longest.keys[-1][0]
    times = np.unique(np.concatenate([_times(track) for track in tracks]))
    times = np.linspace(0, end, count) if count else times[times >= 0]
    columns = []
    for part in parts:
        if isinstance(part, model.Track):
            columns += [np.interp(times, _times(part), lane) for lane in np.array(part.keys).T[1:]]
        else:
            columns += [np.full(len(times), number) for number in part]
    return times.tolist(), np.array(columns).T.tolist(), (end, longest.loop)


def stepped(
    parts: Sequence[model.Track | list[float]],
) -> tuple[list[float], list[list[float]], Timing]:
    """For `switch`, with values that cannot glide: each row stands for the times around its own."""
    times, rows, timing = sampled(parts, _STEPS)
    return [max(time - times[1] / 2, 0) for time in times], rows, timing


def _times(track: model.Track) -> Any:
    times = np.array([key[0] for key in track.keys], float)
    times[:-1] -= _JUMP * (np.diff(times) < _JUMP / 2)
    return np.maximum.accumulate(times)


def _player(node: Node, timing: Timing) -> Resource:
    end, loop = timing
    owner, trail = node, [node.name]
    while owner.id is None and owner.parent:
        owner = owner.parent
        trail.append(owner.name)
    number = sum(child.type == "AnimationPlayer" for child in node.children)
    key = ascii((owner.type, owner.id, trail[:-1], number))
    animation = Resource("Animation", key, {"length": float(end)})
    library = Resource("AnimationLibrary", key, {"_data": {Raw('&"keys"'): animation}})
    values = {"libraries/": library, "loop": -1.0 if loop is None else float(loop)}
    node.add("AnimationPlayer", "AnimationPlayer", script=script("player"), **values)
    return animation
