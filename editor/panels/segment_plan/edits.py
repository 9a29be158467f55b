"""Edits of the plan. Each is one step, and leaves a valid plan. Segments count from the back."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from editor.commands.layers import PlannedSegment, segments_of
from editor.document import Document
from editor.edits import EditError
from editor.edits.layers import arrange
from editor.target import EditTarget, title_of
from render.ecs import World
from render.scene import CONTINUOUS, RETAINED

WORDS = {RETAINED: "Cached", CONTINUOUS: "Live"}
ROLES = {RETAINED: "cached", CONTINUOUS: "live"}
"""Their colours in the theme."""
OPPOSITE = {RETAINED: CONTINUOUS, CONTINUOUS: RETAINED}


def segments_drawn(world: World) -> list[PlannedSegment]:
    """An invalid plan draws all layers live."""
    return segments_of(world) or [PlannedSegment(CONTINUOUS, world.layer_ids)]


def index_of(segments: Sequence[PlannedSegment], layer_id: str) -> int:
    return next(at for at, segment in enumerate(segments) if layer_id in segment.layers)


def move_into(document: Document, ids: Sequence[str], index: int, place: int) -> None:
    """Put layers into a segment, in front of the first `place` layers that it has now."""
    segments = segments_drawn(document.world)
    strategy, members = segments[index]
    behind, ahead = (_without(part, ids) for part in (members[:place], members[place:]))
    moved = [PlannedSegment(each.strategy, _without(each.layers, ids)) for each in segments]
    moved[index] = PlannedSegment(strategy, (*behind, *_in_order(document, ids), *ahead))
    _arrange(document, moved, f"Move {_title(document, ids)}")


def strategy_apart(world: World, ids: Sequence[str]) -> str:
    """What a new segment for these layers is: the opposite of the one that they leave."""
    segments = segments_drawn(world)
    return OPPOSITE[segments[index_of(segments, ids[-1])].strategy]


def move_apart(document: Document, ids: Sequence[str], index: int) -> None:
    """Put layers into a new segment, in front of the first `index` segments."""
    world = document.world
    moved = [
        PlannedSegment(each.strategy, _without(each.layers, ids)) for each in segments_drawn(world)
    ]
    moved.insert(index, PlannedSegment(strategy_apart(world, ids), _in_order(document, ids)))
    _arrange(document, moved, f"New segment for {_title(document, ids)}")


def step(document: Document, ids: Sequence[str], forward: bool) -> None:
    """One row up or down the list, where a segment's edge counts as a row."""
    segments, ordered = segments_drawn(document.world), _in_order(document, ids)
    leader = ordered[-1 if forward else 0]
    index, by = index_of(segments, leader), 1 if forward else -1
    place = segments[index].layers.index(leader) + by
    if 0 <= place < len(segments[index].layers):
        move_into(document, ids, index, place + forward)
    elif 0 <= index + by < len(segments):
        move_into(document, ids, index + by, 0 if forward else len(segments[index + by].layers))


def split(document: Document, layer_id: str) -> None:
    """The layer starts a new segment with the same strategy."""
    segments = segments_drawn(document.world)
    index = index_of(segments, layer_id)
    strategy, members = segments[index]
    place = members.index(layer_id)
    if not place:
        raise EditError(f"{_title(document, [layer_id])} is at the back of its segment already")
    segments[index : index + 1] = (
        PlannedSegment(strategy, members[:place]),
        PlannedSegment(strategy, members[place:]),
    )
    arrange(document, segments, "Split segment")


def isolate(document: Document, ids: Sequence[str]) -> None:
    """Each run of these layers becomes a segment of the other strategy, where it stands."""
    segments = [
        PlannedSegment(OPPOSITE[strategy] if chosen else strategy, tuple(run))
        for strategy, members in segments_drawn(document.world)
        for chosen, run in groupby(members, ids.__contains__)
    ]
    arrange(document, segments, f"New segment for {_title(document, ids)}")


def merge(document: Document, index: int, forward: bool) -> None:
    """The segment takes in its neighbour, and keeps its own strategy."""
    segments = segments_drawn(document.world)
    back = index if forward else index - 1
    if not 0 <= back < len(segments) - 1:
        raise EditError(f"There is no segment {'in front' if forward else 'behind'}")
    members = segments[back].layers + segments[back + 1].layers
    segments[back : back + 2] = [PlannedSegment(segments[index].strategy, members)]
    arrange(document, segments, "Merge segments")


def switch(document: Document, index: int) -> None:
    segments = segments_drawn(document.world)
    strategy = OPPOSITE[segments[index].strategy]
    segments[index] = segments[index]._replace(strategy=strategy)
    arrange(document, segments, f"Make segment {WORDS[strategy].lower()}")


def repair(document: Document) -> None:
    """Keep all of an invalid plan that still makes sense."""
    ids, plan = document.world.layer_ids, document.world.authored_settings.plan
    starts = {0: RETAINED}
    for number, segment in enumerate(plan.segments):
        strategy = segment.strategy if segment.strategy in WORDS else RETAINED
        if segment.start_layer_id in ids:
            starts[ids.index(segment.start_layer_id)] = strategy
        elif not number:
            starts[0] = strategy
    runs = pairwise([*sorted(starts), len(ids)])
    arrange(
        document,
        [PlannedSegment(starts[begin], ids[begin:end]) for begin, end in runs],
        "Repair plan",
    )


def _arrange(document: Document, segments: Sequence[PlannedSegment], label: str) -> None:
    spaces = [document.world.authored_layer(key).space for s in segments for key in s.layers]
    if ("screen", "world") in pairwise(spaces):
        raise EditError("Screen layers stay in front of all world layers")
    arrange(document, segments, label)


def _without(layers: Sequence[str], ids: Sequence[str]) -> tuple[str, ...]:
    return tuple(key for key in layers if key not in ids)


def _in_order(document: Document, ids: Sequence[str]) -> tuple[str, ...]:
    return tuple(key for key in document.world.layer_ids if key in ids)


def _title(document: Document, ids: Sequence[str]) -> str:
    return title_of(document.world, EditTarget.layers(ids))
