"""The dungeon's tiles and sprites, 16 pixels to a cell."""

import numpy as np
from numpy.random import Generator
from PIL import Image

from scripts.examples.painting import Array, picture, rgba

SIDE = 16
FLOOR, FACE, CARPET, WATER, ROCK = 0, 8, 12, 16, 24
"""The first tile of each kind. Rock adds its open sides: up 1, right 2, down 4, left 8."""
PALETTE = {
    ".": "#00000000", "k": "#1c1626", "d": "#4a4660", "m": "#7c7a92", "l": "#b4b4c4",
    "w": "#f4f4f8", "n": "#55331f", "b": "#8c5730", "t": "#bf8448", "y": "#ffd95e",
    "o": "#ff8c2e", "r": "#c83440", "u": "#2c4f9e", "c": "#49c8f0", "i": "#bdf6ff",
    "g": "#3c9a48", "e": "#8ae060", "s": "#00000060",
}  # fmt: skip
FLAMES = (
    "...o.... ...oo... ..ooo.o. ..oyoo.. .ooyyoo. .oyywyo. .oywwyo. ..oyyo..",
    "....o... .o..o... ...ooo.. ..ooyo.. .ooyyoo. .oywyyo. .oywwyo. ..oyyo..",
    ".....o.. ....o... ..o.oo.. ..oooo.. .oyyyoo. .oywyyo. .oywwyo. ..oyyo..",
    "..o..... ........ ...oo... ..oyoo.. ..oyyoo. .oyywyo. .oywwyo. ..oyyo..",
)
SPRITES = {
    "sconce": ".kmllmk. .kdmmdk. ..kbnk.. ..kbnk.. ...kk... ...s....",
    "brazier": """
        .kkkkkkkkkkkk. klmooyyyyoomlk kmlllllllllmdk .kdmmmmmmmddk. ..kkdddddkkk.. ....kmddk.....
        ...kmkdkdk.... ..kmk.k.kdk... .skkssssskkss. ..ssssssssss..""",
    "knight": """
        .....rrr........ ....rrrkk....... ...rrklllk....w. ...rklwlllk...w. ....klllllk...w.
        ....klkkkkk...w. ....kllkllk...w. ...kkkmmmkk...l. ..kyyykuuulk.yyy .kyuuuykuullkkb.
        .kyuwuykuukmllk. .kyuuuykyyk.kkb. ..kyuykuuuk..... ...kykmkkmk..... ...sklkskllk....
        ..sskkksskkks...""",
    "chest": """
        ..kkkkkkkkkkkk.. .kyttttyyttttyk. kybbbbbyybbbbbyk kybbbbbyybbbbbyk kynnnnnyynnnnnyk
        kkkkkkkwykkkkkkk kyttttkyyktttbyk kybbbbbkkbbbbnyk kybbbbbbbbbbbnyk kyyyyyyyyyyyyyyk
        skkkkkkkkkkkkkks .ssssssssssssss.""",
    "barrel": """
        ...kkkkkk... .kkttttttkk. kttbbbbbbtbk kbttttttbbnk kmbbbbbbbndk ktmllmmmddnk ktbtbbnbbnnk
        ktbtbbnbbnnk kmbtbbnbbndk kbmllmmmddnk skbbbbnbnnks .skkkkkkkks.""",
    "gold": """
        ......yw...... ....yyyyo..... ...ywyoyyo..y. .yyyoyyyooyo.. yoyyyooyyoyooy
        .sossosoossos.""",
    "bones": ".llw........ lwwwl....w.w lkwkl.....l. .lwl..w..l.. .l.l...ll... ......w..w..",
    "crystal": """
        .......i...... ......iic..... ......iicu.... ......iccu.... .i....iccu.... .ic...iccu..i.
        .icu..iccu.ic. ..icu.iccuiccu ..iccuiccuicu. ...icuiccuicu. ...iccuccuccu. ..kdmccucuudk.
        .kdmmmddmmddks ..sssssssssss.""",
}  # fmt: skip
SLIMES = (
    ".....gggg..... ...ggeeeegg... ..geewweeeeg.. .geeweeeeeeeg. .geekeeekeeeg. .geekeeekeegg."
    " .ggeeeeeeeggg. .sggggggggggs.",
    ".............. .............. ....gggggg.... ..ggewweeegg.. .geeweeeeeeeg. geeekeeekeeegg"
    " ggeeeeeeeeeggg sggggggggggggs",
)


def pictures() -> dict[str, Image.Image]:
    rng = np.random.default_rng(3)
    tiles = [
        *(floor(rng, kind) for kind in range(8)),
        *(face(rng, kind) for kind in range(4)),
        *(carpet(kind) for kind in range(4)),
        *(water(step, shore) for shore in (False, True) for step in range(4)),
        *(rock(rng, sides) for sides in range(16)),
    ]
    return {
        "tiles": picture(_sheet(tiles)),
        "tiles_n": picture(_sheet([normals(tile) for tile in tiles])),
        "pillar": picture(pillar()),
        "banner": picture(banner()),
        "flame": picture(np.hstack([_drawn(frame) for frame in FLAMES])),
        "slime": picture(np.hstack([_drawn(frame) for frame in SLIMES])),
        **{name: picture(_drawn(rows)) for name, rows in SPRITES.items()},
    }


def _sheet(tiles: list[Array]) -> Array:
    return np.vstack([np.hstack(tiles[row : row + 8]) for row in range(0, len(tiles), 8)])


def normals(tile: Array) -> Array:
    """Its joints are dark, so brightness serves as height. Red points right and green up."""
    height = tile[..., :3].mean(axis=-1) / 55
    down, right = np.gradient(height)
    normal = np.dstack([-right, down, np.ones_like(height)])
    normal /= np.linalg.norm(normal, axis=-1, keepdims=True)
    return np.dstack([127.5 * (normal + 1), tile[..., 3]])


def _drawn(rows: str) -> Array:
    return np.array([[rgba(PALETTE[letter]) for letter in row] for row in rows.split()])


def _filled(color: str, width: int = SIDE, height: int = SIDE) -> Array:
    return np.array(Image.new("RGBA", (width, height), color), float)


def _stone(
    rng: Generator, pixels: Array, x: int, y: int, width: int, height: int, color: str
) -> None:
    """With a lit upper edge, a dark lower one and a few chips."""
    stone = pixels[y : y + height - 1, max(x, 0) : x + width - 1, :3]
    stone[:] = rgba(color)[:3] * rng.uniform(0.9, 1.08)
    stone[0] *= 1.14
    stone[-1] *= 0.88
    stone[rng.random(stone.shape[:2]) < 0.07] *= 0.9


def floor(rng: Generator, kind: int) -> Array:
    pixels = _filled("#4b4759")
    patterns = (
        [(0, 0, 16, 16)],
        [(0, 0, 8, 8), (8, 0, 8, 8), (0, 8, 16, 8)],
        [(0, 0, 16, 8), (0, 8, 10, 8), (10, 8, 6, 8)],
        [(0, 0, 8, 16), (8, 0, 8, 8), (8, 8, 8, 8)],
    )
    for slab in patterns[kind % 4]:
        _stone(rng, pixels, *slab, "#827d8c")
    if kind in (4, 5):
        crack = np.cumsum(rng.integers(-1, 2, 10)) + 7
        pixels[np.arange(10), crack.clip(0, 15)] = rgba("#575266")
    elif kind > 5:
        for x, y in rng.normal((7, 8), 2.6, (26, 2)).astype(int).clip(0, 15):
            pixels[y, x] = rgba(("#587c58", "#6f9660")[(x + y) % 2])
    return pixels


def face(rng: Generator, kind: int) -> Array:
    """Two upper halves of a wall, then two lower ones."""
    pixels = _filled("#3d3446")
    for row in range(4):
        for x in range(-4 * (row % 2), SIDE, 8):
            _stone(rng, pixels, x, row * 4, 8, 4, "#806e7c")
    if kind > 1:
        pixels[12:, :, :3] *= np.array([0.9, 0.72, 0.62, 0.45])[:, None, None]
    return pixels


def carpet(kind: int) -> Array:
    """Its left, middle and right, and a plain middle."""
    pixels = _filled("#782436")
    y, x = np.mgrid[:SIDE, :SIDE]
    pixels[(x + y) % 4 == 0] = rgba("#6e2032")
    if kind == 1:
        pixels[np.isin(np.abs(x - 7.5) + np.abs(y - 7.5), (1, 6))] = rgba("#a8663c")
    elif kind < 3:
        pixels[:, :2], pixels[:, 3] = rgba("#50182a"), rgba("#c09044")
    return pixels[:, ::-1] if kind == 2 else pixels


def water(step: int, shore: bool) -> Array:
    pixels = _filled("#1f4f7c")
    for x, y, length in ((1, 3, 4), (9, 7, 5), (4, 12, 3), (12, 14, 2)):
        at = (np.arange(length) + x + (0, 1, 2, 1)[(step + y) % 4]) % SIDE
        pixels[y, at], pixels[y + 1, at] = rgba("#62b4d4"), rgba("#1a426c")
    if shore:
        pixels[:4], pixels[0], pixels[4] = rgba("#443f54"), rgba("#9a96a6"), rgba("#8fd8e8")
        pixels[1:4, ::8] = rgba("#2c283a")
    return pixels


def rock(rng: Generator, sides: int) -> Array:
    pixels = _filled("#2a2638")
    pixels[rng.random((SIDE, SIDE)) < 0.04] = rgba("#332f44")
    for side in range(4):
        if sides >> side & 1:
            edge = np.rot90(pixels, side)
            edge[:4], edge[0], edge[4] = rgba("#8f8aa4"), rgba("#bab6cc"), rgba("#1c1828")
            edge[:4, 7::8] = rgba("#57526c")
    return pixels


def pillar() -> Array:
    pixels = _filled("#00000000", 16, 34)
    shades = np.array([0.5, 0.85, 1.1, 0.9, 1.15, 1.0, 0.8, 0.95, 0.7, 0.5])[:, None]
    pixels[6:28, 3:13] = rgba("#a09cb0")
    pixels[6:28, 3:13, :3] *= shades
    pixels[7:9, 3:13, :3] *= 0.7
    for top, height, inset in ((0, 7, 1), (26, 7, 1)):
        pixels[top : top + height, inset:-inset] = rgba("#2c283a")
        pixels[top + 1 : top + height - 1, inset + 1 : -inset - 1] = rgba("#7c7890")
        pixels[top + 1 : top + 4, inset + 1 : -inset - 1] = rgba("#bcb8cc")
    pixels[26:28, 3:13] = pixels[20:22, 3:13]
    pixels[33, 1:15] = rgba(PALETTE["s"])
    return pixels


def banner() -> Array:
    pixels = _filled("#00000000", 13, 24)
    y, x = np.mgrid[:24, :13]
    aside = np.abs(x - 6)
    pixels[(aside < 6) & (y < 24 - aside)] = rgba("#e8b250")
    pixels[(aside < 5) & (y < 22 - aside)] = rgba("#882638")
    pixels[np.isin(aside + np.abs(y - 10), (0, 3))] = rgba("#ffd95e")
    pixels[:2] = rgba("#55331f")
    return pixels
