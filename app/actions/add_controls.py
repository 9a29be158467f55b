"""The Add menu's controls. They go on a screen layer, which is made if there is none."""

from functools import partial
from typing import Any

from editor.actions import Action
from editor.context import Editor
from editor.edits import entities, layers
from render.ecs import InsertionPoint
from render.scene.controls import Bar, Button, Pin, ScrollArea, TextInput


def _add(editor: Editor, name: str, components: dict[str, Any]) -> None:
    """Into the selected scroll area, or else pinned to the middle of the stage."""
    document = editor.document
    world, rows = document.world, document.selection.rows
    with document.transaction(f"Add {name}"):
        if len(rows) == 1 and world.component(int(rows[0]), "scrollArea"):
            inside = InsertionPoint(parent=document.selection.ids[0])
            entities.add(document, components, inside, name=name)
            return
        middle = tuple(side / 2 for side in world.settings.stage.size)
        spot, pinned = InsertionPoint(_screen_layer(editor)), components | {"pin": Pin((0.5, 0.5))}
        entities.add(document, pinned, spot, name=name, position=middle)


def _screen_layer(editor: Editor) -> str:
    document = editor.document
    usable = [
        layer.id
        for layer in document.world.authored_layers
        if layer.space == "screen" and layer.visible and not layer.locked
    ]
    if usable:
        return next((each for each in usable if each == document.current_layer), usable[-1])
    return layers.add(document, name="Interface", space="screen")


def _control(key: str, title: str, icon: str, **components: Any) -> Action:
    run = partial(_add, name=title, components=components)
    return Action(f"add.{key}", title, run, "Add/Controls", icon=f"mdi6.{icon}", section="things")


ACTIONS = [
    _control("button", "Button", "gesture-tap-button", button=Button()),
    _control("bar", "Bar", "battery-70", bar=Bar(0.7, size=(240, 24))),
    _control("text_input", "Text Input", "form-textbox", textInput=TextInput(placeholder="Text")),
    _control("scroll_area", "Scroll Area", "arrow-up-down", scrollArea=ScrollArea(size=(280, 200))),
]
