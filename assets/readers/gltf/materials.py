"""Materials, and the textures that they use."""

import math
from typing import Any, NamedTuple

import numpy as np
from pygltflib import Material, PbrMetallicRoughness, Sampler, TextureInfo

from assets.readers.gltf.contents import Contents
from render.scene import MultiplaneError
from render.scene.model_data import Floats, ModelMaterial, ModelTexture, Wrap

_WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
_NEAREST = 9728


class UvSource(NamedTuple):
    """Which of a primitive's coordinates a texture takes, and how they are moved."""

    attribute: str
    matrix: Floats
    """2×3"""


class Finish(NamedTuple):
    """A material, with the parts of it that go into the vertices."""

    material: ModelMaterial
    color: Floats
    uvs: dict[str, UvSource]
    """By the vertices' field."""


class Materials:
    """Reads each material once. A texture that cannot be read is left out, and noted."""

    def __init__(self, contents: Contents) -> None:
        self.errors: list[str] = []
        self._contents = contents
        self._finishes: dict[int | None, Finish] = {}
        self._textures: dict[int, ModelTexture | None] = {}

    def finish(self, index: int | None) -> Finish:
        if index not in self._finishes:
            source = Material() if index is None else self._contents.item("materials", index)
            self._finishes[index] = self._finish(source)
        return self._finishes[index]

    def _finish(self, source: Any) -> Finish:
        base = source.pbrMetallicRoughness or PbrMetallicRoughness()
        color, color_map = base.baseColorFactor, base.baseColorTexture
        if older := source.extensions.get("KHR_materials_pbrSpecularGlossiness"):
            color, diffuse = older.get("diffuseFactor", [1] * 4), older.get("diffuseTexture")
            color_map = diffuse and TextureInfo.from_dict(diffuse)
        unlit = "KHR_materials_unlit" in source.extensions
        boost = source.extensions.get("KHR_materials_emissive_strength", {})
        strength = 0 if unlit else boost.get("emissiveStrength", 1)
        glow_map = source.emissiveTexture
        glow_texture = glow_map and self._texture(glow_map.index)
        if glow_map and not glow_texture:  # or all of it would shine
            strength = 0
        red, green, blue = (float(each) * strength for each in source.emissiveFactor)
        cutoff = 0.5 if source.alphaCutoff is None else float(source.alphaCutoff)
        material = ModelMaterial(
            texture=color_map and self._texture(color_map.index),
            glow=(red, green, blue),
            glow_texture=glow_texture,
            blended=source.alphaMode == "BLEND",
            cutoff=cutoff if source.alphaMode == "MASK" else 0.0,
            double_sided=bool(source.doubleSided),
            unlit=unlit,
        )
        maps = {"aUv": color_map, "aGlowUv": glow_map}
        uvs = {field: _uv_source(use) for field, use in maps.items() if use}
        return Finish(material, np.array(color, float).reshape(4), uvs)

    def _texture(self, index: int) -> ModelTexture | None:
        if index not in self._textures:
            texture = self._contents.item("textures", index)
            sampler = Sampler()
            if texture.sampler is not None:
                sampler = self._contents.item("samplers", texture.sampler)
            wrap = _WRAPS.get(sampler.wrapS, "repeat"), _WRAPS.get(sampler.wrapT, "repeat")
            image = texture.extensions.get("EXT_texture_webp", {}).get("source", texture.source)
            try:
                pixels = self._contents.pixels(image)
                self._textures[index] = ModelTexture(pixels, sampler.magFilter != _NEAREST, wrap)
            except MultiplaneError as error:
                self._textures[index] = None
                self.errors.append(f"images[{image}]: {error}")
        return self._textures[index]


def _uv_source(use: Any) -> UvSource:
    moved = use.extensions.get("KHR_texture_transform", {})
    (x, y), (across, down) = moved.get("offset", (0, 0)), moved.get("scale", (1, 1))
    sine, cosine = math.sin(moved.get("rotation", 0)), math.cos(moved.get("rotation", 0))
    matrix = np.array(
        [[cosine * across, sine * down, x], [-sine * across, cosine * down, y]], float
    )
    return UvSource(f"TEXCOORD_{moved.get('texCoord', use.texCoord or 0)}", matrix)
