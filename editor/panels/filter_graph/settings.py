"""The selected node's fields."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Annotated, Any

import msgspec
from PySide6.QtWidgets import QScrollArea

from editor.context import Editor
from editor.panels.filter_graph.catalog import title_of
from editor.panels.filter_graph.graph import path_of
from editor.panels.filter_graph.previews import Previews
from editor.panels.filter_graph.session import FilterGraphModel
from editor.target import EditTarget
from editor.widgets import note, vbox
from editor.widgets.controls import box_of, discard, scroll_column
from editor.widgets.field import FieldEdit, Path
from editor.widgets.form import BoundForm, Form
from editor.widgets.spec import spec_of, starting_value, words
from history import Gesture
from render.filters import PLUGIN_FILTERS, SettableUniform, settable_uniforms
from render.scene import Custom, Data, MultiplaneError, Pass, PluginFilter
from render.scene.fields import Number, Uniform, Whole, about
from render.scene.sources import AssetPending


def uniforms_of(editor: Editor, step: Custom) -> dict[str, SettableUniform] | None:
    """None while the shader does not build."""
    with editor.drawing() as engine:
        try:
            return settable_uniforms(step, engine.renderer.resources) if engine else None
        except (MultiplaneError, AssetPending):
            return None


def fitted(
    values: Mapping[str, Uniform], uniforms: Mapping[str, SettableUniform]
) -> dict[str, Uniform]:
    """A value of the right kind for each uniform: the one that it has, or else a first one."""
    found = {}
    for name, uniform in uniforms.items():
        given = values.get(name, ())
        numbers = given if isinstance(given, tuple) else (given,)
        if uniform.array and numbers:
            numbers = (*numbers, *[0.0] * uniform.numbers)[: uniform.numbers]
        elif len(numbers) != uniform.numbers:
            numbers = _first_value(uniform)
        convert: Any = {"b": bool, "i": round}.get(uniform.type[0], float)
        numbers = tuple(map(convert, numbers))
        found[name] = numbers[0] if uniform.numbers == 1 else numbers
    return found


def _first_value(uniform: SettableUniform) -> tuple[float, ...]:
    if uniform.initial:
        return uniform.initial[: uniform.numbers]
    side = int(uniform.type[-1]) if uniform.type.startswith("mat") else 1
    return tuple(float(index % side**2 % (side + 1) == 0) for index in range(uniform.numbers))


@lru_cache(maxsize=32)
def _uniform_struct(uniforms: tuple[tuple[str, SettableUniform], ...]) -> type[msgspec.Struct]:
    fields: list[Any] = []
    for name, uniform in uniforms:
        kind: Any = {"b": bool, "i": Whole}.get(uniform.type[0], Number)
        hints = {"columns": int(uniform.type[-1])} if uniform.type[-1].isdigit() else {}
        if uniform.numbers > 1:
            length = msgspec.Meta(min_length=uniform.numbers, max_length=uniform.numbers)
            kind = Annotated[tuple[kind, ...], length]
        described = Annotated[kind, about(f"uniform {uniform.type} {name}", **hints)]
        fields.append((name, described, fitted({}, {name: uniform})[name]))
    return msgspec.defstruct("Uniforms", fields, frozen=True)


class FilterForm(BoundForm):
    """Names its undo steps by the setting and the filter, not by the way to them."""

    title = ""

    def write(self, target: EditTarget, path: Path, edit: FieldEdit) -> None:
        self.store(target, path, edit.value, edit)

    def store(self, target: EditTarget, path: Path, value: Any, edit: FieldEdit) -> None:
        write = self.document.update if callable(value) else self.document.set
        label = f"Set {words(str(edit.path[0])).lower()} of {self.title}"
        write(target, path, value, label, (target, path, edit.path) if edit.typing else None)


class DictForm(FilterForm):
    """Edits a dict of the document as the struct that it stands for."""

    def read(self) -> None:
        found = self.document.get(self.target, self.path) if self.target and self.aimed else None
        self.setEnabled(isinstance(found, dict))
        if isinstance(found, dict):
            self.show_value(self.struct_of(found))

    def struct_of(self, values: dict[str, Any]) -> Any:
        try:
            return msgspec.convert(values, self.kind, strict=False)
        except msgspec.ValidationError:
            return starting_value(spec_of(self.kind))

    def write(self, target: EditTarget, path: Path, edit: FieldEdit) -> None:
        self.store(target, self.path, msgspec.to_builtins(self.applied(edit)), edit)


class _ScaleForm(Form):
    """A scale other than 1 needs a graph around the filter, so the session writes it."""

    def __init__(self, session: FilterGraphModel) -> None:
        super().__init__(session.editor, Pass, only=("scale",))
        self._session = session
        self._gesture: Gesture | None = None

    def begin(self) -> None:
        self._gesture = self.document.begin()

    def submit(self, edit: FieldEdit) -> None:
        key = self._session.current
        if key is not None and (self._gesture is None or self._gesture.open):
            self._session.set_scale(key, self.applied(edit).scale)

    def end(self, keep: bool) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None:
            gesture.end(keep)


class NodeSettings(QScrollArea):
    """The form for the selected node's settings and uniforms, with its error if it has one."""

    def __init__(self, session: FilterGraphModel, previews: Previews) -> None:
        super().__init__()
        self._session, self._previews = session, previews
        self.forms: dict[str, FilterForm] = {}
        """By the filter's field that each edits; "" is the filter itself."""
        self._title, self.fault = note(), note()
        self._forms, self._scaling = vbox(), vbox()
        parts = self._title, self.fault, self._forms, self._scaling
        scroll_column(vbox(*parts, 1, margin=6, gap=4), on=self)
        self.setMinimumWidth(230)
        session.selected.connect(self.refresh)
        session.editor.assets_changed.connect(self.refresh)
        previews.updated.connect(self._show_fault)

    @cached_property
    def scale(self) -> _ScaleForm:
        """Made when a node is first selected."""
        form = _ScaleForm(self._session)
        box_of(self._scaling).addWidget(form)
        return form

    def refresh(self) -> None:
        session = self._session
        node = None if session.current is None else session.graph.nodes[session.current]
        self._title.setText(title_of(node.filter) if node else "Select one filter to edit it.")
        self._scaling.setVisible(node is not None)
        self._show_fault()
        kinds: dict[str, type] = {}
        path = path_of(node.place) if node and node.place else ()
        if node:
            self.scale.show_value(Pass(node.filter, scale=node.scale))
            kinds = self._own_fields(node.filter, path) | {"": type(node.filter)}
        for name in [name for name, form in self.forms.items() if form.kind is not kinds.get(name)]:
            discard(self.forms.pop(name))
        for index, (name, kind) in enumerate(kinds.items()):
            if name not in self.forms:
                skipped = () if name else ("fragment", "vertex", "uniforms")
                self.forms[name] = (DictForm if name else FilterForm)(
                    session.editor, kind, skip=skipped
                )
                box_of(self._forms).insertWidget(index, self.forms[name])
            self.forms[name].title = self._title.text()
            self.forms[name].bind(session.target, (*path, name) if name else path)

    def _own_fields(self, step: Data, path: Path) -> dict[str, type]:
        """The structs that stand for a shader's uniforms or a plugin's settings."""
        if isinstance(step, PluginFilter) and step.name in PLUGIN_FILTERS:
            return {"settings": PLUGIN_FILTERS[step.name].settings}
        if not isinstance(step, Custom):
            return {}
        uniforms, shown = uniforms_of(self._session.editor, step), self.forms.get("uniforms")
        if (
            uniforms is None
            and shown
            and (shown.target, shown.path[:-1]) == (self._session.target, path)
        ):
            return {"uniforms": shown.kind}  # the fields stay while the shader is broken
        return {"uniforms": _uniform_struct(tuple(uniforms.items()))} if uniforms else {}

    def _show_fault(self) -> None:
        key = self._session.current
        fault = None if key is None else self._previews.faults.get(key)
        self.fault.setText(fault.message[:300] if fault else "")
        self.fault.setVisible(fault is not None and fault.line is None)
