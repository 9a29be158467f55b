"""The smallest parts into which a layer's picture can be cut."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from assets.exporters.entities import free_id
from render.art.drawable import Drawable
from render.art.pictures import Bitmap
from render.draw.pipes import PIPES
from render.ecs import EntitySnapshot, InsertionPoint, Rows, World
from render.ecs.rows import as_rows
from render.pipeline import Renderer
from render.scene import Blend, EntityData, Layer, Light, Scene, new_id

DRAWN = (*PIPES, "fog")
"""The components that are a picture. A light may be one too."""


class BakeUnit(NamedTuple):
    """The smallest part that can be baked alone: an entity, or a subtree drawn as a group."""

    row: int
    rows: Rows
    blend: Blend
    drawable: Drawable | None
    """None for a group."""
    parts: frozenset[str]
    """The names of the entity's components that shape its picture."""
    mixed: bool = False
    """It uses several blend modes, which no one picture can hold."""

    @property
    def plain(self) -> bool:
        """Whether it is a sprite that shows a bitmap as it is."""
        stamp = self.drawable and self.drawable.stamp
        bitmap = stamp and isinstance(stamp.picture, Bitmap) and not stamp.picture.scalable
        return self.parts == {"sprite"} and bool(bitmap)

    @property
    def bitmap(self) -> Bitmap:
        """The picture of a plain unit."""
        stamp = self.drawable and self.drawable.stamp
        assert stamp and isinstance(stamp.picture, Bitmap)
        return stamp.picture


def units_of(
    renderer: Renderer, world: World, layer: Layer, added: Iterable[str] = ()
) -> list[BakeUnit]:
    """A layer's visible units, back to front. `added` names plugins' drawn components."""
    stores = {n: world.stores[n].present for n in (*DRAWN, "shader", *added) if n in world.stores}
    filtered, units = any(step.enabled for step in layer.filters), []
    for row, rows, own_blend, drawable in renderer.draw_order(world, layer.id, time=0):
        blend = layer.blend if filtered else own_blend
        parts = frozenset(name for name, present in stores.items() if present[row] and drawable)
        units.append(BakeUnit(row, rows, blend or "alpha", drawable, parts, mixed=blend is None))
    return units


def make_separable(world: World, scene: Scene) -> dict[str, str]:
    """Rearranges a world, keeping its picture, so that any unit can be drawn without the others.

    Returns the ids of the entities that it adds, with those that they were split from.
    """
    world.set_component(world.store("renderGroup").rows(), "renderGroup", None)
    _set_outlines_aside(world, scene)
    origins = {}
    for name in ("light", "particles"):
        for row in world.store(name).rows().tolist():
            value = world.component(row, name)
            others = any(world.component(row, other) for other in DRAWN if other != name)
            if others and (name == "particles" or shows(value)):
                children = world.tree.children(row)
                spot = InsertionPoint(
                    None, world.ids[row], world.ids[children[0]] if len(children) else None
                )
                part = EntityData(
                    free_id(f"{world.ids[row]}/{name}", world), components={name: value}
                )
                world.insert(EntitySnapshot.of((part,)), spot)
                world.set_component(as_rows(row), name, None)
                origins[part.id] = world.ids[row]
    return origins


def shows(light: Light) -> bool:
    return light.mode == "glow" or light.core


def _set_outlines_aside(world: World, scene: Scene) -> None:
    """An occluder may be the outline of a picture. A twin that is never drawn keeps its shadow."""

    def twin(entity: EntityData) -> EntityData | None:
        children = tuple(filter(None, map(twin, entity.children)))
        occluder = entity.components.get("occluder")
        traced = occluder is not None and not (occluder.size or occluder.points)
        if not (traced or children):
            return None
        names = ("animation", *(("occluder", *DRAWN) if traced else ()))
        if traced:
            world.set_component(world.row(entity.id), "occluder", None)
        kept = {name: value for name, value in entity.components.items() if name in names}
        twin_id = free_id(f"{entity.id}/shadow", world)
        return replace(entity, id=twin_id, components=kept, children=children, filters=())

    for layer in scene.layers if len(world.store("occluder").rows()) else ():
        if twins := tuple(filter(None, map(twin, layer.entities))):
            layers, own = list(world.authored_layers), world.authored_layer(layer.id)
            twin_id = new_id()
            layers.insert(layers.index(own) + 1, replace(own, id=twin_id, filters=()))
            world.set_layers(layers)
            world.insert(EntitySnapshot.of(twins), InsertionPoint(twin_id))
