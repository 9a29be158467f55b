"""The table of filters: for each struct, how it becomes steps."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import inspect

from render.filters.plan import FilterPlan
from render.filters.steps import Read, Step, around
from render.scene import parse_color
from render.scene.declarations import declared_fields, only_choice

S = TypeVar("S")
Build = Callable[[S, FilterPlan, Step], Step]
Padding = Callable[[S], float]


class Recipe(NamedTuple):
    """How one kind of filter becomes steps."""

    build: Build[Any]
    padding: Padding[Any] | None = None
    """In scene pixels: how far from a pixel it reads. None: only the pixel itself."""


RECIPES: dict[type, Recipe] = {}


def recipe(kind: type[S], padding: Padding[S] | None = None) -> Callable[[Build[S]], Build[S]]:
    """Registers the function that makes a filter's steps."""

    def register(build: Build[S]) -> Build[S]:
        RECIPES[kind] = Recipe(build, padding)
        return build

    return register


def one_shader(code: str, padding: Padding[Any] | None = None, gain: float = math.inf) -> Recipe:
    """A filter of one step, whose uniforms are its struct's fields."""

    def build(settings: msgspec.Struct, plan: FilterPlan, source: Step) -> Step:
        uniforms = field_uniforms(settings)
        if "uTime" in code:
            uniforms["uTime"], plan.timed = plan.context.time, True
        if padding is None:
            return plan.per_pixel(code, uniforms, {"source": source}, gain)
        reach = max(padding(settings) * max(plan.context.matrix.stretch), 1e-3)
        return plan.step(code, uniforms, {"source": Read(source, around(reach, reach))})

    return Recipe(build, padding)


def field_uniforms(settings: msgspec.Struct) -> dict[str, Any]:
    """`hide_object` is `uHideObject`. A colour is a straight vec4, and a choice is its index."""
    return {
        uniform: convert(getattr(settings, name))
        for name, uniform, convert in _uniform_fields(type(settings))
    }


@cache
def _uniform_fields(kind: type) -> list[tuple[str, str, Callable[[Any], Any]]]:
    found = []
    for field in declared_fields(kind):
        if field.name != "enabled" and (convert := _converter(field.type)):
            found.append((field.name, "u" + field.name.title().replace("_", ""), convert))
    return found


def _converter(declared: inspect.Type) -> Callable[[Any], Any] | None:
    kind, hints = only_choice(declared)
    if hints.get("editor") == "color":
        return parse_color
    match kind:
        case inspect.FloatType() | inspect.IntType() | inspect.BoolType():
            return float
        case inspect.TupleType() | inspect.VarTupleType():
            return tuple
        case inspect.LiteralType():
            return kind.values.index
    return None
