"""What an edit is aimed at, and what is selected."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from render.ecs import World
from render.ecs.rows import NO_ROWS, Rows

TargetKind = Literal["entities", "layers", "scene"]


@dataclass(frozen=True)
class EditTarget:
    """What an edit applies to: some entities, some layers, or the scene's settings."""

    kind: TargetKind
    ids: tuple[str, ...] = ()

    @classmethod
    def entities(cls, ids: str | Iterable[str]) -> "EditTarget":
        return cls("entities", (ids,) if isinstance(ids, str) else tuple(ids))

    @classmethod
    def layers(cls, ids: str | Iterable[str]) -> "EditTarget":
        return cls("layers", (ids,) if isinstance(ids, str) else tuple(ids))


SCENE = EditTarget("scene")


@dataclass(frozen=True, eq=False)
class Selection:
    """The selected entities or layers, never both. Its length counts entities only."""

    ids: tuple[str, ...] = ()
    rows: Rows = field(default_factory=lambda: NO_ROWS)
    """The entities' present rows, in the order of `ids`."""
    layers: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def target(self) -> EditTarget:
        """With nothing selected, the scene."""
        if self.ids:
            return EditTarget("entities", self.ids)
        return EditTarget("layers", self.layers) if self.layers else SCENE


def entity_title(world: World, row: int) -> str:
    """The entity's name, or else its marker's type or the name of its first component."""
    name: str = world.authored["name"][row]
    marker = world.component(row, "marker")
    name = name or (marker.type if marker else "")
    kinds = (kind for kind, store in world.stores.items() if store.present[row])
    return name or next(kinds, "group").rpartition(".")[2].capitalize()


def title_of(world: World, target: EditTarget) -> str:
    """The target in a few words, for labels."""
    if target.kind == "scene":
        return "Scene"
    if len(target.ids) != 1:
        return f"{len(target.ids):,} {target.kind}"
    if target.kind == "layers":
        return world.authored_layer(target.ids[0]).name or target.ids[0]
    return entity_title(world, world.row(target.ids[0]))
