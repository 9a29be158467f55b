"""What all kinds of preset file share: a version, a size limit, and folders of them."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

from assets import limits
from assets.files import reading
from assets.json_input import read_json
from render.scene import MultiplaneError, between

T = TypeVar("T")
Version = Annotated[int, between(1, 1)]
"""Not a `Literal`, which would refuse the 1.0 that scripts write."""


def read_preset_file(file: Path, kind: type[T]) -> T:
    with reading(file):
        return read_json(file, kind, limits.PRESET_BYTES)


def read_folder(
    folder: Path, suffix: str, read: Callable[[Path], T]
) -> tuple[dict[Path, T], list[str]]:
    """The files that can be read, and what is wrong with the others. The folder need not exist."""
    found, faults = {}, []
    for file in sorted(folder.glob("*")):
        if file.name.lower().endswith(suffix):
            try:
                found[file] = read(file)
            except MultiplaneError as error:
                faults.append(str(error))
    return found, faults
