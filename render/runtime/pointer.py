"""Routes the mouse and each touch along the ancestry of what it points at."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, get_args

from render.errors import EngineError
from render.projection import Pair
from render.runtime.controls.events import CONTROL_KINDS
from render.runtime.events import Listeners, Unsubscribe

if TYPE_CHECKING:
    from render.runtime.entity import Entity
    from render.runtime.parents import LayerHandle
    from render.runtime.world_registry import WorldRegistry
    from render.view import View

PointerKind = Literal["down", "up", "click", "move", "wheel", "enter", "leave", "cancel"]
POINTER_KINDS: tuple[PointerKind, ...] = get_args(PointerKind)
ENTITY_KINDS = (*POINTER_KINDS, *CONTROL_KINDS)
"""All that an entity can hear."""
Button = Literal["left", "middle", "right"]


class HitTester(Protocol):
    """What the pointer asks about the output. Positions are in its logical pixels."""

    def view_at(self, position: Pair) -> "View | None": ...

    def entity_at(self, view: "View", position: Pair) -> "Entity | None": ...

    def to_world(self, view: "View", position: Pair, layer: "LayerHandle | None") -> Pair: ...


@dataclass
class PointerEvent:
    """One pointer event on its way along the target's ancestry."""

    kind: PointerKind
    position: Pair
    """In the output's logical pixels."""
    view: "View | None"
    target: "Entity | None"
    """What was hit, or has captured the pointer."""
    button: Button | None
    wheel: Pair
    """In notches; y is positive away from the user."""
    pointer: "Pointer"
    """The mouse, or the touch that this is about."""
    clicks: int = 1
    """Of a `down`: 2 for the second of a double click, and so on."""
    shift: bool = False
    """Of a `down`: whether Shift was held."""
    current: "Entity | None" = None
    """Whose handler this is. None for those of `engine.pointer`."""
    stopped: bool = False

    @property
    def pointer_id(self) -> int:
        return self.pointer.id

    @property
    def point(self) -> Pair:
        """In the world, with the parallax of the target's layer."""
        return self._on(self.target.layer if self.target and self.target.alive else None)

    @property
    def local(self) -> Pair:
        """In the space of `current`."""
        return self.local_to(self.current) if self.current else self.point

    def local_to(self, entity: "Entity") -> Pair:
        """In the space of any entity, whichever layer the target is on."""
        matrix, point = entity.world_matrix, self._on(entity.layer)
        return matrix.inverted().point(*point) if matrix.determinant else point

    def stop_propagation(self) -> None:
        """The other handlers of this entity and phase still run."""
        self.stopped = True

    def _on(self, layer: "LayerHandle | None") -> Pair:
        screen = self.pointer._screen
        return screen.to_world(self.view, self.position, layer) if self.view else self.position


class _Input(NamedTuple):
    kind: PointerKind
    position: Pair
    button: Button | None = None
    wheel: Pair = (0.0, 0.0)
    clicks: int = 1
    shift: bool = False


def listen(
    worlds: "WorldRegistry",
    listeners: Listeners,
    kind: str,
    handler: Callable[[Any], object],
    capture: bool,
    kinds: Sequence[str] = POINTER_KINDS,
) -> Unsubscribe:
    if kind not in kinds:
        raise EngineError(f"{kind!r} is not one of the events {', '.join(kinds)}")
    worlds.hover_matters |= kind in ("enter", "leave")
    return listeners.add((kind, capture), handler)


class Pointer:
    """Queues the mouse's or one touch's input, and delivers it to entities in the next frame."""

    def __init__(self, worlds: "WorldRegistry", screen: HitTester) -> None:
        self._worlds, self._screen = worlds, screen
        self.id = 0
        self.touches: dict[int, Pointer] = {}
        """The further pointers that are down, or have input waiting, by their ids."""
        self.queue: deque[_Input] = deque()
        self.position: Pair | None = None
        """As of this frame. None while it is outside the output."""
        self._listeners = Listeners()
        self._pressed: dict[Button, list[Entity]] = {}
        self._hovered: list[Entity] = []
        self._view: View | None = None
        self._captor: Entity | None = None
        self._delivering = self

    # Input, in logical pixels of the output. The next frame delivers it.

    def touch(self, touch_id: int) -> "Pointer":
        """A pointer of its own for a finger, with an id above 0. It ends when it goes up."""
        if touch_id not in self.touches:
            touch = self.touches[touch_id] = Pointer(self._worlds, self._screen)
            touch.id, touch._listeners = touch_id, self._listeners
        return self.touches[touch_id]

    def move(self, x: float, y: float) -> None:
        """Only the latest move is kept."""
        for earlier in [each for each in self.queue if each.kind == "move"]:
            self.queue.remove(earlier)
        self.queue.append(_Input("move", (x, y)))

    def down(
        self, x: float, y: float, button: Button = "left", clicks: int = 1, shift: bool = False
    ) -> None:
        self.queue.append(_Input("down", (x, y), button, clicks=clicks, shift=shift))

    def up(self, x: float, y: float, button: Button = "left") -> None:
        self.queue.append(_Input("up", (x, y), button))

    def wheel(self, x: float, y: float, notches: Pair) -> None:
        self.queue.append(_Input("wheel", (x, y), wheel=notches))

    def leave(self) -> None:
        self.queue.append(_Input("leave", (0, 0)))

    def cancel(self) -> None:
        """The buttons that are down will not be heard going up."""
        self.queue.append(_Input("cancel", (0, 0)))

    # For scripts and systems

    @property
    def buttons(self) -> frozenset[Button]:
        return frozenset(self._pressed)

    @property
    def hovered(self) -> "Entity | None":
        return self._hovered[-1] if self._hovered and self._hovered[-1].in_world else None

    @property
    def point(self) -> Pair | None:
        """Where it is in the world, through the view that it is over."""
        if self.position is None or self._view is None:
            return None
        return self._screen.to_world(self._view, self.position, None)

    def holds(self, entity: "Entity") -> bool:
        """Whether the left button went down on the entity or a descendant, and is still down."""
        return entity in self._pressed.get("left", ())

    def on(
        self, kind: PointerKind, handler: Callable[[PointerEvent], object], capture: bool = False
    ) -> Unsubscribe:
        """As the root of every ancestry. It also hears what hits nothing."""
        return listen(self._worlds, self._listeners, kind, handler, capture)

    def capture(self, entity: "Entity") -> None:
        """Send it every event, wherever the pointer is, until the last button goes up."""
        entity._check()
        self._delivering._captor = entity  # in a handler, the pointer whose event it is

    def release(self) -> None:
        self._delivering._captor = None

    # The frame

    @property
    def watching(self) -> bool:
        """Whether things that move under a resting pointer have to be noticed."""
        return self.position is not None and self._worlds.hover_matters

    @property
    def waiting(self) -> bool:
        return bool(self.queue) or any(touch.queue for touch in self.touches.values())

    def flush(self, rehover: bool) -> None:
        if rehover and not self.queue and self.position is not None:
            self._aim(_Input("move", self.position))
        for _ in range(len(self.queue)):
            self._deliver(self.queue.popleft())
        for touch in list(self.touches.values()):
            self._delivering = touch
            try:
                touch.flush(False)
                if not (touch._pressed or touch.queue):
                    del self.touches[touch.id]
                    touch._deliver(_Input("leave", (0, 0)))
            finally:
                self._delivering = self

    def dispose(self) -> None:
        self.queue.clear()
        self.touches.clear()
        self._listeners.clear()
        self._pressed, self._hovered, self._captor, self._view = {}, [], None, None

    def _deliver(self, given: _Input) -> None:
        if given.kind in ("leave", "cancel"):
            given = given._replace(position=self.position or given.position)
            if given.kind == "cancel":
                pressed, self._pressed, self._captor = self._pressed, {}, None
                for button, path in pressed.items():
                    self._dispatch(given._replace(button=button), path)
            elif self._captor is None:
                self.position = None
                self._hover(given, [])
            return
        self.position = given.position
        path = self._aim(given)
        if given.button is None:
            self._dispatch(given, path)
        elif given.kind == "down":
            self._pressed[given.button] = path
            self._dispatch(given, path)
        else:
            began = self._pressed.pop(given.button, None)
            if not self._pressed:
                self._captor = None
            self._dispatch(given, path)
            if began is not None:
                shared = [one for one, other in zip(began, path, strict=False) if one is other]
                self._dispatch(given._replace(kind="click"), shared)

    def _aim(self, given: _Input) -> list["Entity"]:
        """The ancestry of the target, from the root down."""
        target = self._captor = self._captor if self._captor and self._captor.in_world else None
        if target is None or self._view is None:
            self._view = self._screen.view_at(given.position)
        if target is None and self._view is not None:
            target = self._screen.entity_at(self._view, given.position)
        path: list[Entity] = []
        while target is not None:
            path.append(target)
            target = target.parent
        self._hover(given, path[::-1])
        return self._hovered

    def _hover(self, given: _Input, path: list["Entity"]) -> None:
        before, self._hovered = self._hovered, path
        crossings: list[tuple[PointerKind, Entity]] = [
            *(("leave", entity) for entity in reversed(before) if entity not in path),
            *(("enter", entity) for entity in path if entity not in before),
        ]
        for kind, entity in crossings:
            event = self._event(_Input(kind, given.position), entity)
            self._visit(event, entity, capture=True)
            self._visit(event, entity, capture=False)

    def _dispatch(self, given: _Input, path: Sequence["Entity"]) -> None:
        event = self._event(given, path[-1] if path else None)
        down = [(entity, True) for entity in (None, *path)]
        for entity, capture in [*down, *((entity, False) for entity, _ in reversed(down))]:
            if not event.stopped:
                self._visit(event, entity, capture)

    def _event(self, given: _Input, target: "Entity | None") -> PointerEvent:
        kind, position, button, wheel, clicks, shift = given
        return PointerEvent(kind, position, self._view, target, button, wheel, self, clicks, shift)

    def _visit(self, event: PointerEvent, entity: "Entity | None", capture: bool) -> None:
        listeners = self._listeners if entity is None else entity._listeners
        for handler in listeners.of((event.kind, capture)) if listeners else ():
            if entity is None or entity.in_world:
                event.current = entity
                handler(event)
