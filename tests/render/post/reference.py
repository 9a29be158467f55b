"""Post in numpy, straight from its formulas."""

import numpy as np


def smoothstep(low, high, x):
    t = np.clip((x - low) / (high - low), 0, 1)
    return 3 * t**2 - 2 * t**3


def sample(image, u, v):
    """Bilinear, with the edge continued."""
    height, width = image.shape[:2]
    x, y = np.clip(u * width - 0.5, 0, width - 1), np.clip(v * height - 0.5, 0, height - 1)
    x0, y0 = x.astype(int), y.astype(int)
    x1, y1 = np.minimum(x0 + 1, width - 1), np.minimum(y0 + 1, height - 1)
    across, down = (x - x0)[..., None], (y - y0)[..., None]
    top = image[y0, x0] * (1 - across) + image[y0, x1] * across
    return top * (1 - down) + (image[y1, x0] * (1 - across) + image[y1, x1] * across) * down


def positions(width, height):
    return np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)


def bloom_image(image, threshold, radius):
    height, width = image.shape[:2]
    half = max(width // 2, 8), max(height // 2, 8)
    u, v = positions(*half)
    average = (
        sum(sample(image, u + x / width, v + y / height) for x in (-1, 1) for y in (-1, 1)) / 4
    )
    peak = average.max(axis=2, keepdims=True)
    soft = np.clip(peak - threshold + 0.35, 0, 0.7)
    result = average * np.maximum(soft**2 / 1.4, peak - threshold) / np.maximum(peak, 1e-4)
    taps = [(0, 0.227027)]
    taps += [(s * at, w) for at, w in ((1.384615, 0.316216), (3.230769, 0.07027)) for s in (-1, 1)]
    for x, y in ((radius / half[0], 0), (0, radius / half[1])):
        result = sum(weight * sample(result, u + at * x, v + at * y) for at, weight in taps)
    return result


def post(image, values):
    """All operations but grain. `image` is RGB in 0..1."""
    height, width = image.shape[:2]
    p = np.stack(positions(width, height))
    centre = np.reshape(values.center, (2, 1, 1))
    d = p - centre
    power = values.lens * max(values.lens_radius, 0.05) ** 2
    q = centre + d * (1 - np.clip(power / np.maximum((d * d).sum(axis=0), 1e-5), 0, 0.85))
    parting = (q - centre) * values.chromatic
    color = np.dstack([sample(image, *(q + s * parting))[..., i] for i, s in enumerate((1, 0, -1))])
    color += values.glow * sample(
        bloom_image(image, values.bloom_threshold, values.bloom_radius), *q
    )
    distance = np.hypot(*(p - 0.5))[..., None]
    color *= 1 - values.vignette * smoothstep(0.35, 0.9, distance)
    color *= 1 - 0.25 * values.scanline * (1 + np.sin(900 * p[1][..., None]))
    luma = (color @ [0.299, 0.587, 0.114])[..., None]
    color = luma + (color - luma) * values.saturation
    color = (color - 0.5) * values.contrast + 0.5 + values.brightness
    color += (color * values.tint - color) * values.tint_amount
    if values.posterize > 1.5:
        color = np.floor(color * values.posterize + 1e-9) / values.posterize
    color += ([0.42, 0.02, 0.05] - color) * values.blood * smoothstep(0.2, 0.85, distance)
    return np.clip(color, 0, 1)
