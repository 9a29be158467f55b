"""The report of what an export does with each setting that differs from its default.

The settings are read from the declarations. An exporter adds a rule for those that it keeps, bakes
or approximates. A setting with no rule is reported as dropped, so none is lost unreported.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, Literal, NamedTuple

from msgspec import NODEFAULT, Struct, structs

from assets.exporters.topics import is_seen, topic_of
from render.scene import EntityData, Property, Scene, listed

Owner = tuple[Literal["scene", "layer", "entity"], str]
SCENE: Owner = ("scene", "")
OUTCOMES = BAKED, KEPT, APPROXIMATED, DROPPED = "Baked", "Kept", "Approximated", "Dropped"
"""When several rules match a setting, the outcome that is latest in this list wins."""
_STRUCTURE = frozenset({"id", "layers", "entities", "children"})
EDITOR_STATE = ("locked", "renderGroup*", "source.*")
"""It matters only to the editor and its caches, so no report names it."""
_MOST_TOPICS, _MOST_OWNERS = 6, 3


class ReportLine(str):
    """A sentence for the user, which knows the paths of the settings that it is about."""

    settings: tuple[str, ...] = ()


def in_reading_order(lines: Iterable[str]) -> list[str]:
    """Warnings, then what looks different, then what only a program would miss, then the baked."""

    def rank(line: str) -> tuple[bool, ...]:
        unseen = isinstance(line, ReportLine) and not any(map(is_seen, line.settings))
        changed = line.startswith((DROPPED, APPROXIMATED))
        return line.startswith(BAKED), unseen, changed, line.startswith(APPROXIMATED)

    return sorted(lines, key=rank)


class SupportRule(NamedTuple):
    """Says that a format keeps, bakes, approximates or drops the matching settings, and why."""

    outcome: str
    patterns: tuple[str, ...]
    """Paths in the file's spelling, such as `sprite.anchor`; `sprite*` is all of a sprite."""
    why: str = ""


def rule(outcome: str, patterns: str, why: str = "") -> SupportRule:
    return SupportRule(outcome, tuple(patterns.split()), why)


CONTROL_RULES = (
    rule(DROPPED, "pin*", "it stays where it is at the stage's own size"),
    rule(APPROXIMATED, "button* bar* textInput* scrollArea*", "a picture that takes no input"),
)
"""For the entities of every export that draws them."""
_NO_RULE = rule(DROPPED, "*", "this format has no place for it")


class ExportReport:
    """Collects an exporter's support rules, and tells the user what the export does not keep.

    Rules apply to the scene, to one layer or entity, or to all of them. `lines` matches them with
    the settings that differ from their defaults.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._rules: dict[Owner | str, list[SupportRule]] = defaultdict(list)
        self._known: dict[tuple[int, str], tuple[str, ...]] = {}

    def add(self, owner: Owner | str, *rules: SupportRule) -> None:
        """`owner` may be "layer" or "entity", for all of them."""
        self._rules[owner] += rules

    def add_entities(self, ids: Iterable[str], *rules: SupportRule) -> None:
        for entity_id in ids:
            self.add(("entity", entity_id), *rules)

    def lines(self) -> list[str]:
        alike: dict[tuple[Any, ...], list[str]] = defaultdict(list)
        for owner, title, value in self._owners():
            rules = *self._rules.get(owner[0], ()), *self._rules.get(owner, ())
            alike[rules, tuple(self._settings(value, ""))].append(title)
        found: dict[tuple[str, str], tuple[dict[str, None], list[str]]] = {}
        for (rules, paths), titles in alike.items():
            for (outcome, why), some in _by_outcome(rules, paths).items():
                all_paths, all_titles = found.setdefault((outcome, why), ({}, []))
                all_paths |= dict.fromkeys(some)
                all_titles += titles
        return in_reading_order(
            _line(outcome, why, tuple(settings), owners)
            for (outcome, why), (settings, owners) in found.items()
            if outcome != KEPT
        )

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


def _line(outcome: str, why: str, settings: tuple[str, ...], owners: list[str]) -> ReportLine:
    topics = list(dict.fromkeys(map(topic_of, sorted(settings, key=lambda x: not is_seen(x)))))
    what = f"The {_spoken(topics, _MOST_TOPICS)} of {_spoken(owners, _MOST_OWNERS)}"
    line = ReportLine(f"{outcome}: {what} ({why}).")
    line.settings = settings
    return line


def _spoken(names: list[str], most: int) -> str:
    if 1 < len(names) <= most:
        return f"{listed(names[:-1], most)} and {names[-1]}"
    return listed(names, most)


def _by_outcome(
    rules: Iterable[SupportRule], paths: Iterable[str]
) -> dict[tuple[str, str], list[str]]:
    by_outcome: dict[tuple[str, str], list[str]] = defaultdict(list)
    for path in paths:
        if _fits(path, EDITOR_STATE):
            continue
        fitting = [each for each in rules if _fits(path, each.patterns)]
        outcome, _, why = max(
            fitting, key=lambda each: OUTCOMES.index(each.outcome), default=_NO_RULE
        )
        by_outcome[outcome, why].append(path)
    return by_outcome


@cache
def _fits(path: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(path, pattern) for pattern in patterns)


@cache
def _fields(kind: type[Struct]) -> list[tuple[str, Any]]:
    def default(field: structs.FieldInfo) -> Any:
        factory: Any = field.default_factory
        return field.default if factory is NODEFAULT else factory()

    return [(field.encode_name, default(field)) for field in structs.fields(kind)]
