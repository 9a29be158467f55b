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
MIXED = len(BLENDS)
"""Several blends."""
MIXED_READING = MIXED + 1
"""Several blends, of which one reads the backdrop."""
ALPHA = BLENDS.index("alpha")
READS_BACKDROP = np.array([*(blend in BACKDROP_BLENDS for blend in BLENDS), False, True])
"""By blend mode."""
