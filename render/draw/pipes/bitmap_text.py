"""Text from a bitmap font: a quad for each glyph."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from render.art.cutting import glyph_ink
from render.art.drawable import Drawable
from render.art.pictures import Picture
from render.art.resources import Resources
from render.draw.pipes.fixed import StaticDrawable, upright_quads
from render.draw.pipes.frames import derived
from render.filters import textures
from render.geometry import Box
from render.scene import BitmapFont, BitmapText, Glyph, Rgba8, premultiplied

_SHARES = {"left": 0.0, "center": 0.5, "right": 1.0}


def bitmap_text_pipe(text: BitmapText, resources: Resources) -> Drawable:
    font = resources.read(text.font).bitmap_font(text.font)
    scale = (text.font_size or font.size) / font.size
    limit = text.width / scale if text.width else None
    lines = [line for part in text.text.splitlines() for line in _wrapped(font, part, limit)]
    pens = [_pens(font, line) for line in lines]
    width = limit or max((pen[-1] for pen in pens), default=0.0)
    height = len(lines) * font.line_height
    left, top = -round(text.anchor[0] * width * scale), -round(text.anchor[1] * height * scale)
    letters = sorted(set("".join(lines)))
    art = {
        letter: _picture(font, glyph, resources)
        for letter in letters
        if (glyph := font.glyphs.get(ord(letter))) and all(glyph.region[2:])
    }
    rects, pictures = [], []
    for number, (line, pen) in enumerate(zip(lines, pens, strict=True)):
        indent = round((width - pen[-1]) * _SHARES[text.align])
        for letter, x in zip(line, pen, strict=False):
            if letter in art:
                _, region, offset, *_ = font.glyphs[ord(letter)]
                rects.append(
                    (indent + x + offset[0], number * font.line_height + offset[1], *region[2:])
                )
                pictures.append(art[letter])
    quads = upright_quads(
        np.reshape(rects, (-1, 4)).T * scale + [[left], [top], [0], [0]], pictures
    )
    colors = np.tile(premultiplied(text.color), (len(pictures), 1))
    drawable = StaticDrawable(quads._replace(colors=colors), pictures)
    drawable.layout = Box(left, top, left + width * scale, top + height * scale)
    if missing := [c for c in letters if ord(c) not in font.glyphs and not c.isspace()]:
        drawable.warning = f'{text.font} has no glyph for "{"".join(missing[:20])}"'
    return drawable


def _picture(font: BitmapFont, glyph: Glyph, resources: Resources) -> Picture:
    page, channel = font.pages[glyph.page], glyph.channel
    if channel is None and textures.derived(resources.read(page).image(page), _is_coverage):
        channel = 0
    elif channel is None and font.outlined:
        channel = 3
    if channel is None:
        return resources.picture(page, glyph.region)
    stored = resources.picture(page, glyph.region, as_data=True)
    ink = partial(glyph_ink, channel=channel, outlined=font.outlined)
    return derived(stored, ("ink", channel, font.outlined), ink, resources)


def _is_coverage(page: Rgba8) -> bool:
    """An 8-bit page is opaque and grey. The font's file does not say that it is one."""
    return bool(page[..., 3].min() == 255 and (page[..., :2] == page[..., 1:3]).all())


def _pens(font: BitmapFont, line: str) -> list[float]:
    """Where each letter starts, and where the line ends."""
    pens = [0.0]
    for code, following in pairwise([*map(ord, line), -1]):
        glyph = font.glyphs.get(code)
        advance = glyph.advance if glyph else font.size / 4 * chr(code).isspace()
        pens.append(pens[-1] + advance + font.kerning.get((code, following), 0))
    return pens


def _wrapped(font: BitmapFont, paragraph: str, limit: float | None) -> Iterator[str]:
    """Breaks at spaces, and inside a word that is wider than a line."""
    if limit is None:
        yield paragraph
        return
    pens, start = _pens(font, paragraph), 0
    end = 0
    for word in re.finditer(r"[^ \t]+", paragraph):
        if end > start and pens[word.end()] - pens[start] > limit:
            yield paragraph[start:end]
            start = word.start()
        for index in range(word.start() + 1, word.end()):
            if pens[index + 1] - pens[start] > limit:
                yield paragraph[start:index]
                start = index
        end = word.end()
    yield paragraph[start:end]
