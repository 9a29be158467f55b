"""Gives nodes their depths, so that a player only sorts siblings."""

from typing import NamedTuple

from msgspec.structs import replace

from assets.exporters.live.compilation import Compilation
from assets.exporters.live.model import Node, Track, walk

_BEFORE_ALL = -(2**30)


class _Depth(NamedTuple):
    """A number, plus the value of a track if `keyed` is the id of an entity with one."""

    fixed: float = 0
    keyed: str = ""


_GROUND = _Depth()


class Depths:
    """Works out depths, which count across a layer or a group.

    What its depth takes out of its parent's turn is drawn by a copy of its ancestors.
    """

    def __init__(self, work: Compilation) -> None:
        self._work = work
        self._tracks: dict[str, Track] = {}

    def arranged(self, nodes: list[Node], inherited: _Depth = _GROUND) -> list[Node]:
        """The topmost nodes of a layer or a group, with such copies."""
        return [part for node in nodes for part in self._parts(node, inherited)]

    def _parts(self, top: Node, inherited: _Depth) -> list[Node]:
        depths: dict[str, _Depth] = {}
        self._measure(top, inherited, depths)
        if not top.children:
            return [self._placed(top, depths[top.id])]
        used = [*dict.fromkeys(depths[node.id] for node in _drawn(top))] or [depths[top.id]]
        main = depths[top.id] if depths[top.id] in used else used[0]
        if len(used) > 1:
            self._work.job.note(
                f'Approximated: Parts of "{top.name or top.id}" have another depth, '
                "so they stay behind if the game moves it."
            )
        parts = {depth: top if depth == main else _lifted(top, depth, depths) for depth in used}
        return [self._placed(part, depth) for depth, part in parts.items() if part]

    def _measure(self, node: Node, inherited: _Depth, depths: dict[str, _Depth]) -> None:
        if track := node.tracks.pop("depth", None):
            self._tracks[node.id] = track
        depths[node.id] = own = self._depth_of(node, inherited)
        if not (node.is_mask or self._work.world.row(node.id) in self._work.content.groups):
            for child in node.children:
                self._measure(child, own, depths)
            return
        within = self._depth_of(node, _GROUND)
        node.children = self.arranged(node.children, within)
        level = self._placed(Node(id=f"{node.id}@own", z_index=_BEFORE_ALL), within)
        if node.art and any(c.depth < level.depth or "depth" in c.tracks for c in node.children):
            # A child may go behind the group's own art, so that art becomes a child too.
            level.art, level.light, level.emission = node.art, node.light, node.emission
            level.tracks |= {name: t for name, t in node.tracks.items() if name == "emission"}
            node.art, node.light, node.children = [], None, [level, *node.children]
        depths |= {each.id: own for each in walk(node.children)}

    def _depth_of(self, node: Node, inherited: _Depth) -> _Depth:
        order = self._work.world.component(self._work.world.row(node.id), "order")
        if order is None or order.depth is None:
            return inherited
        base = inherited if order.relative else _GROUND
        if node.id not in self._tracks:
            return base._replace(fixed=base.fixed + order.depth)
        if base.keyed:
            self._work.job.note(
                f'Approximated: The depth of "{node.name or node.id}" follows its own keys, '
                "and not its parent's too."
            )
        return _Depth(self._at_start(base), node.id)

    def _at_start(self, depth: _Depth) -> float:
        return depth.fixed + (self._tracks[depth.keyed].keys[0][1] if depth.keyed else 0)

    def _placed(self, node: Node, depth: _Depth) -> Node:
        node.depth = round(self._at_start(depth), 6)
        if track := self._tracks.get(depth.keyed):
            keys = [[time, round(value + depth.fixed, 6)] for time, value in track.keys]
            node.tracks = node.tracks | {"depth": replace(track, keys=keys)}
        return node


def _drawn(node: Node) -> list[Node]:
    """Those that have art, but for masks: a group finds its mask by its id."""
    if node.is_mask:
        return []
    return [node] * bool(node.art) + [each for child in node.children for each in _drawn(child)]


def _lifted(node: Node, depth: _Depth, depths: dict[str, _Depth]) -> Node | None:
    """Takes the art at this depth out of a tree, into a copy of the nodes that hold it."""
    if node.is_mask:
        return None
    children = list(filter(None, (_lifted(child, depth, depths) for child in node.children)))
    own = depths[node.id] == depth and bool(node.art or node.group)
    if not (own or children):
        return None
    name = f"{node.id}@{depth.fixed:g}" + f"+{depth.keyed}" * bool(depth.keyed)
    copy = replace(node, id=name, children=children, art=[], group=None, light=None, sound=None)
    copy = replace(copy, occluder=None, marker=None, properties={}, components={})
    if own:
        copy.art, copy.group, copy.light = node.art, node.group, node.light
        node.art, node.group, node.light = [], None, None
    return copy
