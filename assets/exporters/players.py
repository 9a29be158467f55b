"""Copies the code that plays a live export, with its licence."""

from pathlib import Path

import resources
from assets.exporters.output import OutputFolder

LICENSE_FILE = "multiplane-license.txt"
_NOTICE = f"Copyright (c) The Multiplane authors. MIT licence: see {LICENSE_FILE}."
_COMMENTS = {".js": "/*! {} */", ".gd": "# {}", ".gdshader": "// {}", ".gdshaderinc": "// {}"}
"""JavaScript's minifiers keep a comment that starts with an exclamation mark."""


def copy_player(output: OutputFolder, folder: Path, *patterns: str) -> None:
    """Each file of code gets a notice as its first line."""
    output.write(LICENSE_FILE, (resources.ROOT / LICENSE_FILE).read_bytes())
    for file in sorted(file for pattern in patterns for file in folder.glob(pattern)):
        comment = _COMMENTS.get(file.suffix)
        notice = f"{comment.format(_NOTICE)}\n" if comment else ""
        output.write(file.relative_to(folder).as_posix(), notice.encode() + file.read_bytes())
