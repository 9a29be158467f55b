"""The last step after a wide blur, on a software renderer.

There, most of a pass goes into storing each fragment as four bytes. So a fragment here makes
four pixels, packs them itself, and the bytes are then copied as they are.
"""

import math

from render.canvas import Canvas, Encoder, Image, build, shader
from render.gpu import Copy, Draw, Sampled, Texture
from render.gpu.data import PACKED_PIXELS

_MIN_PIXELS = 1 << 15
"""Below this the copy costs more than packing saves."""


def enlarge_packed(canvas: Canvas, image: Image) -> bool:
    """Replace the clip with a coarser image. Returns whether that was worth doing this way."""
    encoder, clip, target = canvas.encoder, canvas.clip, canvas.image
    if not (
        encoder.device.software
        and canvas.plain
        and clip.pixels >= _MIN_PIXELS
        and target.texture.format == "rgba8"
        and image.scale[1] * 2 <= target.scale[1]
    ):
        return False
    x, y, width, height = target.area(clip)
    across, down, left, bottom = canvas.lookup(image)
    # The image's rows that the clip lies between, counted as OpenGL does.
    rows_per_pixel, texture_height = down * image.texture.height, image.texture.height
    start = (bottom + y * down) * texture_height - 0.5
    first = math.floor(start)
    rows = math.floor(start + height * rows_per_pixel) + 3 - first
    words = -(-width // PACKED_PIXELS)
    widened = _packed(
        encoder,
        "across",
        (words, rows),
        uImage=Sampled(image.texture, smooth=True),
        uLookup=(across, 1 / texture_height, left + x * across, first / texture_height),
        uLimits=image.uv_limits,
    )
    row = 256 * rows_per_pixel, 256 * (start - first) + 0.5
    whole = _packed(encoder, "down", (words, height), uRows=Sampled(widened), uRow=row)
    encoder.add(Copy(whole, (0, 0, width, height), target.texture, x, y))
    encoder.give_back(widened)
    encoder.give_back(whole)
    return True


def _packed(encoder: Encoder, name: str, size: tuple[int, int], **uniforms: object) -> Texture:
    target = encoder.borrow(size, "packed")
    program = build(shader(f"filters/packed_{name}.frag"))
    encoder.draw(target, (0, 0, *size), Draw(program, 3, uniforms=uniforms))
    return target
