import numpy as np
import pytest

from render.scene import EntityData, Mesh
from tests.render.scenes import scene

CORNERS = ((-18, -12), (20, -9), (15, 14), (-16, 11))


def coverage(corners, samples=8):
    """The share of each pixel that lies in a convex polygon."""
    y, x = (np.mgrid[: 48 * samples, : 64 * samples] + 0.5) / samples
    pairs = zip(corners, np.roll(corners, -1), strict=True)
    sides = np.array([((b - a).conjugate() * (x + 1j * y - a)).imag > 0 for a, b in pairs])
    inside = sides.all(axis=0) | ~sides.any(axis=0)
    return inside.reshape(48, samples, 64, samples).mean(axis=(1, 3))


@pytest.mark.parametrize("flip", [1, -1])
@pytest.mark.parametrize("indices", [(0, 1, 2, 0, 2, 3), (0, 2, 1, 0, 2, 3)])
def test_outer_edges_are_smooth_and_inner_ones_leave_no_seam(draw, indices, flip):
    mesh = {"mesh": Mesh(vertices=CORNERS, indices=indices)}
    placed = {"position": (32, 24), "rotation": 17, "scale": (flip, 1), "alpha": 0.8}
    picture = draw(scene(EntityData("mesh", components=mesh, **placed)))[..., 0] / 255 / 0.8
    corners = np.array([complex(flip * x, y) for x, y in CORNERS]) * np.exp(1j * np.radians(17))
    expected = coverage(corners + complex(32, 24))
    on_edge = (expected > 0) & (expected < 1)
    assert np.abs(picture - expected)[on_edge].mean() < 0.04
    assert np.abs(picture - expected)[~on_edge].max() < 0.03


def test_pixel_art_keeps_hard_edges(draw):
    mesh = {"mesh": Mesh(vertices=CORNERS, indices=(0, 1, 2, 0, 2, 3))}
    shown = EntityData("mesh", position=(32, 24), components=mesh)
    assert set(draw(scene(shown, stage={"sampling": "nearest"}))[..., 0].ravel()) == {0, 255}
