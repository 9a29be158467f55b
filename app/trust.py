"""Which scripts the user lets which scene run. It is kept in the settings, never in a scene."""

import hashlib
from pathlib import Path

from PySide6.QtCore import QSettings

from assets import limits
from assets.files import read_bytes, real_path
from assets.prefabs import expanded
from assets.readers.local_imports import imported_files
from editor.document import Document
from render.scene import AssetError


class ScriptTrust:
    """The user's permission to run a document's scripts, kept in `QSettings`.

    It covers this scene with these exact scripts: a change of file, class or content needs a new
    one.
    """

    def __init__(self, settings: QSettings, document: Document) -> None:
        self._settings = settings
        # A scene that was never saved, such as a copy of an example, goes by its folder and name.
        scene = real_path(document.path or document.folder / document.name)
        self._key = f"trust/{_digest(bytes(scene))}"
        world = document.world
        if "instance" in world.stores:  # as play will: an edit in place hides overrides
            world = expanded(world.to_scene(), document.assets)
        store = world.stores.get("script")
        used = set(store.authored[store.rows()].tolist()) if store else set()
        self._files: dict[str, Path] = {}
        for script in used:
            if script.path:
                file = real_path(document.assets.resolve(script.path))
                what = repr((str(file), script.class_name)).encode() + _source(file)
                self._files[_digest(what)] = file
                for module in imported_files(document.assets.resolve(script.path)):
                    self._files[_digest(repr(str(module)).encode() + _source(module))] = module

    @property
    def has_scripts(self) -> bool:
        return bool(self._files)

    @property
    def given_before(self) -> bool:
        return self._settings.contains(self._key)

    def untrusted(self) -> list[Path]:
        trusted = str(self._settings.value(self._key, "")).split()
        return sorted({file for digest, file in self._files.items() if digest not in trusted})

    def give(self) -> None:
        self._settings.setValue(self._key, " ".join(sorted(self._files)))

    def withdraw(self) -> None:
        self._settings.remove(self._key)


def _source(file: Path) -> bytes:
    try:
        return read_bytes(file, limits.TEXT_BYTES)
    except AssetError:
        return b""  # play says what is wrong with it


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
