"""Chains outside a scene: in preset files and on the clipboard."""

import re
from pathlib import Path
from typing import Literal

import msgspec
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

import resources
from assets import locate, map_paths, relative_path, write_atomic
from assets.files import reading
from assets.json_input import decode_json
from assets.presets import Version, read_folder, read_preset_file
from render.scene import Data, Filter

SHIPPED = resources.ROOT / "presets" / "filters"
MIME_TYPE = "application/x-multiplane-filters"
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
_FORMAT: Literal["multiplane.filters"] = "multiplane.filters"


class Preset(Data, frozen=True):
    """A named chain of filters. Paths are absolute in memory, and relative in its file."""

    format: Literal["multiplane.filters"]
    version: Version
    name: str
    filters: tuple[Filter, ...]
    about: str = ""

    @classmethod
    def of(cls, name: str, filters: tuple[Filter, ...], folder: Path) -> "Preset":
        return cls(
            _FORMAT, 1, name, map_paths(filters, lambda path: locate(folder, path).as_posix())
        )

    def filters_for(self, folder: Path) -> tuple[Filter, ...]:
        return map_paths(self.filters, lambda path: relative_path(path, folder))


def user_folder(data_folder: Path) -> Path:
    return data_folder / "presets" / "filters"


def read_preset(file: Path) -> Preset:
    preset = read_preset_file(file, Preset)
    return map_paths(preset, lambda path: locate(file.parent, path).as_posix())


def read_presets(*folders: Path) -> tuple[list[Preset], list[str]]:
    """Those that can be read, and what is wrong with the others."""
    presets: list[Preset] = []
    faults: list[str] = []
    for folder in folders:
        found, wrong = read_folder(folder, ".json", read_preset)
        presets += found.values()
        faults += wrong
    return presets, faults


def file_for(name: str, folder: Path) -> Path:
    """Letters and digits only, since file systems differ in what else they allow."""
    words = re.findall(r"[^\W_]+", name.casefold())
    stem = "-".join(words)[:60] or "unnamed"
    return folder / f"{stem}{'-' * bool(_WINDOWS_DEVICE.fullmatch(stem))}.filters.json"


def write_preset(preset: Preset, folder: Path) -> None:
    portable = msgspec.structs.replace(preset, filters=preset.filters_for(folder))
    text = msgspec.json.format(msgspec.json.encode(portable), indent=1)
    write_atomic(file_for(preset.name, folder), text + b"\n")


def to_clipboard(preset: Preset) -> None:
    data = QMimeData()
    data.setData(MIME_TYPE, msgspec.json.encode(preset))
    QGuiApplication.clipboard().setMimeData(data)


def from_clipboard() -> Preset | None:
    data = QGuiApplication.clipboard().mimeData()
    if data is None or not data.hasFormat(MIME_TYPE):
        return None
    with reading("The clipboard"):
        return decode_json(bytes(data.data(MIME_TYPE).data()), Preset)
