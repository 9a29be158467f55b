"""A repeating layer whose copies are too many to draw: one period is drawn, and then tiled."""

import math
from collections.abc import Callable, Iterator

from render.canvas import CLEAR, WHITE, Canvas, Image, shader
from render.draw.batching import DrawStyle, plane_uniforms
from render.draw.instructions import InstructionSet, LayerContent
from render.draw.kinds import ALPHA_OR_ADD
from render.draw.repeating import Steps, steps_of
from render.geometry import Affine
from render.gpu import Sampled
from render.scene.fields import BLENDS, Blend
from render.scene.sources import Problem

_CLOSEST, _CLOSEST_MIXED = 16, 6
"""Pixels between copies that are drawn one by one; and where tiling would not blend exactly."""
_MIN_TEXELS, _LARGEST_PERIOD = 8, 1024
_TAPS = 4
"""Along each axis of a pixel."""


def crowded_axes(content: InstructionSet, steps: Steps, matrix: Affine) -> tuple[bool, ...]:
    """The axes to tile along. That does not depend on what part is drawn, so caches agree."""
    if content.batches is None:
        closest = min(2 * math.sqrt(len(content.rows)), _LARGEST_PERIOD) if all(steps) else 2
    else:
        closest = _CLOSEST
    apart = [
        step * stretch or math.inf for step, stretch in zip(steps, matrix.stretch, strict=True)
    ]
    if min(apart) < closest and content.batches is not None and _one_blend(content) is None:
        closest = _CLOSEST_MIXED if all(steps) else 1
    return tuple(pixels < closest for pixels in apart)


def tiling_problems(layer: LayerContent, zoom: float) -> Iterator[Problem]:
    content, matrix = layer.content, Affine(zoom, 0, 0, zoom)
    inexact = any(layer.layer.repeat) and _one_blend(content) is None
    if inexact and any(crowded_axes(content, steps_of(layer), matrix)):
        message = "its copies lie too close to blend one by one, so they are blended as one picture"
        yield Problem(message, layer=layer.layer.id, warning=True)


def draw_tiled(
    canvas: Canvas,
    content: InstructionSet,
    steps: Steps,
    style: DrawStyle,
    axes: tuple[bool, ...],
    draw: Callable[[Canvas, DrawStyle], None],
) -> None:
    """`draw` paints the layer's copies. A period of whole pixels is tiled exactly."""
    matrix, encoder = style.matrix, canvas.encoder
    pixels = [step * stretch for step, stretch in zip(steps, matrix.stretch, strict=True)]
    exact = (
        matrix.b == matrix.c == 0
        and min(matrix.a, matrix.d) > 0
        and all(abs(pixels[i] - max(round(pixels[i]), 2)) < 1e-6 for i in (0, 1) if axes[i])
    )
    texels = [round(each) if exact else _finer(each) for each in pixels]
    across, down = (texels[i] / steps[i] if axes[i] else matrix.stretch[i] for i in (0, 1))
    to_period = matrix if exact else Affine(across, 0, 0, down, *matrix[4:])
    from_grid = to_period @ matrix.inverted()
    rect = from_grid.box(canvas.clip).grown(2).rounded_out()
    if axes[0]:
        rect = rect._replace(x0=0, x1=texels[0])
    if axes[1]:
        rect = rect._replace(y0=0, y1=texels[1])
    texture = encoder.borrow(rect.size, canvas.image.texture.format, exact=True)
    period = Canvas(encoder, Image(texture, rect.x0, rect.y0, rect), rect, rect)
    blend = _one_blend(content) or "alpha"
    period.clear(WHITE if blend in ("multiply", "erase") else CLEAR)
    draw(period, style._replace(matrix=to_period))
    to_uv = Affine(1, 0, 0, -1, 0, 1) @ Affine.onto(rect).inverted() @ from_grid
    uniforms = plane_uniforms(to_uv) | {
        "uPeriod": Sampled(texture, smooth=not exact, wrap="repeat"),
        "uPixel": tuple(min(1 / pixels[i], 1) if axes[i] and not exact else 0 for i in (0, 1)),
        "uInverted": int(blend == "erase"),
    }
    canvas.draw(shader("period.frag").defining(f"TAPS {1 if exact else _TAPS}"), uniforms, blend)
    encoder.give_back(texture)


def _finer(pixels: float) -> int:
    return max(math.ceil(min(_TAPS * pixels, _LARGEST_PERIOD)), _MIN_TEXELS)


def _one_blend(content: InstructionSet) -> Blend | None:
    """The mode in which a picture of the entries stands for them, if there is one."""
    mode = content.mode
    return None if mode >= ALPHA_OR_ADD or BLENDS[mode] == "none" else BLENDS[mode]
