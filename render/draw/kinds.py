"""How an entity is drawn and blended, as the small numbers that columns hold."""

from enum import IntEnum

import numpy as np

from render.canvas.blending import BACKDROP_BLENDS
from render.scene.fields import BLENDS


class DrawKind(IntEnum):
    """Quads are drawn in bulk, and cost no Python each."""

    NOTHING = 0
    QUAD = 1
    SOFT_QUAD = 2
    """Vector art, whose antialiasing reaches past its bounds."""
    OPAQUE_QUAD = 3
    """Large and opaque, so it may hide what is below it."""
    CUSTOM = 4
    """Its drawable is asked for its parts in each repaint."""


# A blend mode is an index into BLENDS, or one of these.
NO_BLEND = -1
"""The drawable has no blend of its own, and takes its entity's."""
ALPHA_OR_ADD = len(BLENDS)
"""Both of those, and no other. From here on, a mode stands for several blends."""
MIXED = ALPHA_OR_ADD + 1
MIXED_READING = ALPHA_OR_ADD + 2
"""One of them reads the backdrop."""
ALPHA, ADD = BLENDS.index("alpha"), BLENDS.index("add")
READS_BACKDROP = np.array([*(blend in BACKDROP_BLENDS for blend in BLENDS), False, False, True])
"""By blend mode."""
MIXED_WITH = np.where(READS_BACKDROP, MIXED_READING, MIXED).astype(np.int8)
"""By blend mode: the least that a mixture with it is. The greatest of those is a mixture's mode."""
MIXED_WITH[[ALPHA, ADD, ALPHA_OR_ADD]] = ALPHA_OR_ADD
