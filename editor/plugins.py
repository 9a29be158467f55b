"""The editor's plugins, and the part of them that takes effect while a scene is edited."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtCore import QObject, QSettings

from assets.plugins import LoadedPlugins, PluginSource, find_plugins
from editor.preferences import recall, remember
from editor.state import EditorState
from render import ComponentType
from render.ecs import World
from render.scene import AssetError, AssetPending, Problem

_OFF_KEY = "plugins/off"


def switched_off(settings: QSettings) -> set[str]:
    """The names of the plugins that the user has switched off."""
    return recall(settings, _OFF_KEY, set[str], set[str]())


class Plugins(QObject):
    """One for each editor: `editor.service(Plugins)`. It has none until `load`.

    The viewport gets the plugins' filters and their components' pictures. Systems, passes and
    components' set-up could change the document, so only Play and exports have them.
    """

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self._editor = editor
        self.sources: list[PluginSource] = []
        self.loaded = LoadedPlugins()
        editor.document_changed.connect(self._declare_components)

    @property
    def errors(self) -> list[str]:
        return [source.error for source in self.sources if source.error]

    def load(self, files: Iterable[Path] = ()) -> None:
        """The installed plugins and those in `files`, unless they are switched off."""
        self.sources = find_plugins(files)
        if self.sources:
            self._reload()

    def switch(self, source: PluginSource, on: bool) -> None:
        """At once, and for later runs. It stops Play."""
        off = switched_off(self._editor.settings) - {source.name}
        remember(self._editor.settings, _OFF_KEY, sorted(off if on else {*off, source.name}))
        self._reload()

    def still_components(self) -> list[ComponentType]:
        """The plugins' components without their behaviour, for an engine on a document's world."""
        return [
            replace(each, setup=None, pipe=each.pipe and partial(_drawn, each))
            for each in self.loaded.components.values()
        ]

    def _reload(self) -> None:
        editor = self._editor
        editor.engines_outdated.emit()
        self.loaded.close()
        self.loaded = LoadedPlugins(self.sources, switched_off(editor.settings))
        editor.document_changed.emit()

    def _declare_components(self) -> None:
        kinds = {name: each.kind for name, each in self.loaded.components.items()}
        for document in self._editor.documents:
            document.world.component_kinds = dict(kinds)


def misfits(world: World) -> Iterator[Problem]:
    """The authored values of plugins' components that do not fit their declarations."""
    for name, kind in world.component_kinds.items():
        store = world.store(name)
        for row in store.rows().tolist():
            try:
                msgspec.convert(store.authored[row], kind)
            except msgspec.ValidationError as error:
                yield Problem(f"{name}: {error}", world.ids[row])


def _drawn(component: ComponentType, value: Any, resources: Any) -> Any:
    """A pipe that fails gives a placeholder and a problem, and the rest of the scene is drawn."""
    assert component.pipe is not None
    try:
        value = msgspec.convert(value, component.kind)  # just after an edit it is plain JSON
    except msgspec.ValidationError:
        return None  # `misfits` reports it
    try:
        return component.pipe(value, resources)
    except (AssetError, AssetPending):
        raise
    except Exception as error:
        raise AssetError(f"{component.name}: {type(error).__name__}: {error}") from error
