"""What lies part of the way from one post, or one look, to another."""

from typing import Any

from msgspec.structs import asdict, replace

from render.post.presets import resolved
from render.scene import (
    Ambient,
    Data,
    LightMap,
    Post,
    ScreenFog,
    Settings,
    format_color,
    parse_color,
)
from render.scene.looks import NO_FOG, with_look


def eased(elapsed: float, duration: float) -> float:
    """How far a timed change has come, from 0 to 1."""
    if duration <= 0 or elapsed >= duration:
        return 1.0
    return 1 - (1 - max(elapsed, 0) / duration) ** 2


def blend_posts(start: Post, end: Post, share: float) -> Post:
    if share <= 0 or share >= 1 or start == end:
        return start if share <= 0 else end
    first, last = resolved(start), resolved(end)
    values = (_between(a, b, share) for a, b in zip(first, last, strict=True))
    return Post(end.preset, **dict(zip(first._fields, values, strict=True)))


def blend_looks(start: Settings, end: Settings, share: float) -> Settings:
    """`end`, with all that a look can set only part of the way there."""
    if share >= 1:
        return end
    return replace(
        end,
        ambient=_blend_ambient(start.ambient, end.ambient, share),
        fog=_blend_fog(start.fog or NO_FOG, end.fog or NO_FOG, share),
        light_map=_blend_light_maps(start.light_map, end.light_map, share),
        filters=_between(start.filters, end.filters, share),
        post=blend_posts(start.post, end.post, share),
    )


def mix_looks(settings: Settings) -> Settings:
    """With each look laid over those before it, by its weight."""
    mixed = settings
    for look in settings.looks:
        if look.weight:
            mixed = blend_looks(mixed, with_look(mixed, look), look.weight)
    return mixed


def _blend_ambient(start: Ambient, end: Ambient, share: float) -> Ambient:
    """Each colour counts by its level, so that the light itself changes evenly."""
    level = start.level + (end.level - start.level) * share
    weight = end.level * share / level if level else share
    return Ambient(level, _blend_colors(start.color, end.color, weight))


def _blend_fog(start: ScreenFog, end: ScreenFog, share: float) -> ScreenFog:
    if not (start.density and end.density):
        shape = end if end.density else start
        return replace(shape, density=start.density + (end.density - start.density) * share)
    # The bands' phase is speed × time, so a changing speed would whirl them.
    fog: ScreenFog = _between(start, replace(end, speed=start.speed), share)
    return fog if share < 0.5 else replace(fog, speed=end.speed)


def _blend_light_maps(start: LightMap, end: LightMap, share: float) -> LightMap:
    first, last = (replace(m, softness=m.softness * m.enabled) for m in (start, end))
    blended: LightMap = _between(first, last, share)
    return replace(blended, enabled=start.enabled or end.enabled)


def _blend_colors(start: str, end: str, share: float) -> str:
    return format_color(_between(parse_color(start), parse_color(end), share))


def _between(start: Any, end: Any, share: float, name: str = "") -> Any:
    """Numbers and colours glide. Whatever cannot changes half way."""
    if start == end:
        return end
    if float in (type(start), type(end)) and {type(start), type(end)} <= {int, float}:
        return start + (end - start) * share
    if type(start) is type(end):
        if isinstance(end, Data):
            fields = asdict(end).items()
            return replace(end, **{n: _between(getattr(start, n), v, share, n) for n, v in fields})
        if isinstance(end, tuple) and len(start) == len(end):
            return tuple(_between(a, b, share, name) for a, b in zip(start, end, strict=True))
        if isinstance(end, str) and name == "color":
            return _blend_colors(start, end, share)
    return start if share < 0.5 else end
