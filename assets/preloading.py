"""What it takes to read a file ahead of its use, when only its path is known."""

from collections.abc import Callable, Set

from assets import readers
from assets.paths import path_uses
from render.scene import AssetError, AssetPending, Scene
from render.scene.media import SOUND_SUFFIXES, VIDEO_SUFFIXES
from render.scene.models import MODEL_SUFFIXES
from render.scene.sprites import SVG_SUFFIXES

_SUFFIXES = {
    "prefab": (".scene.json",),
    "sheet": readers.SHEET_SUFFIXES,
    "drawing": SVG_SUFFIXES,
    "font": readers.FONT_SUFFIXES,
    "bitmapFont": (".fnt",),
    "lut": (".cube",),
    "text": (".glsl", ".frag", ".txt"),
    "video": VIDEO_SUFFIXES,
    "sound": SOUND_SUFFIXES,
    "model": MODEL_SUFFIXES,
}


def kind_of(path: str) -> str:
    """The library's reader for it. No script is ever read ahead, since reading one runs it."""
    kinds = (kind for kind, ends in _SUFFIXES.items() if path.lower().endswith(tuple(ends)))
    return next(kinds, "image")


def art_of(value: object) -> set[str]:
    """What a scene draws or plays itself."""
    uses = path_uses(value) if isinstance(value, Scene) else ()
    return {path for path, kind in uses if kind not in ("script", "scene", "file")}


def start_all(read: Callable[[str], None], paths: Set[str]) -> None:
    """Ask for every file, and only then say that some are pending, or else that some failed."""
    pending, errors = False, []
    for path in sorted(paths):
        try:
            read(path)
        except AssetPending:
            pending = True
        except AssetError as error:
            errors.append(str(error))
    if pending:
        raise AssetPending
    if errors:
        raise AssetError("; ".join(errors))
