"""Merges tile maps cell by cell."""

import zlib
from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from render.scene import Chunk, TileMap, Tileset, listed
from render.scene.tiles import CHUNK, TILE_ID, Cells

_ROOM = 1 << 16
"""The ids that a tileset is given when the next one has to make way."""
_EMPTY: Cells = np.zeros((CHUNK, CHUNK), "<u4")
_LIKENESS: tuple[Callable[[Tileset], object], ...] = (
    lambda tileset: (tileset.image, tileset.name, tileset.first_id),
    lambda tileset: (tileset.image, tileset.name),
    lambda tileset: tileset.image,
    lambda tileset: tileset.name,
)
Versions = dict[int, Tileset]
"""One tileset as each side has it: 0 is the base, 1 ours and 2 theirs."""


def numbered_alike(*sides: TileMap) -> list[TileMap]:
    """The base, ours and theirs, renumbered so that a cell value means one tile in all three.

    Tiled shifts later tilesets when one grows, and two branches give new tilesets the same ids.
    """
    matched = _matched(sides)
    starts = [{tileset.first_id for tileset in versions.values()} for versions in matched]
    if all(len(each) == 1 for each in starts) and len(set().union(*starts)) == len(starts):
        return list(sides)
    highest = [_highest_used(side) for side in sides]
    moves: list[dict[int, int]] = [{} for _ in sides]
    previous = end = 0
    for versions in sorted(matched, key=_wanted_start):
        wanted = _wanted_start(versions)
        previous = wanted if wanted > end else max(previous + _ROOM, end + 1)
        for side, tileset in versions.items():
            moves[side][tileset.first_id] = previous
            end = max(end, previous + highest[side].get(tileset.first_id, 0))
    return list(map(_renumbered, sides, moves))


def merge_chunks(
    base: Sequence[Chunk], ours: Sequence[Chunk], theirs: Sequence[Chunk]
) -> tuple[tuple[Chunk, ...], str]:
    """The merged cells, and in words those that both sides changed, where ours stay."""
    sides = [{(chunk.y, chunk.x): chunk for chunk in side} for side in (base, ours, theirs)]
    merged: list[Chunk | None] = []
    disputed: list[str] = []
    for y, x in sorted(sides[1] | sides[2]):
        old, our, their = chunks = [side.get((y, x)) for side in sides]
        if their in (old, our) or our == old:
            merged.append(their if our == old else our)
            continue
        was, mine, other = (chunk.cells() if chunk else _EMPTY for chunk in chunks)
        merged.append(_chunk(x, y, np.where(mine == was, other, mine)))
        cells = np.argwhere((mine != was) & (other != was) & (mine != other)).tolist()
        disputed += [f"{x * CHUNK + column},{y * CHUNK + row}" for row, column in cells]
    return tuple(filter(None, merged)), f"cells {listed(disputed, 5)}" if disputed else ""


def with_used_tilesets(merged: TileMap, ours: TileMap, theirs: TileMap) -> TileMap:
    """Brings back a tileset that one side removed while the other painted with it."""
    kept = {tileset.first_id: tileset for tileset in merged.tilesets}
    known = {tileset.first_id: tileset for tileset in (*theirs.tilesets, *ours.tilesets)} | kept
    if len(known) > len(kept):
        used = _highest_used(replace(merged, tilesets=tuple(known.values())))
        kept |= {start: known[start] for start in used}
    return replace(merged, tilesets=tuple(kept[start] for start in sorted(kept)))


def _matched(sides: Sequence[TileMap]) -> list[Versions]:
    """Tilesets are matched by image and name, and else by one of the two."""
    matched: list[Versions] = []
    for side, tile_map in enumerate(sides):
        waiting = list(tile_map.tilesets)
        for likeness in _LIKENESS:
            for versions in matched:
                signs = set(filter(None, map(likeness, versions.values())))
                found = next((each for each in waiting if likeness(each) in signs), None)
                if found and side not in versions:
                    versions[side] = found
                    waiting.remove(found)
        matched += [{side: tileset} for tileset in waiting]
    return matched


def _wanted_start(versions: Versions) -> int:
    base, ours, theirs = (versions[s].first_id if s in versions else 0 for s in range(3))
    return (theirs if ours == base else ours) or ours or theirs or base


def _tilesets_of(cells: Cells, starts: Sequence[int]) -> NDArray[np.intp]:
    """Indices into `starts`, which are sorted and begin with a 0 for the cells of no tileset."""
    return np.searchsorted(starts, cells & np.uint32(TILE_ID), "right") - 1


def _highest_used(tile_map: TileMap) -> dict[int, int]:
    """For each tileset in use, by its first id: the highest number among its painted tiles."""
    starts = [0, *sorted(tileset.first_id for tileset in tile_map.tilesets)]
    used = [np.unique(chunk.cells() & np.uint32(TILE_ID)) for chunk in tile_map.chunks]
    ids = np.unique(np.concatenate([_EMPTY[0], *used]))
    found = zip(_tilesets_of(ids, starts).tolist(), ids.tolist(), strict=True)
    return {starts[at]: tile - starts[at] for at, tile in found if at}


def _renumbered(tile_map: TileMap, moves: dict[int, int]) -> TileMap:
    starts = [0, *sorted(moves)]
    shifts = np.array([moves.get(start, 0) - start for start in starts])
    if not shifts.any():
        return tile_map
    chunks = []
    for chunk in tile_map.chunks:
        cells = chunk.cells()
        chunks.append(_chunk(chunk.x, chunk.y, cells + shifts[_tilesets_of(cells, starts)]))
    tilesets = tuple(replace(each, first_id=moves[each.first_id]) for each in tile_map.tilesets)
    return replace(tile_map, tilesets=tilesets, chunks=tuple(filter(None, chunks)))


def _chunk(x: int, y: int, cells: Cells) -> Chunk | None:
    return Chunk(x, y, zlib.compress(cells.astype("<u4").tobytes(), 1)) if cells.any() else None
