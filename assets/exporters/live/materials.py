"""Turns the renderer's shaders and their uniforms into materials."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from assets.exporters.live.glsl import included, uniforms_of
from assets.exporters.live.model import Material, Numbers, Playback, Shader, Track
from assets.exporters.live.pictures import PictureStore, Raster, unique_name
from assets.exporters.live.tracks import Clock, flat, tabulated_values
from render.gpu import Sampled, Texture
from render.gpu.source_text import without_comments

_INTERFACE = re.compile(
    r"(?:\blayout\s*\([^()]*\)\s*)?(?:\b(?:flat|smooth)\s+)?\b(?:in|out)\s+(?=[\w ]+;)"
)


class Program(NamedTuple):
    """A shader with its values at one time, as the renderer would set them."""

    name: str
    kind: Any
    source: str
    uniforms: Mapping[str, Any]
    nearest: tuple[str, ...] = ()
    """Of the samplers that are inputs."""

    @property
    def numbers(self) -> dict[str, Numbers]:
        used = uniforms_of(self.source)
        own = self.uniforms.items()
        return {name: flat(v) for name, v in own if name in used and not isinstance(v, Sampled)}

    @property
    def textures(self) -> dict[str, Sampled]:
        used = uniforms_of(self.source)
        return {n: v for n, v in self.uniforms.items() if n in used and isinstance(v, Sampled)}


class MaterialStore:
    """Collects shaders, each once, and hands the textures that they read to `pictures`."""

    def __init__(
        self, pictures: PictureStore, video_of: Callable[[Texture], Playback | None]
    ) -> None:
        self.shaders: list[Shader] = []
        self._pictures, self._video_of = pictures, video_of
        self._known: dict[Any, int] = {}
        self._names: set[str] = set()

    def material(self, program: Program, tracks: Mapping[str, Track] | None = None) -> Material:
        """Raises `Untranslatable`."""
        textures, used = program.textures, uniforms_of(program.source)
        nearest = *program.nearest, *(name for name, each in textures.items() if not each.smooth)
        repeating = tuple(name for name, each in textures.items() if each.wrap == "repeat")
        key = program.source, nearest, repeating
        if key not in self._known:
            self._known[key] = len(self.shaders)
            shader = Shader(
                name=unique_name(program.name, self._names),
                kind=program.kind,
                source=without_comments(included(program.source)),
                uniforms=used,
                nearest=nearest,
                repeating=repeating,
            )
            self.shaders.append(shader)
        return Material(
            shader=self._known[key],
            uniforms=program.numbers,
            pictures={name: self._table(program.name, each) for name, each in textures.items()},
            tracks=dict(tracks or {}),
        )

    def timed(self, program_at: Callable[[float], Program], clock: Clock) -> Material:
        """For a program whose source stays the same."""
        tracks = tabulated_values(lambda time: program_at(time).numbers, clock)[1]
        return self.material(program_at(0), tracks)

    def _table(self, name: str, sampled: Sampled) -> int:
        pixels = sampled.texture.writes[0].pixels
        if pixels.dtype != np.uint8:
            pixels = np.rint(pixels.clip((0, 0, 0, 1), 1) * 255).astype(np.uint8)
        raster = Raster(pixels.reshape(-1, *pixels.shape[-2:]), sampled.smooth)
        raster = raster._replace(video=self._video_of(sampled.texture))
        return self._pictures.whole(f"{name}-table", raster, data=True)


@lru_cache(maxsize=256)
def as_function(text: str, start: str, *defines: str, parameters: str = "vec2 uv") -> str:
    """A fragment shader as `shade`, which runs the statements in `start` and then its `main`.

    Its inputs and its output become globals, for `start` to set.
    """
    head = "".join(f"#define {each}\n" for each in defines) + '#include "live/fragment.glsl"\n'
    body = _INTERFACE.sub("", text.replace('#include "compose.glsl"', ""))
    return f"{head}{body}\nvec4 shade({parameters}) {{ {start} main(); return liveResult(); }}\n"


def on_canvas(text: str, *defines: str) -> str:
    """For a shader that knows its place from gl_FragCoord, on the canvas in `uCanvas`."""
    return as_function(text, "liveFragment.xy = vec2(uv.x, 1.0 - uv.y) * uCanvas.zw;", *defines)


def bound(text: str, expressions: Mapping[str, str]) -> str:
    """With these expressions in place of the uniforms that they are named after."""
    return _bound(text, tuple(expressions.items()))


@lru_cache(maxsize=256)
def _bound(text: str, pairs: tuple[tuple[str, str], ...]) -> str:
    expressions = dict(pairs)
    pattern = rf"\buniform\b[^;]*;|(?<![\w.])({'|'.join(expressions)})\b"
    return re.sub(
        pattern,
        lambda found: f"({expressions[found[1]]})" if found[1] else found[0],
        without_comments(included(text.replace('#include "compose.glsl"', ""))),
    )
