"""A layered document as art for sprites: flattened, or one part such as `art.psd#12`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from assets import limits
from assets.layered.compositing import flattened
from assets.layered.loading import decoding, load, outline
from assets.layered.model import Cel, Document, Slice, SliceKey, union, walk
from assets.layered.parts import ASEPRITE_SUFFIXES
from assets.readers.aseprite_tags import tagged
from render.geometry import Rect
from render.scene import AssetError, Rgba8, Sheet, SheetFrame, nearest

MASK_SUFFIX = ".mask"
"""After a group's key, it names the group's mask."""


def canvas_size(file: Path) -> tuple[int, int]:
    return outline(file).canvas.size


def frame_count(file: Path) -> int:
    return len(outline(file).durations) if file.suffix.lower() in ASEPRITE_SUFFIXES else 1


def read_picture(file: Path, part: str = "") -> Rgba8:
    """Read-only; the first frame. A part is cropped, and the whole has the size of the canvas."""
    if part:
        pixels = _part_cels(file, load(file), part)[0].pixels
        return _read_only(pixels if pixels.size else np.zeros((1, 1, 4), np.uint8))
    with decoding(file):
        merged = outline(file).trusted_picture()
    if merged is None:
        document = load(file)
        merged = flattened(document.layers, document.canvas).pixels
    return _read_only(merged)


def read_frames(file: Path, path: str, part: str = "") -> Sheet:
    """Frames named 0, 1, 2, …, with the document's tags. Only Aseprite has any of the whole.

    A layer's pivot is the middle of the canvas, so it keeps its place however it is repainted.
    """
    if not part and file.suffix.lower() not in ASEPRITE_SUFFIXES:
        return Sheet({})
    document = load(file)
    with decoding(file):
        canvas, count = document.canvas, len(document.durations)
        if part and part not in document.slices:
            cels = _part_cels(file, document, part)
            box = union(cel.rect for cel in cels)
            boxes, middle = [Rect(0, 0, 1, 1) if box.empty else box] * count, canvas.size
            return _sheet(document, path, cels, boxes, [(middle[0] / 2, middle[1] / 2)] * count)
        pivoted = (each for each in document.slices.values() if each.keys[0].pivot)
        chosen = document.slices.get(part) or next(pivoted, None)
        keys = [_key_at(chosen, frame) for frame in range(count)] if chosen else []
        pivots = [k.pivot and (k.rect.x0 + k.pivot[0], k.rect.y0 + k.pivot[1]) for k in keys]
        cels = _flat_cels(document, chosen if part else None)
        boxes = [key.rect for key in keys] if part else [canvas] * count
        return _sheet(document, path, cels, boxes, pivots or [None] * count)


def _part_cels(file: Path, document: Document, part: str) -> list[Cel]:
    if part in document.slices:
        with decoding(file):
            return _flat_cels(document, document.slices[part])
    nodes = {node.key: node for node in walk(document.layers)}
    if (group := nodes.get(part.removesuffix(MASK_SUFFIX))) and group.masks and part != group.key:
        x, y, levels, _ = group.masks[0]
        return [Cel(x, y, np.dstack([np.full((*levels.shape, 3), 255, np.uint8), levels]))]
    if part not in nodes or nodes[part].is_group:
        known = [*(key for key, node in nodes.items() if not node.is_group), *document.slices]
        raise AssetError(f'{file}: it has no layer or slice "{part}"{nearest(part, known)}')
    return nodes[part].cels


def _flat_cels(document: Document, only: Slice | None) -> list[Cel]:
    canvas, frames = document.canvas, range(len(document.durations))
    rects = [_key_at(only, frame).rect.intersect(canvas) if only else canvas for frame in frames]
    if len(rects) > 1:
        pixels = sum(rect.pixels for rect in rects)
        limits.check_limit(pixels, limits.ANIMATION_PIXELS, "pixels over all frames")
    return [flattened(document.layers, union([rect]), frame) for frame, rect in enumerate(rects)]


def _key_at(marked: Slice, frame: int) -> SliceKey:
    return next((key for key in reversed(marked.keys) if key.frame <= frame), marked.keys[0])


def _sheet(
    document: Document,
    path: str,
    cels: Sequence[Cel],
    boxes: Sequence[Rect],
    pivots: Sequence[tuple[float, float] | None],
) -> Sheet:
    frames: dict[str, SheetFrame] = {}
    for cel, box, pivot, duration in zip(cels, boxes, pivots, document.durations, strict=True):
        width, height = (max(side, 1) for side in box.size)
        frames[str(len(frames))] = SheetFrame(
            path,
            (0, 0, *cel.rect.size),
            (width, height),
            (0, 0) if cel.rect.empty else (cel.x - box.x0, cel.y - box.y0),
            pivot=pivot and ((pivot[0] - box.x0) / width, (pivot[1] - box.y0) / height),
            duration=duration,
            pixels=_read_only(cel.pixels),
        )
    return tagged(frames, document.tags, ())


def _read_only(pixels: Rgba8) -> Rgba8:
    pixels = np.ascontiguousarray(pixels)
    pixels.flags.writeable = False
    return pixels
