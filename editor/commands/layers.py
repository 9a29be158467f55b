"""Commands that change the layers and the segment plan together, so a valid plan stays valid."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from editor.commands.world import SetLayers, SetSettings
from history import Command
from render.ecs import World
from render.scene import Layer, Plan, SegmentDefinition
from render.segments import resolve


class PlannedSegment(NamedTuple):
    """Adjacent layers that are drawn with one strategy, cached or live."""

    strategy: str
    layers: tuple[str, ...]
    """Ids, back to front."""


def segments_of(world: World) -> list[PlannedSegment] | None:
    """The plan as runs of layers, back to front, or None if it is invalid."""
    plan, ids = world.authored_settings.plan, [layer.id for layer in world.authored_layers]
    segments, fault = resolve(plan, ids)
    if fault:
        return None
    runs = [PlannedSegment(each.strategy, tuple(ids[each.begin : each.end])) for each in segments]
    return runs or [PlannedSegment(plan.segments[0].strategy, ())]


def segment_indices(segments: Sequence[PlannedSegment]) -> dict[str, int]:
    """The index of each layer's segment, by layer id."""
    return {layer_id: at for at, segment in enumerate(segments) for layer_id in segment.layers}


def layer_commands(world: World, layers: Sequence[Layer]) -> list[Command]:
    """Commands that replace the world's layers. Each layer keeps its segment where it can."""
    segments = segments_of(world) or []
    segment_of = segment_indices(segments)
    for layer, old in zip(layers, world.authored_layers, strict=False):
        changed_space = (
            layer.id in segment_of and layer.space != world.authored_layer(layer.id).space
        )
        if changed_space and layer.id != old.id:
            del segment_of[layer.id]
    return layer_and_plan_commands(world, layers, segments, segment_of)


def layer_and_plan_commands(
    world: World,
    layers: Sequence[Layer],
    segments: Sequence[PlannedSegment],
    segment_of: dict[str, int],
) -> list[Command]:
    """Commands that set the layers, with screen layers last, and a plan to match.

    `segment_of` maps layer ids to indices of `segments`, of which only the strategies are read.
    With no segments, the plan is left as it is.
    """
    layers = sorted(layers, key=lambda layer: layer.space == "screen")
    commands: list[Command] = [SetLayers(world, layers)]
    if segments:
        strategies = [segment.strategy for segment in segments]
        plan = _anchored([layer.id for layer in layers], strategies, segment_of)
        commands.append(SetSettings(world, replace(world.authored_settings, plan=plan)))
    return commands


def _anchored(ids: Sequence[str], strategies: Sequence[str], segment_of: dict[str, int]) -> Plan:
    """The plan for these layer ids. A new or displaced layer joins its neighbour's segment."""
    known = [layer_id for layer_id in ids if layer_id in segment_of]
    settled = {known[at] for at in _longest_in_order([segment_of[layer_id] for layer_id in known])}
    starts: dict[int, str] = {}
    for layer_id in ids:
        if layer_id in settled:
            starts.setdefault(segment_of[layer_id], layer_id)
    definitions = [
        SegmentDefinition(strategies[segment], layer_id if at else None)
        for at, (segment, layer_id) in enumerate(starts.items())
    ]
    return Plan(segments=tuple(definitions) or (SegmentDefinition(strategies[0]),))


def _longest_in_order(values: Sequence[int]) -> list[int]:
    """The indices of a longest non-decreasing subsequence."""
    best: dict[int, list[int]] = {}
    for at, value in enumerate(values):
        before = max((run for last, run in best.items() if last <= value), key=len, default=[])
        best[value] = [*before, at]
    return max(best.values(), key=len, default=[])
