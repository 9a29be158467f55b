"""An open scene with its history and selection: every edit goes through it.

Read `document.world` freely, but author it only through `set`, `update` and `editor.edits`.

    document.set(document.target, "light.radius", 300)          # one undo step
    document.set(SCENE, "post.preset", "noir", "Pick Noir")
    document.update(target, "filters", lambda chain: (*chain, Blur()), "Add blur")
    with document.transaction("Depth"): ...                     # several edits, one step
    gesture = document.begin("Scrub radius")                    # the same across events,
    gesture.commit()                                            # or gesture.cancel()

A refused edit raises `EditError` and changes nothing.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import shiboken6
from PySide6.QtCore import QObject, Signal

from assets import AssetLibrary, locate, map_paths, relative_path
from assets.watcher import AssetWatcher
from editor.commands.layers import layer_commands
from editor.commands.parts import without_parts
from editor.commands.prefab_files import OpenPrefab, require_no_cycle
from editor.commands.rows import rows_of
from editor.commands.values import (
    Change,
    FieldPath,
    alteration,
    assignment,
    edit_label,
    read,
    read_all,
)
from editor.commands.world import (
    InsertOrRemove,
    MoveSubtrees,
    SetComponent,
    SetLayers,
    WorldCommand,
    rewritten,
)
from editor.target import SCENE, EditTarget, Selection
from editor.throttle import Throttle
from editor.view_state import ViewState
from history import Command, Gesture, History
from render.ecs import ChangeKind, World
from render.ecs.instances import Instances
from render.ecs.rows import Rows
from render.scene import Layer, Scene, new_id

PANEL_INTERVAL_MS = 100


class Document(QObject):
    """An open scene. It owns the world, undo history, selection, asset library and view state.

    Authored values change only through its methods or `editor.edits`, so every change can be
    undone. Whenever a signal is sent, the selection names only things that exist. Call `close` to
    stop watching its files.
    """

    changed = Signal(object)
    """`Changes` of authored values, at once after each edit, undo and redo. Keep slots cheap."""
    refreshed = Signal(object)
    """The same, gathered and sent at most ten times a second. This is the one for panels."""
    selection_changed = Signal()
    """Also when the current layer changes."""
    history_changed = Signal()
    """Steps came, went or were undone, or the document was saved. Not sent during a gesture."""
    time_changed = Signal(float)
    assets_changed = Signal()
    """A file finished loading, or changed on disk."""
    redraw_requested = Signal()

    def __init__(
        self, scene: Scene | None = None, path: Path | None = None, folder: Path | None = None
    ) -> None:
        super().__init__()
        self.world = World(scene)
        self.history = History()
        self.path = path
        """Its file, or None if it was never saved."""
        self.assets = AssetLibrary(folder or (path.parent if path else Path.cwd()), background=True)
        self.instances = Instances(self.world, self.assets)
        # Rows must not come and go behind the back of the selection and the panels.
        self.instances.follows_files = False
        self.open_prefabs: list[OpenPrefab] = []
        """Those that are being edited in place, each inside the one before."""
        self._watcher = AssetWatcher(self.assets, self)
        self.instances.sync()
        self._watcher.changed.connect(self._follow_prefabs)
        self._watcher.changed.connect(self.assets_changed)
        self._watcher.changed.connect(self.redraw_requested)
        self.suggested_name = "Untitled"
        self.selection = Selection()
        self.reselecting = False
        """True while a `refreshed` is sent that `selection_changed` will follow at once."""
        self.time = 0.0
        """Editor time. It stands still unless someone calls `set_time`."""
        self.recording = False
        """The timeline is turning edits into keys, so gestures leave the keys to it."""
        self.around_edit: Callable[[EditTarget], AbstractContextManager[object]] = nullcontext
        """Wraps each value edit, inside its step. The timeline records keys with it."""
        self.around_step: Callable[[], AbstractContextManager[object]] = nullcontext
        """Wraps each transaction, inside it. Endless layers follow their art with it."""
        self.view = ViewState()
        self._current_layer: str | None = None
        self._wanted: EditTarget | None = None
        """What the step under way has asked to select."""
        self._announced = self._refreshed = self.world.revision
        self._refresh = Throttle(self, PANEL_INTERVAL_MS, self._send_refresh)
        self.history.subscribe(self._announce)

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.suggested_name

    @property
    def folder(self) -> Path:
        """What the scene's paths are relative to."""
        return self.assets.folder

    @property
    def modified(self) -> bool:
        return not self.history.is_clean

    # Values

    def get(self, target: EditTarget, path: FieldPath) -> Any:
        """The authored value that all members share, or `MIXED`. See `editor.commands.values`."""
        return read(self.world, target, path)

    def get_all(self, target: EditTarget, path: FieldPath) -> list[Any]:
        return read_all(self.world, target, path)

    def set(
        self,
        target: EditTarget,
        path: FieldPath,
        value: Any,
        label: str = "",
        merge: Hashable = None,
    ) -> None:
        """Give all members one value. A component's name adds it, or with None removes it.

        An entity field also takes an array with a cell for each entity. Successive edits with an
        equal `merge` are one step.
        """
        command = assignment(self.world, target, path, value)
        self._run_value_edit(command, target, path, label, merge)

    def update(
        self,
        target: EditTarget,
        path: FieldPath,
        change: Change,
        label: str = "",
        merge: Hashable = None,
    ) -> None:
        """Replace each member's value by `change(value)`, which runs once for equal values."""
        command = alteration(self.world, target, path, change)
        self._run_value_edit(command, target, path, label, merge)

    # Undo steps

    @contextmanager
    def transaction(self, label: str, merge: Hashable = None) -> Iterator[None]:
        """A block whose edits are one undo step. An exception rolls them all back."""
        with self.history.transaction(label, merge), self.around_step():
            yield

    def begin(self, label: str = "") -> Gesture:
        """Start an undo step that spans events, such as a drag.

        Esc, undo, any action or a tab switch cancels it, so check `gesture.open` before each edit.
        """
        return self.history.begin(label)

    def run(self, command: Command, label: str = "") -> None:
        """A value that it gives to a part of an instance becomes an override."""
        with self.transaction(label):
            for each in without_parts(self.world, self.instances, command):
                self.history.run(each, label)
                self.instances.sync()
                self._check_instances(each)

    def run_all(self, commands: Iterable[Command], label: str = "") -> None:
        """Run commands as one undo step."""
        with self.transaction(label):
            for command in commands:
                self.run(command)

    # Selection

    @property
    def target(self) -> EditTarget:
        """The selected entities, or else the selected layers, or else the scene."""
        return self.selection.target

    def has(self, target: EditTarget) -> bool:
        """Whether all of it is still there."""
        exists = self.world.has_layer if target.kind == "layers" else self.world.__contains__
        return target == self.target or all(map(exists, target.ids))

    def select(self, ids: Iterable[str] = ()) -> None:
        """Select entities. With none, the scene becomes the target."""
        self.select_target(EditTarget.entities(ids))

    def select_layers(self, ids: Iterable[str]) -> None:
        self.select_target(EditTarget.layers(ids))

    def select_rows(self, rows: Rows) -> None:
        """`rows` must not repeat a row."""
        self._set_selection(Selection(tuple(self.world.ids[rows].tolist()), rows.copy()))

    def select_target(self, target: EditTarget) -> None:
        """Members that no longer exist are left out."""
        self._set_selection(self._resolved(target))

    def select_in_step(self, target: EditTarget) -> None:
        """Select as part of an edit, so that undo brings the earlier selection back."""
        self.run(_Reselect(self, target))

    @property
    def current_layer(self) -> str | None:
        """Where new entities go: the layer last selected in, or else the front one in use."""
        if self.open_prefabs and not self.selection.layers:
            return self.world.tree.layer_of(self.world.row(self.open_prefabs[-1].instance_id))
        if self._current_layer is not None and self.world.has_layer(self._current_layer):
            return self._current_layer
        layers = self.world.authored_layers
        in_world = [layer for layer in layers if layer.space == "world"] or layers
        usable = [layer for layer in in_world if layer.visible and not layer.locked] or in_world
        return usable[-1].id if layers else None

    def ensure_layer(self) -> str:
        """The current layer's id. If the scene has no layer, one is added as an undo step."""
        if layer_id := self.current_layer:
            return layer_id
        layer = Layer(new_id(), "Layer 1")
        with self.transaction(f"Add {layer.name}"):
            self.run_all(layer_commands(self.world, [layer]))
            self.select_in_step(EditTarget.layers(layer.id))
        return layer.id

    # Not saved

    def set_time(self, seconds: float) -> None:
        if seconds != self.time:
            self.time = seconds
            self.time_changed.emit(seconds)
            self.redraw()

    def redraw(self) -> None:
        """Call this after changing evaluated values, as a hover preview or a solo does."""
        self.redraw_requested.emit()

    def flush(self) -> None:
        """Send a waiting `refreshed` now."""
        self._refresh.flush()

    def relocate(self, folder: Path) -> None:
        """Make paths relative to another folder, in the scene and in all steps. Not an edit."""
        world = self.world
        moved = cache(lambda path: relative_path(locate(self.folder, path), folder))
        change = partial(map_paths, change=moved)
        world.set_settings(change(world.authored_settings))
        world.set_layers(change(world.authored_layers))
        for name, store in world.stores.items():
            rows = store.among(np.flatnonzero(world.part_level <= 0))
            world.set_component(rows, name, rewritten(store.authored[rows], change))
        for command in self.history.commands():
            if isinstance(command, WorldCommand):
                command.rewrite(change)
        self.assets.folder = folder
        self.instances.reload()
        self._announce()

    def close(self) -> None:
        """Stop the timers and free the file watcher.

        The garbage collector might free the watcher on another thread, which Qt forbids.
        """
        self._refresh.stop()
        self.world.instances = None  # a cycle, which would keep the world until a full collection
        self.assets.release_all()  # or its videos would stay open as long
        if shiboken6.isValid(self._watcher):
            self._watcher.close()
            shiboken6.delete(self._watcher)

    def _run_value_edit(
        self, command: Command, target: EditTarget, path: FieldPath, label: str, merge: Hashable
    ) -> None:
        label = label or edit_label(self.world, target, path)
        with self.transaction(label, merge), self.around_edit(target):
            if isinstance(command, SetLayers) and command.changes_order:
                self.run_all(layer_commands(self.world, command.layers), label)
            else:
                self.run(command)

    def _check_instances(self, command: Command) -> None:
        world = self.world
        if "instance" not in world.stores:
            return
        if isinstance(command, SetComponent) and command.name == "instance":
            rows = world.rows(command.ids)
        elif (isinstance(command, InsertOrRemove) and command.absent is None) or (
            isinstance(command, MoveSubtrees) and self.open_prefabs
        ):
            rows = world.tree.with_descendants(world.rows(command.roots))
        else:
            return
        require_no_cycle(world, self.assets, rows, self.path, self.open_prefabs)

    def _follow_prefabs(self) -> None:
        if self.instances.reload():
            self.history.end_gesture(keep=True)
            self._announce()

    def _resolved(self, target: EditTarget) -> Selection:
        if target.kind == "layers":
            return Selection(layers=tuple(filter(self.world.has_layer, dict.fromkeys(target.ids))))
        with suppress(KeyError):  # most often all exist, each once, and need no sifting
            rows = rows_of(self.world, target.ids)
            if len(rows) < 2 or np.bincount(rows).max() == 1:
                return Selection(target.ids, rows)
        alive = tuple(filter(self.world.__contains__, dict.fromkeys(target.ids)))
        return Selection(alive, self.world.rows(alive))

    def _set_selection(self, selection: Selection) -> None:
        self.history.seal()
        if self._adopt(selection):
            self._announce_selection()

    def _adopt(self, selection: Selection) -> bool:
        """Store the selection, and return whether it or the current layer changed."""
        before = self.selection.target, self._current_layer
        self.selection = selection
        if selection.layers:
            self._current_layer = selection.layers[-1]
        elif selection.ids:
            self._current_layer = self.world.tree.layer_of(selection.rows[-1])
        return (selection.target, self._current_layer) != before

    def _announce_selection(self) -> None:
        self.reselecting = True
        self.flush()
        self.reselecting = False
        self.selection_changed.emit()

    def _announce(self) -> None:
        for prefab in self.open_prefabs if self.history.gesture is None else ():
            prefab.save()
        self.instances.sync()
        changes = self.world.journal.since(self._announced, authored_only=True)
        self._announced = self.world.revision
        wanted, self._wanted = self._wanted, None
        restructured = changes.everything or ChangeKind.STRUCTURE in changes
        if wanted is not None or restructured or ChangeKind.LAYER_ORDER in changes:
            selection = self._resolved(wanted or self.target)
        else:
            selection = self.selection
        # Listeners must not see a selection that names deleted things.
        reselected = selection is not self.selection and self._adopt(selection)
        if changes:
            self._refresh.request()
            self.changed.emit(changes)
        if reselected:
            self._announce_selection()
        if self.history.gesture is None:
            self.history_changed.emit()

    def _send_refresh(self) -> None:
        changes = self.world.journal.since(self._refreshed, authored_only=True)
        self._refreshed = self.world.revision
        if changes:
            self.refreshed.emit(changes)


class _Reselect(Command):
    """Changes the selection as part of a step. It never makes an undo step by itself."""

    def __init__(self, document: Document, target: EditTarget) -> None:
        self._document, self._target = document, target

    def swap(self) -> None:
        document = self._document
        live = document._wanted or document.target
        document._wanted, self._target = self._target, live

    def is_noop(self) -> bool:
        return True


__all__ = ["SCENE", "Document", "EditTarget"]
