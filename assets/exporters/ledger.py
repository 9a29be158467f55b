"""What becomes of every setting that is off its default.

The settings are read from the declarations. An exporter claims those that it keeps, bakes or
approximates, and whatever nobody claims is reported as dropped. So none is lost in silence.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, Literal, NamedTuple

from msgspec import NODEFAULT, Struct, structs

from render.scene import EntityData, Property, Scene, listed

Owner = tuple[Literal["scene", "layer", "entity"], str]
SCENE: Owner = ("scene", "")
FATES = BAKED, KEPT, APPROXIMATED, DROPPED = "Baked", "Kept", "Approximated", "Dropped"
"""Of several claims on one setting, the one that is latest here counts."""
_STRUCTURE = frozenset({"id", "layers", "entities", "children"})


class Claim(NamedTuple):
    fate: str
    patterns: tuple[str, ...]
    """Paths in the file's spelling, such as `sprite.anchor`; `sprite*` is all of a sprite."""
    why: str = ""


def claim(fate: str, patterns: str, why: str = "") -> Claim:
    return Claim(fate, tuple(patterns.split()), why)


_UNCLAIMED = claim(DROPPED, "*", "this format has no place for it")


class Ledger:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._claims: dict[Owner | str, list[Claim]] = defaultdict(list)
        self._known: dict[tuple[int, str], tuple[str, ...]] = {}

    def add(self, owner: Owner | str, *claims: Claim) -> None:
        """`owner` may be "layer" or "entity", for all of them."""
        self._claims[owner] += claims

    def add_entities(self, ids: Iterable[str], *claims: Claim) -> None:
        for entity_id in ids:
            self.add(("entity", entity_id), *claims)

    def lines(self) -> list[str]:
        alike: dict[tuple[Any, ...], list[str]] = defaultdict(list)
        for owner, title, value in self._owners():
            claims = *self._claims.get(owner[0], ()), *self._claims.get(owner, ())
            alike[claims, tuple(self._settings(value, ""))].append(title)
        found: dict[tuple[str, str], tuple[dict[str, None], list[str]]] = {}
        for (claims, paths), titles in alike.items():
            for (fate, why), some in _sorted_out(claims, paths).items():
                all_paths, all_titles = found.setdefault((fate, why), ({}, []))
                all_paths |= dict.fromkeys(some)
                all_titles += titles
        return [
            f"{fate} ({why}): {', '.join(found[fate, why][0])}; of {listed(found[fate, why][1])}."
            for fate, why in sorted(found, key=lambda key: -FATES.index(key[0]))
            if fate != KEPT
        ]

    def _owners(self) -> Iterator[tuple[Owner, str, Struct]]:
        yield SCENE, "the scene", self._scene
        for layer in self._scene.layers:
            yield ("layer", layer.id), f'layer "{layer.name or layer.id}"', layer
            waiting = list(layer.entities[::-1])
            while waiting:
                entity = waiting.pop()
                yield ("entity", entity.id), f'"{entity.name or entity.id}"', entity
                waiting += entity.children[::-1]

    def _settings(self, value: Struct, prefix: str) -> Iterator[str]:
        for (key, default), item in zip(_fields(type(value)), structs.astuple(value), strict=True):
            if item is default or (not prefix and key in _STRUCTURE) or item == default:
                continue
            if isinstance(value, EntityData) and key == "components":
                for name, component in item.items():
                    yield from [f"components.{name}"] if "." in name else self._in(component, name)
            else:
                yield from self._in(item, prefix + key)

    def _in(self, value: Any, path: str) -> Iterable[str]:
        parts = value if isinstance(value, tuple) else (value,)
        if not (parts and isinstance(parts[0], Struct)) or isinstance(parts[0], Property):
            return (path,)
        # Many entities share one component, which stands at the same path in each.
        key = id(value), path
        if key not in self._known:
            paths: list[str] = []
            for part in parts:
                own = f"{path}.{tag}" if (tag := part.__struct_config__.tag) else path
                paths += [*self._settings(part, own + ".")] or [own]
            self._known[key] = tuple(dict.fromkeys(paths))
        return self._known[key]


def _sorted_out(claims: Iterable[Claim], paths: Iterable[str]) -> dict[tuple[str, str], list[str]]:
    by_fate: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path in paths:
        fitting = [each for each in claims if _fits(path, each.patterns)]
        fate, _, why = max(fitting, key=lambda each: FATES.index(each.fate), default=_UNCLAIMED)
        by_fate[fate, why].append(path)
    return by_fate


@cache
def _fits(path: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(path, pattern) for pattern in patterns)


@cache
def _fields(kind: type[Struct]) -> list[tuple[str, Any]]:
    def default(field: structs.FieldInfo) -> Any:
        factory: Any = field.default_factory
        return field.default if factory is NODEFAULT else factory()

    return [(field.encode_name, default(field)) for field in structs.fields(kind)]
