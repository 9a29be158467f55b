"""What every export starts from, and the engine that draws it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from assets.files import StrPath, reading
from assets.library import AssetLibrary
from assets.paths import path_uses
from assets.plugins import LoadedPlugins
from assets.scene_file import load_scene
from render.ecs import World
from render.gpu import offscreen_context
from render.runtime import Engine
from render.runtime.mood import Mood
from render.scene import MultiplaneError, Problem, Scene

_MAX_PROBLEMS = 20


class Cancelled(Exception):
    """Raise it from `Job.progress` to stop an export. Nothing is written."""


@dataclass(eq=False)
class Job:
    """One export of a scene: its art, its progress callback, and the report that it fills."""

    scene: Scene
    folder: Path
    """What the scene's paths are relative to."""
    file: Path | None = None
    look: str | None = None
    allow_scripts: bool = False
    progress: Callable[[int, int], object] = lambda done, total: None
    report: list[str] = field(default_factory=list)
    """Warnings, and what was baked, approximated or dropped."""
    plugins: LoadedPlugins = field(default_factory=LoadedPlugins)
    force: bool = False
    """Replace files that no export wrote, or that were changed since."""
    include_outside: bool = False
    """Let a bundle copy outside files that are not art which the scene draws."""
    ask_to_replace: Callable[[list[Path]], bool] = lambda files: False
    ask_to_include: Callable[[list[Path]], bool] = lambda files: False
    """These two are asked where `force` and `include_outside` would matter, and are off."""

    def __post_init__(self) -> None:
        self.assets = AssetLibrary(self.folder)
        self._walked: tuple[Scene, list[tuple[str, str]]] | None = None

    @classmethod
    def open(cls, file: StrPath, look: str | None = None, allow_scripts: bool = False) -> "Job":
        return cls(load_scene(file), Path(file).parent, Path(file), look, allow_scripts)

    @property
    def name(self) -> str:
        return self.file.stem.removesuffix(".scene") if self.file else "scene"

    def error(self, cause: str) -> MultiplaneError:
        return MultiplaneError(f"{self.file or 'the scene'}: {cause}")

    def note(self, line: str) -> None:
        """Reports get passed on, so the line loses the scene's folder and the user's home."""
        for folder, short in ((self.assets.folder, ""), (Path.home(), f"~{os.sep}")):
            if folder.name:
                line = line.replace(f"{folder}{os.sep}", short)
        if line not in self.report:
            self.report.append(line)

    def path_uses(self) -> list[tuple[str, str]]:
        """Each (path, kind) that the scene names. A scene is walked only once."""
        if self._walked is None or self._walked[0] is not self.scene:
            self._walked = self.scene, path_uses(self.scene)
        return self._walked[1]

    def sources(self) -> set[Path]:
        """The files that no export may replace."""
        named = (self.assets.resolve(path) for path, _ in self.path_uses())
        own = [self.file] if self.file else []
        return {*named, *self.assets.files(), *own}

    @contextmanager
    def engine(self, strict: bool = True) -> Iterator[Engine]:
        """In an OpenGL context of its own. `strict` refuses what cannot be drawn as written."""
        with offscreen_context():
            world, plugins = World(self.scene), self.plugins.instances()
            with reading(self.file or "the scene"):
                engine = Engine(
                    self.assets, world, allow_scripts=self.allow_scripts, plugins=plugins
                )
            try:
                self._apply_look(engine)
                self.check(engine, strict)
                yield engine
            finally:
                engine.dispose()

    def check(self, engine: Engine, strict: bool = True) -> None:
        """Ask again after drawing: a script can fail at any time."""
        self.take(engine.problems(), strict)

    def take(self, problems: list[Problem], strict: bool = True) -> None:
        """Warnings go to the report, and errors stop the export."""
        errors = []
        for problem in problems:
            if problem.warning or not strict:
                self.note(f"Warning: {_placed(problem)}")
            else:
                errors.append(_placed(problem))
        if errors:
            more = len(errors) - _MAX_PROBLEMS
            lines = errors[:_MAX_PROBLEMS] + [f"and {more:,} more"] * (more > 0)
            raise self.error("\n".join(lines))

    def _apply_look(self, engine: Engine) -> None:
        if self.look is not None:
            with reading(self.file or "the scene"):
                Mood(engine.world).set_look(self.look)


def _placed(problem: Problem) -> str:
    if problem.entity is not None:
        return f'entity "{problem.entity}": {problem.message}'
    return (
        problem.message if problem.layer is None else f'layer "{problem.layer}": {problem.message}'
    )
