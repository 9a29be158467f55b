"""Varied copies of sprites and prefabs: adding, erasing, randomizing and replacing them.

An item is an entity with its descendants, of which copies are made. Its paths are the document's.
"""

from collections.abc import Hashable, Sequence
from typing import Annotated, Any

import numpy as np
from msgspec.structs import replace

from editor.commands.checks import EditError
from editor.commands.world import InsertOrRemove, SetComponent
from editor.document import Document
from editor.edits import entities
from editor.target import EditTarget, title_of
from render.ecs import EntitySnapshot, InsertionPoint, SavedPlaces, World
from render.ecs.rows import NO_ROWS, Column, Rows, objects
from render.scene import EntityData, format_color, parse_color
from render.scene.fields import Color, Data, about, between

ART = ("sprite", "instance")
"""The components that give an item its look."""
_SPRITE_ART = ("image", "frame", "grid", "region", "flipbook", "color_key", "normal_map")
_Scale = Annotated[float, between(0.001, 1000)]
_Angle = Annotated[float, between(-360, 360)]


class Variation(Data, frozen=True):
    """The ranges from which each copy draws. They apply on top of its item's own values."""

    scale_from: Annotated[_Scale, about("The smallest copy.", soft=(0.1, 3))] = 0.8
    scale_to: Annotated[_Scale, about("The largest copy.", soft=(0.1, 3))] = 1.2
    rotation_from: Annotated[_Angle, about("The least turn.", "°", soft=(-180, 180))] = -3.0
    rotation_to: Annotated[_Angle, about("The most turn.", "°", soft=(-180, 180))] = 3.0
    tint_from: Annotated[Color, about("Each tint lies between the two colours.")] = "#ffffff"
    tint_to: Annotated[Color, about("Each tint lies between the two colours.")] = "#d0d0d0"
    flip_across: Annotated[bool, about("Mirror half of the copies, left to right.")] = True
    flip_down: Annotated[bool, about("Turn half of the copies upside down.")] = False

    def applied(self, item: EntityData, random: np.random.Generator) -> EntityData:
        size, turn, shade, *flips = random.random(5).tolist()
        size = self.scale_from + size * (self.scale_to - self.scale_from)
        turn = self.rotation_from + turn * (self.rotation_to - self.rotation_from)
        x, y = (
            float(f"{own * (-size if allowed and flip < 0.5 else size):.4g}")
            for own, allowed, flip in zip(
                item.scale, (self.flip_across, self.flip_down), flips, strict=True
            )
        )
        own, low, high = np.array(list(map(parse_color, (item.tint, self.tint_from, self.tint_to))))
        tint = format_color((own * (low + shade * (high - low))).tolist())
        return replace(item, scale=(x, y), rotation=round(item.rotation + turn, 2), tint=tint)


def art_of(item: EntityData) -> Hashable:
    """What an item and its copies have in common: their picture or prefab, or else their name."""
    return _art(item.name, *map(item.components.get, ART))


def copies_in(world: World, place: InsertionPoint, items: Sequence[EntityData]) -> Rows:
    """The entities at that level of the tree that show one of the items, back to front."""
    tree, wanted = world.tree, set(map(art_of, items))
    rows = tree.children(world.row(place.parent)) if place.parent else tree.roots(place.layer)
    return np.compress([art in wanted for art in _arts(world, rows)], rows)


def add(
    document: Document,
    place: InsertionPoint,
    items: Sequence[EntityData],
    positions: Column,
    variation: Variation,
    random: np.random.Generator,
) -> None:
    """A copy of some item at each position. Among all copies there, lower ones are in front."""
    world, positions = document.world, positions[np.argsort(positions[:, 1], kind="stable")]
    copies = [
        replace(variation.applied(items[which], random), position=(x, y))
        for which, (x, y) in zip(
            random.integers(len(items), size=len(positions)), positions.tolist(), strict=True
        )
    ]
    kin = copies_in(world, place, items)
    depths = np.maximum.accumulate(world.authored["position"][kin, 1])
    behind = np.searchsorted(depths, positions[:, 1], "right")
    count, selected = int((behind < len(kin)).sum()), document.target
    with document.transaction("Scatter"):
        if count:
            block = _block(copies[:count])
            layers, parents, indices = (part[behind[:count]] for part in world.spots(kin))
            indices += np.flatnonzero(block.depth == 0)
            entities.insert(document, block, SavedPlaces(layers, parents, indices))
        last = entities.spot_of(world, int(kin[-1])) if len(kin) else place
        entities.insert(document, _block(copies[count:]), last)
        document.select_in_step(selected)


def erase(document: Document, rows: Rows) -> None:
    if len(rows):
        document.run(InsertOrRemove(document.world, document.world.ids[rows].tolist()), "Erase")


def randomize(
    document: Document,
    items: Sequence[EntityData],
    variation: Variation,
    random: np.random.Generator,
) -> None:
    """Draws the selection's scale, rotation and tint anew, so that repeating it does not drift.

    A copy of an item starts from that item's values, and anything else from the defaults.
    """
    world, by_art, plain = document.world, {art_of(i): i for i in items}, EntityData("plain")
    rows = world.topmost(document.selection.rows)
    target = EditTarget.entities(world.ids[rows].tolist())
    varied = [variation.applied(by_art.get(art, plain), random) for art in _arts(world, rows)]
    with document.transaction(f"Randomize {title_of(world, target)}"):
        document.set(target, "scale", np.array([each.scale for each in varied]))
        document.set(target, "rotation", np.array([each.rotation for each in varied]))
        document.set(target, "tint", np.array([parse_color(each.tint) for each in varied]))


def replace_art(
    document: Document, items: Sequence[EntityData], random: np.random.Generator
) -> None:
    """Each selected sprite or instance shows some item's art instead, and keeps all else."""
    world, rows = document.world, document.selection.rows
    items = [item for item in items if any(map(item.components.get, ART))]
    having = [world.stores[name].among(rows) for name in ART if name in world.stores]
    rows = np.unique(np.concatenate([NO_ROWS, *having]))
    if not items:
        raise EditError("Choose the new art or prefab in the Assets panel first")
    if not len(rows):
        raise EditError("Select the sprites or instances to replace")
    ids = tuple(world.ids[rows].tolist())
    chosen = [items[which] for which in random.integers(len(items), size=len(rows))]
    with document.transaction(f"Replace {title_of(world, EditTarget.entities(ids))}"):
        for name in ART:
            old = world.store(name).authored[rows].tolist()
            new = map(_swapped, old, (item.components.get(name) for item in chosen))
            document.run(SetComponent(world, ids, name, objects(list(new))))


def _swapped(old: Any, new: Any) -> Any:
    """A sprite keeps its anchor and its other settings, and an instance its overrides."""
    if old is None or new is None:
        return new
    fields = [name for name in (*_SPRITE_ART, "scene") if name in new.__struct_fields__]
    return replace(old, **{name: getattr(new, name) for name in fields})


def _block(copies: Sequence[EntityData]) -> EntitySnapshot:
    """Each copy gets its own ids, so that references within it stay within it."""
    if any(copy.children for copy in copies):
        fresh = (EntitySnapshot.of([copy]).with_fresh_ids() for copy in copies)
        return EntitySnapshot.of([block.entities()[0] for block in fresh])
    return EntitySnapshot.of(copies).with_fresh_ids()


def _arts(world: World, rows: Rows) -> list[Hashable]:
    parts = (world.store(name).authored[rows].tolist() for name in ART)
    return list(map(_art, world.authored["name"][rows].tolist(), *parts))


def _art(name: str, sprite: Any, instance: Any) -> Hashable:
    if instance:
        return ("instance", instance.scene)
    return (sprite.image, sprite.frame, sprite.region) if sprite else name or None
