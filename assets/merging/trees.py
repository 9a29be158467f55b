"""Merges layers and entities by id: which exist, where each stands, and its values."""

from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from assets.merging.conflicts import Cause, Conflict
from assets.merging.order import merge_order
from assets.merging.values import ABSENT, ValueMerger
from render.scene import LayerData
from render.scene.references import map_references, may_refer

NodeKey = tuple[str, str]
"""("layer" or "entity", id), since the two have separate sets of ids."""
ROOT: NodeKey = "scene", ""
_HOLDS = {"layer": "entities", "entity": "children"}
_TRANSFORM = "position", "rotation", "scale", "skew"


class Node(NamedTuple):
    """A layer or an entity without what it holds, and the key of what holds it."""

    value: Any
    parent: NodeKey


class FlatTree:
    """Layers and entities by key, each parent before its children, and each one's children.

    What is `left_out` is only listed among its parent's children: it has no node.
    """

    def __init__(self, layers: Sequence[LayerData], left_out: Container[NodeKey] = ()) -> None:
        self._left_out = left_out
        self.nodes: dict[NodeKey, Node] = {}
        self.children: dict[NodeKey, list[NodeKey]] = {}
        self._add(layers, "layer", ROOT)

    def _add(self, members: Sequence[Any], kind: str, parent: NodeKey) -> None:
        keys = self.children[parent] = [(kind, member.id) for member in members]
        for key, member in zip(keys, members, strict=True):
            if key in self._left_out:
                continue
            held = getattr(member, _HOLDS[kind])
            self.nodes[key] = Node(
                replace(member, **{_HOLDS[kind]: ()}) if held else member, parent
            )
            if held:
                self._add(held, "entity", key)


class TreeMerger:
    """Merges three trees into `nodes`, and adds to `conflicts`. Ours wins each conflict.

    An entity ends up under the parent that one of the sides gave it, or not at all.
    """

    def __init__(self, sides: Sequence[Sequence[LayerData]], conflicts: list[Conflict]) -> None:
        """`sides` are the base, ours and theirs."""
        self._untouched = dict(_untouched("layer", *sides))
        self._trees = [FlatTree(layers, self._untouched) for layers in sides]
        self._base, self._ours, self._theirs = (tree.nodes for tree in self._trees)
        self._conflicts = conflicts
        self.nodes: dict[NodeKey, Node] = {}
        for key in self._ours | self._theirs:
            self._merge_node(key)
        for key in self._newly_named(self._ours):
            if key in self._ours and key not in self.nodes:
                self._keep(key)
        for key in self._newly_named(self._theirs):
            if key in self._theirs and key not in self.nodes:
                self._report(key, Cause.REMOVED_BY_US)
        while strays := list(self._strays()):
            for key in strays:
                self._settle(key)

    def layers(self) -> tuple[LayerData, ...]:
        """The merged tree, with screen layers last."""
        return tuple(sorted(self._built(ROOT), key=lambda layer: layer.space == "screen"))

    def _merge_node(self, key: NodeKey) -> None:
        base, ours, theirs = (tree.nodes.get(key) for tree in self._trees)
        if theirs in (base, ours) or ours == base:
            if node := theirs if ours == base else ours:
                self.nodes[key] = node
        elif ours is None:
            self._report(key, Cause.REMOVED_BY_US)
        elif theirs is None:
            self._keep(key)
        else:
            self._merge_changes(key, base, ours, theirs)

    def _merge_changes(self, key: NodeKey, base: Node | None, ours: Node, theirs: Node) -> None:
        found: list[Conflict] = []
        merger = ValueMerger(title(key, ours), found)
        value = merger.merge(base.value if base else ABSENT, ours.value, theirs.value)
        parents = (base and base.parent, ours.parent, theirs.parent)
        self.nodes[key] = Node(value, merger.merge(*parents, ("parent",)))
        self._conflicts += found
        disputed = {conflict.path[0] for conflict in found if conflict.path}
        if ours.parent != theirs.parent and disputed & {"parent", *_TRANSFORM}:
            self._place_as_ours(key)

    def _place_as_ours(self, key: NodeKey) -> None:
        """A transform means something only under the parent that it was set for."""
        ours = self._ours[key]
        transform = {name: getattr(ours.value, name) for name in _TRANSFORM}
        self.nodes[key] = Node(replace(self.nodes[key].value, **transform), ours.parent)

    def _keep(self, key: NodeKey) -> None:
        self.nodes[key] = self._ours[key]
        self._report(key, Cause.REMOVED_BY_THEM)

    def _newly_named(self, side: dict[NodeKey, Node]) -> Iterator[NodeKey]:
        """The entities that a side's changes refer to, as a mask does."""
        for key, node in side.items():
            if node != (old := self._base.get(key)) and key in self.nodes:
                names = _references(node) - (_references(old) if old else set())
                yield from (("entity", name) for name in sorted(names))

    def _strays(self) -> Iterator[NodeKey]:
        """What has lost its parent, or is its own ancestor since both sides moved things."""
        for key, node in self.nodes.items():
            if node.parent != ROOT and node.parent not in self.nodes:
                yield key
            elif key in self._ours and node.parent != self._ours[key].parent:
                above: set[NodeKey] = set()
                while node.parent in self.nodes and node.parent not in above:
                    above.add(node.parent)
                    node = self.nodes[node.parent]
                if key in above:
                    yield key

    def _settle(self, key: NodeKey) -> None:
        parent = self.nodes[key].parent
        if key not in self._ours:
            del self.nodes[key]
            self._report(key, Cause.NO_PLACE)
        elif parent != self._ours[key].parent:
            self._place_as_ours(key)
            self._report(key, Cause.NO_PLACE)
        elif parent not in self.nodes:
            self._keep(parent)

    def _built(self, parent: NodeKey) -> Iterator[Any]:
        base, ours, theirs = (tree.children.get(parent, []) for tree in self._trees)
        members = {*ours, *theirs}
        members -= {
            key
            for key in members.difference(self._untouched)
            if key not in self.nodes or self.nodes[key].parent != parent
        }
        order, disputed = merge_order(base, ours, theirs, members)
        for key in disputed:
            self._report(key, Cause.BOTH_CHANGED, "its place in the order")
        for key in order:
            if whole := self._untouched.get(key):
                yield whole
                continue
            value = self.nodes[key].value
            if any(key in tree.children for tree in self._trees):
                value = replace(value, **{_HOLDS[key[0]]: tuple(self._built(key))})
            yield value

    def _report(self, key: NodeKey, cause: Cause, detail: str = "") -> None:
        node = self._ours.get(key) or self._theirs[key]
        self._conflicts.append(Conflict(title(key, node), cause, detail=detail))


def _untouched(
    kind: str, base: Sequence[Any], ours: Sequence[Any], theirs: Sequence[Any]
) -> Iterator[tuple[NodeKey, Any]]:
    """The subtrees that are equal on all sides, under one parent. They are taken whole."""
    our_members, their_members = ({each.id: each for each in side} for side in (ours, theirs))
    for old in base:
        our, their = our_members.get(old.id), their_members.get(old.id)
        if old == our == their:
            yield (kind, old.id), their
        elif our and their:
            yield from _untouched("entity", *(getattr(x, _HOLDS[kind]) for x in (old, our, their)))


def title(key: NodeKey, node: Node) -> str:
    name = node.value.name
    return f'{key[0]} "{key[1]}"' + (f" ({name})" if name not in ("", key[1]) else "")


def _references(node: Node) -> set[str]:
    named: dict[str, str] = {}
    for component in filter(may_refer, getattr(node.value, "components", {}).values()):
        map_references(component, lambda name: named.setdefault(name, name))
    return set(named)
