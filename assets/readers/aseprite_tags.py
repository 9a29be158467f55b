"""What Aseprite adds to a sheet: tags and slices, which count the frames of its document."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from assets import limits
from render.scene import Sheet, SheetFrame
from render.scene.fields import Count, Number

_FrameNumber = Annotated[int, Meta(ge=0, le=65_535)]
_LAST_NUMBER = re.compile(r"(.*\D|)(\d{1,5})(\D*)")
_DEFAULT_NAME = re.compile(r".* \d+\.ase(prite)?")
_LAYER = re.compile(r".* \(.*\) (?=\d)")


class Point(Struct):
    """A place in a sheet's JSON."""

    x: Number = 0
    y: Number = 0


class Tag(Struct):
    """A named range of frames, with both ends in it."""

    name: str
    to: _FrameNumber
    first: _FrameNumber = field(name="from")
    direction: Literal["forward", "reverse", "pingpong", "pingpong_reverse"] = "forward"
    repeat: Count = 0
    """How often it plays, or 0 for ever. Each way of a ping-pong counts as once."""


class SliceKey(Struct):
    """A slice from one frame on. The pivot is measured from the corner of its bounds."""

    frame: Count = 0
    bounds: Point = field(default_factory=Point)
    pivot: Point | None = None


class Slice(Struct):
    """A marked part of the canvas."""

    keys: list[SliceKey] = []


def tagged(frames: Mapping[str, SheetFrame], tags: Sequence[Tag], slices: Sequence[Slice]) -> Sheet:
    """The frames with the tags as animations, and the pivot of the first slice that has one."""
    frames = dict(frames)
    names = _by_number(list(frames), max((tag.to for tag in tags), default=0))
    if tags and names and len(names) <= max(names):
        frames = _with_empty(frames, names, max(tag.to for tag in tags))
    keys = next((each.keys for each in slices if any(key.pivot for key in each.keys)), [])
    by_frame, key = {key.frame: key for key in keys}, None
    for number in range(max(names, default=-1) + 1 if keys else 0):
        key = by_frame.get(number, key)
        if key and key.pivot and number in names and all((frame := frames[names[number]]).size):
            x, y = key.bounds.x + key.pivot.x, key.bounds.y + key.pivot.y
            frames[names[number]] = replace(frame, pivot=(x / frame.size[0], y / frame.size[1]))
    plays: dict[str, int] = {}
    animations, spent = {}, 0
    for tag in tags:
        spent += abs(tag.to - tag.first)
        limits.check_limit(spent, limits.TAG_FRAMES, "frames over all tags")
        # It may reach past the frames, when only some of them were exported.
        order = [names[number] for number in range(tag.first, tag.to + 1) if number in names]
        if order:
            animations[tag.name], count = _played(tag, order)
            plays |= {tag.name: count} if count else {}
    return Sheet(frames, animations, plays)


def _played(tag: Tag, order: list[str]) -> tuple[tuple[str, ...], int]:
    if tag.direction.endswith("reverse"):
        order.reverse()
    if not tag.direction.startswith("pingpong") or len(order) == 1:
        return tuple(order), tag.repeat
    there_and_back, length = order + order[-2:0:-1], tag.repeat * (len(order) - 1) + 1
    if not tag.repeat or length > limits.ANIMATION_FRAMES:
        return tuple(there_and_back), 0
    return tuple(there_and_back[step % len(there_and_back)] for step in range(length)), 1


def _by_number(names: list[str], last_tagged: int) -> dict[int, str]:
    """By the numbers in the names where those count the document's frames, and else by place."""
    if names and (layer := _LAYER.match(names[0][:300])):  # split layers each count from 0
        own = [name for name in names if name.startswith(layer[0])]
        names = own if _DEFAULT_NAME.fullmatch(names[0]) else names
    parts = [found for name in names if (found := _LAST_NUMBER.fullmatch(name[-300:]))]
    numbers = [int(found[2]) for found in parts]
    alike = len({(found[1], found[3]) for found in parts}) == 1
    if len(set(numbers)) < len(names) or not (alike or 0 in numbers):
        return dict(enumerate(names))
    from_zero = _DEFAULT_NAME.fullmatch(names[0]) or last_tagged >= max(numbers)
    first = 0 if from_zero else min(numbers)
    return {number - first: name for number, name in sorted(zip(numbers, names, strict=True))}


def _with_empty(
    frames: dict[str, SheetFrame], names: dict[int, str], last_tagged: int
) -> dict[str, SheetFrame]:
    """Puts back, also into `names`, the frames that "Ignore Empty" left out, timed as the last."""
    filled, neighbour = {}, frames[names[min(names)]]
    for number in range(max(*names, last_tagged) + 1):
        name = names.setdefault(number, f"(empty {number})")
        neighbour = filled[name] = frames.get(name) or replace(neighbour, region=(0, 0, 0, 0))
    return filled | frames
