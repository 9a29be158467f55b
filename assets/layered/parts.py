"""Paths that name one part of a layered document, such as `art.psd#12`."""

import re

ASEPRITE_SUFFIXES = (".aseprite", ".ase")
LAYERED_SUFFIXES = (".psd", ".psb", ".kra", ".ora", *ASEPRITE_SUFFIXES)
_PART = re.compile(r"[\w.~-]+")


def is_layered(path: object) -> bool:
    return str(path).lower().endswith(LAYERED_SUFFIXES)


def split_part(path: str) -> tuple[str, str]:
    """The file and the part, which is empty for a path that names a whole file."""
    file, _, part = path.rpartition("#")
    return (file, part) if is_layered(file) and _PART.fullmatch(part) else (path, "")


def with_part(file: str, part: str) -> str:
    return f"{file}#{part}" if part else file
