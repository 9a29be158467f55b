"""Drawing on a texture, in the pixels of an endless grid whose y points down."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.canvas.blending import BACKDROP_BLENDS, FACTORS, TRANSMITTANCE
from render.canvas.encoder import Encoder
from render.canvas.shaders import ShaderSource, build, shader
from render.geometry import Rect
from render.gpu import Copy, Draw, Pass, Sampled, Stencil, Texture
from render.gpu.data import Area, Factors, Format, Primitive
from render.scene.color import Rgba
from render.scene.fields import Blend

CLEAR: Rgba = (0.0, 0.0, 0.0, 0.0)
WHITE: Rgba = (1.0, 1.0, 1.0, 1.0)
Scale = tuple[float, float]
FULL_SCALE: Scale = (1.0, 1.0)
_SWATCH = 384
_GUARD_BAND = 8192
"""At twice this, Mesa 25 loses triangles that it has to clip."""


class Image(NamedTuple):
    """A texture laid on a grid. It holds premultiplied colour, upright as OpenGL sees it."""

    texture: Texture
    x: int
    y: int
    """The grid position of the texture's top left corner."""
    rect: Rect
    """The part that holds the picture. The rest of the texture holds anything."""
    scale: Scale = FULL_SCALE
    """Its grid is this much finer than the full-size one, with the same origin."""

    def area(self, rect: Rect) -> Area:
        """A part of the grid as OpenGL addresses it."""
        x0, y0, x1, y1 = rect
        return x0 - self.x, self.y + self.texture.height - y1, x1 - x0, y1 - y0

    def shifted(self, x: int, y: int) -> "Image":
        """The same picture, moved on its grid."""
        return Image(self.texture, self.x + x, self.y + y, self.rect.shifted(x, y), self.scale)

    @property
    def uv_limits(self) -> tuple[float, float, float, float]:
        """The centres of the outermost texels of `rect`: min u, min v, max u, max v."""
        x, y, width, height = self.area(self.rect)
        across, down = self.texture.width, self.texture.height
        return (
            (x + 0.5) / across,
            (y + 0.5) / down,
            (x + width - 0.5) / across,
            (y + height - 0.5) / down,
        )


@dataclass(slots=True)
class Canvas:
    """A render target with a clip, addressed in grid pixels. Its calls only record commands."""

    encoder: Encoder
    image: Image
    """What is drawn on."""
    clip: Rect
    """Nothing outside it is touched."""
    window: Rect
    """What later frames may ask for too. Nested caches keep this much."""
    stencil: int = 0
    above: Image | None = None
    """A picture that is already composited here, and that draws must appear behind."""
    transmittance: bool = False
    """Draws only multiply the canvas by how much of what is below they let through."""

    @classmethod
    def scratch(
        cls, encoder: Encoder, rect: Rect, scale: Scale = FULL_SCALE, format: Format = "rgba8"
    ) -> "Canvas":
        """On a borrowed texture, not cleared."""
        texture = encoder.borrow(rect.size, format)
        return cls(encoder, Image(texture, rect.x0, rect.y0, rect, scale), rect, rect)

    @property
    def plain(self) -> bool:
        """Whether what replaces pixels may simply be copied in."""
        return not (self.stencil or self.above or self.transmittance)

    def clipped(self, rect: Rect) -> "Canvas":
        clip = self.clip.intersect(rect)
        return Canvas(
            self.encoder,
            self.image,
            clip,
            self.window,
            self.stencil,
            self.above,
            self.transmittance,
        )

    def shifted(self, x: int, y: int) -> "Canvas":
        """The same pixels, on a grid in which they have larger coordinates."""
        if not (x or y):
            return self
        return Canvas(
            self.encoder,
            self.image.shifted(x, y),
            self.clip.shifted(x, y),
            self.window.shifted(x, y),
            self.stencil,
            self.above and self.above.shifted(x, y),
            self.transmittance,
        )

    def at_full_scale(self) -> "Canvas":
        """For a painter that has taken this canvas's scale into its own matrix."""
        return replace(self, image=self.image._replace(scale=FULL_SCALE))

    def lookup(self, image: Image) -> tuple[float, float, float, float]:
        """`gl_FragCoord.xy * lookup.xy + lookup.zw` is this pixel's UV in an image of any scale."""
        own, other = self.image, image.texture
        across, down = image.scale[0] / own.scale[0], image.scale[1] / own.scale[1]
        return (
            across / other.width,
            down / other.height,
            (own.x * across - image.x) / other.width,
            1 - ((own.y + own.texture.height) * down - image.y) / other.height,
        )

    def texel_shift(self, image: Image) -> tuple[int, int]:
        """`ivec2(gl_FragCoord.xy) + shift` is this pixel's texel in an image of the same scale."""
        own = self.image
        return own.x - image.x, image.y + image.texture.height - own.y - own.texture.height

    def clear(self, color: Rgba = CLEAR) -> None:
        """Clearing a whole texture is nearly free; a part is copied, as drivers would draw it."""
        texture, (left, top, right, bottom) = self.image.texture, self.clip
        if self.clip.contains(self.image.rect):
            self.encoder.add(Pass(texture, (0, 0, texture.width, texture.height), [], color))
            return
        swatch = _swatch(color, texture.format)
        for y in range(top, bottom, _SWATCH):
            for x in range(left, right, _SWATCH):
                self.copy(Image(swatch, x, y, Rect(x, y, x + _SWATCH, y + _SWATCH)))

    def copy(self, image: Image) -> None:
        """Replace pixels with those of an image of the same scale: far cheaper than a draw."""
        rect = self.clip.intersect(image.rect)
        if not rect.empty:
            x, y, _, _ = self.image.area(rect)
            self.encoder.add(Copy(image.texture, image.area(rect), self.image.texture, x, y))

    def draw_image(self, image: Image, blend: Blend | Factors = "alpha") -> None:
        own = self.image.scale
        if image.scale != own:
            covered = image.rect.scaled(own[0] / image.scale[0], own[1] / image.scale[1])
            uniforms = {
                "uImage": Sampled(image.texture, smooth=True),
                "uLookup": self.lookup(image),
                "uLimits": image.uv_limits,
            }
            self.clipped(covered).draw(shader("scaled.frag"), uniforms, blend)
        elif blend == "none" and self.plain:
            self.copy(image)
        else:
            self.clipped(image.rect).draw(shader("image.frag"), self.reading(image), blend)

    def reading(self, image: Image) -> dict[str, Any]:
        """The uniforms of image.frag."""
        return {"uImage": Sampled(image.texture), "uImageShift": self.texel_shift(image)}

    def draw(
        self,
        shader: ShaderSource,
        uniforms: Mapping[str, Any],
        blend: Blend | Factors = "none",
        vertices: NDArray[Any] | None = None,
        quads: bool = False,
        stencil_step: Literal[-1, 0, 1] = 0,
        points: bool = False,
    ) -> None:
        """Cover the clip, or draw `vertices` as triangles, points, or a four-vertex strip each.

        A fragment shader that includes compose.glsl and ends in `emit(color)` takes any blend.
        With a mode that reads what is below, what one call draws must not overlap itself.
        canvas.glsl converts between the grid and OpenGL's coordinates.
        """
        if self.clip.empty or (vertices is not None and not len(vertices)):
            return
        image, texture = self.image, self.image.texture
        uniforms = {**uniforms, "uCanvas": (image.x, image.y, texture.width, texture.height)}
        factors: Factors | None = None
        below = None
        if not isinstance(blend, str):
            factors = blend
        elif self.transmittance:
            factors = TRANSMITTANCE[blend]
        elif blend in BACKDROP_BLENDS:
            below = Canvas.scratch(self.encoder, self.clip, format=texture.format)
            below.copy(image._replace(rect=self.clip))
            shader = shader.defining(f"READ_BELOW blend_{blend}")
            uniforms["uBelow"] = Sampled(below.image.texture)
            uniforms["uBelowShift"] = self.texel_shift(below.image)
        else:
            factors = FACTORS[blend]
        if self.above is not None:
            shader = shader.defining("BEHIND")
            uniforms["uAbove"] = Sampled(self.above.texture)
            uniforms["uAboveShift"] = self.texel_shift(self.above)
        count = 3 if vertices is None else 4 if quads else len(vertices)
        stencil = Stencil(self.stencil, stencil_step) if self.stencil or stencil_step else None
        primitive: Primitive = "strip" if quads else "points" if points else "triangles"
        viewport = None
        if vertices is not None:
            # Clipping a triangle moves its edges a little, by where the target happens to lie.
            # A viewport far larger than the target leaves the cutting to the scissor.
            side = max(
                min(_GUARD_BAND, self.encoder.device.max_viewport_size),
                texture.width,
                texture.height,
            )
            left, top = (texture.width - side) // 2, (texture.height - side) // 2
            viewport = left, texture.height - top - side, side, side
            uniforms["uViewport"] = image.x + left, image.y + top, 2 / side
        draw = Draw(
            build(shader), count, vertices, quads, primitive, uniforms, factors, stencil, viewport
        )
        self.encoder.draw(texture, image.area(self.clip), draw)
        if below is not None:
            self.encoder.give_back(below.image.texture)


@lru_cache(maxsize=8)
def _swatch(color: Rgba, format: Format) -> Texture:
    texel = (
        np.array(color, np.float32)
        if format != "rgba8"
        else np.rint(np.clip(color, 0, 1) * 255).astype(np.uint8)
    )
    texture = Texture(_SWATCH, _SWATCH, format)
    texture.write(np.broadcast_to(texel, (_SWATCH, _SWATCH, 4)))
    return texture
