"""Merges whole scenes."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from assets.merging.conflicts import Conflict
from assets.merging.imprint import imprint_of, scene_in
from assets.merging.trees import TreeMerger
from assets.merging.values import ValueMerger
from render.collector import collector_paused
from render.scene import LayerData, Plan, Scene, SegmentDefinition, Settings, allow_deepest_nesting
from render.scene.stage import LinkedSource
from render.scene.tree import converted
from render.segments import resolve


class Merged(NamedTuple):
    """A merged scene, and the changes of their side that it lacks."""

    scene: Scene
    conflicts: list[Conflict]


def merge_scenes(base: Scene, ours: Scene, theirs: Scene) -> Merged:
    """Both sides' changes to `base`. Where they conflict, ours wins."""
    allow_deepest_nesting()
    conflicts: list[Conflict] = []
    base, ours, theirs = sides = _with_one_imprint(base, ours, theirs)
    old, our, their = (converted(side, Settings) for side in sides)
    settings = ValueMerger("the scene", conflicts).merge(old, our, their)
    with collector_paused():
        layers = TreeMerger([side.layers for side in sides], conflicts).layers()
    scene = converted(settings, Scene, layers=layers)
    if not _has_valid_plan(scene) and _has_valid_plan(ours) and _has_valid_plan(theirs):
        scene = replace(scene, plan=_fitted(scene.plan, layers, (ours, theirs, base)))
    return Merged(scene, list(dict.fromkeys(conflicts)))


def _with_one_imprint(*sides: Scene) -> tuple[Scene, ...]:
    """Where both branches were updated from their source, what they took merges like a scene."""
    sources: list[LinkedSource] = [side.source for side in sides if side.source]
    if len({source.taken for source in sources}) < len(sides):
        return sides
    taken = imprint_of(merge_scenes(*(scene_in(source.taken) for source in sources)).scene)
    pairs = zip(sides, sources, strict=True)
    return tuple(replace(side, source=replace(source, taken=taken)) for side, source in pairs)


def _has_valid_plan(scene: Scene) -> bool:
    return not resolve(scene.plan, [layer.id for layer in scene.layers]).fault


def _fitted(plan: Plan, layers: Sequence[LayerData], sides: Sequence[Scene]) -> Plan:
    """A segment whose first layer is gone starts at the next, and segments follow the layers."""
    index_of = {layer.id: at for at, layer in enumerate(layers)}
    orders = [[layer.id for layer in side.layers] for side in sides]
    strategies = {0: plan.segments[0].strategy}
    for segment in plan.segments:
        if start := segment.start_layer_id:
            later = next(order[order.index(start) :] for order in orders if start in order)
            if (at := next((index_of[key] for key in later if key in index_of), None)) is not None:
                strategies[at] = segment.strategy
    return Plan(
        segments=tuple(
            SegmentDefinition(strategy, layers[at].id if at else None)
            for at, strategy in sorted(strategies.items())
        )
    )
