"""What controls tell scripts, and how play changes a control without authoring it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, get_args

from msgspec.structs import replace

if TYPE_CHECKING:
    from render.runtime.entity import Entity

ControlKind = Literal["press", "change", "submit", "scroll"]
CONTROL_KINDS: tuple[ControlKind, ...] = get_args(ControlKind)


@dataclass
class ControlEvent:
    """Something that the player did with a control. It goes up the control's ancestry."""

    kind: ControlKind
    target: "Entity"
    value: Any = None
    """A text input's text, or a scroll area's offset."""
    stopped: bool = False

    def stop_propagation(self) -> None:
        """The other handlers of this entity still run."""
        self.stopped = True


def announce(kind: ControlKind, target: "Entity", value: Any = None) -> None:
    event, path = ControlEvent(kind, target, value), ancestry(target)
    for entity, capture in [*((e, True) for e in reversed(path)), *((e, False) for e in path)]:
        if entity._listeners and not event.stopped:
            entity._listeners.emit((kind, capture), event)


def ancestry(entity: "Entity | None") -> list["Entity"]:
    """From the entity itself up. It is empty for one that has left its world."""
    return [entity, *ancestry(entity.parent)] if entity and entity.in_world else []


def control_of(entity: "Entity | None", name: str) -> Any:
    return entity._runtime.world.component(entity.row, name) if entity and entity.alive else None


def nearest_with(name: str, entity: "Entity | None") -> "Entity | None":
    return next((each for each in ancestry(entity) if control_of(each, name)), None)


def show(entity: "Entity", name: str, **fields: Any) -> None:
    """Change the evaluated side only, so that nothing which a player types is saved."""
    if control := control_of(entity, name):
        entity._runtime.world.write_component(entity.row, name, replace(control, **fields))
