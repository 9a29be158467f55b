"""Named groups of files that are read ahead of their use, and let go together."""

from collections.abc import Callable, Iterable
from time import perf_counter

from render.errors import EngineError
from render.scene.sources import AssetError, AssetPending, AssetSource

_BUDGET_S = 0.004
"""For each frame, since some kinds of file are read on the frame's own thread."""


class AssetGroup:
    """Files that load together. A file that cannot be read counts as done, and is in `errors`."""

    def __init__(self, paths: Iterable[str], done: Callable[["AssetGroup"], object] | None) -> None:
        self._waiting = list(dict.fromkeys(paths))
        self._count, self._done = len(self._waiting), done
        self.paths = set(self._waiting)
        """With the files that those name, such as a sheet's pages, once they are known."""
        self.errors: list[str] = []
        self.ready = False

    @property
    def progress(self) -> float:
        """The share of its files that is done, from 0 to 1."""
        return 1 - len(self._waiting) / self._count if self._count else 1.0

    def _advance(self, assets: AssetSource, deadline: float) -> None:
        for path in list(self._waiting):
            try:
                # A source without `preload` holds everything in memory.
                getattr(assets, "preload", lambda path, _: assets.image(path))(path, self.paths)
            except AssetPending:
                continue
            except AssetError as error:
                self.errors.append(str(error))
            self._waiting.remove(path)
            if perf_counter() > deadline:
                break
        self.ready = not self._waiting
        if self.ready and self._done:
            self._done(self)


class AssetGroups:
    """`engine.groups`: an engine's asset groups by name. They make progress in its frames."""

    def __init__(self, assets: AssetSource) -> None:
        self._assets = assets
        self._groups: dict[str, AssetGroup] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._groups

    def __getitem__(self, name: str) -> AssetGroup:
        if name not in self._groups:
            raise EngineError(f'there is no asset group "{name}"')
        return self._groups[name]

    def load(
        self, name: str, paths: Iterable[str], done: Callable[[AssetGroup], object] | None = None
    ) -> AssetGroup:
        """Paths are as the scene writes them. `done` is called in the frame that finishes it."""
        if name in self._groups:
            raise EngineError(f'there is an asset group "{name}" already')
        self._groups[name] = AssetGroup([paths] if isinstance(paths, str) else paths, done)
        return self._groups[name]

    def release(self, name: str) -> None:
        """Let go of the files that no other group holds. What entities show stays shown."""
        paths = self[name].paths
        del self._groups[name]
        if release := getattr(self._assets, "release", None):
            release(paths.difference(*(group.paths for group in self._groups.values())))

    @property
    def loading(self) -> bool:
        return not all(group.ready for group in self._groups.values())

    def deliver(self) -> None:
        deadline = perf_counter() + _BUDGET_S
        for name, group in list(self._groups.items()):
            if not group.ready and self._groups.get(name) is group:
                group._advance(self._assets, deadline)
