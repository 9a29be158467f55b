"""Finds and loads plugins: those of installed packages, and those in files that the user names."""

import traceback
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from assets.files import real_path
from assets.readers import read_script
from render import ComponentType, Engine, Plugin
from render.scene import MultiplaneError

ENTRY_POINT_GROUP = "multiplane.plugins"


@dataclass(eq=False)
class PluginSource:
    """An entry point or a Python file, and what became of loading it."""

    origin: EntryPoint | Path
    classes: tuple[type[Plugin], ...] = ()
    error: str = ""
    """Why it is not in use, naming the plugin. Empty if it loaded or is switched off."""

    @property
    def name(self) -> str:
        """What messages and the preferences call it."""
        if isinstance(self.origin, Path):
            return str(self.origin)
        package = self.origin.dist
        return f"{self.origin.name} ({package.name})" if package else self.origin.name


def find_plugins(files: Iterable[Path] = ()) -> list[PluginSource]:
    """The files in their order, then the installed plugins by name. None of them runs yet."""
    installed = sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name)
    return [*map(PluginSource, dict.fromkeys(map(real_path, files))), *map(PluginSource, installed)]


class LoadedPlugins:
    """Runs plugins' modules, and tries each `setup` on an engine with an empty scene.

    A source that fails gets its `error` and is left out. The trial engines never draw. They live
    until `close`, which keeps the plugins' filters known to the whole process.
    """

    def __init__(self, sources: Iterable[PluginSource] = (), off: Collection[str] = ()) -> None:
        self.components: dict[str, ComponentType] = {}
        """What the working plugins add, by name."""
        self._trials: dict[PluginSource, Engine] = {}
        for source in sources:
            source.error = ""
            try:
                if source.name not in off:
                    self._load(source)
            except MultiplaneError as error:
                source.error = str(error)

    def instances(self) -> list[Plugin]:
        """New plugin objects, for one engine."""
        return [plugin for source in self._trials for plugin in _instances(source)]

    def close(self) -> None:
        while self._trials:
            with suppress(Exception):  # an engine cleans up past errors, and this one did no work
                self._trials.popitem()[1].dispose()

    def _load(self, source: PluginSource) -> None:
        source.classes = source.classes or _plugin_classes(source)
        try:
            trial = Engine(plugins=_instances(source))
        except MultiplaneError as error:
            named = str(error).startswith(source.name)
            raise MultiplaneError(str(error) if named else f"{source.name}: {error}") from None
        added = {component.name: component for component in trial.component_types}
        if taken := added.keys() & self.components.keys():
            trial.dispose()
            raise MultiplaneError(f'{source.name}: another plugin has the component "{min(taken)}"')
        self._trials[source] = trial
        self.components |= added


class _NamedPlugin(Plugin):
    """Stands for a plugin, and puts its source's name on whatever goes wrong in it."""

    def __init__(self, source: PluginSource, kind: type[Plugin]) -> None:
        self._name, self._kind = source.name, kind

    def setup(self, engine: Engine) -> None:
        with _blaming(self._name):
            self._plugin = self._kind()
            self._plugin.setup(engine)

    def dispose(self) -> None:
        with _blaming(self._name):
            self._plugin.dispose()


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """Turns a fault in a plugin's code into a `MultiplaneError` that says where it happened."""
    try:
        yield
    except MultiplaneError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename == name]
        last = frames[-1]
        place = f"line {own[-1].lineno}" if own else f"{last.filename}: line {last.lineno}"
        raise MultiplaneError(f"{name}: {place}: {type(error).__name__}: {error}") from error


def _instances(source: PluginSource) -> list[Plugin]:
    return [_NamedPlugin(source, kind) for kind in source.classes]


def _plugin_classes(source: PluginSource) -> tuple[type[Plugin], ...]:
    if isinstance(source.origin, Path):
        module = read_script(source.origin)
        kinds = dict.fromkeys(filter(_is_plugin, vars(module).values()))
        if own := tuple(kind for kind in kinds if kind.__module__ == module.__name__):
            return own
        raise MultiplaneError(f"{source.name}: it defines no subclass of Plugin")
    with _blaming(source.name):
        kind = source.origin.load()
    if not _is_plugin(kind):
        raise MultiplaneError(f"{source.name}: {source.origin.value} is not a subclass of Plugin")
    return (kind,)


def _is_plugin(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Plugin)
