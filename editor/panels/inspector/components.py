"""Adding, resetting and removing components."""

import inspect
from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu, QWidget

from editor.context import Editor
from editor.document import Document
from editor.widgets.field import Path
from editor.widgets.icons import component_icon
from editor.widgets.pickers import ask_for_file
from editor.widgets.search_popup import Option
from editor.widgets.spec import REQUIRED, fields_of, spec_of, starting_value, words
from render.draw.pipes.fonts import DEFAULT_FONT
from render.scene import COMPONENTS, Mesh, Text

_CORNERS = ((0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0))
_VISIBLE_AT_ONCE: dict[str, Any] = {
    "text": Text("Text", font=DEFAULT_FONT),
    "mesh": Mesh(
        tuple((x * 100 - 50, y * 100 - 50) for x, y in _CORNERS), (0, 1, 2, 0, 2, 3), _CORNERS
    ),
}


def help_of(kind: type) -> str:
    return inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0].replace("`", "")


def kinds_of(document: Document) -> dict[str, type]:
    """The structs of the built-in components, then those of the plugins', by name."""
    return {**COMPONENTS, **document.world.component_kinds}


def title_of(document: Document, name: str) -> str:
    return words(name.rpartition(".")[2]) if name in kinds_of(document) else name


def editable_kind(document: Document, name: str) -> type | None:
    """The component's struct, unless it is unknown or a selected value does not fit it."""
    kind = kinds_of(document).get(name)
    if kind is None or name in COMPONENTS:
        return kind
    values = document.get_all(document.target, (name,))
    return kind if all(value is None or isinstance(value, kind) for value in values) else None


def holders(document: Document) -> dict[str, int]:
    """How many of the selected entities have each component, in the order of declaration."""
    stores, rows = document.world.stores, document.selection.rows
    names = [*COMPONENTS, *sorted(name for name in stores if "." in name)]
    counts = {name: int(stores[name].present[rows].sum()) for name in names if name in stores}
    return {name: count for name, count in counts.items() if count}


def addable(document: Document) -> Iterator[Option]:
    counts = holders(document)
    for name, kind in kinds_of(document).items():
        if counts.get(name) != len(document.selection):
            yield Option(title_of(document, name), name, help_of(kind), component_icon(name))


def add(editor: Editor, name: str) -> None:
    """To those of the selection that lack it. One that needs a file asks for it first."""
    document, kind = editor.document, kinds_of(editor.document)[name]
    new = _VISIBLE_AT_ONCE.get(name) or starting_value(spec_of(kind))
    for field, spec in fields_of(kind).items():
        if spec.default is REQUIRED and spec.hints.get("path"):
            if not (path := ask_for_file(editor.window, document, spec.editor)):
                return
            new = replace(new, **{field: path})
    label = f"Add {title_of(document, name).lower()}"
    document.update(document.target, name, lambda old: new if old is None else old, label)


def remove(document: Document, name: str) -> None:
    document.set(document.target, (name,), None, f"Remove {name}")


def reset(document: Document, name: str) -> None:
    """Its file, and what other panels edit, are kept."""
    kind = kinds_of(document)[name]
    kept = [n for n, s in fields_of(kind).items() if s.default is REQUIRED or s.editor == "hidden"]

    def plain(old: Any) -> Any:
        return None if old is None else kind(**{field: getattr(old, field) for field in kept})

    document.update(document.target, name, plain, f"Reset {title_of(document, name).lower()}")


def menu_for(parent: QWidget, editor: Editor, name: str) -> QMenu:
    menu, document = QMenu(parent), editor.document
    if editable_kind(document, name):
        if holders(document).get(name) != len(document.selection):
            menu.addAction("Add to All Selected", partial(add, editor, name))
        menu.addAction("Reset", partial(reset, document, name))
    menu.addAction("Remove", partial(remove, document, name))
    return menu


def sprite_inherited(editor: Editor, path: Path) -> Any:
    """The anchor and size that the first selected sprite has by itself."""
    rows = editor.document.selection.rows[:1]
    if path not in (("anchor",), ("size",)) or not len(rows):
        return None
    x0, y0, x1, y1 = editor.viewport.pictures.bounds(rows)[0].tolist()
    if not (x1 > x0 and y1 > y0):
        return (0.5, 0.5) if path == ("anchor",) else None
    width, height = x1 - x0, y1 - y0
    return (width, height) if path == ("size",) else (-x0 / width + 0.0, -y0 / height + 0.0)
