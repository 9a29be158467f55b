"""Where scattered copies go. All lengths are pixels of the layer."""

import math
from collections import defaultdict
from itertools import product

import numpy as np

from editor.edits import EditError
from render.ecs.rows import Column

MAX_COPIES = 20_000
"""About the most that one stroke adds."""
_TRIES = 4
"""For each square of the spacing's size. Fewer leave holes."""


class Spots:
    """Picks places at random for one stroke, each at least `spacing` from all others."""

    def __init__(self, taken: Column, spacing: float, random: np.random.Generator) -> None:
        self._spacing, self._random, self._count = spacing, random, 0
        self._cells: dict[tuple[int, int], list[tuple[float, float]]] = defaultdict(list)
        for x, y in taken.tolist():
            self._cells[int(x // spacing), int(y // spacing)].append((x, y))

    def along(self, start: Column, end: Column, radius: float) -> Column:
        """[spot, axis] within `radius` of a line. With 0 they lie on it, `spacing` apart."""
        length = math.dist(start, end)
        if not radius:
            steps = np.linspace(0, 1, 16 * self._tries(length * self._spacing))
            return self._free(start + steps[:, None] * (end - start))
        tries = self._tries(math.pi * radius**2 + 2 * radius * length)
        step, reach, turn = self._random.random((3, tries, 1))
        offsets = np.hstack([np.cos(math.tau * turn), np.sin(math.tau * turn)]) * np.sqrt(reach)
        return self._free(start + step * (end - start) + radius * offsets)

    def within(self, corner: Column, across: Column, down: Column) -> Column:
        """[spot, axis] in the parallelogram with these two sides."""
        tries = self._tries(abs(across[0] * down[1] - across[1] * down[0]))
        x, y = self._random.random((2, tries, 1))
        return self._free(corner + x * across + y * down)

    def _tries(self, area: float) -> int:
        room = area / self._spacing**2
        if self._count + room / 2 > MAX_COPIES:
            raise EditError(f"A stroke adds at most {MAX_COPIES:,} copies; widen the spacing")
        return max(math.ceil(_TRIES * room), 1)

    def _free(self, candidates: Column) -> Column:
        found, spacing, cells = [], self._spacing, self._cells
        for x, y in candidates.round(2).tolist():
            column, row = int(x // spacing), int(y // spacing)
            around = product((column, column - 1, column + 1), (row, row - 1, row + 1))
            near = (other for cell in around for other in cells.get(cell, ()))
            if all(math.dist(other, (x, y)) >= spacing for other in near):
                cells[column, row].append((x, y))
                found.append((x, y))
        self._count += len(found)
        return np.array(found).reshape(-1, 2)


def distances_to_line(points: Column, start: Column, end: Column) -> Column:
    way = end - start
    share = np.clip((points - start) @ way / (way @ way or 1), 0, 1)
    distances: Column = np.hypot(*(points - start - share[:, None] * way).T)
    return distances
