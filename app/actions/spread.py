"""Spreads flat layers in depth, as on a multiplane camera."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from editor.actions import Action
from editor.context import Editor
from editor.document import Document
from editor.edits import EditError
from editor.target import EditTarget
from render.scene import AssetError, AssetPending, Blur, EntityData, Filter, Haze, LayerData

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
    nearness, steps = 0.0, {layer.id: step for step, layer in enumerate(planes)}
    with document.transaction("Spread layers in depth"):
        for layer in chosen:
            if layer.id in steps:
                nearness = round(steps[layer.id] / (len(planes) - 1), 3)
            target = EditTarget.layers(layer.id)
            document.set(target, "parallax", (nearness, nearness))
            # A filter on the layer would cut its shadows and glows off from the layers below.
            if not layer.filters and any(map(_blends_outward, layer.entities)):
                target = EditTarget.entities(list(_self_contained(layer.entities)))
            if _covers(layer):
                document.update(target, "filters", partial(_from_afar, 1 - nearness, air, blur))
    return len(planes)


def _from_afar(
    distance: float, air: str, far_blur: float, filters: Sequence[Filter]
) -> tuple[Filter, ...]:
    chain: list[Filter] = [each for each in filters if not isinstance(each, Blur | Haze)]
    if distance:
        chain.append(Haze(air, round(FAR_HAZE * distance, 3)))
    if (radius := round(far_blur * distance**2, 1)) >= _FAINTEST_BLUR:
        chain.append(Blur((radius, radius)))
    return tuple(chain)


def _blends_outward(entity: EntityData) -> bool:
    is_apart = entity.filters or "mask" in entity.components
    passes = not is_apart and any(map(_blends_outward, entity.children))
    return passes or entity.blend not in (None, "alpha")


def _self_contained(entities: Sequence[EntityData]) -> Iterator[str]:
    for entity in entities:
        if not _blends_outward(entity):
            yield entity.id
        elif entity.blend in (None, "alpha"):
            yield from _self_contained(entity.children)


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
