"""`multiplane import`"""

from pathlib import Path

import click
from msgspec.structs import replace

from app.commands.update import scene_from, update_file
from assets import load_scene, locate, save_scene, used_paths
from assets.importers import import_file, is_plan, read_plan
from assets.merging import linked
from assets.overwrite import check_overwrite
from render.scene import Scene


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option(
    "-o",
    "--output",
    metavar="SCENE",
    required=True,
    type=click.Path(path_type=Path, readable=False),
    help="The scene to write.",
)
@click.option(
    "--level",
    metavar="NAME",
    help="A level of an LDtk project or a Tiled world; by default the first.",
)
@click.option("--force", is_flag=True, help="Replace SCENE if it exists.")
def command(file: Path, output: Path, level: str | None, force: bool) -> None:
    """Make a scene from layered art, a Tiled map, an LDtk project or a MapLibre style.

    A SCENE that came from FILE is updated. A segment plan replaces the plan of a SCENE that exists.
    """
    if output.exists() and is_plan(file):
        save_scene(replace(load_scene(output), plan=read_plan(file)), output)
        return
    imported = import_file(file, output.parent, level)
    if not force and (scene := scene_from(file, imported, output)):
        update_file(output, scene, file, imported)
        return
    _check_output(output, file, imported.scene, force)
    save_scene(linked(imported, file, output.parent), output)
    for line in imported.report:
        click.echo(line, err=True)


def _check_output(output: Path, file: Path, scene: Scene, force: bool) -> None:
    """Raises `MultiplaneError` unless `scene`, made from `file`, may be saved as `output`."""
    art = [locate(output.parent, path) for path in used_paths(scene)]
    check_overwrite([output], [file, *art], may_replace=lambda files: force)
