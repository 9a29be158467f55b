"""The numbers behind each preset."""

from functools import lru_cache
from typing import Any, NamedTuple

from render.scene import Post
from render.scene.post import Preset, ToneMap

FAINTEST = 1e-4
"""An operation of this strength or less is skipped."""


class PostValues(NamedTuple):
    """Every value of `Post`, with none left open. The defaults are neutral."""

    glow: float = 0.0
    bloom_threshold: float = 0.75
    bloom_radius: float = 1.0
    vignette: float = 0.0
    chromatic: float = 0.0
    grain: float = 0.0
    scanline: float = 0.0
    lens: float = 0.0
    center: tuple[float, float] = (0.5, 0.5)
    lens_radius: float = 0.35
    posterize: float = 0.0
    saturation: float = 1.0
    contrast: float = 1.0
    brightness: float = 0.0
    tint: tuple[float, float, float] = (1.0, 1.0, 1.0)
    tint_amount: float = 0.0
    blood: float = 0.0
    exposure: float = 0.0
    tone_map: ToneMap = "clip"

    @property
    def operations(self) -> tuple[str, ...]:
        """The steps that change anything."""
        tinting = self.tint_amount * max(abs(channel - 1) for channel in self.tint)
        grading = abs(self.saturation - 1), abs(self.contrast - 1), abs(self.brightness), tinting
        strengths = {
            "lens": self.lens,
            "chromatic": self.chromatic,
            "exposure": abs(self.exposure),
            "bloom": self.glow,
            "filmic": self.tone_map == "filmic",
            "vignette": self.vignette,
            "scanline": self.scanline,
            "grain": self.grain,
            "grade": max(grading),
            "posterize": self.posterize > 1.5,
            "blood": self.blood,
        }
        return tuple(name for name, strength in strengths.items() if strength > FAINTEST)


# fmt: off
PRESET_VALUES: dict[Preset, PostValues] = {
    "neutral": PostValues(),
    "adventure": PostValues(
        glow=0.5, vignette=0.2, chromatic=0.0015, grain=0.008, saturation=1.22, contrast=1.06,
        brightness=0.02, tint=(1.06, 1.0, 0.94), tint_amount=0.35,
    ),
    "forest_night": PostValues(
        glow=0.34, vignette=0.46, grain=0.03, saturation=0.95, contrast=1.08, brightness=-0.02,
        tint=(0.88, 1.02, 1.05), tint_amount=0.4,
    ),
    "horror": PostValues(
        glow=0.22, vignette=0.78, chromatic=0.004, grain=0.1, scanline=0.05, saturation=0.22,
        contrast=1.3, brightness=-0.06, tint=(1.3, 0.5, 0.5), tint_amount=0.35, blood=0.18,
    ),
    "bloodmoon": PostValues(
        glow=0.35, vignette=0.7, chromatic=0.006, grain=0.07, saturation=0.5, contrast=1.2,
        tint=(1.65, 0.42, 0.42), tint_amount=0.55, blood=0.35,
    ),
    "retro": PostValues(
        glow=0.45, vignette=0.3, scanline=0.22, posterize=6.0, saturation=0.92, contrast=1.05,
    ),
    "noir": PostValues(glow=0.3, vignette=0.62, grain=0.07, saturation=0.0, contrast=1.35),
    "dream": PostValues(
        glow=0.85, vignette=0.12, chromatic=0.003, grain=0.02, saturation=1.15, contrast=0.94,
        brightness=0.06, tint=(1.02, 1.0, 1.08), tint_amount=0.3,
    ),
}
# fmt: on


def overrides(post: Post) -> dict[str, Any]:
    """The values that are set on top of the preset."""
    values = {name: getattr(post, name) for name in PostValues._fields}
    return {name: value for name, value in values.items() if value is not None}


@lru_cache(maxsize=64)
def resolved(post: Post) -> PostValues:
    return PRESET_VALUES[post.preset]._replace(**overrides(post))
