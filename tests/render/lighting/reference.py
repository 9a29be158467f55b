"""Light and fog in numpy, a pixel and an edge at a time, straight from their formulas."""

import numpy as np

from render.scene import Ambient, EntityData, LayerData, Light, Occluder, Scene, Stage, parse_color

WIDTH, HEIGHT = 128, 96
GREY = 128


def entity(name, x=0, y=0, **fields):
    """Lights, occluders and other components are given by their name."""
    components = {k: fields.pop(k) for k in list(fields) if k not in EntityData.__struct_fields__}
    return EntityData(name, position=(x, y), components=components, **fields)


def lamp(x, y, name="lamp", **fields):
    return entity(name, x, y, light=Light(**fields))


def box(x, y, width, height, name="box", **fields):
    return entity(name, x, y, occluder=Occluder(size=(width, height), **fields))


def night(*entities, layers=(), **settings):
    """Over a grey ground in full darkness, where a pixel is its illumination times `GREY`."""
    settings = {"stage": Stage((WIDTH, HEIGHT), "#808080"), "ambient": Ambient(1.0)} | settings
    return Scene(layers=(LayerData("main", entities=entities), *layers), **settings)


def pixel_centres():
    y, x = np.mgrid[:HEIGHT, :WIDTH] + 0.5
    return x + 1j * y


def contribution(light, x, y, rotation=0.0):
    away = pixel_centres() - complex(x, y)
    k = np.abs(away) / light.radius
    fading = np.clip((1 - k) / max(1 - light.inner, 1e-9), 0, 1) ** light.falloff * (k < 1)
    if light.cone:
        half, deviation = light.cone / 2, (np.angle(away, deg=True) - rotation + 180) % 360 - 180
        fading *= np.clip((half - np.abs(deviation)) / max(half * light.cone_softness, 1e-9), 0, 1)
    return fading[..., None] * light.intensity * np.array(parse_color(light.color)[:3])


def box_corners(x, y, width, height, rotation=0.0):
    corners = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j])
    local = corners.real * width / 2 + 1j * corners.imag * height / 2
    return local * np.exp(1j * np.radians(rotation)) + complex(x, y)


def _side(a, b, points):
    return ((b - a).conjugate() * (points - a)).imag > 0


def _crossings(corners, eye, points):
    pairs = zip(corners, np.roll(corners, -1), strict=True)
    return sum(
        (_side(a, b, eye) != _side(a, b, points)) & (_side(eye, points, a) != _side(eye, points, b))
        for a, b in pairs
    )


def _visible(eye, polygons, points):
    visible = np.ones(points.shape, bool)
    for corners, self_shadow in polygons:
        inside = _crossings(corners, -9871.3 - 7717.7j, points) % 2 == 1
        visible &= (_crossings(corners, eye, points) == 0) | (inside & (not self_shadow))
    return visible


def coverage(x, y, polygons, samples=8):
    """The share of each pixel that the light sees."""
    along = (np.arange(samples) + 0.5) / samples - 0.5
    steps = (along[:, None] + 1j * along).ravel()
    seen = [_visible(complex(x, y), polygons, pixel_centres() + step) for step in steps]
    return np.mean(seen, axis=0)[..., None]


def visibility(x, y, polygons, doubt=0.75):
    """1 or 0; NaN within `doubt` of an edge. `polygons` are pairs of corners and `selfShadow`."""
    along = np.linspace(-doubt, doubt, 4)
    steps = (along[:, None] + 1j * along).ravel()
    seen = np.array([_visible(complex(x, y), polygons, pixel_centres() + step) for step in steps])
    certain = seen.all(axis=0) == seen.any(axis=0)
    for corners, _ in polygons:  # the tip of a wedge falls between the steps
        certain &= np.abs(pixel_centres()[..., None] - corners).min(axis=2) > 1 + doubt
    return np.where(certain, seen[0], np.nan)[..., None]


def fog_alpha(fog, y, height, time):
    through = np.ones_like(y)
    for i in range(fog.layers):
        centre = height * (
            (i + 0.5) / fog.layers + fog.amp * np.sin(fog.speed * time + 2.39996 * i)
        )
        peak = (
            fog.density
            / fog.layers
            * (1 - 0.85 * fog.ground * (1 - np.clip(centre / height, 0, 1)))
        )
        half = max(1, fog.thickness * height / fog.layers) / 2
        through *= 1 - peak * np.clip(1 - np.abs(y - centre) / half, 0, 1)
    return 1 - through


def error(picture, expected):
    """The largest, in levels of 255, leaving out where the expected value is in doubt."""
    assert np.isnan(expected).mean() < 0.25
    return np.nanmax(
        np.abs(picture[..., :3] - np.clip(np.asarray(expected, float)[..., :3], 0, 255))
    )
