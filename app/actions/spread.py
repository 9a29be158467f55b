"""Spreads flat layers in depth, as on a multiplane camera."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from msgspec.structs import replace

from editor.actions import Action
from editor.context import Editor
from editor.document import Document
from editor.edits import EditError, layers
from render.scene import AssetError, AssetPending, Blur, EntityData, Filter, Haze, Layer, LayerData

FAR_HAZE = 0.35
FAR_BLUR = 0.003
"""A share of the stage's height."""
_FAINTEST_BLUR = 0.3


def spread(document: Document, ids: Sequence[str]) -> int:
    """The back layer stands still and the front one follows the camera. Returns the depths used.

    A layer that only shades the one below stays at that one's depth. Earlier blur and haze go.
    """
    scene = document.world.to_scene()
    chosen = [layer for layer in scene.layers if layer.id in ids and layer.space == "world"]
    planes = [layer for layer in chosen if layer.visible and _covers(layer)]
    if len(planes) < 2:
        raise EditError("Spreading needs two or more visible layers with art")
    air, blur = _air_color(document, planes[0]), FAR_BLUR * scene.stage.size[1]
    if scene.stage.sampling == "nearest":
        blur = 0  # it would smear pixel art
    changed: dict[str, Layer] = {}
    nearness, steps = 0.0, {layer.id: step for step, layer in enumerate(planes)}
    for layer in chosen:
        if layer.id in steps:
            nearness = round(steps[layer.id] / (len(planes) - 1), 3)
        own = replace(document.world.authored_layer(layer.id), parallax=(nearness, nearness))
        if _covers(layer):
            own = replace(own, filters=_seen_from_afar(own.filters, 1 - nearness, air, blur))
        changed[layer.id] = own
    every = [changed.get(layer.id, layer) for layer in document.world.authored_layers]
    layers.set_layers(document, every, "Spread layers in depth")
    return len(planes)


def _seen_from_afar(
    filters: Sequence[Filter], distance: float, air: str, far_blur: float
) -> tuple[Filter, ...]:
    chain: list[Filter] = [each for each in filters if not isinstance(each, Blur | Haze)]
    if distance:
        chain.append(Haze(air, round(FAR_HAZE * distance, 3)))
    if (radius := round(far_blur * distance**2, 1)) >= _FAINTEST_BLUR:
        chain.append(Blur((radius, radius)))
    return tuple(chain)


def _covering(entities: Sequence[EntityData]) -> Iterator[EntityData]:
    for entity in entities:
        if entity.visible and entity.blend in (None, "alpha"):
            if entity.components.keys() - {"marker", "properties", "light", "mask"}:
                yield entity
            yield from _covering(entity.children)


def _covers(layer: LayerData) -> bool:
    return layer.blend == "alpha" and any(_covering(layer.entities))


def _air_color(document: Document, back: LayerData) -> str:
    """The mean colour of the farthest picture, which is usually the sky."""
    for entity in _covering(back.entities):
        if sprite := entity.components.get("sprite"):
            with suppress(AssetError, AssetPending):
                sheet = document.assets.image_frames(sprite.image)
                own = next((frame.pixels for frame in sheet.frames.values()), None)
                pixels = document.assets.image(sprite.image) if own is None else own
                samples = pixels[:: len(pixels) // 64 + 1].reshape(-1, 4)
                if samples[:, 3].any():
                    mean = np.average(samples[:, :3], axis=0, weights=samples[:, 3])
                    return "#" + np.rint(mean).astype(np.uint8).tobytes().hex()
    return Haze().color


def _spread(editor: Editor) -> None:
    document = editor.document
    selected = document.selection.layers
    count = spread(document, selected if len(selected) > 1 else document.world.layer_ids)
    editor.say(f"The layers stand at {count} depths. Move the camera to see them part")


ACTIONS = [
    Action(
        "layer.spread",
        "Spread Layers in Depth",
        _spread,
        "Layer",
        icon="mdi6.image-filter-hdr",
        enabled=lambda editor: len(editor.document.world.layer_ids) > 1,
        toolbar=True,
        section="depth",
        help="Give the selected layers, or all, parallax, haze and blur from back to front.",
    )
]
