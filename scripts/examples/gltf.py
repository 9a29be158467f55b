"""Writes small glTF models."""

import json
import struct
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

_NUMBERS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "float32": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class GltfWriter:
    """A document with one buffer. Each method that adds something returns its index."""

    def __init__(self) -> None:
        self.document: dict[str, Any] = defaultdict(list, asset={"version": "2.0"})
        self.buffer = b""

    def add(self, kind: str, **fields: Any) -> int:
        self.document[kind].append(fields)
        return len(self.document[kind]) - 1

    def view(self, data: bytes) -> int:
        start, self.buffer = len(self.buffer), self.buffer + data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data))

    def accessor(self, values: ArrayLike, number: str = "float32", **fields: Any) -> int:
        rows = np.asarray(values, number)
        rows = rows.reshape(len(rows), -1)
        return self.add(
            "accessors",
            bufferView=self.view(rows.tobytes()),
            componentType=_NUMBERS[number],
            count=len(rows),
            type=_TYPES[rows.shape[1]],
            min=rows.min(axis=0).tolist(),
            max=rows.max(axis=0).tolist(),
            **fields,
        )

    def material(self, color: tuple[float, ...], **fields: Any) -> int:
        """The colour is linear."""
        base = {"baseColorFactor": [*color, 1][:4], "metallicFactor": 0}
        return self.add("materials", pbrMetallicRoughness=base, **fields)

    def lathe(self, profile: list[tuple[float, float]], sides: int, material: int) -> int:
        """A flat-faced mesh: (radius, height) from the bottom up, turned about the y axis."""
        radii, heights = np.transpose(profile)[..., None]
        angles = np.pi * (2 * np.arange(sides) + 1) / sides
        points = np.dstack([radii * np.sin(angles), heights + 0 * angles, radii * np.cos(angles)])
        own = np.arange(len(profile) * sides).reshape(-1, sides)
        beside = np.roll(own, -1, axis=1)
        corners = np.dstack([own[:-1], beside[:-1], beside[1:], own[:-1], beside[1:], own[1:]])
        primitive = {
            "attributes": {"POSITION": self.accessor(points.reshape(-1, 3))},
            "indices": self.accessor(corners.ravel(), "uint16"),
            "material": material,
        }
        return self.add("meshes", primitives=[primitive])

    def animation(self, name: str, *tracks: tuple[int, str, ArrayLike, ArrayLike]) -> int:
        """Each track is a node, what of it moves, and the times and values of its keys."""
        return self.add(
            "animations",
            name=name,
            samplers=[
                {"input": self.accessor(t), "output": self.accessor(v)} for *_, t, v in tracks
            ],
            channels=[
                {"sampler": index, "target": {"node": node, "path": path}}
                for index, (node, path, *_) in enumerate(tracks)
            ],
        )

    def save(self, file: Path) -> Path:
        """As one .glb, or as a .gltf with a .bin beside it. The scene is all nodes."""
        nodes = self.document["nodes"]
        children = {child for node in nodes for child in node.get("children", ())}
        scene = {"nodes": [index for index in range(len(nodes)) if index not in children]}
        buffer: dict[str, Any] = {"byteLength": len(self.buffer)}
        document = {"scene": 0, "scenes": [scene], "buffers": [buffer], **self.document}
        if file.suffix == ".gltf":
            buffer["uri"] = file.with_suffix(".bin").name
            file.with_suffix(".bin").write_bytes(self.buffer)
            file.write_text(json.dumps(document))
            return file
        text = json.dumps(document, separators=(",", ":")).encode()
        chunks = (b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self.buffer)
        body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
        file.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
        return file


def turns(axis: int, *degrees: float) -> list[list[float]]:
    """Quaternions about x, y or z."""
    halves = np.radians(degrees) / 2
    quaternions = np.column_stack([np.outer(np.sin(halves), np.eye(3)[axis]), np.cos(halves)])
    return list(quaternions.round(7).tolist())
