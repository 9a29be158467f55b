"""Cuts a scene's layers into the manifest's."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import reduce
from itertools import groupby
from typing import Any, NamedTuple

from assets.exporters.baking import Baker, Shot, Subject, Unit, png
from assets.exporters.layers import manifest
from assets.exporters.layers.entities import entities_of, markers_of
from assets.exporters.layers.live import Live
from assets.exporters.layers.motion import motion_of
from assets.exporters.ledger import APPROXIMATED, BAKED, DROPPED, KEPT, SCENE, claim
from assets.exporters.output import Output
from render.canvas.blending import READS_BELOW
from render.ecs.rows import as_rows
from render.geometry import NO_BOX, Box
from render.scene import Blend, Layer, parse_color


class Slice(NamedTuple):
    """Neighbouring units of one layer that blend alike, and are all live or all still."""

    layer: Layer
    units: list[Unit]
    blend: Blend
    live: bool

    @property
    def kinship(self) -> Any:
        """Neighbours with the same become one picture."""
        layer = self.layer
        alone = self.live or layer.animation or self.blend in (*READS_BELOW, "none")
        placing = layer.space, layer.parallax, layer.offset, layer.repeat, layer.visible
        return id(self) if alone else (self.blend, placing, any(layer.repeat) and layer.lighting)


def assemble(baker: Baker, output: Output) -> manifest.Manifest:
    live, (color, backdrop) = Live(baker), baker.background()
    layers = [_extra(output, "Background", "alpha", backdrop, "screen")]
    for space in ("world", "screen"):
        slices = [
            part for x in baker.layers if x.space == space for part in _slices(baker, live, x)
        ]
        for _, run in groupby(slices, lambda part: part.kinship):
            layers.append(_layer(baker, output, live, list(run)))
        if space == "world":
            layers.append(_extra(output, "Fog", "alpha", baker.screen_fog(), "screen"))
            layers.append(_extra(output, "Punch lights", "add", baker.punch_lights(), "world"))
    settings, stage = baker.settings, baker.settings.stage
    baker.ledger.add("layer", claim(KEPT, "space offset"))
    baker.ledger.add(SCENE, claim(KEPT, "stage.sampling stage.pixelSnap stage.scaleMode camera*"))
    baker.ledger.add(
        SCENE,
        claim(BAKED, "plan*", "live layers stay sprites, and cached ones become pictures"),
        claim(APPROXIMATED, "filters*", "each picture is filtered by itself")
        if baker.grades
        else claim(DROPPED, "filters*", "they are off, or need the whole frame"),
    )
    return manifest.Manifest(
        stage=manifest.in_full(stage) | {"background": color},
        camera=_camera(baker),
        properties=list(map(manifest.in_full, settings.properties)),
        layers=[layer for layer in layers if layer.images or layer.sprites],
        atlases=live.atlas.write(output),
        source_layers=list(map(_described, baker.layers)),
        markers=markers_of(baker),
        entities=entities_of(baker, as_rows(live.rows), live.emitters) | live.particles,
    )


def _slices(baker: Baker, live: Live, layer: Layer) -> Iterator[Slice]:
    rows = live.among(layer)
    for key, units in groupby(baker.units[layer.id], lambda unit: (unit.blend, unit.row in rows)):
        yield Slice(layer, list(units), *key)


def _layer(baker: Baker, output: Output, live: Live, run: list[Slice]) -> manifest.Layer:
    first, blend = run[0].layer, run[0].blend
    sources = list({part.layer.id: part.layer for part in run}.values())
    units = [unit for part in run for unit in part.units]
    made = manifest.Layer(
        name=" + ".join(layer.name or layer.id for layer in sources),
        source_layers=[layer.id for layer in sources],
        visible=first.visible,
        space=first.space,
        parallax=first.parallax,
        offset=first.offset,
        repeat=first.repeat,
        blend=blend,
    )
    kept = "repeat blend"
    with ExitStack() as undo:
        if run[0].live or first.animation:
            kept += " alpha tint"
            made.alpha, made.tint = first.alpha, parse_color(first.tint)
            at_rest = {"offset": made.offset, "alpha": made.alpha, "tint": made.tint}
            made.animation, fate = motion_of(first.animation, first, at_rest)
            baker.ledger.add(("layer", first.id), fate)
        x, y = baker.origin(first)
        if run[0].live:
            made.sprites = live.sprites(first, units)
            box = Box(*baker.extent(sources))
        else:
            if first.animation:
                undo.enter_context(baker.bare(first))
            made.repeat = baker.period(first)
            shots = baker.shots(Subject(sources, units, blend), period=baker.period(first))
            made.images, box = _pictures(output, made.name, shots, x, y), _around(shots)
            baker.claim(units)
    made.bounds = (box.x0 - x, box.y0 - y, *box.size)
    for layer in sources:
        baker.ledger.add(("layer", layer.id), claim(KEPT, kept))
        if made.repeat != layer.repeat:
            why = "the picture spans the stage, and repeats with its light"
            baker.ledger.add(("layer", layer.id), claim(APPROXIMATED, "repeat", why))
    if mixed := [unit for unit in units if unit.mixed]:
        baker.claim(mixed, claim(APPROXIMATED, "blend light*", "a clipped group is one picture"))
    baker.finish(units)
    return made


def _extra(output: Output, name: str, blend: str, shots: list[Shot], space: str) -> manifest.Layer:
    box = _around(shots)
    images, bounds = _pictures(output, name, shots), (box.x0, box.y0, *box.size)
    return manifest.Layer(name=name, space=space, blend=blend, images=images, bounds=bounds)


def _pictures(
    output: Output, name: str, shots: list[Shot], x: float = 0, y: float = 0
) -> list[manifest.Picture]:
    pictures = []
    for shot in shots:
        file = output.unique("baked", name.lower(), ".png")
        output.write(file, png(shot.pixels))
        pictures.append(manifest.Picture(image=file, position=(shot.x - x, shot.y - y)))
    return pictures


def _around(shots: list[Shot]) -> Box:
    return reduce(Box.join, (Box(*shot.rect) for shot in shots), NO_BOX)


def _camera(baker: Baker) -> dict[str, Any]:
    camera, home = baker.settings.camera, [side / 2 for side in baker.frame.size]
    at_rest = manifest.in_full(camera) | {"position": camera.position or home}
    motion, fate = motion_of(baker.settings.animation, baker.settings, at_rest, "camera.")
    baker.ledger.add(SCENE, fate)
    return at_rest | {"home": home, "animation": motion}


def _described(layer: Layer) -> dict[str, Any]:
    names = "id", "name", "visible", "space", "parallax", "offset"
    properties = list(map(manifest.in_full, layer.properties))
    return {name: getattr(layer, name) for name in names} | {"properties": properties}
