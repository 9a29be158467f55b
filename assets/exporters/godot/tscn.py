"""Godot's text format for scenes and resources."""

import base64
import hashlib
import math
import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from render.geometry import Affine

ID_KEY = "metadata/multiplane_id"
_NOT_IN_NAMES = re.compile(r'[.:@/"%\x00-\x1f\ud800-\udfff]')
_ESCAPED = re.compile(r'["\\\x00-\x1f\x7f\ud800-\udfff]')
_NAMED = re.compile(rf'\n\[node name=(".*?") .*\]\r?\n{ID_KEY} = (".*")\r?$', re.MULTILINE)
_LARGEST_FLOAT, _LARGEST_INT = 3e38, 2**63 - 1


class Raw(NamedTuple):
    """A value that is already in Godot's syntax."""

    text: str


class File(NamedTuple):
    """A resource in a file of its own, by its path from the scene."""

    type: str
    path: str


@dataclass
class Resource:
    """A resource within the scene's file. Its id follows from its key alone."""

    type: str
    key: str
    values: dict[str, Any] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Node:
    """A node of the scene. A value may be a function, which is called when the file is written."""

    type: str
    name: str
    values: dict[str, Any] = field(default_factory=dict)
    id: str | None = None
    """Of the layer or entity that it stands for."""
    group: str = ""
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)

    def add(self, type: str, name: str, id: str | None = None, /, **values: Any) -> "Node":
        self.children.append(Node(type, name, values, id, parent=self))
        return self.children[-1]

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def path_to(self, other: "Node") -> str:
        own, wanted = self._lineage(), other._lineage()
        shared = sum(a is b for a, b in zip(own, wanted, strict=False))
        steps = [".."] * (len(own) - shared) + [node.name for node in wanted[shared:]]
        return "/".join(steps) or "."

    def _lineage(self) -> list["Node"]:
        return [*(self.parent._lineage() if self.parent else ()), self]


class PathTo(NamedTuple):
    """A NodePath, with an optional property at its end."""

    start: Node
    end: Node
    property: str = ""


def script(name: str) -> File:
    return File("Script", f"scripts/{name}.gd")


def digest(key: object) -> str:
    return hashlib.sha256(ascii(key).encode()).hexdigest()[:10]


def built(type: str, *numbers: float) -> Raw:
    return Raw(f"{type}({', '.join(map(_number, numbers))})")


def vector(*numbers: float) -> Raw:
    return built(f"Vector{len(numbers)}", *numbers)


def color(red: float, green: float, blue: float, alpha: float = 1) -> Raw:
    return built("Color", red, green, blue, alpha)


def rect(left: float, top: float, right: float, bottom: float) -> Raw:
    return built("Rect2", left, top, right - left, bottom - top)


def points(pairs: Any) -> Raw:
    return built("PackedVector2Array", *(number for pair in pairs for number in pair))


def packed_bytes(data: bytes) -> Raw:
    return Raw(f'PackedByteArray("{base64.b64encode(data).decode()}")')


def placement(matrix: Affine) -> dict[str, Any]:
    """A Node2D's properties. A mirror goes into the y scale."""
    a, b, c, d, x, y = matrix
    flip, turn = -1 if matrix.determinant < 0 else 1, math.atan2(b, a)
    return {
        "position": vector(x, y),
        "rotation": turn,
        "scale": vector(math.hypot(a, b), flip * math.hypot(c, d)),
        "skew": math.remainder(math.atan2(-c * flip, d * flip) - turn, math.tau),
    }


def quoted(text: str) -> str:
    return f'"{_ESCAPED.sub(_escaped, text)}"'


def _escaped(found: re.Match[str]) -> str:
    code = ord(found[0])
    if found[0] in '"\\':
        return "\\" + found[0]
    # Godot's strings hold no zero, and no half of a surrogate pair.
    return f"\\u{code if 0 < code < 0xD800 else 0xFFFD:04x}"


def names_in(scene: str) -> set[tuple[str, str]]:
    """The quoted name and id of each layer and entity in an earlier export."""
    return set(_NAMED.findall(scene))


def scene_text(root: Node, earlier: Set[tuple[str, str]] = frozenset()) -> str:
    """Of namesakes, the one that had the plain name in the `earlier` export keeps it."""
    writer, nodes = _Writer(), list(root.walk())
    paths: dict[Node | None, str] = {}
    for parent in (node for node in nodes if node.children):
        _name_children(parent, earlier)
        paths[parent] = quoted(root.path_to(parent))
    sections = [writer.node(node, paths.get(node.parent)) for node in nodes]
    head = "[gd_scene format=4]\n"
    return "\n".join([head, *writer.files.values(), *writer.resources.values(), *sections])


def resource_text(type: str, values: dict[str, Any]) -> str:
    writer = _Writer()
    body = writer.section("[resource]", values)
    return "\n".join([f'[gd_resource type="{type}" format=4]\n', *writer.resources.values(), body])


def _name_children(node: Node, earlier: Set[tuple[str, str]]) -> None:
    renamed = {}
    for child in node.children:
        child.name = _NOT_IN_NAMES.sub("_", child.name).strip() or "_"
        renamed[child] = not earlier or (quoted(child.name), quoted(child.id or "")) not in earlier
    taken: set[str] = set()
    for child in sorted(node.children, key=lambda each: (each.id is None, renamed[each])):
        plain, number = child.name, 1
        had_suffix = earlier and renamed[child] and _had_suffix(child, earlier)
        if child.id is not None and (plain in taken or had_suffix):
            child.name = _with_suffix(child)
        while child.name in taken:
            number += 1
            child.name = f"{plain}{number}"
        taken.add(child.name)


def _with_suffix(node: Node) -> str:
    return f"{node.name} {digest(node.id)[:6]}"


def _had_suffix(node: Node, earlier: Set[tuple[str, str]]) -> bool:
    return (quoted(_with_suffix(node)), quoted(node.id or "")) in earlier


@lru_cache(maxsize=4096)
def _number(value: float) -> str:
    return f"{min(max(value, -_LARGEST_FLOAT), _LARGEST_FLOAT) + 0:.9g}"


class _Writer:
    """Writes values, and collects the resources that they use, each after those that it uses."""

    def __init__(self) -> None:
        self.files: dict[str, str] = {}
        self.resources: dict[str, str] = {}

    def node(self, node: Node, parent: str | None) -> str:
        """`parent` is the quoted path to it."""
        head = f'[node name={quoted(node.name)} type="{node.type}"'
        if parent:
            head += f" parent={parent}"
        # A script's own properties exist only once it is set.
        values: dict[str, Any] = {ID_KEY: node.id, "script": None} | node.values
        links = [name for name, value in values.items() if type(value) in (Node, list)]
        links = [name for name in links if _is_link(values[name])]
        for name in links:
            ends = values[name]
            many = isinstance(ends, list)
            values[name] = [PathTo(node, end) for end in ends] if many else PathTo(node, ends)
        if links:
            head += f" node_paths=PackedStringArray({', '.join(map(quoted, links))})"
        if node.group:
            head += f" groups=[{quoted(node.group)}]"
        return self.section(head + "]", values)

    def section(self, head: str, values: dict[str, Any]) -> str:
        lines = [
            f"{name} = {self.value(value)}\n" for name, value in values.items() if value is not None
        ]
        return f"{head}\n{''.join(lines)}"

    def value(self, value: Any) -> str:
        match value:
            case Raw():
                return value.text
            case bool():
                return "true" if value else "false"
            case int() if abs(value) <= _LARGEST_INT:
                return str(value)
            case int() | float():
                return repr(float(value))
            case str():
                return quoted(value)
            case File():
                if (id := _id(value.type, value.path)) not in self.files:
                    path = quoted(value.path)
                    self.files[id] = f'[ext_resource type="{value.type}" path={path} id="{id}"]\n'
                return f'ExtResource("{id}")'
            case Resource():
                if (id := _id(value.type, value.key)) not in self.resources:
                    head = f'[sub_resource type="{value.type}" id="{id}"]'
                    self.resources[id] = self.section(head, value.values)
                return f'SubResource("{id}")'
            case PathTo(start, end, property):
                return f"NodePath({quoted(start.path_to(end) + (property and ':' + property))})"
            case None:
                return "null"
            case dict():
                pairs = (f"{self.value(key)}: {self.value(item)}" for key, item in value.items())
                return f"{{{', '.join(pairs)}}}"
            case list() | tuple():
                return f"[{', '.join(map(self.value, value))}]"
        return self.value(value())


@lru_cache(maxsize=4096)
def _id(type: str, key: str) -> str:
    return f"{type}_{digest(key)}"


def _is_link(value: Any) -> bool:
    return type(value[0] if type(value) is list and value else value) is Node
