"""Prefab files, and scenes with their instances written out."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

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


def all_path_uses(
    scene: Scene, assets: AssetSource, skip: Callable[[Struct], bool] | None = None
) -> Iterator[tuple[str, str]]:
    """As `path_uses`, and on through its prefabs, which have the kind `scene`."""
    holders: list[object] = [scene]
    seen = set()
    for holder in holders:  # it grows
        for path, kind in path_uses(holder, skip):
            yield path, kind
            if kind == "scene" and path not in seen:
                seen.add(path)
                with suppress(AssetError):
                    holders.append(assets.prefab(path).layers)


def expanded(scene: Scene, assets: AssetSource, without: Iterable[str] = ()) -> World:
    """A world that has the parts of the scene's instances. Prefabs in `without` count as empty."""
    world = World(scene)
    instances = Instances(world, assets)
    instances.prefabs.files.update(dict.fromkeys(without, ()))
    instances.sync()
    return world


def written_out(
    scene: Scene, assets: AssetSource, without: Iterable[str] = ()
) -> tuple[Scene, list[Problem]]:
    """The same picture with no instances, and what is wrong with their prefabs and overrides."""
    world = expanded(scene, assets, without)
    if world.instances is None or "instance" not in world.stores:
        return scene, []
    problems = list(world.instances.problems())
    world.set_component(world.stores["instance"].rows(), "instance", None)
    world.part_level[:] = 0
    return world.to_scene(), problems
