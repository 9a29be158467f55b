"""Everything that is wrong with a scene file, whether or not it is in view."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from assets import limits
from assets.files import read_bytes
from assets.library import AssetLibrary
from assets.paths import path_uses
from assets.plugins import LoadedPlugins
from assets.prefabs import written_out
from assets.scene_file.salvage import salvage
from render import filters
from render.ecs import World
from render.gpu import offscreen_context
from render.runtime import Engine
from render.scene import AssetError, MultiplaneError, Problem, Scene, listed
from render.scene.media import is_video
from render.scene.sprites import is_sheet


def scene_problems(file: Path, plugins: LoadedPlugins | None = None) -> list[str]:
    """A line for each. Raises `MultiplaneError` if the file is no scene at all. Runs no script."""
    scene, lines = salvage(read_bytes(file), str(file))
    if scene is not None:
        library = AssetLibrary(file.parent)
        found = list(_grouped(_drawing_problems(scene, library, plugins or LoadedPlugins())))
        said = "\n".join(found)
        found += [
            line for line in dict.fromkeys(_file_problems(scene, library)) if line not in said
        ]
        lines += [f"{file}: {line}" for line in found]
    return [" ".join(line.splitlines()) for line in lines]


def _drawing_problems(scene: Scene, library: AssetLibrary, plugins: LoadedPlugins) -> list[Problem]:
    with offscreen_context():
        try:
            engine = Engine(library, World(scene), plugins=plugins.instances())
        except MultiplaneError as error:  # such as a value that does not fit its component
            return [Problem(str(error))]
        try:
            problems = engine.problems()
            for look in scene.looks:
                chain = tuple(each for each in look.filters or () if each.enabled)
                problems += [
                    problem._replace(message=f'look "{look.name}": {problem.message}')
                    for problem in filters.check(chain, engine.renderer.resources)
                ]
        finally:
            engine.dispose()
    return problems


def _grouped(problems: list[Problem]) -> Iterator[str]:
    """One missing image is one problem, however many sprites show it."""
    places: dict[str, list[str]] = defaultdict(list)
    for problem in dict.fromkeys(problems):
        found = places[problem.message]
        if problem.entity is not None:
            found.append(f'entity "{problem.entity}"')
        elif problem.layer is not None:
            found.append(f'layer "{problem.layer}"')
    for message, found in places.items():
        yield f"{listed(found)}: {message}" if found else message


def _file_problems(scene: Scene, library: AssetLibrary) -> Iterator[str]:
    """The renderer stops at a component's first bad file, and skips disabled filters."""
    uses = path_uses(scene)
    if any(kind == "scene" for _, kind in uses):  # only then is a second world worth its making
        uses = path_uses(written_out(scene, library)[0])
    readers = {"image": library.image, "font": library.font, "lut": library.lut}
    for path, kind in uses:  # it grows by the pages of sheets and fonts
        try:
            if kind == "image" and is_sheet(path):
                pages = {frame.image for frame in library.sheet(path).frames.values()}
                uses += [(page, "page") for page in sorted(pages)]
            elif kind == "bitmapFont":
                uses += [(page, "page") for page in library.bitmap_font(path).pages.values()]
            elif kind == "sound":
                library.sound(path)
            elif kind == "video" or (kind == "image" and is_video(path)):
                library.video(path)
            elif kind == "model":
                library.model(path)
            elif kind == "script":
                _parse_script(library.resolve(path))
            elif kind != "file":  # that one is the game's to find
                readers.get("image" if kind == "page" else kind, library.text)(path)
        except AssetError as error:
            yield str(error)


def _parse_script(file: Path) -> None:
    try:
        with suppress(RecursionError, MemoryError):
            ast.parse(read_bytes(file, limits.TEXT_BYTES))
    except (SyntaxError, ValueError) as error:
        line, cause = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise AssetError(f"{file}: line {line}: SyntaxError: {cause}") from None
