"""Controls, put together from nine-slices, shapes and text."""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from render.art.drawable import Drawable, Part, Quads, Stamp
from render.art.pictures import Bitmap
from render.art.resources import Pipe, Resources
from render.draw.control_boxes import box_of, thumb_of
from render.draw.pipes.solid import shape_pipe
from render.draw.pipes.sprite import sprite_pipe
from render.geometry import Affine, Box
from render.scene import Shape, Sprite, Stroke, format_color, parse_color
from render.scene.controls import Bar, Button, Control, ScrollArea, Skin, TextInput

_BORDER = 2.0
_THUMB_MARGIN = 3.0
_DISABLED_ALPHA = 0.45
_HOVER_SHADE, _PRESSED_SHADE = 0.15, -0.25


class _Piece(NamedTuple):
    drawable: Drawable | None
    x: float = 0.0
    y: float = 0.0
    brightness: float = 1.0


class _TouchArea(Bitmap):
    """Clear, and yet the pointer hits all of it."""

    def __init__(self) -> None:
        super().__init__(np.zeros((1, 1, 4), np.uint8))

    def alpha_at(self, u: float, v: float, scale: tuple[float, float] = (1, 1)) -> float:
        return 1.0


class ControlDrawable(Drawable):
    """A control's pieces, back to front. The pointer hits its whole box."""

    def __init__(self, control: Control, pieces: list[_Piece], resources: Resources) -> None:
        self.layout = box = box_of(control)
        area = Drawable(Stamp(resources.kept(_TouchArea, _TouchArea), Affine.onto(box)))
        self._pieces = [(d, x, y, bright) for d, x, y, bright in (_Piece(area), *pieces) if d]
        self._alpha = 1.0 if getattr(control, "enabled", True) else _DISABLED_ALPHA
        boxes = (Affine(tx=x, ty=y).box(d.bounds) for d, x, y, _ in self._pieces)
        self.bounds = reduce(Box.union, boxes)
        self.warning = "; ".join(each[0].warning for each in self._pieces if each[0].warning)
        self.error = "; ".join(each[0].error for each in self._pieces if each[0].error)

    def parts(self, area: Box) -> Iterable[Part]:
        for drawable, x, y, brightness in self._pieces:
            color = np.array([brightness, brightness, brightness, 1]) * self._alpha
            for part in drawable.parts(drawable.bounds):
                assert isinstance(part, Quads)
                placement = part.placement + np.array([0, 0, 0, 0, x, y])[:, None]
                colors = np.tile(color, (len(part.pictures), 1))
                yield part._replace(placement=placement, colors=colors)


def _button(button: Button, resources: Resources) -> Drawable:
    # These import Qt, which scenes without words need not wait for.
    from render.draw.pipes.input_line import lettering
    from render.draw.pipes.text import text_pipe

    box, skin, shade = box_of(button), button.skin, 0.0
    state = button.state if button.enabled else "normal"
    if state == "pressed":
        skin, shade = (button.pressed, 0.0) if button.pressed else (skin, _PRESSED_SHADE)
    elif state != "normal":
        skin, shade = (button.hover, 0.0) if button.hover else (skin, _HOVER_SHADE)
    pieces = [_skinned(skin, box, resources, shade)]
    if state == "focus":
        pieces.append(_ring(skin, button.color, box, resources))
    if button.label:
        label = text_pipe(replace(lettering(button, button.label), align="center"), resources)
        pieces.append(_Piece(label, round((box.x0 + box.x1) / 2), round((box.y0 + box.y1) / 2)))
    return ControlDrawable(button, pieces, resources)


def _bar(bar: Bar, resources: Resources) -> Drawable:
    box = box_of(bar)
    edges = list(box.grown(-bar.padding))
    front = ("left", "up", "right", "down").index(bar.direction)
    edges[front] += (edges[front - 2] - edges[front]) * (1 - bar.value)
    pieces = [_skinned(bar.skin, box, resources)]
    if bar.value > 0 and not box.grown(-bar.padding).empty:
        pieces.append(_skinned(bar.fill, Box(*edges), resources))
    return ControlDrawable(bar, pieces, resources)


def _text_input(field: TextInput, resources: Resources) -> Drawable:
    from render.draw.pipes.input_line import InputLine

    box = box_of(field)
    pieces = [_skinned(field.skin, box, resources)]
    if field.editing:
        pieces.append(_ring(field.skin, field.selection, box, resources))
    if not (line := InputLine(field, resources)).box.empty:
        words = resources.register(line).drawable(0, 0, box)
        words.warning, words.error = line.font.warning, line.font.error
        pieces.append(_Piece(words, box.x0, box.y0))
    return ControlDrawable(field, pieces, resources)


def _scroll_area(area: ScrollArea, resources: Resources) -> Drawable:
    thumbs = (box.grown(-_THUMB_MARGIN) for axis in (0, 1) if (box := thumb_of(area, axis)))
    pieces = [_skinned(area.skin, box_of(area), resources)]
    pieces += [_skinned(area.thumb, box, resources) for box in thumbs]
    return ControlDrawable(area, pieces, resources)


def _skinned(skin: Skin, box: Box, resources: Resources, shade: float = 0.0) -> _Piece:
    """A `shade` above 0 is lighter, and below it darker. An image can only be darkened."""
    if min(box.size) < 1 / 256:
        return _Piece(None)
    if skin.image:
        sprite = Sprite(skin.image, skin.frame, (0, 0), box.size, "nineSlice", skin.slices)
        return _Piece(sprite_pipe(sprite, resources), box.x0, box.y0, 1 - abs(shade))
    *channels, alpha = parse_color(skin.color)
    color = format_color([*(c + ((shade > 0) - c) * abs(shade) for c in channels), alpha])
    stroke = Stroke(skin.border, _BORDER) if skin.border and min(box.size) > _BORDER else None
    inset = _BORDER / 2 if stroke else 0.0
    box, radius = box.grown(-inset), max(skin.corner_radius - inset, 0)
    shape = Shape("roundedRect", box.size, color, stroke, (0, 0), radius)
    return _Piece(shape_pipe(shape, resources), box.x0, box.y0)


def _ring(skin: Skin, color: str, box: Box, resources: Resources) -> _Piece:
    """Shows which control has the keyboard."""
    return _skinned(Skin("#00000000", skin.corner_radius, color), box, resources)


CONTROL_PIPES: dict[str, Pipe] = {
    "scrollArea": _scroll_area,
    "bar": _bar,
    "button": _button,
    "textInput": _text_input,
}
