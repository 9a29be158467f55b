"""Opens a scene of a million sprites, pans and edits in it, and prints the peak memory."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from assets import AssetLibrary, load_scene, save_scene
from benchmarks.sprite_stage import ART, frames, pan, scatter, sway
from render.ecs import World
from render.gpu import offscreen_context
from render.runtime import Engine
from render.scene import LayerData, Scene

COUNT = 999_999
"""With its layer, the most that a scene file may hold."""


def write(path: Path) -> None:
    for name, pixels in ART.items():
        Image.fromarray(pixels).save(path.with_name(name), "PNG")
    world = World(Scene(layers=(LayerData("layer"),)))
    scatter(world, "layer", COUNT, screens=22)
    save_scene(world.to_scene(), path)


def use(path: Path) -> None:
    started = time.perf_counter()
    world = World(load_scene(path))
    with offscreen_context(), Engine(AssetLibrary(path.parent), world) as engine:
        engine.frame(0)
        print(f"open and draw: {time.perf_counter() - started:.1f} s")
        row = world.tree.order("layer")[:1]
        world.set_authored(row, "position", (640, 360))
        for name, change in (("edit", sway(world, row)), ("pan", lambda n: pan(world, n))):
            step, started = frames(engine, change), time.perf_counter()
            for _ in range(300):
                step()
            print(f"{name}: {(time.perf_counter() - started) / 0.3:.2f} ms a frame on average")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        write(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as folder:
            scene = Path(folder, "million.scene.json")
            subprocess.run([sys.executable, "-m", __spec__.name, str(scene)], check=True)
            use(scene)
