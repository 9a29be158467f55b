"""Each filter in numpy, from its formula. Pictures are premultiplied floats."""

import numpy as np

from render.scene.color import parse_color

LUMA = np.array([0.2126, 0.7152, 0.0722])


def straight(picture):
    return np.minimum(picture[..., :3] / np.maximum(picture[..., 3:], 1e-9), 1)


def with_alpha(rgb, alpha):
    return np.concatenate([rgb * alpha, alpha], axis=-1)


def sample(picture, x, y, wrap=False):
    """Bilinear, at positions whose whole numbers are pixel centres."""
    height, width = picture.shape[:2]
    total = 0
    for column in (np.floor(x), np.floor(x) + 1):
        for row in (np.floor(y), np.floor(y) + 1):
            weight = (1 - abs(x - column)) * (1 - abs(y - row))
            weight = weight * (
                wrap | (row >= 0) & (row < height) & (column >= 0) & (column < width)
            )
            texel = picture[row.astype(int) % height, column.astype(int) % width]
            total = total + texel * weight[..., None]
    return total


def moved(picture, x, y):
    rows, columns = np.indices(picture.shape[:2])
    return sample(picture, columns - x, rows - y)


def sigma(radius):
    return np.sqrt(radius * (radius + 2) / 6)


def gaussian(picture, radius, zoom):
    for axis, spread in zip((1, 0), sigma(np.array(radius, float)) * zoom, strict=True):
        if spread:
            places = np.arange(picture.shape[axis])
            total = np.exp(-0.5 * (np.arange(-999, 1000) / spread) ** 2).sum()
            kernel = np.exp(-0.5 * ((places[:, None] - places) / spread) ** 2) / total
            picture = np.moveaxis(np.tensordot(kernel, picture, (1, axis)), 0, axis)
    return picture


def blur(picture, settings, zoom):
    return gaussian(picture, settings.radius, zoom)


def colorMatrix(picture, settings, zoom):
    matrix = np.reshape(settings.matrix, (4, 5))
    color = np.concatenate([straight(picture), picture[..., 3:]], axis=-1)
    color = np.clip(color @ matrix[:, :4].T + matrix[:, 4] / 255, 0, 1)
    return with_alpha(color[..., :3], color[..., 3:])


def glow(picture, settings, zoom):
    near, own = gaussian(picture, settings.radius, zoom), picture[..., 3:]
    if hasattr(settings, "distance"):
        angle, distance = np.radians(settings.angle), settings.distance * zoom
        near = moved(near, distance * np.cos(angle), distance * np.sin(angle))
    near = 1 - near[..., 3:] if settings.inner else near[..., 3:]
    opacity = np.clip(near * settings.strength, 0, 1) * settings.alpha
    effect = with_alpha(np.array(parse_color(settings.color)[:3]), opacity)
    if settings.inner:
        return effect * own + (0 if settings.knockout else picture * (1 - opacity))
    if getattr(settings, "hide_object", False):
        return effect
    return effect * (1 - own) + (0 if settings.knockout else picture)


dropShadow = glow


def bloom(picture, settings, zoom):
    excess = np.maximum(straight(picture) @ LUMA - settings.threshold, 0)[..., None]
    bright = picture * excess / max(1 - settings.threshold, 1e-4)
    shine = gaussian(bright, [settings.radius] * 2, zoom) * settings.intensity
    alpha = np.clip(picture[..., 3:] + shine[..., 3:] * (1 - picture[..., 3:]), 0, 1)
    return np.concatenate([np.minimum(picture + shine, alpha)[..., :3], alpha], axis=-1)


def outline(picture, settings, zoom):
    radius, alpha = settings.thickness * zoom, picture[..., 3:]
    grown, offsets = alpha, range(-int(radius) - 1, int(radius) + 2)
    for x in offsets:
        for y in offsets:
            within = np.clip(radius + 1 - np.hypot(x, y), 0, 1)
            grown = np.maximum(grown, np.roll(alpha, (y, x), (0, 1)) * within)
    line = with_alpha(np.array(parse_color(settings.color)[:3]), grown - alpha)
    return line if settings.knockout else line + picture


def pixelate(picture, settings, zoom):
    across, down = (round(side * zoom) for side in settings.size)
    height, width = picture.shape[:2]
    blocks = picture.reshape(height // down, down, width // across, across, 4).mean(axis=(1, 3))
    return blocks.repeat(down, 0).repeat(across, 1)


def displacement(picture, settings, zoom, map_pixels):
    rows, columns = np.indices(picture.shape[:2])
    (left, top), (across, down) = settings.offset, settings.scale
    x, y = (columns + 0.5) / zoom - left - 0.5, (rows + 0.5) / zoom - top - 0.5
    move = np.maximum((sample(map_pixels, x, y, wrap=True) - 128) / 127, -1) * zoom
    return sample(picture, columns + move[..., 0] * across, rows + move[..., 1] * down)


def gradientMap(picture, settings, zoom):
    offsets = [stop.offset for stop in settings.stops]
    colors = np.array([parse_color(stop.color) for stop in settings.stops])
    mapped = np.stack([np.interp(straight(picture) @ LUMA, offsets, c) for c in colors.T], -1)
    result = with_alpha(mapped[..., :3], mapped[..., 3:] * picture[..., 3:])
    return picture + (result - picture) * settings.amount


def haze(picture, settings, zoom):
    color = straight(picture)
    color = color + (parse_color(settings.color)[:3] - color) * settings.amount
    return with_alpha(color, picture[..., 3:])


def cube(picture, table):
    """Trilinear, in a table indexed [blue, green, red]."""
    place = straight(picture) * (len(table) - 1)
    low = np.minimum(place.astype(int), len(table) - 2)
    total = 0
    for corner in np.ndindex(2, 2, 2):
        weight = np.prod(1 - abs(place - low - corner), axis=-1, keepdims=True)
        red, green, blue = np.moveaxis(low + corner, -1, 0)
        total = total + table[blue, green, red] * weight
    return with_alpha(np.clip(total, 0, 1), picture[..., 3:])


def apply(picture, filters, zoom=1):
    for settings in filters:
        picture = globals()[settings.__struct_config__.tag](picture, settings, zoom)
    return picture
