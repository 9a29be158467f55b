"""Look-up tables in the .cube format: Adobe's 1D and 3D, and Resolve's with a shaper."""

import io
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from assets import limits
from assets.files import read_text, reading
from render.scene import ColorTable, MultiplaneError
from render.scene.sources import Triple

_KEYWORD = re.compile(r"\n[ \t]*([A-Za-z_]\w*)([^\n#]*)[^\n]*")
Keywords = dict[str, list[str]]


def read_lut(file: Path) -> ColorTable:
    text = "\n" + read_text(file, limits.FILE_BYTES // 2)
    with reading(file):
        keywords = {word.upper(): rest.split() for word, rest in _KEYWORD.findall(text)}
        length = _size(keywords, "LUT_1D_SIZE", limits.CURVE_SIZE)
        side = _size(keywords, "LUT_3D_SIZE", limits.CUBE_SIZE)
        if not length and not side:
            raise MultiplaneError("not a .cube table: it lacks LUT_3D_SIZE or LUT_1D_SIZE")
        rows = _rows(_KEYWORD.sub("\n", text), length + side**3)
        return ColorTable(
            rows[:length] if length else None,
            rows[length:].reshape(side, side, side, 3) if side else None,
            _domain(keywords, "LUT_1D_INPUT_RANGE", comes_first=bool(length)),
            _domain(keywords, "LUT_3D_INPUT_RANGE", comes_first=not length),
        )


def _numbers(keywords: Keywords, word: str, count: int) -> list[float]:
    with reading(word):
        numbers = [float(each) for each in keywords[word]]
        if len(numbers) != count or not all(abs(number) < 1e30 for number in numbers):
            raise MultiplaneError(f"expected {count} finite number{'s' * (count > 1)}")
    return numbers


def _size(keywords: Keywords, word: str, limit: int) -> int:
    if word not in keywords:
        return 0
    (size,) = _numbers(keywords, word, 1)
    if size % 1 or not 2 <= size <= limit:
        raise MultiplaneError(f"{word} is {size:g}; it must be from 2 to the limit of {limit:,}")
    return int(size)


def _rows(text: str, count: int) -> NDArray[np.float32]:
    rows = np.empty((0, 3), np.float32)
    if re.search(r"\n[ \t]*[^\s#]", text):
        try:
            rows = np.loadtxt(io.StringIO(text), np.float32, ndmin=2)
        except ValueError:
            raise MultiplaneError(_first_bad_line(text)) from None
    if rows.shape[1] != 3:
        raise MultiplaneError(_first_bad_line(text))
    if len(rows) != count:
        raise MultiplaneError(f"its size calls for {count:,} rows, but it has {len(rows):,}")
    if not np.isfinite(rows).all():
        raise MultiplaneError("the table holds a number that is not finite")
    return rows


def _first_bad_line(text: str) -> str:
    three_numbers = re.compile(r"([-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?(\s+|$)){3}", re.ASCII)
    for number, line in enumerate(text.split("\n")):
        if (row := line.partition("#")[0].strip()) and not three_numbers.fullmatch(row):
            return f'line {number}: expected three numbers, as in "0.5 0.5 0.5", not "{row[:60]}"'
    return "each row must be three numbers"


def _domain(keywords: Keywords, range_word: str, comes_first: bool) -> tuple[Triple, Triple]:
    low, high = [0.0] * 3, [1.0] * 3
    if range_word in keywords:
        low, high = ([end] * 3 for end in _numbers(keywords, range_word, 2))
    elif comes_first:
        low = _numbers(keywords, "DOMAIN_MIN", 3) if "DOMAIN_MIN" in keywords else low
        high = _numbers(keywords, "DOMAIN_MAX", 3) if "DOMAIN_MAX" in keywords else high
    if any(start >= end for start, end in zip(low, high, strict=True)):
        raise MultiplaneError("the domain's minimum must be below its maximum")
    return (low[0], low[1], low[2]), (high[0], high[1], high[2])
