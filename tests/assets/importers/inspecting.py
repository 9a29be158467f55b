import numpy as np

from render.scene.tiles import CHUNK


def cells_of(tile_map):
    """By (column, row)."""
    return {
        (chunk.x * CHUNK + x, chunk.y * CHUNK + y): int(cells[y, x])
        for chunk in tile_map.chunks
        for cells in [chunk.cells()]
        for y, x in np.argwhere(cells).tolist()
    }


def values_of(properties):
    return {each.name: (each.type, each.value) for each in properties}


def components(entities, name):
    return [entity.components[name] for entity in entities if name in entity.components]
