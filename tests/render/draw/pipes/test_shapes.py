import math

import numpy as np
import pytest

from render.draw.pipes.shape import ShapePicture
from render.pipeline import Window
from render.scene import Gradient, PathStep, Shape, Stop, Stroke
from tests.render.draw.pipes.staging import assert_close, extent, staged
from tests.render.scenes import ROUNDING

Y, X = np.mgrid[:64, :64] + 0.5
BLACK_TO_WHITE = (Stop(0, "#000000"), Stop(1, "#ffffff"))


def coverage(inside):
    """Of a test on points around (32, 32), sampled 16×16 times in each pixel."""
    y, x = (np.mgrid[:1024, :1024] + 0.5) / 16 - 32
    return inside(x, y).reshape(64, 16, 64, 16).mean(axis=(1, 3))


def area(picture):
    return picture[..., 0].sum() / 255


@pytest.mark.parametrize(("size", "at"), [((20, 10), (30, 20)), ((15, 7), (27.5, 18.5))])
@pytest.mark.parametrize("zoom", [1, 2, 3])
def test_a_pixel_aligned_rectangle_is_exact(draw, size, at, zoom):
    picture = draw(staged(at=at, shape=Shape(size=size, fill="#3c5a3a")), size=(64 * zoom,) * 2)
    expected = np.zeros((64, 64, 3))
    expected[15 : 15 + size[1], 20 : 20 + size[0]] = 0x3C, 0x5A, 0x3A
    assert_close(picture, expected.repeat(zoom, 0).repeat(zoom, 1), 0)


@pytest.mark.parametrize(
    ("shape", "inside"),
    [
        (Shape("ellipse", (56, 40)), lambda x, y: (x / 28) ** 2 + (y / 20) ** 2 < 1),
        (
            Shape("roundedRect", (48, 32), corner_radius=10),
            lambda x, y: np.hypot((abs(x) - 14).clip(0), (abs(y) - 6).clip(0)) < 10,
        ),
        (
            Shape("arc", (56, 56), angles=(0, 90)),
            lambda x, y: (np.hypot(x, y) < 28) & (x > 0) & (y > 0),
        ),
        (
            Shape("polygon", points=((-20, -20), (20, -20), (-20, 25))),
            lambda x, y: (x > -20) & (y > -20) & ((x + 20) / 40 + (y + 20) / 45 < 1),
        ),
        (
            Shape("path", path=(PathStep((-24, 0)), PathStep((24, 0), ((0, 48),)))),
            lambda x, y: (y > 0) & (y < 24 - x * x / 24),
        ),
        (
            Shape("path", path=(PathStep((-24, 0)), PathStep((24, 0), ((-8, 32), (8, 32))))),
            lambda x, y: (y > 0) & (y < 24 - x * x / 24),
        ),
        (
            Shape("ellipse", (40, 40), None, Stroke("#ffffff", 8)),
            lambda x, y: abs(np.hypot(x, y) - 20) < 4,
        ),
    ],
)
def test_edges_are_antialiased_by_their_coverage(draw, shape, inside):
    error = np.abs(draw(staged(at=(32, 32), shape=shape))[..., 0] / 255 - coverage(inside))
    assert error.max() < 0.3 and error.mean() < 0.006


def test_gradients(draw):
    linear = Shape(size=(64, 64), fill=Gradient(BLACK_TO_WHITE), anchor=(0, 0))
    assert_close(draw(staged(shape=linear)), (Y / 64 * 255)[..., None], 1.5)
    radial = Gradient(BLACK_TO_WHITE, "radial", (0.5, 0.5), (1, 0.5))
    expected = np.minimum(np.hypot(X - 32, Y - 32) / 32, 1) * 255
    picture = draw(staged(shape=Shape(size=(64, 64), fill=radial, anchor=(0, 0))))
    assert_close(picture, expected[..., None], 1.5)


def test_a_sky_is_painted_in_a_few_columns_and_keeps_its_soft_sides(draw, monkeypatch):
    widths, paint = [], ShapePicture.paint
    monkeypatch.setattr(ShapePicture, "paint", lambda *a: widths.append(a[2].size[0]) or paint(*a))
    sky = Shape(size=(40.5, 64), fill=Gradient(BLACK_TO_WHITE), anchor=(0, 0))
    covered = np.clip(X - 7.5, 0, 1) * np.clip(49 - X, 0, 1)
    assert_close(draw(staged(at=(8, 0), shape=sky)), (Y / 64 * 255 * covered)[..., None], 2)
    assert 0 < sum(widths) <= 10


def test_two_stops_at_one_offset_make_an_edge(draw):
    stops = (Stop(0.5, "#ff0000"), Stop(0.5, "#0000ff"))
    picture = draw(staged(shape=Shape(size=(64, 64), fill=Gradient(stops), anchor=(0, 0))))
    assert picture[[31, 32], 9, :3].tolist() == [[255, 0, 0], [0, 0, 255]]


@pytest.mark.parametrize(
    ("stroke", "expected"),
    [
        ({"join": "miter"}, 2 * 30 * 10),
        ({"join": "bevel"}, 600 - 12.5),
        ({"join": "round"}, 600 - 25 + math.pi * 25 / 4),
        ({"cap": "square"}, 600 + 100),
        ({"cap": "round"}, 600 + math.pi * 25),
    ],
)
def test_caps_and_joins_by_their_area(draw, stroke, expected):
    corner = ((15, 15), (45, 15), (45, 45))
    line = Shape(
        "polygon", fill=None, stroke=Stroke("#ffffff", 10, **stroke), points=corner, closed=False
    )
    assert area(draw(staged(shape=line))) == pytest.approx(expected, abs=2)


def test_dashes(draw):
    stroke = Stroke("#ffffff", 4, dash=(6, 2), dash_offset=1)
    line = Shape("polygon", fill=None, stroke=stroke, points=((0, 10), (64, 10)), closed=False)
    assert_close(draw(staged(shape=line))[10], 255 * ((X[0] + 1) % 8 < 6)[:, None], 2)


def test_a_sharp_corner_is_not_cut_off(draw):
    spike = Shape("polygon", stroke=Stroke("#ffffff", 8), points=((32, 20), (42, 50), (22, 50)))
    tip = 20 - 4 / math.sin(math.atan(1 / 3))
    assert extent(draw(staged(shape=spike)))[1] == pytest.approx(tip, abs=1)


@pytest.mark.parametrize("zoom", [7.3, 64, 2000])
@pytest.mark.parametrize("kind", ["rect", "ellipse"])
def test_an_edge_is_sharp_at_any_zoom(draw, kind, zoom):
    window = Window(50 - 32 / zoom, -32 / zoom, zoom)
    row = draw(staged(shape=Shape(kind)), window=window)[32, :, 0]
    assert (row[:30] == 255).all() and (row[34:] == 0).all()


def test_thousands_of_different_shapes_are_one_draw(open_engine):
    engine = open_engine(staged(shape=Shape()))
    shapes = np.array([Shape("ellipse", (3 + n % 40 / 8, 3 + n // 40 / 8)) for n in range(2000)])
    engine.world.create("layer", 2000, {"shape": shapes}, position=(30, 30))
    engine.view.cache = False
    engine.frame()
    assert engine.renderer.report(engine.view).draw_calls == 1 + ROUNDING
