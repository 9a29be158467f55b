"""`multiplane check`"""

from pathlib import Path

import click

from app.commands.printing import print_output
from app.plugin_option import load_plugins, plugin_option
from assets import DuplicateIdsError, load_scene, save_scene
from assets.checking import scene_problems
from render.collector import collector_paused
from render.scene import MultiplaneError


@click.command("check")
@click.argument("scene", type=click.Path(path_type=Path, readable=False))
@click.option("--repair-ids", is_flag=True, help="First give duplicate ids new ones, and save.")
@plugin_option
def command(scene: Path, repair_ids: bool) -> None:
    """List every problem of a scene, one a line. Exits with 1 if there is any."""
    plugins = load_plugins()
    if repair_ids:
        try:
            load_scene(scene)
        except DuplicateIdsError as error:
            save_scene(load_scene(scene, repair_ids=True), scene)
            click.echo(f"{scene}: repaired duplicate ids: {len(error.duplicates)}", err=True)
    with collector_paused():  # the program ends before any garbage would matter
        problems = scene_problems(scene, plugins)
    for line in problems:
        print_output(line)
    if problems:
        raise MultiplaneError(f"{scene} has {len(problems):,} problem{'s' * (len(problems) > 1)}")
