"""Photoshop documents, through psd-tools. Import this only when one is read: it is slow to load."""

import io
import logging
import warnings
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from PIL import Image, ImageChops, ImageFilter
from psd_tools import PSDImage
from psd_tools.api.layers import AdjustmentLayer, Artboard, Layer
from psd_tools.compression import PSDDecompressionWarning
from psd_tools.constants import BlendMode, Clipping, ColorMode, CompatibilityMode, Resource, Tag

from assets.layered.arranging import mark_approximate
from assets.layered.compositing import as_bytes
from assets.layered.model import EVERYWHERE, Cel, Document, Mask, Node, Plane
from assets.readers.color_profiles import conversion_for
from assets.readers.pixels import rgba_of
from render.geometry import Rect
from render.scene import BLENDS, Rgba8
from render.scene.fields import Blend

# Left alone, psd-tools paints a damaged channel black, and chatters on stderr.
warnings.simplefilter("error", PSDDecompressionWarning)
logging.getLogger("psd_tools").setLevel(logging.CRITICAL)

_BLENDS: dict[str, Blend] = {blend.lower(): blend for blend in BLENDS}
_NEUTRAL = {
    "colorBurn": 255, "linearBurn": 255, "colorDodge": 0, "linearDodge": 0, "difference": 0,
    "linearLight": 128, "vividLight": 128,
}  # fmt: skip
"""In these modes, fill opacity moves the colour towards the one that changes nothing."""
_FILLS = (
    Tag.SOLID_COLOR_SHEET_SETTING,
    Tag.PATTERN_FILL_SETTING,
    Tag.GRADIENT_FILL_SETTING,
    Tag.VECTOR_STROKE_CONTENT_DATA,
)
_MODES = {ColorMode.RGB: "RGB", ColorMode.CMYK: "CMYK", ColorMode.LAB: "LAB"}
_OPEN_RANGE = (0, 65535)
_CHECKED_PIXELS = 2048 * 2048
"""Up to here, checking for features that we do not know of takes no time that is felt."""


def read_photoshop(data: bytes) -> Document:
    return _Reader(data).document


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._psd = psd = PSDImage.open(io.BytesIO(data))
        self._profile = psd.image_resources.get_data(Resource.ICC_PROFILE) or b""
        self.document = document = Document(psd.width, psd.height)
        has_picture = psd.has_preview() or not len(psd)
        # Reading the layers edits their records, so psd-tools must draw from a fresh copy.
        document.merged = self._merged if has_picture else partial(self._redrawn, data)
        version = psd.image_resources.get_data(Resource.VERSION_INFO)
        if version and "Photoshop" in version.writer:
            document.check_everywhere = has_picture and document.canvas.pixels <= _CHECKED_PIXELS
        else:  # other painting programs can clip a group
            psd.compatibility_mode = CompatibilityMode.CLIP_STUDIO_PAINT
        document.layers = self._nodes(psd, 0)
        if not len(psd):
            document.layers = [node := document.new_node("Background", "", 0)]
            document.decoders.append(lambda: setattr(node, "cels", [Cel(0, 0, self._merged())]))
        elif psd.depth == 32 or self._blends_in_other_colors():
            mark_approximate(document.layers)

    def _blends_in_other_colors(self) -> bool:
        is_rgb = self._psd.color_mode in (ColorMode.RGB, ColorMode.GRAYSCALE)
        return not is_rgb or conversion_for({"icc_profile": self._profile}) is not None

    def _nodes(self, layers: Iterable[Layer], depth: int) -> list[Node]:
        nodes: list[Node] = []
        styled_base = None
        for layer in layers:
            if styled_base and layer.clipping:
                self.document.note("Baked", Node("", layer.name), f'into "{styled_base.name}"')
                continue
            nodes.append(node := self._node(layer, depth))
            if not node.clipped:
                styled_base = node if _is_styled(layer) else None
        return nodes

    def _node(self, layer: Any, depth: int) -> Node:
        document = self.document
        node = document.new_node(layer.name, str(layer.layer_id) * (layer.layer_id >= 0), depth)
        node.visible, node.clipped = layer.visible, layer.clipping
        node.locked = bool(layer.locks and layer.locks.complete)
        node.opacity = layer.opacity / 255
        node.blend = _BLENDS.get(layer.blend_mode.name.replace("_", "").lower(), "alpha")
        is_fill = not layer.is_group() and any(tag in layer.tagged_blocks for tag in _FILLS)
        if _is_styled(layer) or (is_fill and (layer.has_mask() or not layer.has_pixels())):
            self._draw_later(node, layer)
        else:
            self._read_later(node, layer, is_fill, depth)
        if layer.kind == "type":
            node.approximate = True  # Photoshop blends text with a gamma of its own
            document.note("Baked", node, "its text, into a picture")
        if feature := _blending_feature(layer):
            node.approximate, node.reach = True, max(node.reach, 1)
            document.note("Baked", node, feature)
        return node

    def _read_later(self, node: Node, layer: Any, is_fill: bool, depth: int) -> None:
        document, fill = self.document, layer.fill_opacity / 255
        if layer.is_group():
            node.is_group, node.children = True, self._nodes(layer, depth + 1)
            node.pass_through = layer.blend_mode == BlendMode.PASS_THROUGH
            if isinstance(layer, Artboard):
                self._add_artboard(node, layer)
        elif isinstance(layer, AdjustmentLayer):
            node.adjusts = True
        else:
            document.spend(layer.width, layer.height)
            document.decoders.append(partial(self._decode, node, layer))
        if node.is_group or node.blend not in _NEUTRAL:
            node.opacity *= fill
        node.approximate |= fill < 1 and (node.blend in _NEUTRAL or node.blend == "hardMix")
        if layer.mask and not layer.mask.disabled:
            document.spend(*layer.mask.size)
            document.decoders.append(lambda: node.masks.append(_user_mask(layer)))
            node.approximate |= layer.mask.parameters is not None
        if layer.vector_mask and not layer.vector_mask.disabled and not is_fill:
            document.spend(*document.canvas.size)
            document.decoders.append(lambda: node.masks.append(self._vector_mask(layer)))
            node.approximate = True

    def _draw_later(self, node: Node, layer: Any) -> None:
        """psd-tools draws it alone and at full strength. Opacity and mode stay with the node."""
        record, canvas = layer.low_level, self.document.canvas
        own = {layer, *(layer.descendants() if layer.is_group() else ())}
        node.approximate = True
        if _is_styled(layer):
            own |= set(layer.clip_layers)
            node.reach = max(map(_reach, layer.effects.active), default=0) + 1
            self.document.note("Baked", node, "its layer style")
        shown = {each for each in own if each is layer or each.visible}
        rect = Rect(*layer.effects_bbox).intersect(canvas.grown(max(canvas.size)))
        rect = canvas if rect.empty else rect
        self.document.spend(*rect.size)

        def draw() -> None:
            try:
                node.cels = [Cel(rect.x0, rect.y0, self._drawn(layer, rect, shown)).cropped()]
            except ImportError:  # stroking a path takes one more library
                node.reach = EVERYWHERE

        record.opacity, record.blend_mode = 255, BlendMode.NORMAL
        record.clipping = Clipping.BASE
        self.document.decoders.append(draw)

    def _add_artboard(self, node: Node, artboard: Artboard) -> None:
        rect = Rect(*artboard.bbox).intersect(self.document.canvas)
        if not rect.empty:
            shape, color = rect.size[::-1], artboard.background.color
            node.masks.append(Mask(rect.x0, rect.y0, np.broadcast_to(np.uint8(255), shape)))
            if color:
                self.document.spend(*shape)
                paper = np.broadcast_to(as_bytes(np.array([*color, 1])), (*shape, 4))
                cel = Cel(rect.x0, rect.y0, paper)
                node.children.insert(0, Node(f"{node.key}.paper", "Background", cels=[cel]))

    def _decode(self, node: Node, layer: Layer) -> None:
        if image := layer.topil(apply_icc=False):
            alpha = layer.topil(-1) if image.mode in ("CMYK", "LAB") else None
            cel = Cel(layer.left, layer.top, self._in_srgb(image, alpha)).cropped()
            if node.blend in _NEUTRAL and layer.fill_opacity < 255:
                neutral, share = _NEUTRAL[node.blend], layer.fill_opacity / 255
                table = [round(neutral + (level - neutral) * share) for level in range(256)]
                weakened = Image.fromarray(cel.pixels).point([*table * 3, *range(256)])
                cel = cel._replace(pixels=np.asarray(weakened))
            node.cels = [cel]

    def _vector_mask(self, layer: Any) -> Mask:
        from psd_tools.composite.vector import draw_vector_mask

        levels = as_bytes(draw_vector_mask(layer, self.document.canvas)[..., 0])
        settings = layer.mask.parameters if layer.mask else None
        if settings:
            levels = _softened(levels, settings.vector_mask_feather, settings.vector_mask_density)
        return Mask(0, 0, levels, int(levels[0, 0]))

    def _drawn(self, subject: Any, rect: Rect, shown: set[Any] | None = None) -> Rgba8:
        from psd_tools.composite import composite

        accepts = shown.__contains__ if shown else None
        color, _, alpha = composite(
            subject, viewport=rect, layer_filter=accepts, as_layer=bool(shown)
        )
        mode = _MODES.get(self._psd.color_mode, "L")
        planes = [Image.fromarray(as_bytes(plane)) for plane in np.moveaxis(color, 2, 0)]
        image = Image.merge(mode, planes[: Image.getmodebands(mode)])
        image = ImageChops.invert(image) if mode == "CMYK" else image
        return self._in_srgb(image, Image.fromarray(as_bytes(alpha[..., 0])))

    def _merged(self) -> Rgba8:
        psd = self._psd
        image = psd.topil(apply_icc=False)
        assert image is not None
        if image.mode == "RGBA":
            # Photoshop stores the colours on white, which psd-tools undoes. Krita does not.
            stored = np.dstack([np.asarray(psd.topil(channel, False)) for channel in range(3)])
            alpha = np.asarray(image)[..., 3]
            if ((alpha > 0) & (stored.min(axis=2) < 250 - alpha.astype(np.int16))).any():
                image = Image.fromarray(np.dstack([stored, alpha]))
        if image.mode not in ("CMYK", "LAB") or (opacity := psd.numpy("shape")).min() == 1:
            return self._in_srgb(image, None)
        return self._in_srgb(image, Image.fromarray(as_bytes(opacity[..., 0])))

    def _redrawn(self, data: bytes) -> Rgba8:
        self.document.notes[
            'Approximated: the file was saved without "Maximize Compatibility", so some '
            "adjustments and layer styles may be missing."
        ] = None
        return self._drawn(PSDImage.open(io.BytesIO(data)), self.document.canvas)

    def _in_srgb(self, image: Image.Image, alpha: Image.Image | None) -> Rgba8:
        if image.mode == "LAB":
            image = image.convert("RGB")
        else:
            image.info["icc_profile"] = self._profile
        pixels = rgba_of(image)
        return pixels if alpha is None else np.dstack([pixels[..., :3], np.asarray(alpha)])


def _is_styled(layer: Layer) -> bool:
    return layer.has_effects() and not isinstance(layer, AdjustmentLayer)


def _reach(effect: Any) -> int:
    length = sum(abs(getattr(effect, name, 0) or 0) for name in ("distance", "size"))
    return round(min(length + 2, EVERYWHERE))


def _blending_feature(layer: Any) -> str:
    """The advanced blending option that it uses, of those that depend on what is below."""
    blocks, ranges = layer.tagged_blocks, layer.low_level.blending_ranges
    channels = [ranges.composite_ranges, *(ranges.channel_ranges or ())]
    is_ungrouped = blocks.get_data(Tag.BLEND_CLIPPING_ELEMENTS, 1) == 0
    ignores_shape = blocks.get_data(Tag.TRANSPARENCY_SHAPES_LAYER, 1) == 0
    used = {
        "its Dissolve mode": layer.blend_mode == BlendMode.DISSOLVE,
        "its Blend If ranges": any(r != _OPEN_RANGE for each in channels for r in each or ()),
        "its knockout": blocks.get_data(Tag.KNOCKOUT_SETTING, 0),
        "its switched-off channels": blocks.get_data(Tag.CHANNEL_BLENDING_RESTRICTIONS_SETTING),
        "its clipping options": is_ungrouped and layer.clip_layers,
        "its transparency option": ignores_shape and layer.blend_mode != BlendMode.NORMAL,
    }
    return next((feature for feature, is_used in used.items() if is_used), "")


def _user_mask(layer: Any) -> Mask:
    mask, settings = layer.mask, layer.mask.parameters
    image = mask.topil()
    levels = np.asarray(image) if image else np.zeros((0, 0), np.uint8)
    if not settings:
        return Mask(mask.left, mask.top, levels, mask.background_color)
    margin = round(3 * min(settings.user_mask_feather or 0, 1000)) + 1
    levels = np.pad(levels, margin, constant_values=mask.background_color)
    levels = _softened(levels, settings.user_mask_feather, settings.user_mask_density)
    return Mask(mask.left - margin, mask.top - margin, levels, int(levels[0, 0]))


def _softened(levels: Plane, feather: float | None, density: int | None) -> Plane:
    image = Image.fromarray(levels).filter(ImageFilter.GaussianBlur(min(feather or 0, 1000)))
    share = 1 if density is None else density / 255
    return np.asarray(image.point([round(255 - (255 - level) * share) for level in range(256)]))
