"""Components that a program adds, and their numeric fields as columns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from msgspec import inspect
from msgspec.structs import replace

from render import scene
from render.ecs.rows import Column, Rows, distinct_objects, grown, identities, objects
from render.ecs.world import World
from render.scene.declarations import declared_fields, only_choice
from render.scene.fields import Data

if TYPE_CHECKING:
    from render.art.resources import Pipe
    from render.runtime.entity import Entity

Cleanup = Callable[[], object]
_DTYPES: dict[type, type] = {
    inspect.FloatType: np.float64,
    inspect.IntType: np.int64,
    inspect.BoolType: np.bool_,
}


@dataclass(frozen=True)
class ComponentType:
    """A kind of component that a program or a plugin adds to an engine."""

    name: str
    """Its name in a file. It has a dot, as in `mygame.health`."""
    kind: type[Data]
    setup: Callable[["Entity", Any], Cleanup | None] | None = None
    """Called with an entity and the value when it gains the component. What it returns is called
    once when the component is removed, the entity destroyed or the engine disposed."""
    pipe: "Pipe | None" = None
    """Makes the component draw."""
    renews: bool = False
    """Clean up and set up again when the value is replaced by another."""


@cache
def numeric_fields(kind: type[Data]) -> dict[str, np.dtype[Any]]:
    """Numbers, flags and fixed tuples of one kind of them."""
    found: dict[str, np.dtype[Any]] = {}
    for field in declared_fields(kind):
        own, _ = only_choice(field.type)
        if isinstance(own, inspect.TupleType):
            lanes = {_DTYPES.get(type(only_choice(item)[0])) for item in own.item_types}
            if len(lanes) == 1 and None not in lanes:
                found[field.name] = np.dtype((lanes.pop(), (len(own.item_types),)))
        elif type(own) in _DTYPES:
            found[field.name] = np.dtype(_DTYPES[type(own)])
    return found


def with_fields(values: Column, columns: dict[str, Column]) -> Column:
    """Copies of some structs, each with its own cell of the columns."""
    cells = (c.tolist() if c.ndim == 1 else map(tuple, c.tolist()) for c in columns.values())
    return objects(
        [
            replace(value, **dict(zip(columns, own, strict=True)))
            for value, *own in zip(values.tolist(), *cells, strict=True)
        ]
    )


class ComponentColumns:
    """The numeric fields of one component in one world. Systems change these, not the structs."""

    def __init__(self, world: World, name: str, kind: type[Data]) -> None:
        self._world, self._name = world, name
        self.columns = {field: np.zeros(0, dtype) for field, dtype in numeric_fields(kind).items()}
        self.versions = dict.fromkeys(self.columns, 0)
        self._source: Column = np.empty(0, object)
        """The struct that each row was filled from."""
        self._generation: Rows = np.empty(0, np.intp)
        self.refresh(world.store(name).rows())

    def refresh(self, rows: Rows, force: bool = False) -> None:
        """Fill the rows whose struct was replaced. Others keep what systems wrote."""
        world, store = self._world, self._world.store(self._name)
        if len(self._source) < world.capacity:
            self._source = grown(self._source, world.capacity, None)
            self._generation = grown(self._generation, world.capacity)
            self.columns = {name: grown(c, world.capacity) for name, c in self.columns.items()}
        self._source[rows[~store.present[rows]]] = None
        rows = store.among(rows)
        if not force:
            replaced = identities(store.evaluated[rows]) != identities(self._source[rows])
            rows = rows[replaced | (self._generation[rows] != world.generation[rows])]
        if len(rows):
            values = self._source[rows] = store.evaluated[rows]
            self._generation[rows] = world.generation[rows]
            first, which = distinct_objects(values)
            for name, column in self.columns.items():
                column[rows] = np.array(list(map(attrgetter(name), values[first])))[which]
                self.versions[name] += 1

    def values(self, rows: Rows) -> Column:
        """The structs as they now stand."""
        return with_fields(self._source[rows], {n: c[rows] for n, c in self.columns.items()})


def checked(value: Any) -> Any:
    """A struct checks nothing as it is made. Better to fail at the caller's line than in a pipe."""
    if not type(value).__module__.startswith(f"{scene.__name__}."):
        return value
    try:
        return msgspec.convert(msgspec.to_builtins(value, enc_hook=_plain), type(value))
    except msgspec.ValidationError as error:
        raise ValueError(f"{type(value).__name__}: {error}") from None


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else repr(value)


def typed(value: Any, kind: type[Data]) -> Data:
    """A scene file holds a program's components as plain JSON values."""
    return value if isinstance(value, kind) else msgspec.convert(value, kind)
