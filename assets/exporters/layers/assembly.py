"""Cuts a scene's layers into the manifest's."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import reduce
from itertools import groupby
from typing import Any, NamedTuple

from assets.exporters.baking import BakedImage, Baker, BakeRequest, BakeUnit, png
from assets.exporters.layers import manifest
from assets.exporters.layers.entities import entities_of, markers_of
from assets.exporters.layers.live import LiveSprites
from assets.exporters.layers.motion import motion_of
from assets.exporters.output import OutputFolder
from assets.exporters.records import in_full
from assets.exporters.report import APPROXIMATED, BAKED, DROPPED, KEPT, SCENE, rule
from render.canvas.blending import BACKDROP_BLENDS
from render.ecs.rows import as_rows
from render.geometry import NO_BOX, Box
from render.scene import Blend, Layer, parse_color


class UnitRun(NamedTuple):
    """Neighbouring units of one layer that blend alike, and are all live or all still."""

    layer: Layer
    units: list[BakeUnit]
    blend: Blend
    live: bool

    @property
    def merge_key(self) -> Any:
        """Neighbouring runs with equal keys are baked into one image."""
        layer = self.layer
        alone = self.live or layer.animation or self.blend in (*BACKDROP_BLENDS, "none")
        placing = layer.space, layer.parallax, layer.offset, layer.repeat, layer.visible
        return id(self) if alone else (self.blend, placing, any(layer.repeat) and layer.lighting)


def assemble(baker: Baker, output: OutputFolder) -> manifest.Manifest:
    live, (color, backdrop) = LiveSprites(baker), baker.background()
    layers = [_extra(output, "Background", "alpha", backdrop, "screen")]
    for space in ("world", "screen"):
        slices = [
            part for x in baker.layers if x.space == space for part in _slices(baker, live, x)
        ]
        for _, run in groupby(slices, lambda part: part.merge_key):
            layers.append(_layer(baker, output, live, list(run)))
        if space == "world":
            layers.append(_extra(output, "Fog", "alpha", baker.screen_fog(), "screen"))
            x, y = map(round, baker.origin(Layer("world")))
            punches = [each._replace(x=each.x - x, y=each.y - y) for each in baker.punch_lights()]
            layers.append(_extra(output, "Punch lights", "add", punches, "world"))
    settings, stage = baker.settings, baker.settings.stage
    baker.report.add("layer", rule(KEPT, "space offset"))
    of_tiles = "tileMap.tilesets*.properties tileMap.tilesets.tiles.shapes*"
    baker.report.add("entity", rule(KEPT, of_tiles))
    why = "not in the pictures: apply its values, and the grade in grade.cube, in the engine"
    baker.report.add(SCENE, rule(APPROXIMATED, "post*", why))
    baker.report.add(SCENE, rule(KEPT, "stage.sampling stage.pixelSnap stage.scaleMode camera*"))
    lens = "camera.dolly camera.focus camera.aperture"
    baker.report.add(SCENE, rule(DROPPED, lens, "the layers are baked sharp, and at one scale"))
    centred = "the layers line up with the camera at the stage's centre"
    baker.report.add(SCENE, rule(DROPPED, "stage.parallaxOrigin", centred))
    baker.report.add(
        SCENE,
        rule(BAKED, "plan*", "live layers stay sprites, and cached ones become pictures"),
        rule(APPROXIMATED, "filters*", "each picture is filtered by itself")
        if baker.grades
        else rule(DROPPED, "filters*", "they are off, or need the whole frame"),
    )
    return manifest.Manifest(
        stage=in_full(stage) | {"background": color, "pixelSnap": stage.snaps},
        camera=_camera(baker),
        properties=manifest.listed(settings.properties),
        layers=[layer for layer in layers if layer.images or layer.sprites],
        atlases=live.atlas.write(output),
        source_layers=list(map(_described, baker.layers)),
        markers=markers_of(baker.world),
        entities=entities_of(baker, as_rows(live.rows), live.emitters) | live.particles,
    )


def _slices(baker: Baker, live: LiveSprites, layer: Layer) -> Iterator[UnitRun]:
    rows = live.among(layer)
    for key, units in groupby(baker.units[layer.id], lambda unit: (unit.blend, unit.row in rows)):
        yield UnitRun(layer, list(units), *key)


def _layer(
    baker: Baker, output: OutputFolder, live: LiveSprites, run: list[UnitRun]
) -> manifest.LayerRecord:
    first, blend = run[0].layer, run[0].blend
    sources = list({part.layer.id: part.layer for part in run}.values())
    units = [unit for part in run for unit in part.units]
    made = manifest.LayerRecord(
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
            made.animation, support = motion_of(first.animation, first, at_rest)
            baker.report.add(("layer", first.id), support)
        x, y = baker.origin(first)
        if run[0].live:
            made.sprites = live.sprites(first, units)
            box = Box(*baker.extent(sources))
        else:
            if first.animation:
                undo.enter_context(baker.untinted(first))
            made.repeat = baker.period(first)
            images = baker.bake(BakeRequest(sources, units, blend), period=baker.period(first))
            made.images, box = _pictures(output, made.name, images, x, y), _around(images)
            baker.report_baked(units)
    made.bounds = (box.x0 - x, box.y0 - y, *box.size)
    for layer in sources:
        baker.report.add(("layer", layer.id), rule(KEPT, kept))
        if made.repeat != layer.repeat:
            why = "the picture spans the stage, and repeats with its light"
            baker.report.add(("layer", layer.id), rule(APPROXIMATED, "repeat", why))
    if mixed := [unit for unit in units if unit.mixed]:
        baker.report_baked(
            mixed, rule(APPROXIMATED, "blend light*", "a clipped group is one picture")
        )
    baker.finish(units)
    return made


def _extra(
    output: OutputFolder, name: str, blend: str, images: list[BakedImage], space: str
) -> manifest.LayerRecord:
    box = _around(images)
    records, bounds = _pictures(output, name, images), (box.x0, box.y0, *box.size)
    return manifest.LayerRecord(name=name, space=space, blend=blend, images=records, bounds=bounds)


def _pictures(
    output: OutputFolder, name: str, images: list[BakedImage], x: float = 0, y: float = 0
) -> list[manifest.ImageRecord]:
    pictures = []
    for baked in images:
        file = output.unique("baked", name.lower(), ".png")
        output.write(file, png(baked.pixels))
        pictures.append(manifest.ImageRecord(image=file, position=(baked.x - x, baked.y - y)))
    return pictures


def _around(images: list[BakedImage]) -> Box:
    return reduce(Box.union, (Box(*baked.rect) for baked in images), NO_BOX)


def _camera(baker: Baker) -> dict[str, Any]:
    camera, home = baker.settings.camera, [side / 2 for side in baker.frame.size]
    at_rest = {
        "position": camera.position or home,
        "zoom": camera.zoom,
        "rotation": camera.rotation,
    }
    motion, support = motion_of(baker.settings.animation, baker.settings, at_rest, "camera.")
    baker.report.add(SCENE, support)
    return at_rest | {"home": home, "animation": motion}


def _described(layer: Layer) -> dict[str, Any]:
    names = "id", "name", "visible", "space", "parallax", "offset"
    properties = manifest.listed(layer.properties)
    return {name: getattr(layer, name) for name in names} | {"properties": properties}
