"""`multiplane update`"""

from pathlib import Path

import click

from assets import load_scene, reading, save_scene
from assets.importers import Imported
from assets.merging import comes_from, read_source, update
from render.scene import MultiplaneError, Scene

_FILE = click.Path(path_type=Path, readable=False)


@click.command("update")
@click.argument("scene", type=_FILE)
@click.option(
    "--source",
    metavar="FILE",
    type=_FILE,
    help="Link the scene to FILE, or say where it has moved.",
)
@click.option("--level", metavar="NAME", help="With --source: a level of an LDtk project.")
def command(scene: Path, source: Path | None, level: str | None) -> None:
    """Take in what changed in the file that SCENE was imported from, and keep your own work."""
    if level and not source:
        raise click.UsageError("--level needs --source")
    ours = load_scene(scene)
    with reading(scene):
        source, imported = read_source(ours.source, scene.parent, source, level)
    update_file(scene, ours, source, imported)


def scene_from(source: Path, imported: Imported, path: Path) -> Scene | None:
    """The scene at `path`, if there is one and it came from this source and level."""
    try:
        scene = load_scene(path)
    except MultiplaneError:
        return None
    if not scene.source and {x.id for x in scene.layers} & {x.id for x in imported.scene.layers}:
        raise MultiplaneError(
            f"{path}: it exists already, and is not linked to a source. If it came from {source}, "
            "link it with `multiplane update --source`; --force replaces it"
        )
    return scene if comes_from(scene, path.parent, source, imported) else None


def update_file(path: Path, scene: Scene, source: Path, imported: Imported) -> None:
    """Saves the updated scene, unless nothing changed, and prints the report."""
    with reading(path):
        result = update(scene, path.parent, source, imported)
    if result.scene != scene:
        save_scene(result.scene, path)
    for line in (*imported.report, *result.notes, result.summary):
        click.echo(line, err=True)
