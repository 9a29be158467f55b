"""Multiplane on one workload: `python -m benchmarks.runner JOB.json`.

It builds an ordinary scene through the public API, with no plan. Mipmaps are off, as in the peers.
"""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PIL import Image

from assets import AssetLibrary
from benchmarks.job import Job, Json, Motion, camera_at, measure
from render.ecs import World
from render.ecs.rows import objects
from render.gpu import offscreen_context
from render.runtime import Engine
from render.scene import (
    Ambient,
    Blur,
    Camera,
    ColorMatrix,
    Custom,
    Filter,
    Graph,
    LayerData,
    Light,
    Mix,
    Occluder,
    Pass,
    Scene,
    Sprite,
    Stage,
    format_color,
)

Mover = Callable[[int], None]

EXTRACT = """#version 330 core
in vec2 vTextureCoord;
uniform sampler2D uSampler;
uniform float threshold;
out vec4 color;
void main() {
    vec4 pixel = texture(uSampler, vTextureCoord);
    float high = max(pixel.r, max(pixel.g, pixel.b)), low = min(pixel.r, min(pixel.g, pixel.b));
    color = (high + low) / 2.0 > threshold ? pixel : vec4(0.0);
}
"""


def blur(sigma: float) -> Blur:
    radius = math.sqrt(1 + 6 * sigma**2) - 1
    return Blur(radius=(radius, radius))


def scene_filters(post: Json | None) -> tuple[Filter, ...]:
    if post is None:
        return ()
    bloom = post["bloom"]
    extract = Custom(fragment=EXTRACT, uniforms={"threshold": bloom["threshold"]})
    add = Mix(mode="add", amount=bloom["strength"])
    passes = Pass(extract), Pass(blur(bloom["sigma"])), Pass(add, "original", textures={"uOver": 1})
    rows = [value for r, g, b, offset in post["matrix"] for value in (r, g, b, 0, offset * 255)]
    return blur(post["blur"]), Graph(passes), ColorMatrix(matrix=(*rows, 0, 0, 0, 1, 0))


def build(workload: Json, assets: AssetLibrary) -> tuple[World, list[Mover]]:
    width, height = workload["viewport"]
    lighting = workload["lighting"]
    world = World(
        Scene(
            stage=Stage(
                size=(width, height),
                background=format_color([*(level / 255 for level in workload["clear"]), 1]),
                mipmaps=False,
            ),
            ambient=Ambient(level=1 - lighting["ambient"]) if lighting else Ambient(),
            filters=scene_filters(workload["post"]),
            layers=tuple(
                LayerData(f"layer{index}", filters=(blur(layer["blur"]),) if layer["blur"] else ())
                for index, layer in enumerate(workload["layers"])
            ),
        )
    )
    sprites = objects([Sprite(name) for name in workload["textures"]])
    side = assets.image(workload["textures"][0]).shape[1]
    movers = []
    for layer_id, layer in zip(world.layer_ids, workload["layers"], strict=True):
        if layer["backdrop"]:
            backdrop = {"sprite": Sprite(workload["backdrop"])}
            world.create(layer_id, components=backdrop, position=(width / 2, height / 2))
        rows = world.create(
            layer_id,
            len(layer["x"]),
            {"sprite": sprites[np.array(layer["texture"], int)]},
            position=np.column_stack([layer["x"], layer["y"]]),
            rotation=np.degrees(layer["angle"]),
            scale=np.array(layer["size"])[:, None] / side,
        )
        movers += mover(world, rows, layer)
    if lighting:
        movers += add_lights(world, lighting)
    if workload["camera"]["step"]:
        movers.append(lambda frame: look(world, workload, frame))
    return world, movers


def add_lights(world: World, lighting: Json) -> list[Mover]:
    layer_id, boxes = world.layer_ids[-1], np.array(lighting["boxes"])
    sizes = (boxes[:, 2:] - boxes[:, :2]).tolist()
    occluders = objects([Occluder(size=tuple(size), self_shadow=True) for size in sizes])
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    world.create(layer_id, len(boxes), {"occluder": occluders}, position=centres)
    lights = [
        Light(radius=lighting["radius"], color=format_color([*colour, 1]), falloff=1)
        for colour in lighting["colour"]
    ]
    places = np.column_stack([lighting["x"], lighting["y"]])
    rows = world.create(layer_id, len(lights), {"light": objects(lights)}, position=places)
    return mover(world, rows, lighting)


def mover(world: World, rows: np.ndarray, owner: Json) -> list[Mover]:
    motion = Motion(owner)
    moving, spins = rows[motion.index], any(owner["motion"]["spin"])

    def move(frame: int) -> None:
        x, y, angle = motion.at(frame)
        world.set_evaluated(moving, "position", np.array([x, y]).T)
        if spins:
            world.set_evaluated(moving, "rotation", np.degrees(angle))

    return [move] if motion.index else []


def look(world: World, workload: Json, frame: int) -> None:
    (left, top), (width, height) = camera_at(workload, frame), workload["viewport"]
    camera = Camera(position=(left + width / 2, top + height / 2))
    world.set_settings(replace(world.authored_settings, camera=camera))


def main(job: Job) -> None:
    assets = AssetLibrary(Path(job.workload).parent)
    world, movers = build(job.load(), assets)
    with offscreen_context():
        engine = Engine(assets, world)
        device = engine.renderer.device

        def draw(frame: int) -> None:
            for move in movers:
                move(frame)
            engine.frame(frame / 60)
            device.finish()

        times = measure(job, draw)
        Image.fromarray(engine.capture()).convert("RGB").save(job.png)
        job.report(times, f"Multiplane, {device.description}")
        engine.dispose()


if __name__ == "__main__":
    main(Job.from_argv())
