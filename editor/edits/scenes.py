"""Making a document equal to another version of its scene."""

from editor.commands.world import InsertOrRemove, SetLayers, SetSettings
from editor.document import Document
from render.ecs import EntitySnapshot, InsertionPoint
from render.scene import Layer, Scene, Settings
from render.scene.tree import converted


def change_to(document: Document, before: Scene, after: Scene, label: str) -> None:
    """`before` is the scene as it is now. Layers with equal entities are left alone."""
    world, selected = document.world, document.target
    old, new = ({layer.id: layer.entities for layer in each.layers} for each in (before, after))
    stale = [root.id for key, roots in old.items() if roots != new.get(key) for root in roots]
    with document.transaction(label):
        document.select_in_step(selected)
        if stale:
            document.run(InsertOrRemove(world, stale))
        document.run(SetLayers(world, [converted(layer, Layer) for layer in after.layers]))
        for key, roots in new.items():
            if roots and roots != old.get(key):
                absent = EntitySnapshot.of(roots), InsertionPoint(key)
                document.run(InsertOrRemove(world, [root.id for root in roots], absent))
        document.run(SetSettings(world, converted(after, Settings)))
