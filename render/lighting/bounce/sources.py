"""Small sources of light, each with what it can see, and the draw that adds them up."""

from collections.abc import Callable
from typing import Any

import numpy as np

from render.canvas import Canvas, ShaderSource
from render.canvas.regions import Boxes
from render.draw.culling import meeting
from render.ecs.rows import Column, Rows
from render.geometry import Box
from render.gpu import Sampled, Texture
from render.gpu.data import Factors
from render.lighting.bounce.sight import SECTORS, bounds_of, depths
from render.lighting.bounce.walls import boxes_of, touching
from render.lighting.edges import Edges, Points

_COMMON = [("aEye", "2f4"), ("aBounds", "4f4"), ("aSlot", "f4")]
_SAMPLED_WITHIN = 2.5
"""In cells: how far from its eye a source reads light and art."""
_IN_A_ROW = 8
"""Of the texture of depths, in each of its four channels. As in bounce/source.glsl."""
_ADDING: Factors = ("1", "1", "1", "1")


class Sources:
    """Those of one kind. What each can see is kept until a wall within its sight changes."""

    def __init__(self, program: ShaderSource, fields: list[tuple[str, str]], reach: int) -> None:
        """`fields` are what the program takes besides the inputs of bounce/source.glsl."""
        self._program, self._reach = program, reach
        self._records: Column = np.empty(0, _COMMON + fields)
        self._keys: Points = np.empty(0, complex)
        self._depths: Column = np.empty((0, SECTORS), np.uint8)
        self._texture: Texture | None = None
        self._sampled: Boxes = np.empty((4, 0))
        self.traced = 0
        """How many had their sight worked out, since the start."""

    def __len__(self) -> int:
        return len(self._keys)

    def follow(
        self,
        keys: Points,
        moved_walls: Boxes,
        blockers: Edges,
        make: Callable[[Rows], tuple[Rows, Points, Points, dict[str, Any]]],
    ) -> Boxes:
        """Keep the sources of these keys alone. Returns where their light changed.

        For indices of keys, `make` gives sources: the index, eye, facing and fields of each.
        """
        bounds = self._records["aBounds"].T
        stale = touching(bounds, moved_walls) | touching(self._sampled, moved_walls)
        kept = np.isin(self._keys, keys) & ~np.isin(self._keys, self._keys[stale])
        missing = np.flatnonzero(~np.isin(keys, self._keys[kept]))
        index, eyes, facing, fields = make(missing)
        if kept.all() and not len(index):
            return bounds[:, :0]
        seen = depths(eyes, facing, blockers, self._reach)
        new = np.empty(len(eyes), self._records.dtype)
        new["aEye"], new["aBounds"] = pairs(eyes), bounds_of(eyes, seen, self._reach).T
        for name, values in fields.items():
            new[name] = values
        self._records = np.concatenate([self._records[kept], new])
        self._records["aSlot"] = np.arange(len(self._records))
        self._keys = np.concatenate([self._keys[kept], keys[index]])
        self._depths = np.concatenate([self._depths[kept], seen])
        self._sampled = np.hstack(
            [self._sampled[:, kept], boxes_of(eyes[:, None], _SAMPLED_WITHIN)]
        )
        self._texture, self.traced = None, self.traced + len(eyes)
        return np.hstack([bounds[:, ~kept], new["aBounds"].T])

    def lit_from(self, changes: Boxes) -> Boxes:
        """Where the sources shine that take their colour from within these boxes."""
        return np.asarray(self._records["aBounds"][touching(self._sampled, changes)].T)

    def add_to(self, canvas: Canvas, uniforms: dict[str, Any]) -> None:
        """On a grid of probes."""
        records = self._records[meeting(self._records["aBounds"].T, Box(*canvas.clip))]
        if self._texture is None:
            rows = np.pad(self._depths, ((0, -len(self) % (4 * _IN_A_ROW)), (0, 0)))
            texels = rows.reshape(-1, _IN_A_ROW, 4, SECTORS).swapaxes(2, 3)
            self._texture = Texture.of(texels.reshape(-1, _IN_A_ROW * SECTORS, 4).copy())
        uniforms = uniforms | {"uDepths": Sampled(self._texture), "uReach": float(self._reach)}
        canvas.draw(self._program, uniforms, _ADDING, records, quads=True)


def pairs(points: Points) -> Column:
    return np.stack([points.real, points.imag], axis=-1)
