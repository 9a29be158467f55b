"""Typed JSON in, or a message that gives the place, the cause and the likely fix."""

import re
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from assets import limits
from assets.files import as_text, read_bytes
from render.scene import MultiplaneError
from render.scene.declarations import choices
from render.scene.wording import nearest

T = TypeVar("T")
_STEP = re.compile(r"\.([^.\[]+)|\[(\d+|\.\.\.)\]")


def json_text(data: bytes) -> str:
    if len(data) > limits.JSON_CONTAINERS:
        containers = data.count(b"{") + data.count(b"[")
        limits.check_limit(containers, limits.JSON_CONTAINERS, "JSON objects and lists")
    try:
        return as_text(data)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MultiplaneError(f"line {line} is not UTF-8 text; save the file as UTF-8") from None


def decode_json(text: str | bytes, kind: type[T], root: str = "", strict: bool = True) -> T:
    """`root` is the place of this text in a larger document."""
    try:
        value: T = _decoder(kind, strict).decode(text)  # type: ignore[arg-type]
    except msgspec.ValidationError as error:
        if strict and re.match(r"Expected `int[^`]*`, got `float`", str(error)):
            return decode_json(text, kind, root, strict=False)  # scripts write 720 as 720.0
        raise MultiplaneError(_explain_value(str(error), text, kind, root)) from None
    except msgspec.DecodeError as error:
        data = text.encode(errors="replace") if isinstance(text, str) else text
        raise MultiplaneError(_explain_syntax(str(error), data)) from None
    return value


def read_json(file: Path, kind: type[T], limit: int = limits.FILE_BYTES) -> T:
    return decode_json(json_text(read_bytes(file, limit)), kind)


@cache
def _decoder(kind: Any, strict: bool) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, strict=strict)


def _explain_syntax(message: str, data: bytes) -> str:
    if not data.strip():
        return "the file is empty"
    if conflict := re.search(rb"^<<<<<<< ", data, re.MULTILINE):
        offset, cause = conflict.start(), "a merge conflict is still open"
    elif found := re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", message):
        offset, cause = int(found[2]), f"this is not valid JSON: {found[1]}"
    else:
        offset = len(data)
        cause = "the JSON stops before its end" if "truncated" in message else message
    line, column = data.count(b"\n", 0, offset) + 1, offset - data.rfind(b"\n", 0, offset)
    return f"line {line}, column {column}: {cause}"


def _explain_value(message: str, text: str | bytes, kind: Any, root: str) -> str:
    cause, _, path = message.removesuffix("`").rpartition(" - at `$")
    if not cause:
        cause, path = message, ""
    try:
        document = msgspec.json.decode(text) if len(text) < limits.TEXT_BYTES else None
    except msgspec.DecodeError:
        document = None
    types, owner = _follow(path, inspect.type_info(kind), document)
    if found := re.fullmatch(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
        keys = [field.encode_name for each in types for field in getattr(each, "fields", ())]
        cause = f'unknown key "{found[1]}"{nearest(found[1], keys)}'
    elif found := re.fullmatch(r"Invalid (?:enum )?value '(.*)'", cause):
        words = [str(word) for each in types for word in getattr(each, "values", ())]
        cause = f'unknown value "{found[1]}"{nearest(found[1], words)}'
    elif "matching regex '^#" in cause:
        cause = "a colour is written #rrggbb or #rrggbbaa"
    else:
        cause = cause.replace("Object missing required field", "it lacks")
        cause = cause[:1].lower() + cause[1:]
    place = (root + path).lstrip(".") + (f' (in "{owner}")' if owner else "")
    return f"{place}: {cause}" if place else cause


def _follow(path: str, start: inspect.Type, value: Any) -> tuple[list[inspect.Type], str | None]:
    """The types that may stand at `path`, and the id of the nearest object on the way."""
    types, owner = _options(start), None
    for key, index in _STEP.findall(path):
        inner: list[inspect.Type] = []
        for each in types:
            if isinstance(each, inspect.StructType):
                inner += [field.type for field in each.fields if field.encode_name == key]
                if each.tag is not None and key == each.tag_field:
                    inner.append(inspect.LiteralType((str(each.tag),)))
            inner += [getattr(each, n) for n in ("item_type", "value_type") if hasattr(each, n)]
        types = [option for each in inner for option in _options(each)]
        if isinstance(value, list) and index.isdigit():
            value = value[int(index)] if int(index) < len(value) else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, dict):
            owner = value["id"] if isinstance(value.get("id"), str) else owner
            tag = value.get("type")
            types = [each for each in types if tag and getattr(each, "tag", 0) == tag] or types
    return types, owner


def _options(info: inspect.Type) -> list[inspect.Type]:
    return [option for option, _ in choices(info)]
