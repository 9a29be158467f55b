"""Small working scenes with fields pushed to their declared limits, one field at a time."""

import json
from base64 import b64encode
from functools import cache

import numpy as np
from msgspec import inspect
from msgspec.structs import replace

from assets.scene_file import decode_scene
from render.scene import MultiplaneError, Scene
from render.scene.fields import Data
from render.scene.sources import BitmapFont, ColorTable, Glyph
from render.scene.tiles import with_cells
from tests.render.models.samples import spinning_card

type_info = cache(inspect.type_info)

PIXELS = np.random.default_rng(0).integers(90, 256, (16, 16, 4), np.uint8)
GLYPHS = {ord(letter): Glyph(0, (0, 0, 8, 8), (0, 0), 8) for letter in "ab "}
ASSETS = {
    "a.png": PIXELS,
    "a.glb": spinning_card(),
    "a.fnt": BitmapFont("a", 8, 10, 8, {0: "a.png"}, GLYPHS, {}),
    "a.cube": ColorTable(np.array([[0, 0, 0], [1, 1, 1]], np.float32), None),
}
GLSL = """#version 330 core
in vec2 vTextureCoord; uniform sampler2D uSampler; uniform float k = 1.0; out vec4 color;
void main() { color = k * texture(uSampler, vTextureCoord.yx); }"""
CORNERS = [[-9, -9], [9, -7], [0, 9]]
STOPS = [{"offset": 0.2, "color": "#ff0000"}, {"offset": 0.8, "color": "#0000ff"}]
STROKE = {"dash": [3, 2], "cap": "round"}
SPRITE = {"image": "a.png"}
KEYS = [{"time": 0.1, "value": 1}, {"time": 1, "value": 2}]
TILESET = {"image": "a.png", "tileSize": [8, 8], "drawSize": [8, 8]}
TILES = [{"id": 0, "frames": [{"tile": 1, "duration": 0.1}, {"tile": 2, "duration": 0.1}]}]
CHUNK = with_cells((), np.array([0, 1, 1]), np.array([0, 0, 1]), np.array([1, 2, 3], np.uint32))[0]
TILE_MAP = {
    "tileSize": [8, 8],
    "tilesets": [TILESET | {"tiles": TILES}],
    "chunks": [{"x": 0, "y": 0, "data": b64encode(CHUNK.data).decode()}],
}
FLIPBOOK = {"frames": ["0", "1"], "durations": [0.1, 0.2]}

PICTURES = [
    {"sprite": SPRITE | {"size": [20, 20], "region": [1, 1, 12, 12]}},
    {"sprite": SPRITE | {"size": [20, 20], "fill": "repeat"}},
    {"sprite": SPRITE | {"size": [20, 20], "fill": "nineSlice"}},
    {"sprite": SPRITE | {"grid": {"cell": [8, 8]}, "flipbook": FLIPBOOK}},
    {"sprite": SPRITE | {"grid": {"cell": [8, 8]}, "flipbook": {"fps": 5}}},
    {"shape": {"size": [20, 20]}},
    {"shape": {"size": [20, 20], "kind": "ellipse"}},
    {"shape": {"size": [20, 20], "kind": "roundedRect", "fill": {"stops": STOPS}}},
    {"shape": {"size": [20, 20], "kind": "arc", "stroke": STROKE}},
    {"shape": {"kind": "polygon", "points": CORNERS, "fill": {"stops": STOPS, "kind": "radial"}}},
    {"shape": {"kind": "path", "stroke": STROKE,
               "path": [{"to": [0, 0]}, {"to": [9, 9], "controls": CORNERS[:2]}]}},
    {"text": {"text": "ab ab", "fontSize": 9, "width": 20, "outline": 1, "runs": [{"text": "b"}]}},
    {"bitmapText": {"font": "a.fnt", "text": "ab ab", "width": 20}},
    {"mesh": {"vertices": CORNERS, "uvs": CORNERS, "indices": [0, 1, 2], "image": "a.png"}},
    {"model": {"file": "a.glb", "unit": 12, "perspective": 30, "animation": "a"}},
    {"tileMap": TILE_MAP},
    {"tileMap": TILE_MAP | {"orientation": "hexagonal", "hexSide": 4}},
    {"particles": {"maxParticles": 20}},
    {"particles": {"maxParticles": 20, "radial": 9, "tangential": 9, "prewarm": True}},
    {"fog": {"size": [30, 20]}},
    {"fog": {"size": [30, 20], "wisps": 1}},
    {"light": {"radius": 30, "cone": 90, "flicker": {}, "occluders": [{"points": CORNERS}]}},
    {"light": {"radius": 30, "mode": "glow", "area": [9, 2], "core": True, "shadowSoftness": 2}},
]  # fmt: skip
MODIFIERS = [
    {"occluder": {"size": [9, 9]}},
    {"occluder": {"points": CORNERS}},
    *({"shader": {"kind": kind}} for kind in ("flash", "dissolve", "chroma", "wave", "sway")),
    {"order": {}},
    {"clip": {}},
    {"mask": {"entity": "wall"}},
    {"renderGroup": {"cacheAsTexture": True}},
    {"view": {"size": [16, 16]}, "sprite": {"image": "view:map"}},
    {"marker": {}},
    *({"animation": {"tracks": [{"field": field, "keys": KEYS}]}}
      for field in ("scale", "sprite.size")),
]  # fmt: skip
FILTERS = [
    *({"type": kind} for kind in ("blur", "colorMatrix", "glow", "dropShadow", "bloom", "outline",
                                  "pixelate", "gradientMap", "haze", "curves", "levels")),
    {"type": "water", "level": 20, "fade": 9},
    {"type": "lightShafts", "origin": [9, 9], "radius": 40},
    {"type": "displacement", "map": "a.png"},
    {"type": "lut", "file": "a.cube"},
    {"type": "custom", "fragment": GLSL, "uniforms": {"k": 0.5}},
    {"type": "graph", "passes": [
        {"filter": {"type": "blur"}},
        {"filter": {"type": "mix"}, "input": "original", "textures": {"uOver": 0}}]},
]  # fmt: skip
SETTINGS = {"fog": {}, "lightMap": {"enabled": True}, "post": {"preset": "horror", "lens": 0.5}}


def specimen(components, filters=(), **settings):
    """One entity between a lamp and a wall, so that it is lit and casts a shadow."""
    entities = [
        {"id": "it", "position": [24, 16], "filters": filters,
         "components": {"occluder": {}} | components},
        {"id": "wall", "position": [36, 20],
         "components": {"shape": {"size": [8, 8]}, "occluder": {}}},
        {"id": "lamp", "position": [4, 4], "components": {"light": {"radius": 60}}},
    ]  # fmt: skip
    scene = {"format": "multiplane", "version": 1, "stage": {"size": [48, 32]}}
    scene |= {"ambient": {"level": 0.5}, "layers": [{"id": "main", "entities": entities}]}
    return decode_scene(json.dumps(scene | settings).encode())


def extremes(info, value, only=None):
    """Pairs of a place within `value`, and `value` with an extreme there."""
    match info:
        case inspect.Metadata():
            yield from extremes(info.type, value, only)
        case inspect.UnionType() if isinstance(value, Data):
            yield from extremes(type_info(type(value)), value)
        case inspect.UnionType():
            for option in info.types:
                yield from extremes(option, value)
        case inspect.StructType() if isinstance(value, info.cls):
            for field in info.fields:
                if only is None or field.name in only:
                    for place, new in extremes(field.type, getattr(value, field.name)):
                        try:
                            yield f".{field.name}{place}", replace(value, **{field.name: new})
                        except (ValueError, MultiplaneError):
                            continue
        case inspect.FloatType() | inspect.IntType():
            low, high = info.ge if info.gt is None else info.gt, info.le
            kind = float if isinstance(info, inspect.FloatType) else int
            numbers = {kind(number) for number in (low, 0, 5e-324, 1e-30, 1e-6, 3e4, high)
                       if number is not None}  # fmt: skip
            for number in sorted(numbers - {info.gt}):
                if (low is None or low <= number) and (high is None or number <= high):
                    yield f"={number}", number
        case inspect.LiteralType() if len(info.values) < 10:
            yield from ((f"={word}", word) for word in info.values if word != value)
        case inspect.BoolType():
            yield f"={not value}", not value
        case inspect.StrType() if info.pattern:
            yield "=clear", "#00000000"
        case inspect.StrType() if not info.min_length:
            yield from ((f"={text!r}", text) for text in ("", " \n\t\0"))
        case inspect.TupleType():
            items = value if isinstance(value, tuple) else (1,) * len(info.item_types)
            for place, new in extremes(info.item_types[-1], items[-1]):
                yield f"[-1]{place}", (*items[:-1], new)
                yield f"[:]{place}", (new,) * len(items)
        case inspect.VarTupleType() if value and isinstance(value, tuple):
            if not info.min_length:
                yield from (("=()", ()), ("[:1]", value[:1]), ("=same", value[:1] * len(value)))
            for place, new in extremes(info.item_type, value[-1]):
                yield f"[-1]{place}", (*value[:-1], new)


def _of(value, only=None):
    return extremes(type_info(type(value)), value, only)


def _with_layer(scene, layer):
    return replace(scene, layers=(layer,))


def _with_entity(scene, entity):
    (layer,) = scene.layers
    return _with_layer(scene, replace(layer, entities=(entity, *layer.entities[1:])))


def _entity_cases(scene, names, placed):
    entity = scene.layers[0].entities[0]
    for name in names:
        for place, new in _of(entity.components[name]):
            changed = replace(entity, components={**entity.components, name: new})
            yield name + place, _with_entity(scene, changed)
    for place, changed in _of(entity, placed):
        yield f"entity{place}", _with_entity(scene, changed)
    for place, camera in _of(scene.camera, {"zoom"}):
        yield f"camera{place}", replace(scene, camera=camera)


def cases():
    """Pairs of a description and a scene."""
    for number, components in enumerate(PICTURES + MODIFIERS):
        scene = specimen(components if components in PICTURES else {"sprite": SPRITE} | components)
        for place, changed in _entity_cases(scene, list(components)[:1], {"position", "scale"}):
            yield f"{next(iter(components))} {number}: {place}", changed
    for data in FILTERS:
        scene = specimen({"sprite": SPRITE}, [data])
        plain, entity = specimen({"sprite": SPRITE}), scene.layers[0].entities[0]
        for place, new in _of(entity.filters[0]):
            if not place.startswith(".node"):
                name = data["type"] + place
                yield f"entity {name}", _with_entity(scene, replace(entity, filters=(new,)))
                yield f"layer {name}", _with_layer(plain, replace(plain.layers[0], filters=(new,)))
                yield f"scene {name}", replace(plain, filters=(new,))
        for place, changed in _entity_cases(scene, [], {"position", "scale"}):
            yield f"{data['type']}: {place}", changed
    scene = specimen({"sprite": SPRITE}, [{"type": "glow"}], **SETTINGS)
    for place, layer in _of(scene.layers[0], {"alpha", "parallax", "offset", "repeat", "space"}):
        yield f"layer{place}", _with_layer(scene, layer)
    parts = {field.name for field in type_info(Scene).fields} - {"layers", "plan"}
    yield from ((f"scene{place}", changed) for place, changed in _of(scene, parts))
