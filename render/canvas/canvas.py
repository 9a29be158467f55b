"""Drawing on a texture, in the pixels of an endless grid whose y points down."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace
from numpy.typing import NDArray

from render.canvas.blending import FACTORS, TRANSMITTANCE
from render.canvas.encoder import DEEP, Encoder
from render.canvas.shaders import ShaderSource, build, shader
from render.geometry import ENDLESS, Rect, Sides
from render.gpu import Buffer, Copy, Draw, Pass, Sampled, Stencil, Texture
from render.gpu.data import Area, Factors, Format
from render.scene.color import Rgba
from render.scene.fields import Blend

_new = tuple.__new__
"""A named tuple's own constructor takes twice as long."""
CLEAR: Rgba = (0.0, 0.0, 0.0, 0.0)
WHITE: Rgba = (1.0, 1.0, 1.0, 1.0)
Scale = tuple[float, float]
FULL_SCALE: Scale = (1.0, 1.0)
_DITHER_STEPS = 0.7548776662, 0.5698402910
"""As in dither.glsl."""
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
        (texture, x, y, _, _), (x0, y0, x1, y1) = self, rect
        return x0 - x, y + texture.height - y1, x1 - x0, y1 - y0

    def shifted(self, x: int, y: int) -> "Image":
        """The same picture, moved on its grid."""
        texture, left, top, rect, scale = self
        return _new(Image, (texture, left + x, top + y, rect.shifted(x, y), scale))

    def cropped(self, rect: Rect) -> "Image":
        texture, x, y, own, scale = self
        return _new(Image, (texture, x, y, own.intersect(rect), scale))

    @property
    def room(self) -> Rect:
        """What its whole texture covers."""
        return Rect(self.x, self.y, self.x + self.texture.width, self.y + self.texture.height)

    @property
    def full_rect(self) -> Rect:
        """What it covers of the full-size grid."""
        return self.rect.scaled(1 / self.scale[0], 1 / self.scale[1])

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


class Canvas(Struct, eq=False):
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
    blending: Mapping[Blend, Factors | None] = field(default_factory=lambda: FACTORS)
    """What each mode does here: one of the tables in `blending`."""
    dither: bool = False
    """What replaces its pixels is dithered on the way to bytes."""

    @classmethod
    def scratch(
        cls,
        encoder: Encoder,
        rect: Rect,
        scale: Scale = FULL_SCALE,
        format: Format = DEEP,
        exact: bool = False,
    ) -> "Canvas":
        """On a borrowed texture, not cleared."""
        texture = encoder.borrow(rect.size, format, exact)
        return cls(encoder, _new(Image, (texture, *rect[:2], rect, scale)), rect, rect)

    @property
    def transmittance(self) -> bool:
        """Whether draws only multiply it by how much of what is below they let through."""
        return self.blending is TRANSMITTANCE

    @property
    def plain(self) -> bool:
        """Whether what replaces pixels may simply be copied in."""
        return not (self.stencil or self.above or self.transmittance)

    def clipped(self, rect: Sides) -> "Canvas":
        return replace(self, clip=self.clip.intersect(rect))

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
            self.blending,
            self.dither,
        )

    def at_full_scale(self) -> "Canvas":
        """For a painter that has taken this canvas's scale into its own matrix."""
        return replace(self, image=self.image._replace(scale=FULL_SCALE))

    def lookup(self, image: Image) -> tuple[float, float, float, float]:
        """`gl_FragCoord.xy * lookup.xy + lookup.zw` is this pixel's UV in an image of any scale."""
        (own, x, y, _, own_scale), (other, left, top, _, scale) = self.image, image
        across, down = scale[0] / own_scale[0], scale[1] / own_scale[1]
        width, height = other.width, other.height
        bottom = 1 - ((y + own.height) * down - top) / height
        return across / width, down / height, (x * across - left) / width, bottom

    def texel_shift(self, image: Image) -> tuple[int, int]:
        """`ivec2(gl_FragCoord.xy) + shift` is this pixel's texel in an image of the same scale."""
        own = self.image
        return own.x - image.x, image.y + image.texture.height - own.y - own.texture.height

    def clear(self, color: Rgba = CLEAR) -> None:
        """Clearing a whole texture is nearly free, so that is done where the rest holds nothing."""
        image, texture = self.image, self.image.texture
        if self.clip.contains(image.rect):
            area = 0, 0, texture.width, texture.height
        elif not self.clip.empty:
            area = image.area(self.clip)
        else:
            return
        self.encoder.add(_new(Pass, (texture, area, [], color, False)))

    def paint_deep(self, paint: Callable[["Canvas"], None]) -> None:
        """Replace the clip of a canvas of bytes with what `paint` draws in deep colour."""
        encoder, clip, scale = self.encoder, self.clip, self.image.scale
        # Every repaint borrows the same size, however small it is, and so allocates nothing.
        texture = encoder.borrow(self.window.union(clip).size)
        deep = Canvas(encoder, Image(texture, clip.x0, clip.y0, clip, scale), clip, self.window)
        if 8 * clip.pixels < self.window.pixels:  # too small to be worth clearing it all for
            deep.image = deep.image._replace(rect=ENDLESS)
        paint(deep)
        self.draw_image(deep.image, "none")
        encoder.give_back(texture)

    def copy(self, image: Image) -> None:
        """Replace pixels with those of an image of the same scale: far cheaper than a draw."""
        rect = self.clip.intersect(image.rect)
        if not rect.empty:
            x, y, _, _ = self.image.area(rect)
            self.encoder.add(
                _new(Copy, (image.texture, image.area(rect), self.image.texture, x, y))
            )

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
            return
        replacing = blend == "none" and self.plain
        formats = image.texture.format, self.image.texture.format
        if replacing and formats[0] == formats[1]:
            self.copy(image)
        elif replacing and formats == (DEEP, "rgba8") and self.encoder.device.software:
            words = {"uImage": Sampled(image.texture, words=True), "uLookup": self.lookup(image)}
            self.clipped(image.rect).draw(shader("narrow.frag"), words)
        else:
            self.clipped(image.rect).draw(shader("image.frag"), self.reading(image), blend)

    def reading(self, image: Image, fraction: Scale = (0.0, 0.0)) -> dict[str, Any]:
        """The uniforms of image.frag, for an image that is moved by a fraction of a pixel."""
        lookup, (x, y) = self.lookup(image), fraction
        if smooth := bool(x or y):
            across, down, left, bottom = lookup
            lookup = across, down, left - x * across, bottom + y * down
        return {"uImage": _new(Sampled, (image.texture, smooth, "clamp", False)), "uLookup": lookup}

    def draw(
        self,
        shader: ShaderSource,
        uniforms: Mapping[str, Any],
        blend: Blend | Factors = "none",
        vertices: NDArray[Any] | Buffer | None = None,
        quads: bool = False,
        stencil_step: Literal[-1, 0, 1] = 0,
        points: bool = False,
        corners: int = 4,
        clip_planes: int = 0,
    ) -> None:
        """Cover the clip, or draw `vertices` as triangles, points, or a strip of `corners` each.

        A fragment shader that includes compose.glsl and ends in `emit(color)` takes any blend.
        With a mode that reads what is below, what one call draws must not overlap itself.
        canvas.glsl converts between the grid and OpenGL's coordinates.
        """
        encoder, image, clip = self.encoder, self.image, self.clip
        (texture, x, y, _, _), area = image, image.area(clip)
        records = vertices.data if isinstance(vertices, Buffer) else vertices
        if area[2] <= 0 or area[3] <= 0 or (records is not None and not len(records)):
            return
        uniforms = {**uniforms, "uCanvas": (x, y, texture.width, texture.height)}
        below = None
        if not isinstance(blend, str):
            factors: Factors | None = blend
        elif blend in self.blending:
            factors = self.blending[blend]
        else:
            factors, below = None, Canvas.scratch(encoder, clip, format=texture.format)
            below.copy(image._replace(rect=clip))
            shader = shader.defining(f"READ_BELOW blend_{blend}")
            uniforms["uBelow"] = Sampled(below.image.texture)
            uniforms["uBelowShift"] = self.texel_shift(below.image)
        if self.above is not None:
            shader = shader.defining("BEHIND")
            uniforms["uAbove"] = Sampled(self.above.texture)
            uniforms["uAboveLookup"] = self.lookup(self.above)
        stencil = Stencil(self.stencil, stencil_step) if self.stencil or stencil_step else None
        device, packed, viewport = encoder.device, False, None
        count, instanced, primitive = 3, False, "triangles"
        if records is not None:
            largest = device.max_viewport_size
            viewport, left, top, step = _guard_band(texture.width, texture.height, largest)
            uniforms["uViewport"] = x + left, y + top, step
            count, instanced = corners if quads else len(records), quads
            primitive = "strip" if quads else "points" if points else "triangles"
        elif factors is None and stencil is None and texture.format == "rgba8":
            if self.dither:  # anchored to the grid, so that tiles and repaints join up
                across, down = _DITHER_STEPS
                uniforms["uDitherPhase"] = (x * across + (y + texture.height) * down) % 1
                shader = shader.defining("DITHER")
            if packed := device.software:  # llvmpipe stores one word sooner than four bytes
                shader = shader.defining("PACKED")
        what = build(shader, device.software), count, vertices, instanced, primitive
        how = uniforms, factors, stencil, viewport, clip_planes, None
        encoder.draw(texture, area, _new(Draw, what + how), packed)
        if below is not None:
            encoder.give_back(below.image.texture)


@lru_cache(maxsize=256)
def _guard_band(width: int, height: int, largest: int) -> tuple[Area, int, int, float]:
    """A viewport far larger than a target; its top left corner from the target's; 2 over its side.

    Clipping a triangle moves its edges a little, by where the target happens to lie. This leaves
    the cutting to the scissor.
    """
    side = max(min(_GUARD_BAND, largest), width, height)
    left, top = (width - side) // 2, (height - side) // 2
    return (left, height - top - side, side, side), left, top, 2 / side
