"""Keeps a scene's `engine.storage` in a JSON file of the user's data folder."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from assets.atomic import write_atomic
from assets.files import real_path
from render.runtime.storage import Storage
from render.scene import MultiplaneError, new_id


class SceneStorage(Storage):
    """The storage of the scene at a path. Its file is read on first use, and replaced whole."""

    def __init__(self, scene: Path, data_folder: Path) -> None:
        super().__init__()
        scene = real_path(scene)
        digest = hashlib.sha256(os.fsencode(scene)).hexdigest()[:16]
        self.file = data_folder / "storage" / f"{scene.name.partition('.')[0][:40]}-{digest}.json"

    def read(self) -> dict[str, Any]:
        try:
            return self._decoded(self.file.read_bytes())
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise MultiplaneError(f"{self.file}: cannot read it: {error.strerror}") from None

    def write(self, values: dict[str, Any], removed: set[str]) -> None:
        """Onto the file as it is now, since another window may play the same scene."""
        kept = {key: value for key, value in self.read().items() if key not in removed}
        write_atomic(self.file, json.dumps(kept | values, sort_keys=True).encode())

    def _decoded(self, data: bytes) -> dict[str, Any]:
        try:
            values = json.loads(data)
        except (ValueError, RecursionError):
            values = None
        if isinstance(values, dict):
            return values
        aside = self.file.rename(self.file.with_suffix(f".{new_id()}.damaged"))
        self.warnings.append(f"{self.file}: it is no JSON object; it was kept as {aside.name}")
        return {}
