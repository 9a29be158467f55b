"""`multiplane play`"""

import sys
from pathlib import Path

import click

from app.commands import options
from app.plugin_option import load_plugins, plugin_option
from assets import AssetLibrary, load_scene
from assets.files import reading
from assets.storage import SceneStorage
from render import Engine, World


@click.command("play")
@options.scene
@options.look
@options.allow_scripts
@plugin_option
def command(scene: Path, look: str | None, allow_scripts: bool) -> None:
    """Run a scene in a window.

    F6 pauses, F7 steps, F11 fills the screen and Esc closes it.
    """
    from app.play_window import run_player  # `multiplane --help` needs no Qt
    from app.user_storage import data_folder

    assets, world = AssetLibrary(scene.parent), World(load_scene(scene))
    plugins = load_plugins().instances()
    storage = SceneStorage(scene, data_folder())
    with reading(scene):
        engine = Engine(
            assets, world, allow_scripts=allow_scripts, plugins=plugins, storage=storage
        )
        engine.mood.set_look(look)
    if not allow_scripts and len(engine.query("script")):
        click.echo(f"Warning: {scene}: its scripts run only with --allow-scripts", err=True)
    sys.exit(run_player(engine, scene.name))
