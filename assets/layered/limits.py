"""How large a layered document may be. Each limit is checked before any pixels are unpacked."""

from assets.limits import MEGABYTE

FILE_BYTES = 2048 * MEGABYTE
LAYERS = 5000
NESTING = 64
PIXELS = 2**30
"""Over all layers, masks and frames: 64 layers of 4,096 × 4,096."""
CELS = 1_000_000
"""Layers times frames."""
