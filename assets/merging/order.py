"""Merges the order of a list."""

from bisect import bisect_left
from collections.abc import Container, Hashable, Sequence
from itertools import filterfalse
from typing import TypeVar

K = TypeVar("K", bound=Hashable)


def merge_order(
    base: Sequence[K], ours: Sequence[K], theirs: Sequence[K], members: Container[K]
) -> tuple[list[K], list[K]]:
    """The members in order, and those that the two sides moved to different places.

    It starts from our order. What they added or moved goes just before its next neighbour on
    their side that has stayed in place.
    """
    we_have, they_moved = set(ours), _moved(base, theirs)
    added = {key for key in filterfalse(we_have.__contains__, theirs) if key in members}
    if not (added or they_moved):
        return list(filter(members.__contains__, ours)), []
    we_moved = _moved(base, ours)
    theirs_to_place = (they_moved - we_moved) | added
    anchors = we_have.intersection(theirs) - we_moved - they_moved
    our_anchor, their_anchor = _next_anchors(ours, anchors), _next_anchors(theirs, anchors)
    before: dict[K | None, list[K]] = {}
    for key in filter(theirs_to_place.__contains__, theirs):
        before.setdefault(their_anchor[key], []).append(key)
    order: list[K] = []
    for key in ours:
        if key not in theirs_to_place:
            order += [*before.get(key, ()), key]
    order = [key for key in (*order, *before.get(None, ())) if key in members]
    both_moved = we_moved & they_moved
    return order, [k for k in order if k in both_moved and our_anchor[k] != their_anchor[k]]


def _next_anchors(keys: Sequence[K], anchors: Container[K]) -> dict[K, K | None]:
    found: dict[K, K | None] = {}
    anchor = None
    for key in reversed(keys):
        found[key] = anchor
        anchor = key if key in anchors else anchor
    return found


def _moved(base: Sequence[K], side: Sequence[K]) -> set[K]:
    """The fewest keys whose moving explains the order: all but a longest increasing run."""
    rank = {key: at for at, key in enumerate(base)}
    ranks = [rank[key] for key in side if key in rank]
    if ranks == sorted(ranks):
        return set()
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for value in ranks:
        length = bisect_left(ends, value)
        previous[value] = ends[length - 1] if length else None
        ends[length : length + 1] = [value]
    moved, last = set(ranks), ends[-1] if ends else None
    while last is not None:
        moved.remove(last)
        last = previous[last]
    return {base[at] for at in moved}
