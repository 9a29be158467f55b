import numpy as np

from render.scene import Sprite

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255,) * 3, (0, 0, 0)
_HALF = np.full((2, 2, 4), 255, np.uint8)
_HALF[:, 1, 3] = 0
ART = {"white": np.full((2, 2, 4), 255, np.uint8), "left half": _HALF}


def box(parent, x, y, width, height, color=WHITE, image="white", **fields):
    """An entity with its top left corner at (x, y)."""
    sprite = Sprite(image, anchor=(0, 0), size=(width, height))
    return parent.create(sprite, position=(x, y), tint="#" + bytes(color).hex(), **fields)


def area_of(pixels, color):
    """x, y, width and height of the pixels of a colour, which must fill that rectangle."""
    rows, columns = np.nonzero((pixels[..., :3] == color).all(axis=2))
    if not len(rows):
        return None
    width, height = np.ptp(columns) + 1, np.ptp(rows) + 1
    assert len(rows) == width * height
    return columns.min(), rows.min(), width, height


def at(pixels, x, y):
    return tuple(pixels[y, x, :3].tolist())
