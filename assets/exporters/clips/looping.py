"""Seamless loops. What can be retimed is, and the pictures decide what else is needed."""

import math
from collections.abc import Callable, Iterator
from copy import copy
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from msgspec.structs import replace
from PIL import Image

from assets.exporters.clips.retiming import (
    Retiming,
    animation_of,
    ends_of,
    rewritten,
    with_animation,
)
from assets.exporters.job import Job
from assets.prefabs import written_out
from render.art.resources import Resources
from render.draw.pipes.frames import frames_of
from render.draw.pipes.sprite import FlipbookDrawable, sprite_pipe
from render.ecs import World
from render.pipeline import View
from render.runtime import Engine
from render.runtime.mood import Mood
from render.scene import Animation, Flipbook, Rgba8, Scene, Sprite, Video, listed

_DISSOLVE_SECONDS = 1.0
_MOST_HALVINGS = 4
_FAINT, _FEW_PIXELS = 3, 4


def looped(job: Job, loop: Retiming, aim: Callable[[Engine], View]) -> tuple[Job, range]:
    """A job whose scene repeats, and the frames to draw. Any beyond the loop's are to dissolve."""
    probe, result = copy(job), copy(job)
    probe.allow_scripts = False
    scene, _ = written_out(job.scene, job.assets)
    owners: dict[Animation, list[str]] = {}

    def collect(owner: Any) -> Any:
        if animation := animation_of(owner):
            name = getattr(owner, "name", "") or getattr(owner, "id", "")
            owners.setdefault(animation, []).append(f'"{name}"' if name else "the scene")
        return owner

    rewritten(scene, collect)
    with probe.engine() as engine:

        def staged(variant: Scene) -> View:
            job.progress(0, loop.frames)
            engine.world = World(variant)
            if job.look is not None:
                Mood(engine.world).set_look(job.look)
            return aim(engine)

        opening = cache(lambda: engine.capture(0, staged(scene)))

        def shows(group: list[Animation]) -> bool:
            ended = rewritten(scene, partial(_at_its_end, set(group)))
            return _differ(opening(), engine.capture(0, staged(ended)))

        jumping = _culprits([*filter(loop.may_jump, owners)], shows)
        playing = cache(partial(_spelt_out, engine.renderer.resources))
        result.scene = rewritten(scene, lambda value: loop.looped(value, jumping, playing))
        view = staged(result.scene)
        view.post = False  # grain is new in every frame, so it needs no help
        scripted = job.allow_scripts and "script" in engine.world.stores
        ends = (engine.capture(loop.start + lap * loop.length, view) for lap in (0, 1))
        dissolves = scripted or _differ(*ends)
    if turned := [n for each in owners if loop.turns_back(each, jumping) for n in owners[each]]:
        job.note(f"Approximated (to loop): the keys run there and back; of {listed(turned)}.")
    if not dissolves:
        return result, range(loop.frames)
    job.note("Approximated (to loop): what does not come round dissolves into its start.")
    overlap = min(loop.frames // 2, math.ceil(_DISSOLVE_SECONDS * loop.frames / loop.length))
    # The second lap has frames before its first. But a script would have done its part by then.
    first = overlap if scripted else loop.frames
    if not scripted:
        result.scene = rewritten(result.scene, partial(_a_lap_later, job, loop))
    return result, range(first - overlap, first + loop.frames)


def dissolved(frames: Iterator[Rgba8], count: int, overlap: int, folder: Path) -> Iterator[Rgba8]:
    """`count` frames of `overlap + count`. The first few wait in `folder`, and mix into the last.

    Those are a whole loop apart, so what repeats is the same in both, and leaves no ghost.
    """
    with TemporaryFile(dir=folder) as lead_in:
        for _ in range(overlap):
            lead_in.write(next(frames).tobytes())
        lead_in.seek(0)
        for number, frame in enumerate(frames, overlap + 1 - count):
            if number > 0:
                early = np.frombuffer(lead_in.read(frame.nbytes), np.uint8).reshape(frame.shape)
                frame = _mixed(frame, early, math.sin(math.pi / 2 * number / (overlap + 1)) ** 2)
            yield frame


def _mixed(one: Rgba8, other: Rgba8, share: float) -> Rgba8:
    """Premultiplied, so that clear pixels lend no colour."""
    first, second = (Image.fromarray(pixels).convert("RGBa") for pixels in (one, other))
    mix = np.asarray(Image.blend(first, second, share).convert("RGBA"))
    same = one.view(np.uint32) == other.view(np.uint32)
    return np.where(same, one.view(np.uint32), mix.view(np.uint32)).view(np.uint8)


def _a_lap_later(job: Job, loop: Retiming, value: Any) -> Any:
    """A video shows in the second lap what it would in the first, which is the one heard."""
    if not isinstance(value, Video):
        return value
    start = value.start + loop.length
    if value.loop and value.start <= loop.start:
        start %= job.assets.video(value.file).duration
    return replace(value, start=start)


def _at_its_end(ended: set[Animation], owner: Any) -> Any:
    animation = animation_of(owner)
    if animation is None or animation not in ended:
        return owner
    tracks = (replace(track, keys=tuple(ends_of(track)[1:])) for track in animation.tracks)
    return with_animation(owner, replace(animation, tracks=tuple(tracks)))


def _culprits(
    group: list[Animation], shows: Callable[[list[Animation]], bool], halvings: int = 0
) -> set[Animation]:
    """Those whose jump shows. A full turn's does not, nor a cloud's that ends out of sight."""
    if not (group and shows(group)):
        return set()
    if len(group) == 1 or halvings == _MOST_HALVINGS:
        return set(group)
    halves = group[: len(group) // 2], group[len(group) // 2 :]
    return {each for half in halves for each in _culprits(half, shows, halvings + 1)}


def _differ(one: Rgba8, other: Rgba8) -> bool:
    first, second = (np.asarray(Image.fromarray(x).convert("RGBa"), np.int16) for x in (one, other))
    return int(np.count_nonzero(np.abs(first - second) > _FAINT)) > 3 * _FEW_PIXELS


def _spelt_out(resources: Resources, sprite: Sprite) -> Flipbook:
    """Its flipbook, with the timing that the sheet would give it."""
    book, drawable = sprite.flipbook or Flipbook(), sprite_pipe(sprite, resources)
    if not isinstance(drawable, FlipbookDrawable):
        return book
    durations = np.diff([0, *drawable.ends])[: len(frames_of(sprite, resources))]
    loop = "once" if drawable.once else book.loop or "repeat"
    return replace(book, durations=tuple(durations.tolist()), loop=loop)
