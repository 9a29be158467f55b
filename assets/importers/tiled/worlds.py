"""A Tiled world, whose maps are its levels."""

import re
from pathlib import PurePosixPath

from msgspec import Struct, field

from assets.files import locate
from assets.importers.job import ImportJob, UniqueNames
from assets.importers.tiled.layers import import_tiled
from assets.json_input import read_json
from render.scene import MultiplaneError, Scene


class _Map(Struct):
    file_name: str = field(name="fileName")


class _Pattern(Struct):
    regexp: str


class _World(Struct):
    maps: list[_Map] = []
    patterns: list[_Pattern] = []


def import_world(job: ImportJob) -> Scene:
    world, folder = read_json(job.file, _World), job.file.parent
    paths = [each.file_name.replace("\\", "/") for each in world.maps]
    for pattern in world.patterns:
        try:
            matches = re.compile(pattern.regexp).search
        except re.error as error:
            raise MultiplaneError(f'the pattern "{pattern.regexp}" is not valid: {error}') from None
        # On other systems' disks, macOS puts a hidden "._NAME" beside each file.
        paths += sorted(file.name for file in folder.glob("[!.]*") if matches(file.name))
    if not paths:
        raise MultiplaneError("the world has no maps")
    unique = UniqueNames()
    levels = {unique.claim(PurePosixPath(path).stem): path for path in dict.fromkeys(paths)}
    wanted = (
        n for n, path in levels.items() if job.level in (None, path, PurePosixPath(path).name)
    )
    job.file = locate(folder, levels[job.choose_level(levels, next(wanted, job.level or ""))])
    job.note("Dropped: the map's place in the world.")
    return import_tiled(job)
