"""Layers and the segment plan. They change together, so no edit makes a valid plan invalid."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from editor.edits import entities
from editor.edits.checks import checked
from editor.edits.commands import SetLayers, SetSettings
from editor.target import Target, title_of
from render.ecs import Spot, World
from render.scene import Layer, Plan, SegmentDefinition, new_id
from render.segments import resolve

if TYPE_CHECKING:
    from editor.document import Document


class Segment(NamedTuple):
    strategy: str
    layers: tuple[str, ...]
    """Ids, back to front."""


def segments_of(world: World) -> list[Segment] | None:
    """The plan as runs of layers, back to front, or None if it is invalid."""
    plan, ids = world.authored_settings.plan, [layer.id for layer in world.authored_layers]
    segments, fault = resolve(plan, ids)
    if fault:
        return None
    runs = [Segment(each.strategy, tuple(ids[each.begin : each.end])) for each in segments]
    return runs or [Segment(plan.segments[0].strategy, ())]


def arrange(document: "Document", segments: Iterable[Segment], label: str = "Edit plan") -> None:
    """Set the layer order and the plan at once. `segments` must name every layer once.

    Empty segments go away. Screen layers are kept after world layers.
    """
    world, segments = document.world, list(segments)
    owner = {layer_id: at for at, segment in enumerate(segments) for layer_id in segment.layers}
    if sorted(key for s in segments for key in s.layers) != sorted(x.id for x in world.layers):
        raise ValueError("the segments must name every layer once")
    layers = [world.authored_layer(layer_id) for layer_id in owner]
    _commit(document, label, layers, [segment.strategy for segment in segments], owner)


def set_layers(document: "Document", layers: Sequence[Layer], label: str) -> None:
    """Add, change, reorder and remove layers; boundaries follow. Removed ones must be empty."""
    world = document.world
    segments = segments_of(world) or []
    owner = {key: at for at, segment in enumerate(segments) for key in segment.layers}
    for layer, old in zip(layers, world.authored_layers, strict=False):
        changed_space = layer.id in owner and layer.space != world.authored_layer(layer.id).space
        if changed_space and layer.id != old.id:
            del owner[layer.id]
    _commit(document, label, layers, [segment.strategy for segment in segments], owner)


def add(document: "Document", name: str = "", above: str | None = None, **fields: Any) -> str:
    """A new, selected layer in front of `above`, or of the current layer. Returns its id."""
    layers = list(document.world.authored_layers)
    names = {layer.name for layer in layers}
    name = name or next(n for i in count(len(layers) + 1) if (n := f"Layer {i}") not in names)
    layer = checked(Layer(new_id(), name, **fields), Layer, name="layer")
    ids = [old.id for old in layers]
    below = above or document.current_layer
    layers.insert(ids.index(below) + 1 if below in ids else len(ids), layer)
    with document.transaction(f"Add {name}"):
        set_layers(document, layers, "")
        document.select_in_step(Target.layers(layer.id))
    return str(layer.id)


def delete(document: "Document", ids: Sequence[str]) -> None:
    """With their entities."""
    world = document.world
    with document.transaction(f"Delete {title_of(world, Target.layers(ids))}"):
        document.select_in_step(Target.layers(()))
        for layer_id in ids:
            entities.delete(document, world.ids[world.tree.roots(layer_id)].tolist())
        set_layers(document, [layer for layer in world.authored_layers if layer.id not in ids], "")


def duplicate(document: "Document", ids: Sequence[str]) -> list[str]:
    """Each copy stands just in front of its original. Returns their ids."""
    world, copies, layers = document.world, {key: new_id() for key in ids}, []
    for layer in world.authored_layers:
        layers.append(layer)
        if layer.id in copies:
            layers.append(
                replace(layer, id=copies[layer.id], name=f"{layer.name or layer.id} copy")
            )
    with document.transaction(f"Duplicate {title_of(world, Target.layers(ids))}"):
        set_layers(document, layers, "")
        for original, copy in copies.items():
            block = entities.with_new_ids(world.copy(world.tree.roots(original)))
            entities.insert(document, block, Spot(copy))
        document.select_in_step(Target.layers(copies.values()))
    return list(copies.values())


def move(document: "Document", ids: Sequence[str], before: str | None) -> None:
    """Put layers just behind `before`, in its segment; with None, in front of all."""
    world = document.world
    if before in ids:
        return
    moved = [layer for layer in world.authored_layers if layer.id in ids]
    rest = [layer for layer in world.authored_layers if layer.id not in ids]
    at = len(rest) if before is None else [layer.id for layer in rest].index(before)
    segments = segments_of(world) or []
    owner = {key: index for index, segment in enumerate(segments) for key in segment.layers}
    if owner and rest:
        owner |= dict.fromkeys(ids, owner[before or rest[-1].id])
    label = f"Move {title_of(world, Target.layers(ids))}"
    _commit(document, label, rest[:at] + moved + rest[at:], [s.strategy for s in segments], owner)


def reorder(document: "Document", ids: Sequence[str], direction: entities.Direction) -> None:
    order = [layer.id for layer in document.world.authored_layers]
    others = [key for key in order if key not in ids]
    behind = [at - moved for moved, at in enumerate(sorted(map(order.index, ids)))]
    at = entities.next_place(direction, behind, len(others))
    if set(behind) != {at}:
        move(document, ids, others[at] if at < len(others) else None)


def _commit(
    document: "Document",
    label: str,
    layers: Sequence[Layer],
    strategies: Sequence[str],
    owner: dict[str, int],
) -> None:
    """`owner` gives layers their segment. With no strategies, the plan is left as it is."""
    world = document.world
    layers = sorted(layers, key=lambda layer: layer.space == "screen")
    with document.transaction(label):
        document.run(SetLayers(world, layers))
        if strategies:
            plan = _anchored([layer.id for layer in layers], strategies, owner)
            document.run(SetSettings(world, replace(world.authored_settings, plan=plan)))


def _anchored(ids: Sequence[str], strategies: Sequence[str], owner: dict[str, int]) -> Plan:
    """A layer that is new, or stands outside its segment, joins a neighbour's."""
    known = [layer_id for layer_id in ids if layer_id in owner]
    settled = {known[at] for at in _longest_in_order([owner[layer_id] for layer_id in known])}
    starts: dict[int, str] = {}
    for layer_id in ids:
        if layer_id in settled:
            starts.setdefault(owner[layer_id], layer_id)
    definitions = [
        SegmentDefinition(strategies[segment], layer_id if at else None)
        for at, (segment, layer_id) in enumerate(starts.items())
    ]
    return Plan(segments=tuple(definitions) or (SegmentDefinition(strategies[0]),))


def _longest_in_order(values: Sequence[int]) -> list[int]:
    """The indices of a longest subsequence that never falls."""
    best: dict[int, list[int]] = {}
    for at, value in enumerate(values):
        before = max((run for last, run in best.items() if last <= value), key=len, default=[])
        best[value] = [*before, at]
    return max(best.values(), key=len, default=[])
