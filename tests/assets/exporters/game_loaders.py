"""Prints, as JSON, what arcade and PyTMX find in the maps that it is given.

It runs in an environment of its own, since arcade needs an older Pillow.
"""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from xml.etree import ElementTree

import pyglet

pyglet.options.shadow_window = False

import arcade  # noqa: E402
import pytmx  # noqa: E402

ADDED_BY_PYTMX = "id x y width height frames source trans colliders probability".split()  # noqa: SIM905
"""What it counts among a tile object's properties, from the tile's own attributes."""


def by_arcade(file):
    loaded = arcade.load_tilemap(file, lazy=True, hit_box_algorithm=arcade.hitbox.algo_bounding_box)
    tiled = loaded.tiled_map

    def values(properties, folder=file.parent):
        return {
            name: (folder / value).resolve() if isinstance(value, Path) else value
            for name, value in (properties or {}).items()
        }

    def tile_of(each):
        return loaded._get_tile_by_gid(each.gid) if hasattr(each, "gid") else None

    def describe(layers, path):
        for layer in layers:
            yield (
                f"layer {path}{layer.name}",
                (type(layer).__name__, layer.class_, values(layer.properties)),
            )
            yield from describe(getattr(layer, "layers", None) or (), f"{path}{layer.name}/")
            if cells := getattr(layer, "data", None):
                yield f"cells {path}{layer.name}", [[bool(cell) for cell in row] for row in cells]
            for each in getattr(layer, "tiled_objects", ()):
                tile, own = tile_of(each), values(each.properties)
                of_tile = tile and (tile.class_, values(tile.properties) | own, shapes(tile))
                kind = type(each).__name__, each.name, each.class_, each.visible
                yield f"object {each.id}", (layer.name, *kind, own, of_tile)

    def shapes(tile):
        return [type(each).__name__ for each in getattr(tile.objects, "tiled_objects", ())]

    found = dict(describe(tiled.layers, ""))
    for layer in tiled.layers:
        if getattr(layer, "data", None) and layer.name in loaded.sprite_lists:
            sprites = loaded.sprite_lists[layer.name]
            found[f"tiles {layer.name}"] = [
                (
                    x.position,
                    sorted(x.properties),
                    [[round(n, 2) for n in p] for p in x.hit_box.points],
                )
                for x in sprites
            ]
    return found | {
        "map": (tiled.map_size, tiled.tile_size, tiled.class_, values(tiled.properties))
    }


def by_pytmx(file):
    loaded = pytmx.TiledMap(str(file))
    files = {
        each.get("name") for each in ElementTree.parse(file).iterfind(".//property[@type='file']")
    }

    def values(owner):
        skipped = {*files, *(ADDED_BY_PYTMX if getattr(owner, "gid", 0) else ())}
        return {name: value for name, value in owner.properties.items() if name not in skipped}

    found = {f"layer {x.name}": (type(x).__name__, values(x)) for x in loaded.layers if x.name}
    for each in (x for group in loaded.objectgroups if group.name for x in group):
        found[f"object {each.id}"] = each.template or (each.name, values(each))
    return {key: value for key, value in found.items() if not isinstance(value, str)} | {
        "map": values(loaded)
    }


def attempt(load, file):
    try:
        with redirect_stdout(sys.stderr):
            return load(Path(file).resolve())
    except Exception as error:
        return repr(error)


if __name__ == "__main__":
    results = [
        {"arcade": attempt(by_arcade, x), "PyTMX": attempt(by_pytmx, x)} for x in sys.argv[1:]
    ]
    print(json.dumps(results, default=str))
