"""Which editor a declaration gets."""

from msgspec import inspect as types

from editor.widgets.alternatives import OptionalField, PropertyField, UnionField
from editor.widgets.curve import CurveField
from editor.widgets.field import FieldBinding, FieldEditor
from editor.widgets.gradient import StopsField
from editor.widgets.light_fields import LitLayersField, NormalMapField
from editor.widgets.lists import DictField, ListField
from editor.widgets.numbers import NumberField, VectorField
from editor.widgets.pickers import KNOWN_NAMES, EntityField, NameField, PathField
from editor.widgets.rows import StructField
from editor.widgets.scale import ScaleField
from editor.widgets.simple import (
    BoolField,
    ChoiceField,
    ColorField,
    JsonField,
    NumberListField,
    ParagraphField,
    TextField,
)
from editor.widgets.spec import FieldSpec
from render.scene import Property, Stop

_NUMBERS = (types.IntType, types.FloatType)
_EDITORS: dict[str, type[FieldEditor]] = {"curve": CurveField}
"""By the `editor` hint of `about`, for a whole value of any type. List a new widget here."""
_TEXT_EDITORS: dict[str, type[FieldEditor]] = {
    "color": ColorField,
    "multiline": ParagraphField,
    "glsl": ParagraphField,
    "entity": EntityField,
}


def field_for(spec: FieldSpec, link: FieldBinding) -> FieldEditor:
    if editor := _EDITORS.get(spec.editor):
        return OptionalField(spec, link) if spec.optional else editor(spec, link)
    kind = spec.type
    match kind:
        case types.IntType() | types.FloatType():
            return NumberField(spec, link)
        case types.BoolType() if not spec.optional:
            return BoolField(spec, link)
        case types.BoolType() | types.LiteralType():
            return ChoiceField(spec, link)
        case types.UnionType() if spec.editor == "layers":
            return LitLayersField(spec, link)
        case types.UnionType():
            return UnionField(spec, link)
        case types.StrType() if not (spec.optional and spec.editor == "color"):
            return _text_field(spec, link)
        case _ if spec.optional:
            return OptionalField(spec, link)
        case types.StructType(cls=cls):
            return PropertyField(spec, link) if cls is Property else StructField(spec, link, cls)
        case types.TupleType():
            items = [spec.part(item) for item in kind.item_types]
            if all(isinstance(item.type, _NUMBERS) for item in items):
                linked = spec.name == "scale" and len(items) == 2
                return (ScaleField if linked else VectorField)(spec, link, items)
        case types.VarTupleType():
            item = spec.part(kind.item_type)
            if getattr(item.type, "cls", None) is Stop:
                return StopsField(spec, link)
            if not isinstance(item.type, _NUMBERS):
                return ListField(spec, link)
            if kind.min_length and kind.min_length == kind.max_length:
                return VectorField(spec, link, [item] * kind.min_length)
            return NumberListField(spec, link)
        case types.DictType():
            return DictField(spec, link)
    return JsonField(spec, link)


def _text_field(spec: FieldSpec, link: FieldBinding) -> FieldEditor:
    if spec.hints.get("path"):
        return (NormalMapField if spec.name == "normal_map" else PathField)(spec, link)
    if options := KNOWN_NAMES.get((spec.owner, spec.name)):
        return NameField(spec, link, options)
    return _TEXT_EDITORS.get(spec.editor, TextField)(spec, link)
