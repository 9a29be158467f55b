"""The texture that drifts through fog."""

import math
from functools import cache
from typing import Any

import numpy as np

from render.geometry import Affine
from render.gpu import Sampled, Texture
from render.scene.lighting import ScreenFog

BILLOW = 0.16
"""How far wisps push the bands up and down, as a share of the fog's height."""
TILE = 8.0, 2.0
"""The noise repeats after this many wisp sizes, across and down."""
_TEXELS = 1024, 512
_SHARPEST_TEXEL = 2.5
"""In pixels. Smaller texels do not show without filtering, which is costly in software."""


@cache
def noise() -> Any:
    """[row, column]: seamless clouds about 128, of which nearly all fit a byte."""
    width, height = _TEXELS
    cycles = np.hypot(*np.meshgrid(np.arange(width // 2 + 1), np.fft.fftfreq(height, 1 / height)))
    strength = (cycles > 1.5) * np.exp(-((cycles / 60) ** 2)) / (cycles**2 + 16) ** 0.95
    turns = np.random.RandomState(1).random_sample(cycles.shape)
    clouds = np.fft.irfft2(strength * np.exp(2j * np.pi * turns))
    return np.rint(127.5 + 127.5 * clouds / (2.8 * clouds.std())).clip(0, 255).astype(np.uint8)


@cache
def _texture() -> Texture:
    return Texture.of(noise()[..., None].repeat(4, axis=2))


def wisp_uniforms(fog: ScreenFog, to_fog: Affine, time: float) -> dict[str, Any]:
    """`to_fog` leads from the grid to the fog's pixels.

    Two copies of the noise slide with the wind. Each jumps back once in a cycle of the fog's
    speed, at the moment when only the other shows, so the fog comes round with its bands.
    """
    across, down = (fog.wisp_size * side for side in TILE)
    period = math.tau / abs(fog.speed) if abs(fog.speed) > 1e-9 else math.inf
    slide = fog.wind * period / across if period < math.inf else 0
    shares = [(time / period + start) % 1 for start in (0.5, 0.0)]
    a, b, c, d, tx, ty = to_noise = Affine(1 / across, 0, 0, 1 / down) @ to_fog
    texel = 1 / max(min(math.hypot(a, c) * _TEXELS[0], math.hypot(b, d) * _TEXELS[1]), 1e-9)
    return {
        "uNoise": Sampled(_texture(), texel > _SHARPEST_TEXEL, "repeat"),
        "uToNoise": to_noise[:4],
        "uNoiseOrigins": tuple(
            place % 1
            for share, shift in zip(shares, (0.0, 0.43), strict=True)
            for place in (tx + shift - slide * (share - 0.5), ty + shift)
        ),
        "uNoiseWeights": tuple(fog.wisps * math.sin(math.pi * share) for share in shares),
        "uBillow": BILLOW,
    }
