"""From a scene to its layers, camera and looks."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import asdict

from assets.exporters.entities import free_id
from assets.exporters.job import Job
from assets.exporters.live import model
from assets.exporters.live.chains import defocus_chain, filter_chain
from assets.exporters.live.compilation import Compilation
from assets.exporters.live.lights import LightCompiler
from assets.exporters.live.looks import LookCompiler
from assets.exporters.live.nodes import NodeCompiler
from assets.exporters.live.stills import baked, can_bake
from assets.exporters.live.tracks import Timeline, Values, flat, tabulated_values
from assets.exporters.media import BROWSER_FORMATS, MediaFormats, MediaStore
from assets.exporters.records import by_name
from assets.exporters.report import (
    APPROXIMATED,
    CONTROL_RULES,
    DROPPED,
    KEPT,
    SCENE,
    ExportReport,
    rule,
)
from render.draw.instructions import LayerContent
from render.draw.repeating import endless
from render.draw.stage_edges import layer_edges
from render.filters import NO_EDGES, OPEN, Edges, FilterContext
from render.geometry import IDENTITY, Box
from render.scene import Camera, Layer, LayerData, Rgba8, Settings, parse_color, premultiplied
from render.scene.lens import lens_for
from render.scene.tree import converted

_WIDEST_DEFOCUS = 32.0
"""The table of the camera's blur goes at least this far, for a game that sets its own."""
_CLOSEST_DOLLY = 4.0
"""Art is not drawn finer for a layer that the camera enlarges more than this."""


class Compiled(NamedTuple):
    """A compiled scene, with the pixels of each of its pictures."""

    scene: model.LiveScene
    pixels: list[Rgba8]
    media: MediaStore
    """Its `write` puts the files of `scene.media` into an export, and gives them their paths."""

    def cut(self, frame: model.Frame, picture: int | None = None) -> Rgba8:
        """A frame's pixels, from its own picture or from one that is laid out alike."""
        x, y, width, height = frame.region
        return self.pixels[frame.picture if picture is None else picture][y:, x:][:height, :width]


def compile_scene(job: Job, formats: MediaFormats = BROWSER_FORMATS) -> Compiled:
    """Opens an engine of its own, and notes in the job's report what does not arrive whole."""
    with job.engine() as engine:
        compiled = _SceneCompiler(Compilation(job, engine, formats)).compiled()
    report = ExportReport(job.scene)
    for owner in (SCENE, "layer", "entity"):
        report.add(owner, rule(KEPT, "*"))
    report.add(SCENE, rule(APPROXIMATED, "lightMap.bounce", "it stays as it falls at time 0"))
    report.add(
        "entity",
        *CONTROL_RULES,
        rule(DROPPED, "script*", "Python does not run there; its path arrives as data"),
    )
    job.report += report.lines()
    return compiled


class _SceneCompiler:
    def __init__(self, work: Compilation) -> None:
        self._work, self._scene = work, work.job.scene
        settings = converted(self._scene, Settings)
        self._timeline: Timeline[Settings] = Timeline(settings, settings.animation)
        self._cameras = [self._timeline.at(t).camera for t in self._timeline.clock("camera").times]
        work.zoom = max(camera.zoom for camera in self._cameras)
        self._lights = LightCompiler(work.renderer.prepared(work.world), work.pictures)
        self._nodes = NodeCompiler(work, self._lights)
        self._defocused: dict[Edges, int] = {}

    def compiled(self) -> Compiled:
        work, stage = self._work, self._scene.stage
        ordered = sorted(self._scene.layers, key=lambda layer: layer.space == "screen")
        layers = []
        for done, layer in enumerate(ordered):
            work.job.progress(done, len(ordered) + 1)
            layers.append(self._layer(layer))
        blurs = (lens_for(camera, layer).blur for camera in self._cameras for layer in ordered)
        widest = max([_WIDEST_DEFOCUS, *blurs])
        context = FilterContext(work.resources, IDENTITY, None, work.stage.frame, 0)
        scene = model.LiveScene(
            size=stage.size,
            background=premultiplied(stage.background)[:3],
            scale_mode=stage.scale_mode,
            smooth=stage.sampling == "linear",
            pixel_snap=stage.snaps,
            parallax_origin=stage.parallax_origin or work.stage.home,
            camera=self._camera(),
            layers=layers,
            looks=LookCompiler(work, self._timeline).looks(),
            defocus=[
                defocus_chain(work.materials, context._replace(edges=edges), widest)
                for edges in self._defocused
            ],
            pictures=work.pictures.pictures,
            shaders=work.materials.shaders,
            media=work.media.files,
            properties=by_name(self._scene.properties),
            tracks=tabulated_values(self._stage_at, self._timeline.clock("stage"))[1],
        )
        work.pictures.finish()
        return Compiled(scene, work.pictures.pixels, work.media)

    def _stage_at(self, time: float) -> Values:
        stage = self._timeline.at(time).stage
        origin = stage.parallax_origin or self._work.stage.home
        return {"background": premultiplied(stage.background)[:3], "parallaxOrigin": origin}

    def _camera(self) -> model.Camera:
        camera = self._cameras[0]
        at_rest: dict[str, Any] = asdict(camera) | {
            "position": camera.position or self._work.stage.home
        }
        return model.Camera(tracks=self._timeline.tracks(at_rest, "camera."), **at_rest)

    def _layer(self, layer: LayerData) -> model.Layer:
        work, content = self._work, self._work.content.layers[layer.id]
        timeline: Timeline[Layer] = Timeline(converted(layer, Layer), layer.animation)
        now = timeline.at(0)
        names = "parallax", "offset", "repeat", "alpha"
        at_rest: dict[str, Any] = {name: getattr(now, name) for name in names} | {
            "tint": parse_color(now.tint)
        }
        made = model.Layer(
            id=layer.id,
            name=layer.name or layer.id,
            visible=layer.visible,
            space=layer.space,
            blend=layer.blend,
            lighting=layer.lighting if layer.space == "world" else "none",
            plane=work.lights.planes.of_layer(now),
            y_sort=layer.y_sort,
            bounce=self._lights.bounce(work.renderer, now),
            properties=by_name(layer.properties),
            tracks=timeline.tracks(at_rest),
            **at_rest,
        )
        picture = self._baked(layer, content, timeline)
        if content.filters and picture is None:
            context = work.context_of(content.content)
            if any(now.repeat):
                box = endless(context.edges.box, now.repeat).intersect(OPEN)
                edges, extent = (
                    context.edges._replace(box=box),
                    endless(content.content.extent, now.repeat),
                )
                context = context._replace(edges=edges, extent=extent)
            made.filters = filter_chain(
                work.materials,
                lambda time: timeline.at(time).filters,
                timeline.clock("filters"),
                context,
                partial(work.untranslated, f'the layer "{made.name}"'),
            )
        blend = "alpha" if made.filters else layer.blend
        made.nodes = self._nodes.nodes(layer, blend, self._scale(now), picture is None)
        made.nodes[:0] = [picture] if picture else []
        made.bounds = self._bounds(made)
        if layer.space == "world":
            edges = NO_EDGES
            if any(camera.aperture for camera in self._cameras):
                box, overhung = layer_edges(content.content, now, self._scene.stage.size)
                edges = Edges(box, box != OPEN and (overhung or bool(content.filters)))
            made.defocus = self._defocused.setdefault(edges, len(self._defocused))
        return made

    def _scale(self, layer: Layer) -> float:
        def scale(camera: Camera) -> float:
            return camera.zoom * min(lens_for(camera, layer).scale, _CLOSEST_DOLLY)

        return 1 if layer.space == "screen" else max(map(scale, self._cameras))

    def _baked(
        self, layer: LayerData, content: LayerContent, timeline: Timeline[Layer]
    ) -> model.Node | None:
        """A filtered layer's whole picture, if nothing in it ever changes."""
        work, facts = self._work, content.facts
        x0, y0, x1, y1 = work.renderer.layer_bounds(work.world, layer.id)
        across, down = layer.repeat
        box = Box(0 if across else x0, 0 if down else y0, across or x1, down or y1)
        if (
            not (content.filters and len(content.content.rows) and can_bake(box))
            or facts.framed
            or across % 1
            or down % 1
            or layer.y_sort
            or min(layer.alpha, *parse_color(layer.tint)) < 1
            or timeline.moves("filters", "alpha", "tint", "repeat")
            or not self._nodes.is_still(work.world.tree.order(layer.id), facts)
        ):
            return None
        name, node_id = layer.name or layer.id, free_id(f"{layer.id}/picture", work.world)
        sprites = baked(work, name, layer, box)
        for sprite in sprites:
            sprite.blend = layer.blend
        return model.Node(id=node_id, name=f"{name} picture", art=[*sprites])

    def _bounds(self, layer: model.Layer) -> model.Numbers:
        work = self._work
        box = work.renderer.layer_bounds(work.world, layer.id)
        travel = 0.0
        for node in model.walk(layer.nodes):
            if track := node.tracks.get("position"):
                travel = max(travel, _travel(track))
            for art in node.art:
                if isinstance(art, model.Mesh) and (track := art.tracks.get("positions")):
                    travel = max(travel, _travel(track) * max(map(abs, node.scale)))
                if isinstance(art, model.Emitter) and node.id in work.world:
                    box = box.union(
                        work.world.matrix(work.world.row(node.id)).box(Box(*art.bounds))
                    )
        return (0, 0, 0, 0) if box.empty else flat(box.grown(travel).rounded_out())


def _travel(track: model.Track) -> float:
    return float(np.ptp(np.array(track.keys)[:, 1:], axis=0).max())
