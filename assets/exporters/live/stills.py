"""Bakes what never changes, with its filters, masks and clips, into unlit sprites."""

import math
from collections.abc import Iterable

from msgspec.structs import replace

from assets.exporters.baking.images import MAX_IMAGE_SIDE, BakedImage, pieces, trimmed
from assets.exporters.live import model
from assets.exporters.live.compilation import Compilation
from assets.exporters.live.pictures import Raster
from render.ecs import World
from render.geometry import IDENTITY, Affine, Box
from render.pipeline import View, Window
from render.scene import Camera, EntityData, LayerData, Scene

MAX_PIXELS = 1 << 25
_FINEST = 4


def can_bake(box: Box) -> bool:
    return not box.empty and math.prod(box.size) <= MAX_PIXELS


def baked(
    work: Compilation, name: str, layer: LayerData, box: Box, to_node: Affine = IDENTITY
) -> list[model.Sprite]:
    """What a layer draws in a box of its own space, as sprites in the space of a node."""
    stage = work.job.scene.stage
    scale = min(max(math.ceil(work.zoom), 1), _FINEST)
    scale = scale if math.prod(box.size) * scale**2 <= MAX_PIXELS else 1
    alone = replace(layer, visible=True, blend="alpha", animation=None, parallax=(1, 1))
    # A blur's edges are those of the stage, so the layer keeps the whole part of its offset.
    left, top = map(round, layer.offset)
    world = World(Scene(stage=stage, layers=(replace(alone, offset=(left, top)),)))
    images = []
    for part in pieces(box.rounded_out().scaled(scale, scale), MAX_IMAGE_SIDE):
        window = Window(part.x0 / scale + left, part.y0 / scale + top, scale)
        view = View(world, part.size, window, Camera(), transparent=True, cache=False, light=False)
        images.append(BakedImage(work.renderer.capture(view), part.x0, part.y0))
    work.renderer.forget(world)
    smooth, sprites = stage.sampling == "linear", []
    for pixels, x, y in trimmed(images):
        matrix = to_node @ Affine(1 / scale, 0, 0, 1 / scale, x / scale, y / scale)
        frame = work.pictures.frame(name, Raster(pixels, smooth), matrix)
        sprites.append(model.Sprite(frames=[frame]))
    return sprites


def in_place(work: Compilation, entity: EntityData) -> EntityData:
    """Inside empty copies of its ancestors, all as at time 0, white, opaque and plainly blended."""
    world = work.world
    row = world.row(entity.id)
    for member in [row, *sorted(world.tree.ancestors(row), key=lambda r: -world.tree.depth[r])]:
        own = (
            entity
            if member == row
            else EntityData(f"{world.ids[member]}/{row}", children=(entity,))
        )
        placing = {
            n: world.evaluated[n][member].tolist()
            for n in ("position", "rotation", "scale", "skew")
        }
        placing = {n: tuple(v) if isinstance(v, list) else v for n, v in placing.items()}
        entity = replace(own, alpha=1, tint="#ffffff", blend=None, **placing)
    return entity


def holding(layer: LayerData, entities: Iterable[EntityData]) -> LayerData:
    """A layer that is placed as this one, with only these entities."""
    return LayerData(layer.id, offset=layer.offset, entities=tuple(entities))
