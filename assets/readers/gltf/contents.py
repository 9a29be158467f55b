"""The container: its JSON, and the bytes, numbers and pixels that the JSON refers to."""

import base64
import struct
from contextlib import suppress
from io import BytesIO
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import unquote, urlsplit

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pygltflib import GLTF2

from assets import limits
from assets.files import read_bytes, real_path
from assets.json_input import decode_json, json_text
from assets.readers.pixels import rgba_of
from assets.readers.signatures import refuse_foreign
from render.scene import AssetError, MultiplaneError, Rgba8, listed

_CHUNK_HEADER = 8
_HEADER = struct.Struct("<4sIII4x")
"""A .glb's magic, version and length, and the length of its JSON."""
_NUMBERS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_UNDERSTOOD = (
    "KHR_materials_",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "EXT_texture_webp",
)
_ADVICE = "export it as glTF 2.0"
_LARGEST_TEXTURE = 4096


class Contents:
    """A parsed file. It reads what it is asked for, within the limits and the model's folder."""

    def __init__(self, file: Path, data: bytes) -> None:
        text, self._binary = _chunks(data)
        self.gltf: Any = _parsed(text)
        self.buffer_files: list[str] = []
        self._folder = file.parent
        self._buffers: dict[int, bytes] = {}
        self._images: dict[int, Rgba8] = {}
        self._accessors: dict[int, NDArray[Any]] = {}
        self._spent: dict[str, int] = {}

    def item(self, kind: str, index: Any) -> Any:
        """As in `item("nodes", 3)`."""
        items = getattr(self.gltf, kind)
        if index not in range(len(items)):
            raise MultiplaneError(f"it refers to {kind}[{index}], which it does not have")
        return items[int(index)]  # glTF allows 1.0 for 1

    def spend(self, amount: int, limit: int, what: str) -> None:
        """Counts over the whole file, before the work is done."""
        self._spent[what] = self._spent.get(what, 0) + max(amount, 0)
        limits.check_limit(self._spent[what], limit, what)

    def numbers(self, index: int, *widths: int) -> NDArray[Any]:
        """[element, component] of an accessor; floats if it is normalised."""
        accessor = self.item("accessors", index)
        if (width := _WIDTHS.get(accessor.type)) not in widths or accessor.count < 1:
            raise MultiplaneError(f"accessors[{index}] is empty, or of the wrong type")
        if index not in self._accessors:
            self.spend(accessor.count * width, limits.MODEL_NUMBERS, "numbers")
            shape, number = (accessor.count, width), _NUMBERS[accessor.componentType]
            values = np.zeros(shape, number)
            if accessor.bufferView is not None:
                values[:] = self._array(accessor, shape, number)
            if sparse := accessor.sparse:
                place = _NUMBERS[sparse.indices.componentType]
                places = self._array(sparse.indices, (min(sparse.count, shape[0]), 1), place)
                values[places[:, 0]] = self._array(sparse.values, (len(places), width), number)
            if accessor.normalized and values.dtype.kind != "f":
                values = np.maximum(values / np.float32(np.iinfo(values.dtype).max), -1)
            if not np.isfinite(values).all():
                raise MultiplaneError(f"accessors[{index}] has numbers that are not finite")
            self._accessors[index] = values
        return self._accessors[index]

    def pixels(self, index: int) -> Rgba8:
        """Of an image, made smaller if it is too large for a texture."""
        if index not in self._images:
            source = self.item("images", index)
            data = self._named(source.uri) if source.uri else self._view(source.bufferView)
            try:
                with Image.open(BytesIO(data), formats=("PNG", "JPEG", "WEBP")) as image:
                    self.spend(image.width * image.height, limits.IMAGE_PIXELS, "pixels of images")
                    image.thumbnail((_LARGEST_TEXTURE, _LARGEST_TEXTURE))
                    self._images[index] = rgba_of(image, True)
            except MultiplaneError:
                raise
            except Exception:  # Pillow's decoders raise all kinds
                raise MultiplaneError("not a PNG, JPEG or WebP image, or damaged") from None
        return self._images[index]

    def image_files(self) -> list[str]:
        """Those that it names and may read, drawn or not."""
        found = []
        for image in self.gltf.images:
            with suppress(MultiplaneError, OSError):
                if image.uri and (self._folder / (name := self._name(image.uri))).is_file():
                    found.append(name)
        return found

    def _array(self, source: Any, shape: tuple[int, int], number: str) -> NDArray[Any]:
        data, size = self._view(source.bufferView), np.dtype(number).itemsize
        stride = self.item("bufferViews", source.bufferView).byteStride or size * shape[1]
        start = source.byteOffset or 0
        if min(start, stride) < 0 or start + stride * (shape[0] - 1) + size * shape[1] > len(data):
            raise MultiplaneError(f"an accessor reaches past bufferViews[{source.bufferView}]")
        return np.ndarray(shape, number, data, start, (stride, size))

    def _view(self, index: int) -> memoryview:
        view = self.item("bufferViews", index)
        if view.buffer not in self._buffers:
            uri = self.item("buffers", view.buffer).uri
            self._buffers[view.buffer] = self._named(uri) if uri else self._binary
            if uri and not uri.startswith("data:"):
                self.buffer_files.append(self._name(uri))
        data, start = self._buffers[view.buffer], view.byteOffset or 0
        if not 0 <= start <= start + view.byteLength <= len(data):
            raise MultiplaneError(
                f"bufferViews[{index}] reaches past its buffer, which is cut short"
            )
        return memoryview(data)[start : start + view.byteLength]

    def _named(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        data = read_bytes(self._folder / self._name(uri))
        self.spend(len(data), limits.FILE_BYTES, "bytes in the files that it names")
        return data

    def _name(self, uri: str) -> str:
        """A model comes from anywhere, so it gets nothing but plain files of its own folder."""
        path = PureWindowsPath(unquote(uri))
        is_hidden = any(part.startswith(".") for part in path.parts)  # and so is ".."
        if not (urlsplit(uri).scheme or path.anchor or is_hidden):
            file = real_path(self._folder / path.as_posix())
            if file.is_relative_to(real_path(self._folder)):
                return path.as_posix()
        raise AssetError(
            f"it names {uri[:200]}, but only plain files in the model's own folder are read; "
            "move that there, or export one .glb file"
        )


def _chunks(data: bytes) -> tuple[bytes, bytes]:
    """The JSON, and what follows it in a .glb. The JSON is to be measured before it is parsed."""
    if not data.startswith(b"glTF"):
        refuse_foreign(data, _ADVICE)
        return data, b""
    if len(data) < _HEADER.size or len(data) < _HEADER.unpack_from(data)[2]:
        raise MultiplaneError("the file is cut short")
    _, version, _, length = _HEADER.unpack_from(data)
    if version != 2:
        raise MultiplaneError(f"this is glTF {version}, which is not read; {_ADVICE}")
    end = _HEADER.size + length
    return data[_HEADER.size : end].rstrip(b"\0"), data[end + _CHUNK_HEADER :]


def _parsed(text: bytes) -> Any:
    limits.check_limit(text.count(b"{"), limits.MODEL_OBJECTS, "JSON objects")
    limits.check_limit(text.count(b","), 20 * limits.MODEL_OBJECTS, "JSON values")
    head = decode_json(json_text(text), dict[str, Any])
    if not str(head.get("asset", {}).get("version")).startswith("2"):
        raise MultiplaneError(f"not a glTF 2.0 model; {_ADVICE}")
    if needed := [x for x in head.get("extensionsRequired", ()) if not x.startswith(_UNDERSTOOD)]:
        raise MultiplaneError(
            f"it needs {listed(needed)}, which is not read; export it without compression"
        )
    return GLTF2.from_json(json_text(text), infer_missing=True)
