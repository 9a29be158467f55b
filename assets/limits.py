"""How much input is accepted. Each limit is far above real use; docs/limits.md lists them."""

from render.scene import MultiplaneError, tree

MEGABYTE = 2**20

FILE_BYTES = 256 * MEGABYTE
"""A scene, an image, a font or a map."""
TEXT_BYTES = 32 * MEGABYTE
"""A sheet, a bitmap font, an SVG, a shader or a script."""
PRESET_BYTES = MEGABYTE
ENTITIES = tree.ENTITIES
"""Counted by the "id" keys of a file, which is quick, so its layers are among them."""
LAYERS = 10_000
NESTING = tree.NESTING
IMAGE_PIXELS = 16_384 * 16_384 // 2
ANIMATION_FRAMES = 4096
ANIMATION_PIXELS = 16_384 * 16_384
"""Over all frames of an animated image, which are held unpacked."""
MEDIA_BYTES = 4096 * MEGABYTE
"""A video or a sound."""
VIDEO_PIXELS = 8192 * 4352
VIDEO_FRAMES = 500_000
SOUND_MINUTES = 30
"""A sound is held decoded, at 11 MB a minute."""
TAG_FRAMES = 1_000_000
"""Over all tags of a sheet."""
FRAME_TRIANGLES = 4096
SVG_ELEMENTS = 1_000_000
"""Each counts whenever it is used, and once more for every 200 characters of its attributes."""
JSON_CONTAINERS = 20_000_000
XML_ELEMENTS = 2_500_000
MAP_CELLS = 64_000_000
"""Over all layers of a map. It bounds decompressed data too, at four bytes a cell."""
CUBE_SIZE = 129
CURVE_SIZE = 65_536
MODEL_OBJECTS = 100_000
"""In a model's JSON."""
MODEL_PARTS = 5_000
MODEL_VERTICES = 2_000_000
"""Or triangles. A mesh counts for each node that shows it."""
MODEL_NUMBERS = 64_000_000


def check_limit(amount: int, limit: int, what: str, place: object = "") -> None:
    if amount > limit:
        prefix = f"{place}: " if place else ""
        raise MultiplaneError(f"{prefix}{amount:,} {what}, but the limit is {limit:,}")
