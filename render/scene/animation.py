"""Keyframe tracks."""

from typing import Annotated, Literal

from render.scene.fields import Data, Length, Loop, Number, about

Ease = Literal[
    "linear", "step", "easeIn", "easeOut", "easeInOut", "sine", "back", "bounce", "elastic"
]  # fmt: skip


class Key(Data, frozen=True):
    """A value at a time."""

    time: Annotated[Length, about("When the value is reached.", "s")]
    value: Annotated[Number | tuple[Number, ...] | str, about("A number, a list or a colour.")]
    ease: Annotated[Ease, about("The shape of the way to the next key.")] = "linear"


class Track(Data, frozen=True):
    """The keys of one field."""

    field: Annotated[str, about("What moves: position, light.radius, filters.0.radius, …")]
    keys: Annotated[tuple[Key, ...], about("The keys, by time.")] = ()


class Animation(Data, frozen=True):
    """Keyframes on numbers and colours, as a pure function of time."""

    loop: Annotated[Loop, about("What happens after the last key.")] = "repeat"
    tracks: Annotated[tuple[Track, ...], about("One track for each field.", editor="hidden")] = ()
