"""Gives the pointer and the keyboard to an engine's controls."""

from collections.abc import Callable
from dataclasses import dataclass

from render.art.resources import Resources
from render.draw.control_boxes import box_of
from render.errors import EngineError
from render.geometry import Box
from render.runtime.controls.events import ancestry, announce, control_of, nearest_with, show
from render.runtime.controls.line_editor import Clipboard, LineEditor
from render.runtime.controls.scrolling import Scrolling, reveal
from render.runtime.entity import Entity
from render.runtime.hit_testing import OutputHitTester
from render.runtime.keyboard import Keyboard, KeyInput
from render.runtime.pointer import Pointer, PointerEvent
from render.runtime.world_registry import WorldRegistry
from render.scene.controls import ButtonState, LetteredControl

_FOCUSABLE = ("textInput", "button")


@dataclass
class _OwnClipboard:
    text: str = ""


class Controls:
    """`engine.controls`: presses buttons, moves the focus, and edits the focused text input."""

    def __init__(
        self,
        worlds: WorldRegistry,
        pointer: Pointer,
        keyboard: Keyboard,
        screen: OutputHitTester,
        resources: Callable[[], Resources],
    ) -> None:
        self._worlds, self._pointer, self._screen = worlds, pointer, screen
        self._resources = resources
        self.clipboard: Clipboard = _OwnClipboard()
        """A window puts the system's here."""
        self._focused: Entity | None = None
        self._editor: LineEditor | None = None
        self._selecting: int | None = None
        """The pointer that drags a selection."""
        self._states: dict[Entity, ButtonState] = {}
        keyboard.intercept = self._take
        pointer.on("down", self._down)
        pointer.on("move", self._move)
        pointer.on("click", self._click)
        Scrolling(pointer)

    @property
    def focused(self) -> Entity | None:
        """The button or text input that has the keyboard. Hiding or disabling it ends that."""
        entity = self._focused
        if entity and not (_usable(entity) and bool(self._editor) == entity.has("textInput")):
            self.focus(None)
        return self._focused

    def focus(self, entity: Entity | None) -> None:
        """A text input starts with all of its text selected."""
        if entity is self._focused:
            return
        if entity is not None and _focusable(entity) is None:
            raise EngineError(f"{entity} has no button or text input to focus")
        if self._editor:
            show(self._editor.entity, "textInput", editing=None)
        self._focused, self._editor, self._selecting = entity, None, None
        if entity is not None and entity.has("textInput"):
            self._editor = LineEditor(entity, self._resources)

    @property
    def editor(self) -> LineEditor | None:
        """While a text input has the focus."""
        return self._editor if self.focused else None

    @property
    def caret(self) -> Box | None:
        """In the output's logical pixels, for placing an input method's window."""
        editor = self.editor
        return self._screen.to_output(editor.entity, editor.caret_box) if editor else None

    def refresh(self, time: float) -> None:
        """Show which buttons are pointed at, held or focused, and blink the caret."""
        states: dict[Entity, ButtonState] = {}
        if self._editor and (editor := self.editor):
            editor.refresh(time)
        elif focused := self.focused:
            states[focused] = "focus"
        for pointer in (self._pointer, *self._pointer.touches.values()):
            if button := nearest_with("button", pointer.hovered):
                self._worlds.hover_matters = True
                if pointer.holds(button):
                    states[button] = "pressed"
                states.setdefault(button, "hover")
        for button in self._states | states:
            show(button, "button", state=states.get(button, "normal"))
        self._states = states

    def _down(self, event: PointerEvent) -> None:
        if event.button != "left":
            return
        field = nearest_with("textInput", event.target)
        self.focus(field if field and _usable(field) else None)
        if field and self._editor:
            self._selecting = event.pointer_id
            event.pointer.capture(field)
            self._editor.point_at(event.local_to(field)[0], event.shift, event.clicks)

    def _move(self, event: PointerEvent) -> None:
        editor = self.editor if event.pointer_id == self._selecting else None
        if editor and event.pointer.holds(editor.entity):
            editor.point_at(event.local_to(editor.entity)[0], select=True)

    def _click(self, event: PointerEvent) -> None:
        button = nearest_with("button", event.target)
        if button and event.button == "left" and _usable(button):
            announce("press", button)

    def _take(self, given: KeyInput) -> bool:
        """Returns whether a control took it, so that the game does not hear it."""
        editor = self.editor
        if given.command in ("next", "previous"):
            self._focus_next(1 if given.command == "next" else -1)
        elif editor is None:
            focused = self._focused
            pressing = focused and given.kind == "down" and given.text in ("return", "space")
            if focused and pressing:
                announce("press", focused)
            return bool(pressing)
        elif given.command:
            editor.run(given.command, given.select, self.clipboard)
        elif given.kind == "text":
            editor.insert(given.text)
        elif given.kind == "compose":
            editor.compose(given.text)
        return given.kind != "up"

    def _focus_next(self, step: int) -> None:
        """In the order of the scene's tree."""
        found = []
        for world, runtime in self._worlds.runtimes.items():
            stores = (world.stores[name] for name in _FOCUSABLE if name in world.stores)
            entities = {runtime.entity(row) for store in stores for row in store.rows().tolist()}
            places = {
                (world.layer_ids.index(each.layer.id), world.tree.index[each.row]): each
                for each in entities
                if each.layer and _usable(each)
            }
            found += [places[place] for place in sorted(places)]
        if found:
            at = found.index(self._focused) + step if self._focused in found else min(step, 0)
            self.focus(entity := found[at % len(found)])
            if control := _focusable(entity):
                reveal(entity, box_of(control))


def _focusable(entity: Entity) -> LetteredControl | None:
    return next(filter(None, (control_of(entity, name) for name in _FOCUSABLE)), None)


def _usable(entity: Entity) -> bool:
    control = _focusable(entity)
    if control is None or not control.enabled or (layer := entity.layer) is None:
        return False
    return layer.settings.visible and all(each.visible for each in ancestry(entity))
