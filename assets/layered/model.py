"""A layered document, whichever program wrote it. Places are pixels of its canvas."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assets.layered import limits
from assets.limits import IMAGE_PIXELS, check_limit
from assets.readers.aseprite_tags import Tag
from render.geometry import NO_RECT, Rect
from render.scene import MultiplaneError, Rgba8
from render.scene.fields import Blend

Plane = NDArray[np.uint8]
"""One channel, indexed [row, column]."""
EVERYWHERE = 1 << 30
"""A `Node.reach` past any canvas."""
_BLANKS = [0, 0, 0, 0], [0, 0, 0, 255], [255, 255, 255, 0], [255, 255, 255, 255]


def within(rect: Rect, outer: Rect) -> tuple[slice, slice]:
    """The rows and columns of `rect` in an array that spans `outer`."""
    x0, y0, x1, y1 = rect.shifted(-outer.x0, -outer.y0)
    return slice(y0, y1), slice(x0, x1)


def union(rects: Iterable[Rect]) -> Rect:
    return reduce(Rect.union, (rect for rect in rects if not rect.empty), NO_RECT)


def bounds_of(marks: NDArray[np.generic]) -> Rect:
    """Around all that is not zero."""
    rows = np.flatnonzero(marks.any(axis=1))
    if not len(rows):
        return NO_RECT
    columns = np.flatnonzero(marks[rows[0] : rows[-1] + 1].any(axis=0))
    return Rect(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)


class Cel(NamedTuple):
    """What one layer shows in one frame: sRGB with straight alpha, and its top left corner."""

    x: int
    y: int
    pixels: Rgba8

    @property
    def rect(self) -> Rect:
        return Rect(self.x, self.y, self.x + self.pixels.shape[1], self.y + self.pixels.shape[0])

    def part(self, rect: Rect) -> Rgba8:
        """A view of a rectangle that lies inside the cel."""
        return self.pixels[within(rect, self.rect)]

    def cropped(self) -> "Cel":
        """Without its clear border."""
        alpha = self.pixels[..., 3]
        if not alpha.size or all(e.any() for e in (alpha[0], alpha[-1], alpha.T[0], alpha.T[-1])):
            return self
        kept = bounds_of(alpha).shifted(self.x, self.y)
        return EMPTY if kept.empty else Cel(kept.x0, kept.y0, self.part(kept).copy())

    def faded(self, levels: Plane | int) -> "Cel":
        """With its alpha multiplied by `levels`, where 255 is 1."""
        pixels = self.pixels.copy()
        pixels[..., 3] = (pixels[..., 3].astype(np.uint16) * levels + 127) // 255
        return Cel(self.x, self.y, pixels)


EMPTY = Cel(0, 0, np.zeros((0, 0, 4), np.uint8))


class Mask(NamedTuple):
    """How much shows at each place, from 0 to 255."""

    x: int
    y: int
    levels: Plane
    outside: int = 0

    def over(self, rect: Rect) -> Plane:
        own = Rect(0, 0, *self.levels.shape[::-1]).shifted(self.x, self.y)
        levels = np.full(rect.size[::-1], self.outside, np.uint8)
        if not (shared := rect.intersect(own)).empty:
            levels[within(shared, rect)] = self.levels[within(shared, own)]
        return levels


@dataclass(eq=False)
class Node:
    """A layer, or a group of them."""

    key: str
    """It stays the same from one save to the next. A node that we add has a dot in its key."""
    name: str
    visible: bool = True
    locked: bool = False
    opacity: float = 1
    blend: Blend = "alpha"
    """Here `multiply` and `multiplyOver` both show the source where nothing is below."""
    cels: list[Cel] = field(default_factory=lambda: [EMPTY])
    """One for each frame."""
    masks: list[Mask] = field(default_factory=list)
    is_group: bool = False
    children: list["Node"] = field(default_factory=list)
    """Back to front."""
    pass_through: bool = False
    """Its children blend with what is below the group."""
    clipped: bool = False
    """It shows only on the nearest sibling below that is not clipped."""
    inherits_alpha: bool = False
    """It shows only on its siblings below, all taken together."""
    adjusts: bool = False
    """It has no picture, and recolours what is below in a way that we do not compute."""
    adjusted_by: list["Node"] = field(default_factory=list)
    approximate: bool = False
    """The program may show it in other colours than we do."""
    reach: int = 0
    """The program may draw what we do not, up to so many pixels around it."""

    @property
    def rect(self) -> Rect:
        return union(cel.rect for node in walk([self]) for cel in node.cels)

    def rect_in(self, frame: int) -> Rect:
        return union(node.cels[frame].rect for node in walk([self]) if not node.is_group)

    @property
    def blends_outward(self) -> bool:
        """Whether it, or what passes through it, meets what is below by a mode but `alpha`."""
        passing = self.pass_through and any(child.blends_outward for child in self.children)
        return self.blend != "alpha" or passing


def walk(nodes: Iterable[Node], visible_only: bool = False) -> Iterator[Node]:
    """Back to front, each group before its children."""
    for node in nodes:
        if node.visible or not visible_only:
            yield node
            yield from walk(node.children, visible_only)


def with_backdrops(
    nodes: list[Node], below: tuple[Node, ...] = ()
) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """As `walk`, each with the nodes that it is blended onto."""
    for node in nodes:
        yield node, below
        yield from with_backdrops(node.children, below if node.pass_through else ())
        below += (node,)


class SliceKey(NamedTuple):
    """A marked part of the canvas, from one frame on. The pivot is measured from its corner."""

    frame: int
    rect: Rect
    pivot: tuple[int, int] | None = None


class Slice(NamedTuple):
    """A named part of an Aseprite document."""

    name: str
    keys: list[SliceKey]


class Document:
    """The layers of one file. A reader builds the tree, and leaves unpacking to `decoders`."""

    def __init__(self, width: int, height: int) -> None:
        if width < 1 or height < 1:
            raise MultiplaneError(f"its canvas is {width}×{height} pixels")
        check_limit(width * height, IMAGE_PIXELS, "pixels")
        self.canvas = Rect(0, 0, width, height)
        self.layers: list[Node] = []
        """Back to front."""
        self.durations = [0.1]
        """Of each frame, in seconds."""
        self.tags: list[Tag] = []
        self.slices: dict[str, Slice] = {}
        self.pixel_art = False
        self.notes: dict[str, None] = {}
        self.decoders: list[Callable[[], None]] = []
        """Each fills in one node. They may run side by side."""
        self.finish: Callable[[], None] = lambda: None
        """The reader's own last step, once all is decoded."""
        self.merged: Callable[[], Rgba8 | None] = lambda: None
        """The program's own picture of the canvas, if the file has one."""
        self.check_everywhere = False
        """Compare all of the canvas with that picture, and not only the approximate layers."""
        self._keys: Counter[str] = Counter()
        self._nodes = self._pixels = 0

    def new_node(self, name: str, own_id: str, depth: int) -> Node:
        """Its key is the format's id, or else the name. Repeats are counted from the back."""
        self._nodes += 1
        check_limit(self._nodes, limits.LAYERS, "layers")
        check_limit(depth, limits.NESTING, "levels of groups")
        return Node(self.new_key(own_id or name), name.rstrip("\0"))

    def new_key(self, name: str) -> str:
        key = re.sub(r"\W+", "-", name[:100]).strip("-") or "unnamed"
        self._keys[key] += 1
        return key if self._keys[key] == 1 else f"{key}~{self._keys[key]}"

    def spend(self, width: int, height: int) -> None:
        """Counts a picture against the limits, before it is unpacked."""
        count = max(width, 0) * max(height, 0)
        check_limit(count, IMAGE_PIXELS, "pixels in one layer")
        self._pixels += count
        check_limit(self._pixels, limits.PIXELS, "pixels over all layers")

    def trusted_picture(self) -> Rgba8 | None:
        """The merged picture, unless it is the blank that writers put in when they cannot draw."""
        pixels = self.merged()
        if pixels is None or pixels[0, 0].tolist() not in _BLANKS:
            return pixels
        return None if (pixels == pixels[0, 0]).all() else pixels

    def release_file(self) -> None:
        """Drops the reader's functions, and with them the file's bytes."""
        self.decoders, self.finish, self.merged = [], lambda: None, lambda: None

    def note(self, verdict: str, node: Node, what: str) -> None:
        self.notes[f'{verdict}: "{node.name}", {what}.'] = None
