"""Light shafts that take their origin from an entity."""

from collections.abc import Callable

from msgspec.structs import replace

from render.scene.filters import Filter, Graph, LightShafts

Locate = Callable[[str], tuple[float, float] | None]


def with_origins(filters: tuple[Filter, ...], locate: Locate) -> tuple[Filter, ...]:
    """`locate` gives an entity's place in the world, or None to keep the filter's own."""
    return tuple(_with_origin(step, locate) for step in filters)


def _with_origin(step: Filter, locate: Locate) -> Filter:
    if isinstance(step, Graph):
        passes = (replace(each, filter=_with_origin(each.filter, locate)) for each in step.passes)
        return replace(step, passes=tuple(passes))
    if isinstance(step, LightShafts) and step.follow and (place := locate(step.follow)):
        return replace(step, origin=place)
    return step
