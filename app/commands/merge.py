"""`multiplane merge`"""

from pathlib import Path

import click

from assets import decode_scene, read_bytes, reading, save_scene
from assets.merging import merge_scenes
from render.scene import Scene

_FILE = click.Path(path_type=Path, readable=False)


@click.command("merge")
@click.argument("base", type=_FILE)
@click.argument("ours", type=_FILE)
@click.argument("theirs", type=_FILE)
@click.option("--name", metavar="PATH", help="What to call the scene in messages; git's %P.")
def command(base: Path, ours: Path, theirs: Path, name: str | None) -> None:
    """Merge two versions of a scene into OURS, as a git merge driver.

    In a conflict ours wins, each one is listed, and the exit code is 1.
    """

    def read(file: Path, side: str) -> Scene:
        data = read_bytes(file)
        if side == "base" and not data.strip():  # both branches added the file
            return Scene()
        return decode_scene(data, f"{name} ({side})" if name else str(file))

    sides = read(base, "base"), read(ours, "ours"), read(theirs, "theirs")
    with reading(name or ours):
        scene, conflicts = merge_scenes(*sides)
    save_scene(scene, ours)
    for conflict in conflicts:
        click.echo(f"{name or ours}: {conflict.line('ours', 'theirs')}", err=True)
    if conflicts:
        raise click.exceptions.Exit(1)
