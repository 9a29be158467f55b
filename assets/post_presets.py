"""The user's own post presets, a file for each. A scene takes a copy, and never names one."""

import hashlib
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from assets.atomic import write_atomic
from assets.presets import Version, read_folder, read_preset_file
from render.scene import MultiplaneError, Post

SUFFIX = ".post.json"
MAX_NAME_LENGTH = 80


class PostPreset(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The content of a `.post.json` file: post settings under a name."""

    format: Literal["multiplane-post"] = "multiplane-post"
    version: Version = 1
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
    post: Post


def read_preset(file: Path) -> PostPreset:
    return read_preset_file(file, PostPreset)


def write_preset(file: Path, preset: PostPreset) -> None:
    write_atomic(file, msgspec.json.format(msgspec.json.encode(preset)) + b"\n")


class PresetFolder:
    """A folder of presets, which need not exist yet."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self) -> tuple[dict[Path, PostPreset], list[str]]:
        """The presets in the order of their names, and what is wrong with any other files."""
        found, problems = read_folder(self._folder, SUFFIX, read_preset)
        return dict(sorted(found.items(), key=lambda item: item[1].name.casefold())), problems

    def add(self, name: str, post: Post) -> PostPreset:
        """Nothing is replaced: if the name is that of another post, it gains a number."""
        taken = {preset.name: preset.post for preset in self.read()[0].values()}
        free, number = name[:MAX_NAME_LENGTH], 1
        while taken.get(free, post) != post:
            number += 1
            free = f"{name[: MAX_NAME_LENGTH - 8]} {number}"
        preset = PostPreset(name=free, post=post)
        if free not in taken:
            # Names may hold anything, so files are named by their content.
            digest = hashlib.sha256(msgspec.json.encode(preset)).hexdigest()[:16]
            write_preset(self._folder / (digest + SUFFIX), preset)
        return preset

    def remove(self, file: Path) -> None:
        try:
            file.unlink(missing_ok=True)
        except OSError as error:
            raise MultiplaneError(f"{file}: cannot delete it: {error.strerror}") from None
