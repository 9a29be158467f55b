"""Making, editing and unpacking prefabs, and reverting or applying an instance's overrides."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from assets import load_scene, real_path, rebased, relative_path
from editor.commands.checks import EditError
from editor.commands.parts import owner_of, require_own
from editor.commands.prefab_files import OpenOrClose, OpenPrefab, PrefabFile, ReplacePrefab
from editor.commands.world import InsertOrRemove, SetComponent
from editor.document import Document
from editor.edits import entities
from editor.target import EditTarget, entity_title, title_of
from render.ecs import InsertionPoint
from render.ecs.rows import Rows, as_rows, objects
from render.scene import EntityData, LayerData, Scene, new_id
from render.scene.overrides import overridden, with_edit
from render.scene.prefabs import Prefab, with_ids
from render.scene.references import map_references, may_refer
from render.scene.structure import Instance

Choice = Callable[[tuple[str, str]], bool]
"""Whether the override of a part's key and a field's path is meant."""


def selected_instances(document: Document) -> Rows:
    """The selected instances, and those that the selected parts belong to."""
    world, rows = document.world, document.selection.rows
    if "instance" not in world.stores:
        return rows[:0]
    own = world.stores["instance"].among(rows[world.part_level[rows] == 0]).tolist()
    owners = (owner_of(world, row)[0] for row in rows[world.part_level[rows] > 0].tolist())
    return as_rows(list(dict.fromkeys([*own, *owners])))


def make(document: Document, ids: Sequence[str], file: Path) -> str:
    """Write entities to `file`, and put an instance of it in their place. Returns its id.

    A plain group becomes the instance itself. Undo leaves the file where it is.
    """
    world, rows = document.world, document.world.topmost(document.world.rows(ids))
    require_own(world, rows, whole=True)
    _require_no_user_of(document, file, rows)
    name = file.stem.removesuffix(".scene")
    with document.transaction(f"Make prefab {name}"):
        bare = not any(store.present[rows[0]] for store in world.stores.values())
        is_group = len(rows) == 1 and world.tree.size[rows[0]] > 1 and bare
        instance_id: str = world.ids[rows[0]] if is_group else entities.group(document, ids)
        target, children = (
            EditTarget.entities(instance_id),
            world.tree.children(world.row(instance_id)),
        )
        original = Prefab(world.copy(children).entities(), frozenset())
        inside = set(world.ids[world.tree.with_descendants(children)].tolist())
        # What it refers to outside itself stays with this one instance.
        parts = with_ids(original.entities, str, lambda key: key if key in inside else "")
        overrides = _overrides_between(Prefab(parts, frozenset()), original)
        stage = replace(world.authored_settings.stage, background="#00000000")
        layer = LayerData(new_id(), name, entities=rebased(parts, document.folder, file.parent))
        _file(document, file).write(Scene(stage, layers=(layer,)))
        entities.delete(document, world.ids[children].tolist())
        _redirect_references(document, lambda key: f"{instance_id}/" * (key in inside) + key)
        document.set(target, "instance", Instance(relative_path(file, document.folder), overrides))
        if not is_group or world.value(world.row(instance_id), "name") in ("", "Group"):
            document.set(target, "name", name)
        document.select_in_step(target)
    return instance_id


def unpack(document: Document, ids: Sequence[str]) -> None:
    """Make the parts of instances ordinary entities. Nested instances stay instances."""
    world, tree = document.world, document.world.tree
    with document.transaction(f"Unpack {title_of(world, EditTarget.entities(ids))}"):
        for instance_id in ids:
            row = world.row(instance_id)
            _require_shown(document, row)
            children = tree.children(row)
            block = world.copy(children[world.part_level[children] > 0])
            own = world.ids[children[world.part_level[children] == 0]]
            document.set(EditTarget.entities(instance_id), "instance", None)
            place = InsertionPoint(parent=instance_id, before=next(iter(own), None))
            document.run(
                InsertOrRemove(world, block.ids[block.depth == 0].tolist(), (block, place))
            )


def revert(document: Document, ids: Sequence[str], choice: Choice = lambda _: True) -> None:
    def without(instance: Instance) -> Instance:
        return _with_only(instance, lambda each: not choice(each))

    document.update(EditTarget.entities(ids), "instance", without, "Revert to prefab")


def apply(document: Document, ids: Sequence[str], choice: Choice = lambda _: True) -> None:
    """Write overrides into the prefab's file. Those that do not fit it stay with the instance."""
    world = document.world
    with document.transaction("Apply to prefab"):
        for instance_id in ids:
            instance = world.authored_component(world.row(instance_id), "instance")
            file = _closed_file(document, world.row(instance_id))
            chosen = rebased(_with_only(instance, choice), document.folder, file.file.parent)
            present = load_scene(file.file)
            groups = [EntityData("", children=layer.entities) for layer in present.layers]
            changed, faults = overridden(groups, chosen.overrides)
            layers = zip(present.layers, changed, strict=True)
            wanted = replace(
                present, layers=tuple(replace(x, entities=g.children) for x, g in layers)
            )
            if wanted != present:
                document.run(ReplacePrefab(file, present, wanted))
            applied = {(k, p) for k, fields in chosen.overrides.items() for p in fields} - {*faults}
            revert(document, [instance_id], applied.__contains__)


def open_in_place(document: Document, instance_id: str) -> None:
    """Edit an instance's prefab where it stands. Each step is saved to the prefab's file."""
    world, row = document.world, document.world.row(instance_id)
    file = _closed_file(document, row)
    with document.transaction(f"Edit prefab {entity_title(world, row)}"):
        document.select_in_step(document.target)
        while document.open_prefabs and row not in document.open_prefabs[-1].rows():
            if trouble := document.open_prefabs[-1].trouble:
                raise EditError(trouble)
            close(document)
        document.run(OpenOrClose(document.open_prefabs, OpenPrefab(world, instance_id, file)))
        document.select_in_step(EditTarget.entities(()))


def close(document: Document) -> None:
    """End the inmost edit in place."""
    prefab = document.open_prefabs[-1]
    with document.transaction(f"Finish editing {prefab.file.file.name}"):
        document.select_in_step(document.target)
        document.run(OpenOrClose(document.open_prefabs, prefab))
        document.select_in_step(EditTarget.entities(prefab.instance_id))


def _file(document: Document, file: Path) -> PrefabFile:
    return PrefabFile(document.assets, document.instances, file)


def _closed_file(document: Document, row: int) -> PrefabFile:
    _require_shown(document, row)
    file = document.assets.resolve(document.world.authored_component(row, "instance").scene)
    _require_no_user_of(document, file, as_rows([]))
    return _file(document, file)


def _require_shown(document: Document, row: int) -> None:
    prefab = document.instances.prefab(row)
    if prefab is None:
        raise EditError("Finish editing the prefab first")
    if prefab.is_placeholder:
        raise EditError(prefab.problems[0].message)


def _require_no_user_of(document: Document, file: Path, rows: Rows) -> None:
    """The file must be neither open here nor shown by an instance among `rows`."""
    world, target = document.world, real_path(file)
    in_use = [document.path, *(each.file.file for each in document.open_prefabs)]
    if target in map(real_path, filter(None, in_use)):
        raise EditError(f"{file.name} is being edited")
    for prefab in filter(None, map(document.instances.prefab, world.tree.with_descendants(rows))):
        if any(real_path(document.assets.resolve(path)) == target for path in prefab.files):
            raise EditError(f"{file.name} would contain itself")


def _with_only(instance: Instance, choice: Choice) -> Instance:
    chosen = {
        key: {path: value for path, value in fields.items() if choice((key, path))}
        for key, fields in instance.overrides.items()
    }
    return replace(instance, overrides={key: fields for key, fields in chosen.items() if fields})


def _overrides_between(plain: Prefab, wanted: Prefab) -> dict[str, dict[str, Any]]:
    """Of their components."""
    overrides: dict[str, dict[str, Any]] = {}
    for key, part in plain.parts.items():
        for name, old in part.components.items():
            if (new := wanted.parts[key].components[name]) != old:
                overrides[key] = with_edit(overrides.get(key, {}), name, old, new, old)
    return overrides


def _redirect_references(document: Document, change: Callable[[str], str]) -> None:
    world = document.world
    for name, store in list(world.stores.items()):
        rows = store.among((world.part_level == 0).nonzero()[0])
        if len(rows) and may_refer(store.authored[rows[0]]):
            new = objects([map_references(value, change) for value in store.authored[rows]])
            if (differs := new != store.authored[rows]).any():
                document.run(
                    SetComponent(world, tuple(world.ids[rows[differs]]), name, new[differs])
                )
