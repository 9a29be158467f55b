"""Which of the files that a scene names it really draws."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from assets.exporters.job import Job
from assets.exporters.neutral_paths import GAME_FILES
from assets.paths import path_uses, used_paths
from render import filters
from render.scene import AssetError, EntityData, Scene


def drawn_paths(job: Job) -> set[str]:
    """The paths of visible content that hold what they are said to. It refuses a faulty scene."""
    scene, assets = job.scene, job.assets
    with job.engine() as engine:
        accepted = assets.files()
        for chain in (scene.filters, *(look.filters or () for look in scene.looks)):
            chain = tuple(each for each in chain if each.enabled)
            if all(each.warning for each in filters.check(chain, engine.renderer.resources)):
                accepted |= set(map(assets.resolve, used_paths(chain)))
    entities = list(all_entities(scene))
    masks = {mask.entity for each in entities if (mask := each.components.get("mask"))}
    shown = [scene, *((each.components, each.children) for each in entities if each.id in masks)]
    return {
        path
        for path, kind in path_uses(shown, skip=_is_off)
        if kind not in GAME_FILES
        and (assets.resolve(path) in accepted or (kind == "image" and is_picture(job, path)))
    }


def is_picture(job: Job, path: str) -> bool:
    try:
        job.assets.image(path)
    except AssetError:
        return False
    return True


def all_entities(scene: Scene) -> Iterator[EntityData]:
    waiting = [entity for layer in scene.layers for entity in layer.entities]
    while waiting:
        yield (entity := waiting.pop())
        waiting += entity.children


def without_art(scene: Scene, paths: set[str]) -> Scene:
    """Removes the components and disables the filters that need any of these files."""

    def cleared(owner: Any) -> Any:
        changes: dict[str, Any] = {}
        if owner.filters:
            changes["filters"] = tuple(
                replace(each, enabled=False) if used_paths(each) & paths else each
                for each in owner.filters
            )
        if components := getattr(owner, "components", None):
            changes["components"] = {
                name: each for name, each in components.items() if not used_paths(each) & paths
            }
        for field in ("looks", "layers", "entities", "children"):
            if parts := getattr(owner, field, None):
                changes[field] = tuple(map(cleared, parts))
        return replace(owner, **changes)

    return cleared(scene) if paths else scene


def _is_off(value: Any) -> bool:
    """Whether it is a disabled filter, or a layer or an entity that never shows."""
    if not hasattr(value, "visible"):
        return getattr(value, "enabled", True) is False
    animation = getattr(value, "components", {}).get("animation", getattr(value, "animation", None))
    moved = {track.field for track in animation.tracks} if animation else set()
    return not ((value.visible or "visible" in moved) and (value.alpha or "alpha" in moved))
