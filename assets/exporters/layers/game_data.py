"""What an engine needs to light, collide, grade and play by itself, beside the baked pictures."""

from functools import partial
from typing import Any

import numpy as np

from assets.exporters.baking import png
from assets.exporters.layers.grade import grade_cube
from assets.exporters.live.compilation import Compilation
from assets.exporters.live.lights import LightCompiler
from assets.exporters.live.rasters import Rasteriser, Usage
from assets.exporters.live.sounds import sound_of
from assets.exporters.live.tiles import tiles_of
from assets.exporters.live.tracks import Timeline
from assets.exporters.output import OutputFolder
from assets.exporters.records import camel_case, in_full
from render.animation import root_of
from render.post.presets import resolved
from render.scene import EntityData, Light

_GRADE = "grade.cube"
_PICTURES = "tileMap", "video"


def game_data(work: Compilation, output: OutputFolder) -> dict[str, Any]:
    """Fields of the manifest. It writes the files that they name."""
    world, settings = work.world, work.world.settings
    compiler = LightCompiler(work.renderer.prepared(world), work.pictures)
    rasteriser = Rasteriser(work.pictures, settings.stage)

    def light(row: int) -> Any:
        timeline = Timeline(root_of(world, row), world.component(row, "animation"))
        return compiler.light(row, partial(_light_at, timeline), timeline.clock("light"))

    def occluder(row: int) -> Any:
        return compiler.occluder(row, world.component(row, "occluder"))

    def tiles(row: int) -> Any:
        tile_map = world.component(row, "tileMap")
        return tiles_of(tile_map, work.resources, rasteriser, Usage("tiles", 1))

    def sound(row: int) -> Any:
        title = f'"{world.evaluated["name"][row] or world.ids[row]}"'
        return sound_of(work, row, title)

    def video(row: int) -> Any:
        own = world.component(row, "video")
        size = own.size or work.job.assets.video(own.file).size
        playback = work.playback(own.file, own.start, own.loop)
        return in_full(playback) | {"size": size, "anchor": own.anchor}

    fields: dict[str, Any] = {
        field: [
            _placed(work, row) | {component: made}
            for row in _shown(work, component)
            if (made := make(row))
        ]
        for field, component, make in (
            ("lights", "light", light),
            ("occluders", "occluder", occluder),
            ("tile_maps", "tileMap", tiles),
            ("sounds", "sound", sound),
            ("videos", "video", video),
        )
    }
    work.pictures.finish()
    work.media.write(output)
    files = [f"unlit/{picture.name}.png" for picture in work.pictures.pictures]
    for file, pixels in zip(files, work.pictures.pixels, strict=True):
        output.write(file, png(pixels))
    post = resolved(settings.post)
    if cube := grade_cube(work, post):
        output.write(_GRADE, cube)
    return fields | {
        "pictures": files,
        "media": work.media.files,
        "ambient": in_full(settings.ambient),
        "post": camel_case(post._asdict()),
        "grade": _GRADE if cube else None,
    }


def _light_at(timeline: Timeline[EntityData], time: float) -> Light:
    light: Light = timeline.at(time).components["light"]
    return light


def _shown(work: Compilation, component: str) -> list[int]:
    """What never shows may be private."""
    rows, placement = work.world.store(component).rows(), work.world.placement()
    seen = placement.shown[rows] & ((placement.color[rows, 3] > 0) | (component not in _PICTURES))
    shown: list[int] = rows[seen].tolist()
    return shown


def _placed(work: Compilation, row: int) -> dict[str, Any]:
    world = work.world
    return {
        "id": world.ids[row],
        "name": world.evaluated["name"][row],
        "layer": world.tree.layer_of(row),
        "matrix": (np.round(world.matrix(row), 6) + 0).tolist(),
    }
