"""Layers and the segment plan. They change together, so no edit makes a valid plan invalid."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from msgspec.structs import replace

from editor.commands.checks import checked
from editor.commands.layers import (
    PlannedSegment,
    layer_and_plan_commands,
    layer_commands,
    segment_indices,
    segments_of,
)
from editor.document import Document
from editor.edits import copies, entities
from editor.target import EditTarget, title_of
from render.ecs import InsertionPoint
from render.scene import Layer, new_id


def arrange(
    document: Document, segments: Iterable[PlannedSegment], label: str = "Edit plan"
) -> None:
    """Set the layer order and the plan at once. `segments` must name every layer once.

    Empty segments go away. Screen layers are kept after world layers.
    """
    world, segments = document.world, list(segments)
    segment_of = segment_indices(segments)
    if sorted(key for s in segments for key in s.layers) != sorted(x.id for x in world.layers):
        raise ValueError("the segments must name every layer once")
    layers = [world.authored_layer(layer_id) for layer_id in segment_of]
    document.run_all(layer_and_plan_commands(world, layers, segments, segment_of), label)


def set_layers(document: Document, layers: Sequence[Layer], label: str) -> None:
    """Add, change, reorder and remove layers. The plan follows. Removed layers must be empty."""
    document.run_all(layer_commands(document.world, layers), label)


def add(document: Document, name: str = "", above: str | None = None, **fields: Any) -> str:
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
        document.select_in_step(EditTarget.layers(layer.id))
    return str(layer.id)


def delete(document: Document, ids: Sequence[str]) -> None:
    """Delete layers with their entities."""
    world = document.world
    with document.transaction(f"Delete {title_of(world, EditTarget.layers(ids))}"):
        document.select_in_step(EditTarget.layers(()))
        for layer_id in ids:
            entities.delete(document, world.ids[world.tree.roots(layer_id)].tolist())
        set_layers(document, [layer for layer in world.authored_layers if layer.id not in ids], "")


def duplicate(document: Document, ids: Sequence[str]) -> list[str]:
    """Each copy stands just in front of its original. Returns their ids."""
    world, new_ids, layers = document.world, {key: new_id() for key in ids}, []
    for layer in world.authored_layers:
        layers.append(layer)
        if layer.id in new_ids:
            layers.append(
                replace(layer, id=new_ids[layer.id], name=f"{layer.name or layer.id} copy")
            )
    with document.transaction(f"Duplicate {title_of(world, EditTarget.layers(ids))}"):
        set_layers(document, layers, "")
        for original, copy in new_ids.items():
            block = world.copy(world.tree.roots(original)).with_fresh_ids()
            entities.insert(document, block, InsertionPoint(copy))
            copies.reseed(document, world.tree.roots(copy))
        document.select_in_step(EditTarget.layers(new_ids.values()))
    return list(new_ids.values())


def move(document: Document, ids: Sequence[str], before: str | None) -> None:
    """Put layers just behind `before`, in its segment; with None, in front of all."""
    world = document.world
    if before in ids:
        return
    moved = [layer for layer in world.authored_layers if layer.id in ids]
    rest = [layer for layer in world.authored_layers if layer.id not in ids]
    at = len(rest) if before is None else [layer.id for layer in rest].index(before)
    segments = segments_of(world) or []
    segment_of = segment_indices(segments)
    if segment_of and rest:
        segment_of |= dict.fromkeys(ids, segment_of[before or rest[-1].id])
    label = f"Move {title_of(world, EditTarget.layers(ids))}"
    layers = rest[:at] + moved + rest[at:]
    document.run_all(layer_and_plan_commands(world, layers, segments, segment_of), label)


def reorder(document: Document, ids: Sequence[str], direction: entities.Direction) -> None:
    order = [layer.id for layer in document.world.authored_layers]
    others = [key for key in order if key not in ids]
    behind = [at - moved for moved, at in enumerate(sorted(map(order.index, ids)))]
    at = entities.next_place(direction, behind, len(others))
    if set(behind) != {at}:
        move(document, ids, others[at] if at < len(others) else None)
