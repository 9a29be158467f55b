"""Values that may be absent, or of one of several types."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any

import msgspec
from msgspec import inspect as types
from PySide6.QtWidgets import QWidget

from editor.widgets.controls import ComboBox, box_of, discard, hbox, squeezable, vbox
from editor.widgets.field import FieldBinding, FieldEditor
from editor.widgets.numbers import NumberBox
from editor.widgets.rows import BUTTON, FormRow, StructRows
from editor.widgets.simple import CheckBox
from editor.widgets.spec import FieldSpec, fields_of, spec_of, starting_value, words
from render.scene import Gradient, Property, Stop
from render.scene.fields import Color, Number, Whole, about


class OptionalField(FieldEditor):
    """A check box beside the value's editor. Unchecked, it shows the inherited value."""

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__(spec, link)
        self.tick = CheckBox(f"Set {spec.label.lower()}")
        self.tick.clicked.connect(lambda on: link.set(self._switched_on() if on else None))
        self.inner = link.field(replace(spec, optional=False))
        self.below = self.inner.below
        squeezable(self.inner)
        hbox(self.tick, self.inner, on=self)

    def number_boxes(self) -> list[NumberBox]:
        return self.inner.number_boxes()

    def display(self) -> None:
        present = [value for value in self.values if value is not None]
        self.tick.show_state(bool(present), mixed=0 < len(present) < len(self.values))
        inherited = None if present else self.link.form.inherited(self.link.path)
        known = bool(present) or inherited is not None
        self.inner.setEnabled(bool(present))
        self.inner.setMaximumHeight(1000 if known else 0)
        if self.below is not None:
            self.below.setVisible(bool(present))
        if known:
            self.inner.show_values(present or [inherited])

    def _switched_on(self) -> Any:
        start = self.link.form.inherited(self.link.path)
        if start is None:
            start = starting_value(self.spec)
            if start == (0, 0) and self.spec.hints.get("unit") == "px":
                start = (64.0, 64.0)
        return (lambda old: start if old is None else old) if self.mixed else start


class UnionField(FieldEditor):
    """A choice of type, with that type's editor below."""

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__(spec, link)
        assert isinstance(spec.type, types.UnionType)
        parts = [spec.part(kind) for kind in spec.type.types]
        self._kinds: list[FieldSpec | None] = [*parts, *[None] * spec.optional]
        self._rows: dict[int, FormRow | StructRows] = {}
        self.box = ComboBox(f"{spec.label} type")
        self.box.addItems([_type_title(kind) for kind in self._kinds])
        self.box.activated.connect(self._convert)
        hbox(self.box, on=self)
        self.below = self._holder = vbox()

    def display(self) -> None:
        samples = {type(value): value for value in self.values}.values()
        found = {self._index_of(value) for value in samples}
        index = found.pop() if len(found) == 1 else -1
        self.box.setCurrentIndex(index)
        kind = self._kinds[index] if index >= 0 else None
        if kind is not None and index not in self._rows:
            link = self.link.indented()
            if isinstance(kind.type, types.StructType):
                self._rows[index] = StructRows(kind.type.cls, link)
            else:
                self._rows[index] = FormRow(link.field(kind), _type_title(kind))
            box_of(self._holder).addWidget(self._rows[index])
        for at, row in self._rows.items():
            row.setVisible(at == index)
        self._holder.setVisible(kind is not None)
        if kind is not None:
            self._rows[index].show_values(self.values)

    def _index_of(self, value: Any) -> int:
        return next((at for at, kind in enumerate(self._kinds) if _is_a(value, kind)), -1)

    def _convert(self, index: int) -> None:
        kind, old = self._kinds[index], self.value
        if kind is None:
            self.link.set(None)
        elif self.mixed or not _is_a(old, kind):
            new = starting_value(kind)
            if isinstance(new, Gradient):
                color = old if isinstance(old, str) else "#ffffff"
                new = Gradient((Stop(0.0, color), Stop(1.0, "#000000")))
            elif isinstance(old, Gradient):
                new = old.stops[0].color
            self.link.set(new)


_PLAIN: dict[type, tuple[str, tuple[type, ...]]] = {
    types.BoolType: ("Switch", (bool,)),
    types.IntType: ("Number", (int,)),
    types.FloatType: ("Number", (int, float)),
    types.StrType: ("Text", (str,)),
    types.TupleType: ("List", (tuple,)),
    types.VarTupleType: ("List", (tuple,)),
}


def _is_a(value: Any, spec: FieldSpec | None) -> bool:
    if spec is None:
        return value is None
    if isinstance(spec.type, types.StructType):
        return type(value) is spec.type.cls
    if isinstance(spec.type, types.LiteralType):
        return value in spec.type.values
    return type(value) in _PLAIN[type(spec.type)][1]


def _type_title(spec: FieldSpec | None) -> str:
    if spec is None:
        return "None"
    if isinstance(spec.type, types.StructType):
        return words(spec.type.cls.__name__)
    if isinstance(spec.type, types.LiteralType):
        return words(" or ".join(map(str, spec.type.values)))
    return words(spec.editor) or _PLAIN[type(spec.type)][0]


class SwitchingField(FieldEditor):
    """A field that replaces its inner editor when the value's type changes."""

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__(spec, link)
        self.inner: FieldEditor | None = None
        self._form: Any = None
        hbox(on=self)

    def annotation(self) -> Any:
        """The type to edit the present value as."""
        raise NotImplementedError

    def number_boxes(self) -> list[NumberBox]:
        return self.inner.number_boxes() if self.inner else []

    def display(self) -> None:
        annotation = self.annotation()
        if self.inner is None or annotation != self._form:
            if self.inner is not None:
                discard(self.inner)
            self._form = annotation
            self.inner = self.link.field(spec_of(annotation, self.spec.name))
            box_of(self).addWidget(self.inner)
            self.inner.show()
        self.inner.show_values(self.values)


class UniformField(SwitchingField):
    """Edits a shader uniform as a check box, a number or a vector, to match its value."""

    def annotation(self) -> Any:
        forms = {uniform_annotation(value) for value in self.values}
        return forms.pop() if len(forms) == 1 else Any


def uniform_annotation(value: Any) -> Any:
    if not isinstance(value, tuple):
        return bool if isinstance(value, bool) else Number
    plain = 0 < len(value) <= 16 and not any(isinstance(item, bool) for item in value)
    return tuple[(Number,) * len(value)] if plain else Any  # type: ignore[misc]


_PROPERTY_TYPES: dict[str, Any] = {
    "string": str,
    "int": Whole,
    "float": Number,
    "bool": bool,
    "color": Color,
    "file": Annotated[str, about("", editor="file", path=True)],
    "entity": Annotated[str, about("", editor="entity")],
    "json": Any,
}


class _PropertyValue(SwitchingField):
    properties: Sequence[Property] = ()

    def annotation(self) -> Any:
        first = self.properties[0]
        annotation = _PROPERTY_TYPES[first.type]
        with suppress(msgspec.ValidationError):
            if all(item.type == first.type for item in self.properties):
                msgspec.convert(list(self.values), list[annotation])  # type: ignore[valid-type]
                return annotation
        return Any


class PropertyField(FieldEditor):
    """A name and a type, with the value's editor below."""

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__(spec, link)
        specs = fields_of(Property)
        self.name = link.child("name").field(specs["name"])
        self.type = ComboBox("Type")
        self.type.addItems([words(name) for name in _PROPERTY_TYPES])
        self.type.activated.connect(self._retype)
        squeezable(self.name)
        hbox(self.name, self.type, on=self)
        self.entry = _PropertyValue(specs["value"], link.indented().child("value"))
        self.below = self._row = FormRow(self.entry, button=_gap())

    def display(self) -> None:
        self.name.show_values([item.name for item in self.values])
        kinds = {item.type for item in self.values}
        self.type.setCurrentIndex(
            list(_PROPERTY_TYPES).index(kinds.pop()) if len(kinds) == 1 else -1
        )
        self.entry.properties = self.values
        self._row.show_values([item.value for item in self.values])

    def _retype(self, index: int) -> None:
        name = list(_PROPERTY_TYPES)[index]

        def retyped(old: Property) -> Property:
            annotation = _PROPERTY_TYPES[name]
            value = str(old.value) if name == "string" else old.value
            try:
                value = msgspec.convert(value, annotation, strict=False)
            except msgspec.ValidationError:
                value = starting_value(spec_of(annotation))
            return msgspec.structs.replace(old, type=name, value=value)

        self.link.set(retyped if self.mixed else retyped(self.value))


def _gap() -> QWidget:
    gap = QWidget()
    gap.setFixedWidth(BUTTON)
    return gap
