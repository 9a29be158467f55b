"""The imprint: what a scene took from its source, packed into one string of the scene's file.

It is the imported scene, compressed. It is only ever compared, so each path in it is a digest of
the way from the source's folder to the file. Thus it holds no name from the user's disk, and stays
true wherever the scene is saved.
"""

import base64
import hashlib
import zlib
from pathlib import Path

from assets import limits
from assets.files import locate, reading, relative_path
from assets.scene_file import decode_scene, encode_scene
from render.scene import MultiplaneError, Scene

_NAME = "source.taken"


def imprint_of(scene: Scene) -> str:
    return base64.b64encode(zlib.compress(encode_scene(scene))).decode()


def scene_in(imprint: str) -> Scene:
    with reading(_NAME):
        try:
            data = zlib.decompressobj().decompress(base64.b64decode(imprint), limits.FILE_BYTES + 1)
        except zlib.error as error:
            raise MultiplaneError(f"it is damaged: {error}") from None
        return decode_scene(data, _NAME)


def path_digest(path: str, folder: Path, source: Path) -> str:
    """Of a path as a scene in `folder` writes it. The suffix stays, to tell the kind of file."""
    way = path if "://" in path else relative_path(locate(folder, path), source.parent)
    return hashlib.sha256(way.encode()).hexdigest()[:16] + Path(way).suffix
