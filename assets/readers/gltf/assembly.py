"""Puts a file's scene together: its node tree, what the nodes show, and how they move."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from assets import limits
from assets.readers.gltf.contents import Contents
from assets.readers.gltf.materials import Materials
from assets.readers.gltf.primitives import FAN, STRIP, TRIANGLES, read_primitive, size_of
from render.scene import MultiplaneError
from render.scene.model_data import (
    Channel,
    ModelAnimation,
    ModelData,
    ModelPart,
    Motion,
    Nodes,
    Primitive,
    Skin,
)

_AT_REST: dict[Motion, list[float]] = {
    "translation": [0, 0, 0],
    "rotation": [0, 0, 0, 1],
    "scale": [1, 1, 1],
}
_IDENTITY = np.eye(4).ravel().tolist()


def assembled(contents: Contents) -> ModelData:
    gltf, materials = contents.gltf, Materials(contents)
    nodes, left_out, drawn = _nodes(contents), set(), []
    for index in _shown(contents, nodes):
        node = gltf.nodes[index]
        if "EXT_mesh_gpu_instancing" in node.extensions:
            left_out.add("GPU instances")
        sources = [] if node.mesh is None else contents.item("meshes", node.mesh).primitives
        for number, source in enumerate(sources):
            contents.spend(1, limits.MODEL_PARTS, "primitives")
            if source.targets:
                left_out.add("morph targets")
            if source.mode not in (TRIANGLES, STRIP, FAN):
                left_out.add("lines and points")
            elif source.attributes.POSITION is not None:
                size = size_of(contents, source)
                contents.spend(size, limits.MODEL_VERTICES, "vertices or triangles")
                drawn.append((index, node, number))

    @cache
    def primitive_of(mesh: int, number: int) -> Primitive | None:
        source = gltf.meshes[mesh].primitives[number]
        return read_primitive(contents, source, materials.finish(source.material))

    skin_of = cache(lambda index: _skin(contents, index))
    parts = []
    for index, node, number in drawn:
        if primitive := primitive_of(node.mesh, number):
            skin = None
            if node.skin is not None and primitive.joints is not None:
                skin = skin_of(node.skin)
                if primitive.joints.max() >= len(skin.joints):
                    raise MultiplaneError(f"meshes[{node.mesh}] names joints that its skin lacks")
            parts.append(ModelPart(primitive, index, skin))
    if not parts:
        raise MultiplaneError("its scene has no triangles")
    animations: dict[str, ModelAnimation] = {}
    for index, source in enumerate(gltf.animations):
        name = str(source.name) if source.name and source.name not in animations else str(index)
        channels = list(_channels(contents, source))
        ends = [float(channel.times[-1]) for channel in channels]
        animations[name] = ModelAnimation(channels, max([0.0, *ends]))
    return ModelData(
        nodes,
        parts,
        animations,
        contents.buffer_files,
        contents.image_files(),
        warning=f"its {', '.join(sorted(left_out))} are left out" if left_out else "",
        error="; ".join(materials.errors[:3]),
    )


def _nodes(contents: Contents) -> Nodes:
    sources, parents = contents.gltf.nodes, {}
    for index, node in enumerate(sources):
        for child in node.children:
            contents.item("nodes", child)
            if child in parents:
                raise MultiplaneError(f"nodes[{child}] has two parents")
            parents[child] = index
    order = [index for index in range(len(sources)) if index not in parents]
    for index in order:
        order += sources[index].children
    if len(order) < len(sources):
        raise MultiplaneError("its nodes contain one another")
    rest = {
        motion: np.array([getattr(node, motion) or default for node in sources], float).reshape(
            len(sources), len(default)
        )
        for motion, default in _AT_REST.items()
    }
    matrices = {
        index: np.array(node.matrix, float).reshape(4, 4).T
        for index, node in enumerate(sources)
        if node.matrix and node.matrix != _IDENTITY  # some programs write that on moving nodes
    }
    return Nodes([(child, parents[child]) for child in order if child in parents], rest, matrices)


def _shown(contents: Contents, nodes: Nodes) -> list[int]:
    """The nodes of its default scene, or all if it has no scene."""
    gltf = contents.gltf
    if not gltf.scenes:
        return list(range(len(gltf.nodes)))
    shown = set(contents.item("scenes", gltf.scene or 0).nodes)
    for index in shown:
        contents.item("nodes", index)
    for child, parent in nodes.links:
        if parent in shown:
            shown.add(child)
    return sorted(shown)


def _skin(contents: Contents, index: int) -> Skin:
    source = contents.item("skins", index)
    for joint in source.joints:
        contents.item("nodes", joint)
    count = len(source.joints)
    binds = np.tile(np.eye(4), (count, 1, 1))
    if source.inverseBindMatrices is not None:
        binds = contents.numbers(source.inverseBindMatrices, 16)[:count].reshape(count, 4, 4)
    return Skin(np.array(source.joints, np.intp), binds.transpose(0, 2, 1))


def _channels(contents: Contents, animation: Any) -> Iterator[Channel]:
    for channel in animation.channels:
        node, motion = channel.target.node, channel.target.path
        if node is None or motion not in _AT_REST:
            continue
        contents.item("nodes", node)
        sampler = animation.samplers[channel.sampler]
        times = contents.numbers(sampler.input, 1)[:, 0]
        values = contents.numbers(sampler.output, len(_AT_REST[motion]))
        contents.spend(values.size + times.size, limits.MODEL_NUMBERS, "numbers in keys")
        each = 3 if sampler.interpolation == "CUBICSPLINE" else 1
        if len(values) != each * len(times) or (times[1:] < times[:-1]).any():
            raise MultiplaneError(f"the times in accessors[{sampler.input}] do not fit their keys")
        values = values.reshape(len(times), each, -1)
        yield Channel(node, motion, sampler.interpolation, times, values)
