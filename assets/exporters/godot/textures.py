"""Pictures as Godot's own texture resources, which need no import and keep every byte."""

import struct

import numpy as np
from msgspec.structs import replace

from assets.exporters.baking import png
from assets.exporters.godot.tscn import File, Resource, digest, packed_bytes, resource_text
from assets.exporters.live import Compiled, model
from assets.exporters.output import OutputFolder
from render.geometry import Affine
from render.scene import Rgba8

NEAREST, LINEAR = 1, 2
_LOSSLESS, _PNG, _L8, _RGB8, _RGBA8 = 0, 2, 0, 4, 5
_NEIGHBOURS = (0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)


class Textures:
    """Writes each texture into the export when it is first asked for."""

    def __init__(self, compiled: Compiled, output: OutputFolder) -> None:
        self._compiled, self._output = compiled, output
        self._files: dict[str, File] = {}
        self._sizes: dict[int, tuple[int, int]] = {}

    def white(self) -> File:
        return self.file("one-white-pixel", np.full((1, 1, 4), 255, np.uint8))

    def plain(self, index: int) -> File:
        picture = self._compiled.scene.pictures[index]
        return self.file(picture.name, self._compiled.pixels[index], picture.data)

    def moving(self, index: int, first: Rgba8) -> File:
        """The texture of a picture in which a video plays. It may be smaller than the picture."""
        self._sizes[index] = first.shape[1], first.shape[0]
        return self.file(self._compiled.scene.pictures[index].name, first, True, _RGBA8)

    def fitted(self, frame: model.Frame) -> model.Frame:
        """In the pixels of its texture."""
        if frame.picture not in self._sizes:
            return frame
        size = self._sizes[frame.picture]
        enlarging = Affine(frame.region[2] / size[0], 0, 0, frame.region[3] / size[1])
        return replace(frame, region=(0, 0, *size), matrix=tuple(Affine(*frame.matrix) @ enlarging))

    def picture(self, index: int) -> File | Resource:
        """With its normals and its emission."""
        picture, pixels = self._compiled.scene.pictures[index], self._compiled.pixels
        if picture.normals is None and picture.emission is None:
            return self.plain(index)
        twins = (None if i is None else pixels[i] for i in (picture.normals, picture.emission))
        return self.with_twins(picture.name, pixels[index], *twins)

    def with_twins(
        self, name: str, art: Rgba8, normals: Rgba8 | None, emission: Rgba8 | None
    ) -> File | Resource:
        """The share that shines travels as the specular texture."""
        values = {"diffuse_texture": self.file(name, art)}
        if normals is None and emission is None:
            return values["diffuse_texture"]
        if normals is not None and f"{name}.normals" not in self._files:
            normals = normals.copy()
            normals[..., 1] = np.minimum(256 - normals[..., 1].astype(int), 255)  # green is up
            self.file(f"{name}.normals", normals)
        if emission is not None and f"{name}.emission" not in self._files:
            share = emission[..., :3].max(axis=2) / np.maximum(art[..., :3].max(axis=2), 1)
            grey = np.rint(255 * np.minimum(share, 1)).astype(np.uint8)
            self.file(f"{name}.emission", np.dstack([grey, grey, grey, art[..., 3]]))
        twins = {"normal_texture": f"{name}.normals", "specular_texture": f"{name}.emission"}
        values |= {key: self._files[twin] for key, twin in twins.items() if twin in self._files}
        return Resource("CanvasTexture", name, dict(values))

    def has(self, name: str) -> bool:
        return name in self._files

    def file(self, name: str, pixels: Rgba8, data: bool = False, format: int | None = None) -> File:
        if name not in self._files:
            # Some file systems take two names that differ in case for one.
            path = f"textures/{name if name.islower() else f'{name}-{digest(name)[:4]}'}.tres"
            self._files[name] = File("Texture2D", path)
            self._output.write(path, _portable(pixels if data else bled(pixels), format).encode())
        return self._files[name]


def _portable(pixels: Rgba8, format: int | None) -> str:
    if pixels.ndim == 2:
        pixels, format = np.dstack([pixels, pixels, pixels, np.full_like(pixels, 255)]), _L8
    elif format is None:
        format = _RGB8 if pixels[..., 3].min() == 255 else _RGBA8
    (height, width), image = pixels.shape[:2], b"PNG " + png(pixels)
    head = struct.pack("<2H5I", _LOSSLESS, _PNG, format, 1, width, height, len(image))
    return resource_text("PortableCompressedTexture2D", {"_data": packed_bytes(head + image)})


def bled(pixels: Rgba8) -> Rgba8:
    """Godot filters straight colours, so a clear pixel takes the colour of a neighbour."""
    (height, width), result = pixels.shape[:2], pixels.copy()
    shown = np.pad(pixels[..., 3] > 0, 1)
    wanting = ~shown[1:-1, 1:-1]
    for down, across in _NEIGHBOURS if wanting.any() else ():
        beside = shown[1 + down : 1 + down + height, 1 + across : 1 + across + width]
        rows, columns = np.nonzero(wanting & beside)
        result[rows, columns, :3] = pixels[rows + down, columns + across, :3]
        wanting[rows, columns] = False
    return result
