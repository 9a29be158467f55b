"""Keyframe tracks, and the stretch of time that a scene lasts."""

from typing import Annotated, Literal

from render.scene.fields import Data, Fraction, Length, Loop, Number, Point, Positive, about

Ease = Literal[
    "linear", "step", "easeIn", "easeOut", "easeInOut", "sine", "back", "bounce", "elastic"
]  # fmt: skip
Bezier = tuple[Fraction, Number, Fraction, Number]
"""x1, y1, x2, y2, as in the `cubic-bezier` of CSS."""


class Key(Data, frozen=True):
    """A value at a time."""

    time: Annotated[Length, about("When the value is reached.", "s")]
    value: Annotated[Number | tuple[Number, ...] | str, about("A number, a list or a colour.")]
    ease: Annotated[Ease | Bezier, about("The pace to the next key: a name, or a Bézier.")] = (
        "linear"
    )
    path_in: Annotated[Point, about("The handle by which its path arrives.", "px")] = (0.0, 0.0)
    path_out: Annotated[Point, about("The handle by which it leaves.", "px")] = (0.0, 0.0)


class Track(Data, frozen=True):
    """The keys of one field."""

    field: Annotated[str, about("What moves: position, light.radius, filters.0.radius, …")]
    keys: Annotated[tuple[Key, ...], about("The keys, by time.")] = ()


class Animation(Data, frozen=True):
    """Keyframes on numbers and colours, as a pure function of time."""

    loop: Annotated[Loop, about("What happens after the last key.")] = "repeat"
    tracks: Annotated[tuple[Track, ...], about("One track for each field.", editor="hidden")] = ()


class Timeline(Data, frozen=True):
    """How long the scene lasts, and the part of that which previews and clips play."""

    length: Annotated[Positive | None, about("By default it has no end.", "s")] = None
    loop_start: Annotated[Length, about("Where the loop range begins.", "s")] = 0.0
    loop_end: Annotated[Positive | None, about("By default the scene's end.", "s")] = None

    @property
    def loop_range(self) -> tuple[float, float] | None:
        """Its start and end, within the length. None if nothing ends it."""
        end = min(filter(None, (self.loop_end, self.length)), default=None)
        return None if end is None else (self.loop_start if self.loop_start < end else 0.0, end)
