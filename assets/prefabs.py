"""Prefab files, and scenes with their instances written out."""

from contextlib import suppress
from pathlib import Path

from assets.files import reading
from assets.paths import path_uses, rebased
from assets.scene_file import load_scene
from render.ecs import World
from render.ecs.instances import Instances
from render.scene import AssetError, AssetSource, Problem, Scene


def read_prefab(file: Path, folder: Path) -> Scene:
    """With its paths as a scene in `folder` would write them. Raises `AssetError`."""
    with reading(file):
        return rebased(load_scene(file), file.parent, folder)


def expanded(scene: Scene, assets: AssetSource) -> World:
    """A world that has the parts of the scene's instances."""
    world = World(scene)
    Instances(world, assets).sync()
    return world


def names_scripts(scene: Scene, assets: AssetSource) -> bool:
    """Whether it has a script, or a prefab that it shows has, at any depth."""
    scenes, seen = [scene], set()
    for each in scenes:  # it grows
        for path, kind in path_uses(each):
            if kind == "script":
                return True
            if kind == "scene" and path not in seen:
                seen.add(path)
                with suppress(AssetError):
                    scenes.append(assets.prefab(path))
    return False


def written_out(scene: Scene, assets: AssetSource) -> tuple[Scene, list[Problem]]:
    """The same picture with no instances, and what is wrong with their prefabs and overrides."""
    world = expanded(scene, assets)
    if world.instances is None or "instance" not in world.stores:
        return scene, []
    problems = list(world.instances.problems())
    world.set_component(world.stores["instance"].rows(), "instance", None)
    world.part_level[:] = 0
    return world.to_scene(), problems
