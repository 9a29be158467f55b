"""The ZIP archive that holds a Krita or OpenRaster document."""

import io
import zipfile
from xml.etree.ElementTree import Element

from PIL import Image

from assets import limits
from assets.readers.pixels import rgba_of
from assets.xml_input import parse_xml
from render.geometry import Rect
from render.scene import MultiplaneError, Rgba8

_ENTRIES = 100_000
_PNG_SIZE_AT = slice(16, 20), slice(20, 24)


class Archive:
    """Reads entries into memory, each up to a limit. Nothing is written to the disk."""

    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        limits.check_limit(len(self._zip.filelist), _ENTRIES, "entries")
        self._entries = {_name_of(entry): entry for entry in self._zip.filelist}

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def names(self) -> list[str]:
        return list(self._entries)

    def read(self, name: str, limit: int) -> bytes:
        size = self._entry(name).file_size
        limits.check_limit(size, limit, "bytes unpacked", name)
        return self.head(name, size)

    def head(self, name: str, size: int) -> bytes:
        with self._zip.open(self._entry(name)) as stream:
            return stream.read(size)

    def xml(self, name: str, *root_tags: str) -> Element:
        return parse_xml(self.read(name, limits.TEXT_BYTES), *root_tags)

    def png_size(self, name: str) -> tuple[int, int] | None:
        """From its header. None if it is no PNG."""
        head = self.head(name, 24)
        width, height = (int.from_bytes(head[at]) for at in _PNG_SIZE_AT)
        return (width, height) if head.startswith(b"\x89PNG") else None

    def png(self, name: str) -> Rgba8:
        width, height = self.png_size(name) or (0, 0)
        limits.check_limit(width * height, limits.IMAGE_PIXELS, "pixels", name)
        data = self.read(name, 9 * width * height + limits.TEXT_BYTES)
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            return rgba_of(image)

    def merged_picture(self, canvas: Rect) -> Rgba8 | None:
        name = "mergedimage.png"
        return self.png(name) if name in self and self.png_size(name) == canvas.size else None

    def _entry(self, name: str) -> zipfile.ZipInfo:
        if name not in self._entries:
            raise MultiplaneError(f"the archive lacks {name}")
        entry = self._entries[name]
        # Python unpacks the other methods without a bound.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise MultiplaneError(f"{name} is compressed in a way that the format does not allow")
        return entry


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Both formats prescribe UTF-8, and some writers do not flag it."""
    is_flagged = entry.flag_bits & 0x800
    return entry.filename if is_flagged else entry.filename.encode("cp437").decode(errors="replace")
