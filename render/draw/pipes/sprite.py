"""Sprites."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from render.art.drawable import Drawable, Host, Part, Stamp
from render.art.normal_maps import normal_twins
from render.art.resources import Resources
from render.draw.pipes.fills import TiledSprite, nine_slice
from render.draw.pipes.frames import MAX_FRAMES, SpriteFrame, frames_of, sheet_of
from render.geometry import Affine, Box
from render.scene import Flipbook, Sprite
from render.scene.fields import Loop
from render.scene.sources import drawing_of
from render.scene.sprites import is_sheet

DEFAULT_FPS = 12


def sprite_pipe(sprite: Sprite, resources: Resources) -> Drawable:
    drawable = _drawable(sprite, resources)
    if sprite.normal_map:
        drawable.normals, drawable.error = normal_twins(
            resources, sprite.normal_map, sprite.relief, outlined=sprite.fill == "stretch"
        )
    if (drawing := drawing_of(resources.source, sprite.image)) and drawing.warning:
        drawable.warning = f"{sprite.image}: {drawing.warning}"
    return drawable


def _drawable(sprite: Sprite, resources: Resources) -> Drawable:
    book = sprite.flipbook
    framed = book or sprite.grid or sprite.frame is not None
    if not (framed or is_sheet(sprite.image)):
        picture = resources.picture(sprite.image, sprite.region, sprite.sampling, sprite.color_key)
        return _still(sprite, SpriteFrame(picture, picture.box.size), resources)
    frames = frames_of(sprite, resources)
    stills = [_still(sprite, frame, resources) for frame in frames]
    if book is None or len(frames) == 1:
        return stills[0]
    durations, sheet = _durations(book, frames), sheet_of(sprite, resources)
    plays = sheet.plays.get(book.animation, 0) if sheet and not (book.loop or book.frames) else 0
    if 0 < plays * len(stills) <= MAX_FRAMES:  # a larger count is a way to say "for ever"
        return FlipbookDrawable(stills * plays, durations * plays, "once")
    return FlipbookDrawable(stills, durations, book.loop or "repeat")


def _still(sprite: Sprite, frame: SpriteFrame, resources: Resources) -> Drawable:
    width, height = sprite.size or frame.size
    across, down = sprite.anchor or frame.pivot or (0.5, 0.5)
    placement = Affine(width, 0, 0, height, -across * width, -down * height)
    if sprite.fill == "stretch":
        if frame.trimmed:
            return TrimmedSprite(frame, placement, resources)
        return Drawable(Stamp(frame.picture, placement))
    box = placement.box(Box(0, 0, 1, 1))
    if sprite.fill == "repeat":
        return TiledSprite(frame.whole(resources), box, resources)
    return nine_slice(frame.whole(resources), box, sprite.slices, resources)


class TrimmedSprite(Drawable):
    """In bulk only the trimmed part is drawn. A shader gets the whole frame, as its UVs span it."""

    def __init__(self, frame: SpriteFrame, placement: Affine, resources: Resources) -> None:
        (x, y), (width, height), part = frame.offset, frame.size, frame.picture.box
        within = Affine(part.x1 / width, 0, 0, part.y1 / height, x / width, y / height)
        self.stamp = Stamp(frame.picture, placement @ within)
        self.bounds = placement.box(Box(0, 0, 1, 1))
        self._frame, self._placement, self._resources = frame, placement, resources
        self._whole: Drawable | None = None

    def parts(self, area: Box) -> Iterable[Part]:
        if self._whole is None:
            self._whole = Drawable(Stamp(self._frame.whole(self._resources), self._placement))
        return self._whole.parts(area)


class FlipbookDrawable(Drawable):
    """A sprite that shows its frames in turn."""

    timed = True

    def __init__(self, stills: list[Drawable], durations: list[float], loop: Loop) -> None:
        if loop == "pingpong":
            stills, durations = stills + stills[-2:0:-1], durations + durations[-2:0:-1]
        self.stills, self.ends, self.once = stills, list(accumulate(durations)), loop == "once"
        self._take(stills[0])

    def parts(self, area: Box) -> Iterable[Part]:
        return self._shown.parts(area)

    def parts_at(self, area: Box, scale: float) -> Iterable[Part]:
        return self._shown.parts_at(area, scale)

    def advance(self, time: float, host: Host) -> bool:
        still = self.stills[frame_at(self.ends, time, not self.once)]
        changed = still is not self._shown
        self._take(still)
        return changed

    def _take(self, still: Drawable) -> None:
        self._shown, self.stamp, self.bounds = still, still.stamp, still.bounds


def frame_at(ends: list[float], time: float, repeat: bool = True) -> int:
    """Given the time at which each frame ends."""
    time = max(time, 0) + 1e-7  # 0.3 must not fall short of three frames of 0.1
    return min(bisect_right(ends, time % ends[-1] if repeat else time), len(ends) - 1)


def _durations(book: Flipbook, frames: list[SpriteFrame]) -> list[float]:
    own = [1 / book.fps if book.fps else frame.duration or 1 / DEFAULT_FPS for frame in frames]
    return [*book.durations[: len(own)], *own[len(book.durations) :]]
