"""Commands that change a prefab's file. It is written at once, and undo writes it back.

A file that someone else has changed meanwhile is never overwritten unasked.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from assets import AssetLibrary, load_scene, real_path, rebased, save_scene
from editor.commands.checks import EditError
from history import Command
from render.ecs import EntitySnapshot, World
from render.ecs.instances import Instances
from render.ecs.rows import Rows, as_rows
from render.ecs.world import OPEN_PREFAB
from render.scene import LayerData, MultiplaneError, Scene, new_id
from render.scene.prefabs import layer_group, with_ids


class PrefabFile:
    """A prefab on the disk, as one document sees it."""

    def __init__(self, library: AssetLibrary, instances: Instances, file: Path) -> None:
        self.library, self.instances, self.file = library, instances, file

    def holds(self, scene: Scene) -> bool:
        try:
            return load_scene(self.file) == scene
        except MultiplaneError:
            return False

    def write(self, scene: Scene) -> Scene:
        """Instances follow at their next `sync`. Returns the scene as it will be read."""
        save_scene(scene, self.file)
        self.library.reload(self.file)
        self.instances.reload()
        return load_scene(self.file)


class ReplacePrefab(Command):
    """Swaps the content of a prefab's file."""

    def __init__(self, file: PrefabFile, present: Scene, wanted: Scene) -> None:
        self._file, self._present, self._wanted = file, present, wanted
        self._given_up = False

    def swap(self) -> None:
        if self._given_up:
            return
        if not self._file.holds(self._present):
            self._given_up = True
            raise EditError(
                f"{self._file.file.name} has changed since, and stays as it is. "
                "Repeat the command to go on without it."
            )
        self._present, self._wanted = self._file.write(self._wanted), self._present


class OpenPrefab:
    """A prefab that is edited in place: its entities stand in for one instance's parts.

    They are ordinary entities, under one group for each of the prefab's layers. The scene saves
    neither them nor those groups.
    """

    def __init__(self, world: World, instance_id: str, file: PrefabFile) -> None:
        self.world, self.instance_id, self.file = world, instance_id, file
        self._on_disk = load_scene(file.file)
        layers = self._on_disk.layers or (LayerData(new_id(), "Layer 1"),)
        self._scene = self._saved = replace(self._on_disk, layers=layers)
        self._world_ids: dict[str, str] = {}
        """By the id in the file. Undo steps need the same ids when it is opened again."""
        self.group_ids = [self._world_id(layer_group(layer).id) for layer in layers]
        self.trouble = ""
        """Why the file lacks the latest changes."""

    def rows(self) -> Rows:
        """All that is inside its groups."""
        rows = self.world.tree.with_descendants(self.world.rows(self.group_ids))
        return rows.compress(self.world.part_level[rows] != OPEN_PREFAB)

    def open(self) -> None:
        world, file, instances = self.world, self.file.file, self.file.instances
        layers = rebased(self._scene.layers, file.parent, self.file.library.folder)
        groups = [replace(layer_group(layer), name=layer.name or file.name) for layer in layers]
        block = EntitySnapshot.of(with_ids(groups, self._world_id, self._world_id))
        instances.suspend(self.instance_id, True)
        try:
            rows = world.insert_parts(
                block, as_rows([world.row(self.instance_id)] * len(groups)), 0
            )
        except ValueError as error:
            instances.suspend(self.instance_id, False)
            raise EditError(f"{file.name}: {error}") from None
        world.part_level[rows[block.depth == 0]] = OPEN_PREFAB
        if self._scene is self._saved:  # so that spelling alone is no change
            self._scene = self._saved = self._edited()

    def close(self) -> None:
        self.save()
        self.world.destroy(self.world.rows(self.group_ids))
        self.file.instances.suspend(self.instance_id, False)

    def save(self, overwrite: bool = False) -> None:
        """Write what has changed. A failure is kept in `trouble`."""
        edited, self.trouble = self._edited(), ""
        self._scene = self._saved if edited == self._saved else edited
        if self._scene is self._saved:
            return
        try:
            if not (overwrite or self.file.holds(self._on_disk)):
                raise EditError(f"{self.file.file.name} was changed by another program")
            self._on_disk, self._saved = self.file.write(edited), edited
        except MultiplaneError as error:
            self.trouble = str(error)

    def _edited(self) -> Scene:
        world, layers = self.world, []
        for layer, row in zip(self._scene.layers, world.rows(self.group_ids).tolist(), strict=True):
            entities = world.copy(world.tree.children(row)).entities()
            entities = rebased(entities, self.file.library.folder, self.file.file.parent)
            layers.append(replace(layer, entities=with_ids(entities, self._file_id, self._file_id)))
        return replace(self._scene, layers=tuple(layers))

    def _world_id(self, key: str) -> str:
        return self._world_ids.setdefault(key, f"{self.instance_id}/{key}")

    def _file_id(self, world_id: str) -> str:
        key = world_id.removeprefix(f"{self.instance_id}/")
        if self._world_ids.setdefault(key, world_id) != world_id:  # an entity of the scene moved in
            key = f"{key}+"
            self._world_ids[key] = world_id
        return key


class OpenOrClose(Command):
    """Begins to edit a prefab in place, or ends that. `stack` holds those open, inmost last."""

    def __init__(self, stack: list[OpenPrefab], prefab: OpenPrefab) -> None:
        self._stack, self._prefab = stack, prefab

    def swap(self) -> None:
        if self._prefab in self._stack:
            self._prefab.close()
            self._stack.remove(self._prefab)
        else:
            self._prefab.open()
            self._stack.append(self._prefab)


def require_no_cycle(
    world: World, library: AssetLibrary, rows: Rows, scene: Path | None, stack: Sequence[OpenPrefab]
) -> None:
    """Refuses instances among `rows` that would contain themselves, or hold too much."""
    if world.instances is None:
        return
    rows = world.store("instance").among(rows)
    around = [(each.file.file, rows[np.isin(rows, each.rows())]) for each in stack]
    for file, inside in [(scene, rows), *around]:
        for prefab in filter(None, set(map(world.instances.prefab, inside.tolist()))):
            if prefab.refused:
                raise EditError(prefab.problems[0].message)
            if file and real_path(file) in {real_path(library.resolve(p)) for p in prefab.files}:
                raise EditError(f"{file.name} would contain itself")
