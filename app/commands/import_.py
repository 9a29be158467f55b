"""`multiplane import`"""

from pathlib import Path

import click
from msgspec.structs import replace

from assets import load_scene, locate, save_scene, used_paths
from assets.files import real_path
from assets.importers import import_file, is_plan, read_plan
from render.scene import MultiplaneError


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
@click.option("--level", metavar="NAME", help="A level of an LDtk project; by default the first.")
def command(file: Path, output: Path, level: str | None) -> None:
    """Make a scene from a Tiled map, an LDtk project or a MapLibre style.

    A segment plan replaces the plan of a SCENE that exists.
    """
    if real_path(output) == real_path(file):
        raise MultiplaneError(f"{output}: the scene would replace the file that it comes from")
    if output.exists() and is_plan(file):
        save_scene(replace(load_scene(output), plan=read_plan(file)), output)
        return
    imported = import_file(file, output.parent, level)
    art = {real_path(locate(output.parent, path)) for path in used_paths(imported.scene)}
    if real_path(output) in art:
        raise MultiplaneError(f"{output}: the scene would replace a file that it uses")
    save_scene(imported.scene, output)
    for line in imported.report:
        click.echo(line, err=True)
