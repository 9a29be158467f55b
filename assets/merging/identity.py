"""Keeps the ids of imported layers when they are renamed in the source.

An imported layer's id is made from its name, and so are the ids of its tile maps. The source's own
id for the layer tells which one it was before.
"""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from assets.importers import Imported
from assets.importers.job import UniqueNames
from render.scene import EntityData, Scene
from render.scene.references import may_refer, with_references


def with_known_ids(
    imported: Imported, known: Mapping[str, str], base: Scene, ours: Scene
) -> tuple[Scene, dict[str, str]]:
    """The imported scene with the ids that `ours` knows, and its layers' ids by the source's own.

    `known` is that mapping as of the last import, which gave `base`. A layer that was made
    anew under the name of one that is gone takes its place.
    """
    scene, key_of = imported.scene, {made: key for key, made in imported.layer_ids.items()}
    if not (known and key_of):
        return scene, dict(imported.layer_ids)
    taken, old_layers = UniqueNames(), {layer.id: layer for layer in base.layers}
    for layer_id in {*old_layers, *(layer.id for layer in (*ours.layers, *scene.layers))}:
        taken.claim(layer_id)
    reserved = {layer.id for layer in ours.layers}.difference(known.values())
    reserved |= {known[key] for key in known.keys() & imported.layer_ids.keys()}
    ids: dict[str, str] = {}
    renamed: dict[str, str] = {}
    for layer in scene.layers:
        if (key := key_of.get(layer.id)) is None:
            continue
        is_free = layer.id not in reserved
        new = ids[key] = known.get(key) or (layer.id if is_free else taken.claim(layer.id))
        if new != layer.id:
            stable = set(_ids(old_layers[new].entities)) if new in old_layers else set()
            renamed |= {
                each: new + each.removeprefix(layer.id)
                for each in _ids(layer.entities)
                if f"{each}-".startswith(f"{layer.id}-")
                and (each == layer.id or each not in stable)
            }
    # An id that is made this way may be that of another entity, as in a layer named "object".
    others = {each for layer in scene.layers for each in _ids(layer.entities)} - renamed.keys()
    renamed = {old: new for old, new in renamed.items() if new not in others}
    layers = tuple(
        replace(
            layer,
            id=ids[key_of[layer.id]] if layer.id in key_of else layer.id,
            entities=_renamed(layer.entities, renamed) if renamed else layer.entities,
        )
        for layer in scene.layers
    )
    return replace(scene, layers=layers), ids


def _ids(entities: tuple[EntityData, ...]) -> Iterator[str]:
    for entity in entities:
        yield entity.id
        yield from _ids(entity.children)


def _renamed(entities: tuple[EntityData, ...], ids: Mapping[str, str]) -> tuple[EntityData, ...]:
    return tuple(
        replace(
            entity,
            id=ids.get(entity.id, entity.id),
            components={
                name: with_references(part, ids) if may_refer(part) else part
                for name, part in entity.components.items()
            },
            children=_renamed(entity.children, ids),
        )
        for entity in entities
    )
