import numpy as np

from render.draw.culling import Culler
from render.geometry import Box


def test_the_grid_finds_what_a_scan_does_and_tests_far_less():
    rng = np.random.default_rng(0)
    corners = rng.uniform(-4000, 4000, (2, 50_000))
    boxes = np.vstack([corners, corners + rng.uniform(1, 30, corners.shape)]).astype(np.float32)
    boxes[:, 7], boxes[:, 8] = (-3000, -3000, 3000, 3000), np.nan
    culler = Culler(boxes)
    for step in range(80):
        moved = rng.integers(0, 50_000, 3)
        boxes[:, moved] += np.tile(rng.uniform(-900, 900, (2, 3)), (2, 1))
        culler.moved(moved)
        x, y = boxes[:2, moved[0]] if step % 2 else rng.uniform(-5000, 5000, 2)
        before = culler.tested
        found = culler.find(Box(x - 40, y - 40, x + 40, y + 40))
        meets = (
            (boxes[0] < x + 40) & (boxes[2] > x - 40) & (boxes[1] < y + 40) & (boxes[3] > y - 40)
        )
        assert np.array_equal(found, np.flatnonzero(meets))
    assert culler.tested - before < 500
